"""The user's language. `tr` translates now; `say` keeps a sentence in every language, to be shown later."""

import gettext
import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import resources

from msgspec import Struct

LANGUAGES = {"en": "English", "ja": "日本語"}

_current = "en"


def language() -> str:
    return _current


def set_language(code: str) -> None:
    """Choose by a locale's name, such as `ja_JP.UTF-8`. An unknown one gives English."""
    global _current
    _current = code[:2].lower() if code[:2].lower() in LANGUAGES else "en"


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    with resources.files("pcaviewer_resources").joinpath(f"translations/{code}.mo").open("rb") as file:
        return gettext.GNUTranslations(file)


class Text(Struct, frozen=True):
    """A finished sentence in every language, so that results follow a change of language without a refit."""

    versions: dict[str, str]

    def in_language(self, code: str) -> str:
        return self.versions.get(code) or self.versions.get("en", "")

    def __str__(self) -> str:
        return self.in_language(_current)


def encodable(text: str) -> str:
    """A file name that is not in the system's encoding holds lone surrogates, which nothing can write."""
    return text.encode(errors="replace").decode()


def _fill(template: str, code: str, values: dict[str, object]) -> str:
    return encodable(
        template.format(**{k: v.in_language(code) if isinstance(v, Text) else v for k, v in values.items()})
    )


def mark(template: str) -> str:
    """Mark a constant for translation; `tr` or `say` translates it where it is used."""
    return template


def tr(template: str, /, **values: object) -> str:
    return _fill(_catalogue(_current).gettext(template), _current, values)


def tr_n(singular: str, plural: str, n: int, /, **values: object) -> str:
    return str(say_n(singular, plural, n, **values))


def say(template: str, /, **values: object) -> Text:
    return Text({code: _fill(_catalogue(code).gettext(template), code, values) for code in LANGUAGES})


def say_n(singular: str, plural: str, n: int, /, **values: object) -> Text:
    """The templates receive the count as `{n}`."""
    values["n"] = f"{n:,}"
    return Text({code: _fill(_catalogue(code).ngettext(singular, plural, n), code, values) for code in LANGUAGES})


def listing(items: Sequence[object], most: int = 8, total: int | None = None) -> Text:
    """`a, b, c and 5 more`. `total` counts items that the caller has already cut."""
    shown = items[:most]
    joined = Text(
        {
            code: _catalogue(code)
            .gettext(mark(", "))
            .join(item.in_language(code) if isinstance(item, Text) else str(item) for item in shown)
            for code in LANGUAGES
        }
    )
    rest = (total or len(items)) - len(shown)
    return say("{items} and {count} more", items=joined, count=f"{rest:,}") if rest > 0 else joined


def sentences(parts: Iterable[object]) -> str:
    """Sentences as one paragraph. Japanese sets no space between them."""
    return ("" if _current == "ja" else " ").join(text for text in map(str, parts) if text)


def percent(share: float) -> str:
    return f"{100 * share:.1f} %"


def shorten(text: str, most: int = 40) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def natural(text: str) -> list[tuple[float, str]]:
    """For sorting, with 2 before 10."""
    parts = re.split(r"(\d+(?:\.\d+)?)", text)
    return [(float(part), "") if i % 2 else (0.0, part.casefold()) for i, part in enumerate(parts)]


def shared_start(names: Sequence[str]) -> str:
    first, last = min(names, default=""), max(names, default="")
    return first[: next((at for at, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))]


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
