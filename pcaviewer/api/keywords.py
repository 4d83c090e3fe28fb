"""Options as Python gives them, and as `help` lists them."""

import inspect
import re
from collections.abc import Callable
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeVar

from pcaviewer.base.options import Count
from pcaviewer.project.keywords import KEYWORDS, Keyword, checked

if TYPE_CHECKING:
    pass


Function = TypeVar("Function", bound=Callable[..., Any])


def with_keywords_listed(function: Function) -> Function:
    """Spells out `**figure` in the signature, and describes in the docstring each option that it has."""
    signature = inspect.signature(function)
    named = [parameter for parameter in signature.parameters.values() if parameter.kind != parameter.VAR_KEYWORD]
    figure = [name for name, keyword in KEYWORDS.items() if keyword.section == "figure"]
    added = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in figure]
    function.__signature__ = signature.replace(parameters=[*named, *added])  # type: ignore[attr-defined]
    entries = [_entry(KEYWORDS[parameter.name]) for parameter in (*named, *added) if parameter.name in KEYWORDS]
    function.__doc__ = inspect.cleandoc(function.__doc__ or "").replace("{options}", "\n".join(entries))
    return function


def _entry(keyword: Keyword) -> str:
    kind = re.sub(r"typing\.|Annotated\[|, msgspec\.Meta\(.*?\)\]|<class '|'>", "", str(keyword.shape.bare))
    return f"{keyword.name} : {kind}\n    {keyword.description} {keyword.unspelled_choices}".rstrip()


def checked_keywords(values: dict[str, Any]) -> dict[str, Any]:
    """Lists may come as one name or as any iterable, and columns of a data frame may be numbers."""
    for name, value in values.items():
        hint = KEYWORDS[name].shape.bare if name in KEYWORDS and value is not None else None
        if hint == tuple[str, ...]:
            values[name] = [str(value)] if isinstance(value, str | PathLike) else [str(item) for item in value]
        elif hint == tuple[Count, ...] or (hint and name == "flip"):
            items = [value] if isinstance(value, str) else value
            values[name] = [item if isinstance(item, str) and not item.isdigit() else int(item) for item in items]
    return checked(values)
