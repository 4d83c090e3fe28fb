"""The names of groups as people type them: in two forms, in two cases, or once above blanks."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from pcaviewer.base.language import Text, listing, say
from pcaviewer.base.notices import Notice, Place, Remedy
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Labels, Table
from pcaviewer.files.interpret.edits import noted
from pcaviewer.files.interpret.finding import Finding
from pcaviewer.files.meaning.suggest import MOST_GROUPS

Variants = dict[int, list[list[str]]]
"""For each column, its sets of levels that may be one. The commonest of a set is first."""


def _texts(table: Table) -> dict[int, Labels]:
    columns = enumerate(table.columns)
    return {
        index: own.text
        for index, own in columns
        if own.text and own.role != "label" and len(own.text.levels) <= 2 * MOST_GROUPS
    }


def _with_texts(table: Table, texts: dict[int, Labels]) -> Table:
    columns = list(table.columns)
    for index, labels in texts.items():
        role = "group" if 1 < len(labels.levels) <= MOST_GROUPS and columns[index].role == "unused" else None
        columns[index] = replace(columns[index], text=labels, role=role or columns[index].role)  # type: ignore[arg-type]
    return replace(table, columns=tuple(columns))


def _variants(table: Table, plain: Callable[[str], str]) -> Variants:
    found = {}
    for index, labels in _texts(table).items():
        if len(set(map(plain, labels.levels))) < len(labels.levels):
            alike = defaultdict(list)
            for level in labels.levels[np.argsort(-np.bincount(labels.codes), kind="stable")]:
                alike[plain(level)].append(level)
            found[index] = [levels for levels in alike.values() if len(levels) > 1]
    return found


def _merged(table: Table, variants: Variants) -> Table:
    texts = {}
    for index, sets in variants.items():
        labels = table.labels(index)
        same = {level: unicodedata.normalize("NFC", levels[0]) for levels in sets for level in levels}
        texts[index] = Labels.of(same.get(level, level) for level in labels.levels).take(labels.codes)
    return _with_texts(table, texts)


def _listed(variants: Variants) -> Text:
    return listing([" / ".join(levels) for sets in variants.values() for levels in sets])


def with_one_form(table: Table) -> Table:
    if not (variants := _variants(table, lambda level: unicodedata.normalize("NFKC", level))):
        return table
    text = say("These names differ only in Unicode form or width, and are one group: {names}.", names=_listed(variants))
    return noted(_merged(table, variants), Notice("groups-merged", text, place=Place.of_columns(*variants)))


def case_slips(table: Table) -> Finding | None:
    """Never strong, and not even asked of names as short as the genotypes AA and Aa."""
    if not (variants := _variants(table, lambda level: level.casefold() if len(level) > 2 else level)):
        return None
    return Finding(
        ("groups-merged", "similar-groups"),
        say("These groups differ only in capitals: {names}.", names=_listed(variants)),
        False,
        lambda: _merged(table, variants),
        say("They are taken as one."),
        Remedy(say("Merge them"), {"merge_groups": True}),
        Remedy(say("Keep them apart"), {"merge_groups": False}),
        Place.of_columns(*variants),
    )


def typed_once(table: Table) -> Finding | None:
    """Never strong, since a remark on a few rows looks the same."""
    filled = {}
    for index, labels in _texts(table).items():
        if index < 4 and "" in labels.levels and labels[0] and len(labels.levels) > 2:
            typed = (labels.levels != "")[labels.codes]
            if 2 * typed.sum() <= len(typed) and not (typed[1:] & typed[:-1]).any():
                filled[index] = labels.take(np.flatnonzero(typed)[np.cumsum(typed) - 1]).compact()
    if not filled:
        return None
    return Finding(
        ("filled-down", "typed-once"),
        say("Each group seems to be typed once, above blanks: {names}.", names=listing(table.names(filled))),
        False,
        lambda: _with_texts(table, filled),
        say("The blanks take the name above them."),
        Remedy(say("Fill down"), {"fill_down": True}),
        Remedy(say("Leave the blanks"), {"fill_down": False}),
        Place.of_columns(*filled),
    )
