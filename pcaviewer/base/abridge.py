"""Long names, made short enough for a figure while they can still be told apart."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from pcaviewer.base.language import shared_start

LONG_NAME, _WORTH_DROPPING, _GROUPED_BY = 24, 10, 5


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
