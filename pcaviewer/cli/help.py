"""`--help` in pages: the usual options with examples, and a page for each topic."""

import sys
from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

from pcaviewer.base.language import mark, sentences, tr
from pcaviewer.cli.parsing import Formatter
from pcaviewer.project.keywords import KEYWORDS

_TITLES = {
    "analysis": mark("Scaling, steps, gaps, rotation and clusters"),
    "columns": mark("Which columns and rows are used, and as what"),
    "reading": mark("Reading the file, where a guess was wrong"),
    "figures": mark("Colours, labels, ellipses and axes"),
    "views": mark("Options of particular figures"),
    "page": mark("The size and text of saved files"),
    "command": mark("Input, output and all that can be saved"),
}


class Help:
    """Gathers a command's arguments by topic. `usual` names those of the first page, and the examples follow them."""

    def __init__(self, parser: ArgumentParser, usual: Sequence[str], examples: Sequence[str]) -> None:
        self._parser, self._usual, self._examples = parser, usual, examples
        self._topics: dict[str, list[Action]] = {}
        self.details = {name: keyword.unspelled_choices for name, keyword in KEYWORDS.items()}
        """By argument: long lists, which the first page leaves out."""

    def adder(self, topic: str, add: Callable[..., Action] | None = None) -> Callable[..., None]:
        """An `add_argument` for this topic."""
        actions, add_argument = self._topics.setdefault(topic, []), add or self._parser.add_argument
        return lambda *flags, **settings: actions.append(add_argument(*flags, **settings))

    def add_flag(self) -> None:
        """Once every other argument has been added."""
        text_of = self._text

        class Show(Action):
            def __call__(self, parser: ArgumentParser, _found: Namespace, topic: Any, _flag: object = None) -> None:
                parser._print_message(text_of(topic), sys.stdout)
                parser.exit()

        self._parser.add_argument("-h", "--help", action=Show, nargs="?", choices=self._pages(), default=SUPPRESS)

    def _pages(self) -> list[str]:
        return [*(topic for topic in _TITLES if topic in self._topics), "all"]

    def _text(self, page: str | None) -> str:
        formatter = Formatter(self._parser.prog)
        formatter.add_usage(self._parser.usage, [], [])
        if page is None:
            self._first_page(formatter)
        for topic in self._pages():
            if topic in self._topics and page in (topic, "all"):
                _section(formatter, tr(_TITLES[topic]), [self._in_full(action) for action in self._topics[topic]])
        return formatter.format_help()

    def _in_full(self, action: Action) -> Action:
        action = copy(action)
        action.help = sentences([action.help, self.details.get(action.dest, "")])
        return action

    def _first_page(self, formatter: Formatter) -> None:
        by_name = {action.dest: action for actions in self._topics.values() for action in actions}
        titles = {**_TITLES, "all": mark("Every option")}
        pages = [Action([f"--help {page}"], page, nargs=0, help=tr(titles[page])) for page in self._pages()]
        formatter.add_text(self._parser.description)
        _section(formatter, tr("Usual options"), [by_name[name] for name in self._usual])
        formatter.add_text("\n  ".join([tr("Examples:"), *self._examples]))
        _section(formatter, tr("More options"), pages)


def _section(formatter: Formatter, title: str, actions: list[Action]) -> None:
    formatter.start_section(title)
    formatter.add_arguments(actions)
    formatter.end_section()
