"""Every choice by name. The API's keywords, the flags, remedies and “Copy as command” are all read from here."""

from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct, inspect

from pcaviewer.base.language import listing, say, tr
from pcaviewer.base.notices import InputError, not_a_choice
from pcaviewer.base.options import Declared, Option, Shape, options_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.figures.parts.colouring import colour_name
from pcaviewer.figures.scene import Scene
from pcaviewer.project.document import ANALYSIS_GROUPS, FIGURE_GROUPS, Document
from pcaviewer.project.keyword_help import SENTENCES
from pcaviewer.project.verbs import LAST_VERBS, VERBS, Verb

Section = Literal["reading", "analysis", "figure"]
Given = Mapping[str, Any]
"""Values by keyword. One that is `None` or an empty list leaves its choice as it is."""


class Keyword(Struct, frozen=True, eq=False):
    name: str
    section: Section
    shape: Shape
    option: Option
    read: Callable[[Document], Any]
    apply: Callable[[Document, Any], Document] | None = None
    """None for a way of reading, which takes effect only by reading the table again."""

    @property
    def description(self) -> str:
        return tr(SENTENCES[self.name])

    @property
    def unspelled_choices(self) -> str:
        """A sentence that lists the choices, where the type does not spell them out."""
        if not (choices := self.option.choices) or callable(choices) or not self.shape.allows(inspect.VarTupleType):
            return ""
        return tr("Choose from {choices}.", choices=listing(list(choices), len(choices)))

    @property
    def flag(self) -> str:
        return "--" + (self.option.flag or self.name).replace("_", "-")


def _keyword_for(declared: Declared, section: Section) -> Keyword:
    def read(document: Document) -> Any:
        return getattr(document.reading if section == "reading" else document[declared.group], declared.name)

    def apply(document: Document, value: Any) -> Document:
        return document.put(declared.put(document[declared.group], value))

    name = declared.option.keyword or declared.name
    return Keyword(name, section, declared.shape, declared.option, read, None if section == "reading" else apply)


def _all_keywords() -> Iterator[Keyword]:
    def declared_in(section: Section, *groups: type) -> Iterator[Keyword]:
        return (_keyword_for(one, section) for group in groups for one in options_of(group).values())

    yield from declared_in("reading", ImportOptions)

    def of_verbs(verbs: tuple[Verb, ...]) -> Iterator[Keyword]:
        return (Keyword(verb.name, "analysis", Shape(verb.hint), verb.option, verb.read, verb.apply) for verb in verbs)

    yield from of_verbs(VERBS)
    yield from declared_in("analysis", *ANALYSIS_GROUPS)
    yield from of_verbs(LAST_VERBS)
    yield from declared_in("figure", *FIGURE_GROUPS)


KEYWORDS = {keyword.name: keyword for keyword in _all_keywords()}


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    return [_plain(item) for item in value] if isinstance(value, list | tuple | range) else value


def checked(given: Given) -> dict[str, Any]:
    """Those that say something, in the order in which they apply."""
    if unknown := [name for name in given if name not in KEYWORDS]:
        near = "".join(f". Did you mean {name!r}?" for name in get_close_matches(unknown[0], KEYWORDS, 1))
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}{near}")
    values = {}
    for name, keyword in KEYWORDS.items():
        if (value := _plain(given.get(name))) not in (None, []):
            try:
                values[name] = keyword.shape.checked(value)
            except msgspec.ValidationError as error:
                if words := keyword.shape.words:
                    count = [say("a whole number from 1")] * keyword.shape.allows(inspect.IntType)
                    raise not_a_choice(name, value, [*map(repr, words), *count]) from None
                raise InputError(say("An option is not valid: {reason}.", reason=f"{name}: {error}")) from error
    return values


def reading_with(options: ImportOptions, given: Given) -> ImportOptions:
    values = checked(given)
    for declared in options_of(ImportOptions).values():
        if (name := declared.option.keyword or declared.name) in values:
            options = declared.put(options, values[name])
    return options


def applied(document: Document, given: Given) -> Document:
    """With all but the ways of reading."""
    values = checked(given)
    if both := set(values.get("exclude", ())) & set(values.get("include", ())):
        raise InputError(say("Column “{name}” is both excluded and included.", name=min(both)))
    for name, value in values.items():
        if (apply := KEYWORDS[name].apply) is not None:
            document = apply(document, value)
    return document


def changes(document: Document, given: Given) -> bool:
    return reading_with(document.reading, given) != document.reading or applied(document, given) != document


def check_against(analysis: Analysis, given: Given) -> None:
    """Refuse a column or a component that this analysis does not have. A view would quietly show another."""
    for name in (*given.get("column_names", ()), *given.get("group_names", ())):
        analysis.table.find(name)
    for name, value in checked(given).items():
        if callable(choices := KEYWORDS[name].option.choices):
            allowed, values = list(choices(Scene(analysis))), value if isinstance(value, tuple) else (value,)
            if len(set(values)) < len(values) or not set(values) <= set(allowed):
                near = get_close_matches(str(value), [str(one) for one in allowed if one])
                text = say(
                    "{option} cannot be {value}. Choose from {choices}.",
                    option=name,
                    value=listing(values),
                    choices=listing(near or [one for one in allowed if one]),
                )
                raise InputError(text)


def keywords_of(document: Document, analysis: Analysis) -> dict[str, Any]:
    """The fewest keywords that give this document from its file."""
    plain = Document.of(replace(document.table, source=replace(document.table.source, options=ImportOptions())))
    given = {}
    for name, keyword in KEYWORDS.items():
        if (value := keyword.read(document)) != keyword.read(plain) and value is not None:
            # A column or component that was chosen may have gone since.
            in_effect = keyword.option.in_effect if callable(keyword.option.choices) else None
            given[name] = in_effect(Scene(analysis, document.settings)) if in_effect else value
    if "group" in given:
        # Naming a group also colours by it, which may have been changed since.
        given["colour_by"] = colour_name(Scene(analysis, document.settings))
    return given
