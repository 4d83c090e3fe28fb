"""Signs that the table, however it is read, is not what a PCA should be given."""

from collections.abc import Iterator

import numpy as np

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import Place, Remedy
from pcaviewer.files import vocabulary
from pcaviewer.files.detect.finding import Finding
from pcaviewer.files.parse.draft import Draft

_MOST_COUNTRIES, _FEWEST_UNANALYSED = 1000, 6


def mostly_unanalysed(draft: Draft) -> Iterator[Finding]:
    """Unless an earlier question is about those columns already."""
    table = draft.table
    asked = any(entry.notice.level == "warning" and entry.topic == "doubts" for entry in draft.plan.entries)
    texts = [index for index in draft.texts if table.columns[index].role != "label"]
    if (
        not asked
        and len(texts) >= _FEWEST_UNANALYSED
        and len(texts) > 2 * len(table.variables) > 0
        and draft.plan.use != "sheet"
    ):
        text = say(
            "Only {count} of the {total} columns are analysed. These hold text: {names}. If they should be numbers, "
            "check the import options.",
            count=len(table.variables),
            total=len(table.columns),
            names=listing(table.names(texts)),
        )
        remedy = Remedy(say("Analyse the categories"), {"kind": "categories"})
        yield Finding.doubt("mostly-unanalysed", text, Place.of_columns(*texts), remedy)


def aggregates(draft: Draft) -> Iterator[Finding]:
    """Statistical offices list unions and regions among the countries. Their means cannot be found by adding up."""
    table = draft.table
    label = next((column for column in table.columns[:20] if column.role == "label"), None)
    if label is None or label.text is None or table.n_rows > _MOST_COUNTRIES:
        return
    names = [name for name in label.text.levels if vocabulary.AGGREGATE.fullmatch(name)]
    if names and 2 * len(names) < table.n_rows:
        rows = np.flatnonzero(np.isin(label.text.levels, names)[label.text.codes])
        text = say("By their names, these rows summarise others: {names}.", names=listing(names, 10))
        unique = len(label.text.levels) == table.n_rows
        yield Finding.doubt(
            "aggregates", text, Place(rows), Remedy(say("Exclude"), {"omit": names}) if unique else None
        )
