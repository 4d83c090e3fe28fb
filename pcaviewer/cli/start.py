"""What runs before any command or window, and so imports little."""

import io
import os
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path

from pcaviewer.base.language import LANGUAGES, set_language
from pcaviewer.base.version import VERSION
from pcaviewer.files.samples import SAMPLES

COMMANDS = ("fit", "apply", "augment")
_OVERVIEW = """commands that need no window (each takes --help):
  pcaviewer fit FILE|PROJECT    analyse, and print a summary
  pcaviewer apply PROJECT FILE  project new rows with a saved analysis
  pcaviewer augment IMAGE...    write colour variants of images"""


def start_console() -> None:
    """Output is UTF-8 whatever the locale. A windowed build has no console, so it writes to nowhere."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    set_language(next((os.environ[name] for name in ("LC_ALL", "LC_MESSAGES", "LANG") if os.environ.get(name)), "en"))


def add_language(parser: ArgumentParser) -> None:
    parser.add_argument("--language", choices=LANGUAGES, help="default: the system's")


def window_arguments(words: list[str]) -> tuple[list[Path], str | None]:
    parser = ArgumentParser(
        "pcaviewer", description="Open the window.", epilog=_OVERVIEW, formatter_class=RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="a table, an image or a project")
    parser.add_argument("--sample", choices=SAMPLES, help="open a bundled data set")
    parser.add_argument("--version", action="version", version=f"pcaviewer {VERSION}")
    add_language(parser)
    found = parser.parse_args(words)
    return [*found.files, *([SAMPLES[found.sample].path] if found.sample else [])], found.language
