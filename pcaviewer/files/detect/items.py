"""Questionnaire items in words that no known scale explains."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import Place, Remedy
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Labels
from pcaviewer.files.detect.finding import Finding
from pcaviewer.files.parse.answers import NO_SCALES
from pcaviewer.files.parse.draft import Draft

_FEWEST_ITEMS, _MOST_ANSWERS, _JUDGED_ROWS = 3, 9, 2000


def shared_answers(draft: Draft) -> Iterator[Finding]:
    """In any language, three or more columns that share a few words are items. Their order is offered, not assumed."""
    if NO_SCALES in draft.given.answers:
        return
    columns = {
        index: frozenset(labels.levels) - {""}
        for index, labels in draft.texts.items()
        if 1 < len(labels.levels) <= _MOST_ANSWERS + 1 and draft.table.columns[index].role != "label"
    }
    sharing = defaultdict(list)
    for answers in set(columns.values()):
        sharing[answers] = [index for index, used in columns.items() if used <= answers and len(used) > 1]
    answers, items = max(sharing.items(), key=lambda pair: (len(pair[1]), sorted(pair[0])), default=(frozenset(), []))
    if len(items) < _FEWEST_ITEMS or any(sign in answer for answer in answers for sign in "<|="):
        return
    order = _likely_order(sorted(answers), [draft.texts[index] for index in items])
    text = say(
        "These columns share a few answers, like the items of a questionnaire, but are not scored as numbers: "
        "{names}. The answers seem to run {order}. The import options take another order.",
        names=listing(draft.table.names(items)),
        order=" < ".join(order),
    )
    remedy = Remedy(say("Score them in this order"), {"answers": [*draft.plan.options.answers, "<".join(order)]})
    # Without any numbers, they are analysed as categories already.
    unordered = (Remedy(say("Analyse the categories"), {"kind": "categories"}),) * bool(draft.table.variables)
    yield replace(Finding.doubt("shared-answers", text, Place.of_columns(*items), remedy), alternatives=unordered)


def _likely_order(answers: list[str], items: list[Labels]) -> list[str]:
    """Neighbours on a scale are given by the same people, so the first axis of their correspondence orders them."""
    cells = [labels.take(slice(_JUDGED_ROWS)).strings() for labels in items]
    chosen = np.column_stack([column == answer for column in cells for answer in answers]).astype(float)
    shares = np.maximum(chosen.mean(axis=0), 1e-9)
    residuals = (chosen - shares) / np.sqrt(shares)
    scores = np.linalg.svd(residuals, full_matrices=False)[2][0] / np.sqrt(shares)
    by_item = scores.reshape(len(items), -1)
    # Some items are reversed, so the scale is what the items' scores share, up to sign.
    common = np.linalg.svd(by_item, full_matrices=False)[2][0]
    order = [answers[at] for at in np.argsort(common)]
    return min(order, order[::-1])
