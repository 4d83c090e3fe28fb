"""The verdict on outliers, worded the same wherever it is shown."""

import numpy as np

from pcaviewer.base.language import mark, sentences, tr, tr_n
from pcaviewer.engine.checks.outliers import MOST_ROWS, Obstacle, outliers
from pcaviewer.engine.data.keys import row_numbers
from pcaviewer.engine.fit.analysis import Analysis

_OBSTACLES: dict[Obstacle, str] = {
    "not measurements": mark("Outliers are not looked for in this kind of table."),
    "too few": mark("There are too few independent rows to call any an outlier, so they are only ranked."),
    "too many": mark("Among more than {most} rows, none can safely be called an outlier, so they are only ranked."),
    "coarse": mark("With ratings or many equal values, no row can be called an outlier, so they are only ranked."),
    "long tails": mark("The variables have long tails, so no row can be called an outlier; they are only ranked."),
    "no majority": mark("Too many rows lie far from the rest to call any an outlier, so they are only ranked."),
}


def outliers_in_words(analysis: Analysis) -> str:
    found, judged = outliers(analysis), analysis.scored
    if found.obstacle is not None:
        return tr(_OBSTACLES[found.obstacle], most=f"{MOST_ROWS:,}")
    called = np.isin(judged.rows, found.rows)
    parts = [
        tr_n(
            "{n} row is an outlier (row {rows}).",
            "{n} rows are outliers (rows {rows}).",
            len(found.rows),
            rows=row_numbers(found.rows),
        )
        if called.any()
        else tr("No row lies far enough out to be called an outlier.")
    ]
    if called.any() and (hidden := int((analysis.past_limits(judged)[called] == 0).sum())):
        parts.append(
            tr_n(
                "The limits of T² and Q miss {n} of them.",
                "The limits of T² and Q miss {n} of them.",
                hidden,
            )
        )
    if not np.isin(judged.rows[~called], analysis.fitted.rows).all():
        parts.append(tr("The robust fit sets rows aside on less evidence than it takes to call them outliers."))
    return sentences(parts)


def outlier_numbers(analysis: Analysis) -> list[int] | None:
    """Counted from 1, or None where none can be called."""
    found = outliers(analysis)
    return None if found.obstacle else (found.rows + 1).tolist()
