"""The names of groups as people type them: in two forms, in two cases, or once above blanks."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from pcaviewer.base.language import Text, listing, say
from pcaviewer.base.notices import Place, Remedy
from pcaviewer.engine.data.table import MOST_GROUPS, Labels, Table
from pcaviewer.files.detect.finding import Finding
from pcaviewer.files.edit.simple import SetTexts
from pcaviewer.files.parse.draft import Draft

_MERGE = Remedy(say("Merge them"), {"merge_groups": True})

Variants = dict[int, list[list[str]]]
"""For each column, its sets of levels that may be one. The commonest of a set is first."""


def _texts(draft: Draft) -> dict[int, Labels]:
    return {
        index: labels
        for index, labels in draft.texts.items()
        if draft.table.columns[index].role != "label" and len(labels.levels) <= 2 * MOST_GROUPS
    }


def _variants(draft: Draft, plain: Callable[[str], str]) -> Variants:
    found = {}
    for index, labels in _texts(draft).items():
        if len(set(map(plain, labels.levels))) < len(labels.levels):
            alike = defaultdict(list)
            for level in labels.levels[np.argsort(-np.bincount(labels.codes), kind="stable")]:
                alike[plain(level)].append(level)
            found[index] = [levels for levels in alike.values() if len(levels) > 1]
    return found


def _merged(table: Table, variants: Variants) -> SetTexts:
    texts = {}
    for index, sets in variants.items():
        labels = table.labels(index)
        same = {level: unicodedata.normalize("NFC", levels[0]) for levels in sets for level in levels}
        texts[index] = Labels.of(same.get(level, level) for level in labels.levels).take(labels.codes)
    return SetTexts(texts)


def _listed(variants: Variants) -> Text:
    return listing([" / ".join(levels) for sets in variants.values() for levels in sets])


def unicode_forms(draft: Draft) -> Iterator[Finding]:
    if variants := _variants(draft, lambda level: unicodedata.normalize("NFKC", level)):
        yield Finding(
            "groups",
            "groups-merged",
            say("These names differ only in Unicode form or width: {names}.", names=_listed(variants)),
            _merged(draft.table, variants),
            outcome=say("They are taken as one."),
            suggestion_code="similar-groups",
            do=_MERGE,
            place=Place.of_columns(*variants),
            option="merge_groups" if draft.plan.use == "frame" else "",
        )


def case_slips(draft: Draft) -> Iterator[Finding]:
    """Never strong, and not even asked of names as short as the genotypes AA and Aa."""
    if variants := _variants(draft, lambda level: level.casefold() if len(level) > 2 else level):
        yield Finding(
            "groups",
            "groups-merged",
            say("These groups differ only in capitals: {names}.", names=_listed(variants)),
            _merged(draft.table, variants),
            strong=False,
            outcome=say("They are taken as one."),
            suggestion_code="similar-groups",
            do=_MERGE,
            undo=Remedy(say("Keep them apart"), {"merge_groups": False}),
            place=Place.of_columns(*variants),
            option="merge_groups",
        )


def typed_once(draft: Draft) -> Iterator[Finding]:
    """Never strong, since a remark on a few rows looks the same."""
    filled = {}
    for index, labels in _texts(draft).items():
        if index < 4 and "" in labels.levels and labels[0] and len(labels.levels) > 2:
            typed = (labels.levels != "")[labels.codes]
            if 2 * typed.sum() <= len(typed) and not (typed[1:] & typed[:-1]).any():
                filled[index] = labels.take(np.flatnonzero(typed)[np.cumsum(typed) - 1]).compact()
    if filled:
        yield Finding(
            "groups",
            "filled-down",
            say("Each group seems to be typed once, above blanks: {names}.", names=listing(draft.table.names(filled))),
            SetTexts(filled),
            strong=False,
            outcome=say("The blanks take the name above them."),
            suggestion_code="typed-once",
            do=Remedy(say("Fill down"), {"fill_down": True}),
            undo=Remedy(say("Leave the blanks"), {"fill_down": False}),
            place=Place.of_columns(*filled),
            option="fill_down",
        )
