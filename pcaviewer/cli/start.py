"""What runs before any command or window, and so imports little."""

import atexit
import gc
import io
import locale
import os
import re
import sys
from argparse import ArgumentParser
from pathlib import Path

from pcaviewer.base.language import mark, set_language, tr
from pcaviewer.base.version import VERSION
from pcaviewer.cli.parsing import Files, Parser, add_language, add_plain_help, add_samples, parsed
from pcaviewer.files.samples import SAMPLES

COMMANDS = ("fit", "apply", "augment")
_OVERVIEW = mark("""commands that need no window (each takes --help):
  pcaviewer fit FILE|PROJECT    analyse, and print a summary
  pcaviewer apply PROJECT FILE  project new rows with a saved analysis
  pcaviewer augment IMAGE...    write colour variants of images""")


def start_console() -> None:
    """Output is UTF-8 whatever the locale. A windowed build has no console, so it writes to nowhere."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    set_language(next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), _display_language()))


def _display_language() -> str:
    """Windows has no variable for it."""
    if sys.platform != "win32":
        return "en"
    import ctypes

    return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "en")


def collect_rarely() -> None:
    """Most of a command's objects live to its end, so looking for garbage among them, also on exit, is time lost."""
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)


def command_first(words: list[str]) -> list[str]:
    """`--language` may also stand before a command."""
    for at, word in enumerate(words[:3]):
        if word in COMMANDS and re.fullmatch(r"--language[ =]\w+", " ".join(words[:at])):
            return [word, *words[:at], *words[at + 1 :]]
    return words


def _window_parser() -> ArgumentParser:
    parser = Parser("pcaviewer", description=tr("Open the window."), epilog=tr(_OVERVIEW))
    add = parser.add_argument
    add("files", nargs="*", action=Files, metavar="FILE", help=tr("Open this table, image or project."))
    add_plain_help(add)
    add_samples(add)
    add("--version", action="version", version=f"pcaviewer {VERSION}", help=tr("Show the version number."))
    add_language(add)
    return parser


def window_arguments(words: list[str]) -> tuple[list[Path], str | None]:
    found = parsed(_window_parser, words)
    return [*found.files, *([SAMPLES[found.sample].path] if found.sample else [])], found.language
