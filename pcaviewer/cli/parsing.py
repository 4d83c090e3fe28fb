"""argparse in the user's language: its own words, errors of one line, and lines that allow for wide characters."""

import argparse
import glob
import os
import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

from pcaviewer.base.abridge import columns_of, for_terminal
from pcaviewer.base.language import LANGUAGES, language, mark, set_language, tr
from pcaviewer.base.shell import unescaped
from pcaviewer.files.samples import SAMPLES

_USAGE = mark("usage: ")
_WORDS_OF_ARGPARSE = {
    mark("positional arguments"),
    mark("options"),
    mark("argument %(argument_name)s: %(message)s"),
    mark("not allowed with argument %s"),
    mark("ignored explicit argument %r"),
    mark("the following arguments are required: %s"),
    mark("one of the arguments %s is required"),
    mark("expected one argument"),
    mark("expected at least one argument"),
    mark("expected %s arguments"),
    mark("ambiguous option: %(option)s could match %(matches)s"),
    mark("invalid choice: %(value)r (choose from %(choices)s)"),
}
# Japanese may break between any two characters, but not after an opening mark, nor before a closing or a small one.
_UNBREAKABLE = re.compile(
    r" *[「（]*(?:[^ \u3000-\u9fff\uff00-\uffef]+|.)[、。：？」）・ーぁぃぅぇぉっゃゅょァィゥェォッャュョ]*"
)


def _wrapped(text: str, width: int) -> list[str]:
    lines: list[str] = []
    for piece in _UNBREAKABLE.findall(" ".join(text.split())):
        if lines and columns_of(lines[-1] + piece) <= width:
            lines[-1] += piece
        else:
            lines.append(piece.lstrip())
    return lines


class Formatter(argparse.HelpFormatter):
    """argparse counts characters, but a Japanese one fills two columns."""

    def _split_lines(self, text: str, width: int) -> list[str]:
        return _wrapped(text, width) if language() == "ja" else super()._split_lines(text, width)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        """Text of several lines is laid out already."""
        lines = text.splitlines() if "\n" in text else self._split_lines(text, width - len(indent))
        return "\n".join(indent + line for line in lines)

    def _format_usage(
        self, usage: str | None, actions: Iterable[argparse.Action], groups: Iterable[Any], prefix: str | None
    ) -> str:
        prefix = tr(_USAGE) if prefix is None else prefix
        stand_in = "_" * columns_of(prefix)
        return super()._format_usage(usage, actions, groups, stand_in).replace(stand_in, prefix, 1)


class Parser(argparse.ArgumentParser):
    """A usage error is one line."""

    def __init__(self, prog: str, **settings: Any) -> None:
        super().__init__(prog, formatter_class=Formatter, add_help=False, **settings)

    def error(self, message: str) -> NoReturn:
        line = tr("{program}: error: {message}", program=self.prog, message=" ".join(message.splitlines()))
        self.exit(2, for_terminal(line) + "\n")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """A command refuses unknown words itself, since it knows the flags that may have been meant."""
        found, unknown = super().parse_known_args(args, namespace)
        if unknown and (near := get_close_matches(unknown[0].partition("=")[0], self._option_string_actions, 3, 0.75)):
            self.error(tr("unknown argument {word}. Did you mean {near}?", word=unknown[0], near=tr(" or ").join(near)))
        if unknown:
            self.error(tr("unknown argument {word}. See {program} --help.", word=unknown[0], program=self.prog))
        return found, unknown

    def _match_argument(self, action: argparse.Action, pattern: str) -> int:
        """Where a value is missing, says what it could be."""
        try:
            return super()._match_argument(action, pattern)
        except argparse.ArgumentError as error:
            kinds = "|".join(action.choices) if action.choices else action.metavar
            raise argparse.ArgumentError(action, f"{error.message} ({kinds})") from None


class Files(argparse.Action):
    """Expands `*` and `?`, which Windows' shells leave to the program."""

    def __call__(self, _parser: object, found: argparse.Namespace, names: Any, _flag: str | None = None) -> None:
        setattr(found, self.dest, [Path(path) for name in names for path in _matching(name) or [name]])


def _matching(name: str) -> list[str]:
    return [] if os.path.lexists(name) else sorted(glob.glob(name.replace("[", "[[]")))  # noqa: PTH207


def add_language(add: Callable[..., object]) -> None:
    add(
        "--language",
        choices=LANGUAGES,
        metavar="|".join(LANGUAGES),
        help=tr("Write in this language, not in the system’s."),
    )


def add_samples(add: Callable[..., object]) -> None:
    text = tr("Use bundled data in place of a file: {names}.", names=tr(", ").join(SAMPLES))
    add("--sample", choices=SAMPLES, metavar="NAME", help=text)


def add_plain_help(add: Callable[..., object]) -> None:
    add("-h", "--help", action="help", help=tr("Show this help."))


def _translated(text: str) -> str:
    return tr(text) if text in _WORDS_OF_ARGPARSE else text


def parsed(build_parser: Callable[[], argparse.ArgumentParser], words: list[str]) -> argparse.Namespace:
    """`--language` takes effect first, since help and complaints are printed before the whole line is read."""
    early = argparse.ArgumentParser(add_help=False)
    early.add_argument("--language", nargs="?")
    if (code := early.parse_known_args(words)[0].language) in LANGUAGES:
        set_language(code)
    # argparse takes its words from gettext's global catalogue, and offers no hook but these two names.
    hooks = {"_": _translated, "ngettext": lambda one, several, n: _translated(one if n == 1 else several)}
    usual = {name: vars(argparse)[name] for name in hooks}
    vars(argparse).update(hooks)
    try:
        return build_parser().parse_args(unescaped(words))
    finally:
        vars(argparse).update(usual)
