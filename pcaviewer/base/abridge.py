"""Long names, made short enough for a figure while they can still be told apart."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from pcaviewer.base.language import shared_start

LONG_NAME, _WORTH_DROPPING, _GROUPED_BY = 24, 10, 5
_WORD_END = r"([A-Za-zÀ-ɏ]{1,8} ?)?[0-9]{0,8}$"


def columns_of(text: str) -> int:
    """Its width, in Latin letters."""
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


def _shared_words(names: list[str]) -> str:
    """Latin text is cut between words; Japanese has no spaces, and is cut anywhere but in a word of one script."""
    start = re.sub(r"([0-9A-Za-zÀ-ɏ]+|[ァ-ー]+|[一-鿿]+)$", "", shared_start(names))
    return start if columns_of(start) >= _WORTH_DROPPING and all(name[len(start) :].strip() for name in names) else ""


def abridged(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """Without the start or the end that long names share. Also those parts, each with … for the rest."""
    short, dropped = list(names), []
    long = [at for at, name in enumerate(names) if len(name) > LONG_NAME // 2 and columns_of(name) > LONG_NAME]
    for step in (1, -1):
        groups = defaultdict(list)
        for at in long:
            groups[short[at][::step][:_GROUPED_BY]].append(at)
        for group in groups.values():
            if len(group) > 1 and (part := _shared_words([short[at][::step] for at in group])):
                cut = {at: ("…" + short[at][::step][len(part) :])[::step] for at in group}
                if set(cut.values()).isdisjoint(short):
                    short = [cut.get(at, name) for at, name in enumerate(short)]
                    dropped.append((part + "…")[::step])
    return short, dropped


def without_middle(name: str, fits: Callable[[str], bool]) -> str:
    """As much of its start and end as fits, since names tend to differ at their ends."""

    def keeping(count: int) -> str:
        return f"{name[: count - count * 2 // 5].rstrip()}…{name[len(name) - count * 2 // 5 :].lstrip()}"

    if fits(name):
        return name
    return keeping(2 + bisect_left(range(3, len(name)), True, key=lambda count: not fits(keeping(count))))


def told_apart(names: Sequence[str], cut: Callable[[int, str], str]) -> list[str]:
    """Names that would be cut to the same text keep the part in which they differ, or at worst get a number.

    `cut` takes a name's position and a text, and makes the text fit there.
    """
    short = [cut(at, name) for at, name in enumerate(names)]
    for reword in (partial(_differences, head=5), _differences, _differences, _numbered):
        groups = defaultdict(list)
        for at, text in enumerate(short):
            groups[text].append(at)
        for group in groups.values():
            if len(alike := list(dict.fromkeys(names[at] for at in group))) > 1:
                reworded = dict(zip(alike, reword(alike), strict=True))
                for at in group:
                    short[at] = cut(at, reworded[names[at]])
    return short


def _differences(names: list[str], head: int = 0) -> list[str]:
    """Each from the word in which they part to the word in which they meet again, after `head` of its first letters."""
    start = len(re.sub(_WORD_END, "", shared_start(names)))
    end = len(re.sub(_WORD_END, "", shared_start([name[start:][::-1] for name in names])))
    lead = names[0][:start] if start <= head else names[0][:head].rstrip() + "…"
    return [lead + name[start : len(name) - end] + "…" * bool(end) for name in names]


def _numbered(names: list[str]) -> list[str]:
    return [f"{number}: {name}" for number, name in enumerate(names, 1)]


def short_names(names: Sequence[str], most: int) -> list[str]:
    """Each on one line, about as wide as `most` Latin letters at most."""
    return told_apart(
        names, lambda _, name: without_middle(" ".join(name.split()), lambda text: columns_of(text) <= most)
    )


def for_terminal(text: str) -> str:
    """Control characters in a file must not steer the terminal."""
    return "".join(char if char == "\n" or unicodedata.category(char) != "Cc" else "\ufffd" for char in text)


def aligned_text(rows: list[list[str]]) -> str:
    widths = [max(map(columns_of, column)) for column in zip(*rows, strict=True)]
    pads = [[" " * (width - columns_of(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows]
    return "\n".join(
        "  ".join(
            pad + cell if index else cell + pad for index, (cell, pad) in enumerate(zip(row, row_pads, strict=True))
        ).rstrip()
        for row, row_pads in zip(rows, pads, strict=True)
    )
