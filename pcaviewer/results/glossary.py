"""The result tables' columns, named and explained for a reader. Exported files keep the English names."""

import numpy as np

from pcaviewer.base.language import mark, shorten, tr
from pcaviewer.engine.data.table import Labels
from pcaviewer.results.frame import Cells, Frame

_STATISTICS = {
    "T2": ("T²", mark("Hotelling’s T²: how far the row lies from the centre, within the kept components.")),
    "Q": ("Q", mark("Q: the squared distance between the row and its reconstruction.")),
    "weight": (mark("weight"), mark("The unit eigenvector: how much the variable counts in the score.")),
    "loading": (mark("loading"), mark("Weight × √λ. For standardised data it equals the correlation.")),
    "correlation": (mark("correlation"), mark("The correlation between the variable and the score.")),
    "contribution": (
        mark("contribution"),
        mark("The share of the component that is due to this line. A column adds up to 1."),
    ),
    "cos2": ("cos²", mark("The share of this line’s own variation that the component shows.")),
    "communality": (mark("communality"), mark("The variance of the variable that the kept components hold.")),
    "eigenvalue": (mark("eigenvalue"), mark("λ: the variance of the component’s scores.")),
    "share": (mark("share"), mark("The eigenvalue as a share of the total variance.")),
    "cumulative": (mark("cumulative"), mark("The shares up to this component, added up.")),
    "singular_value": (
        mark("singular value"),
        mark("σ of the prepared data. It is not the eigenvalue: λ = σ² / (n − 1)."),
    ),
    "measure": (
        mark("measure"),
        mark("r is a correlation; η² is the share of a component’s variance that lies between a column’s groups."),
    ),
    "chance": (mark("chance level"), mark("About what a column that has nothing to do with the data would give.")),
    "p": ("p", mark("Adjusted over all columns and axes. It assumes independent rows.")),
    "past_limit": (mark("past a limit"), ""),
    "variable": (mark("variable"), ""),
    "component": (mark("component"), ""),
    "column": (mark("column"), ""),
}


def heading(frame: Frame, column: int) -> tuple[str, str]:
    """A title and an explanation. The user's own label and group columns keep their names."""
    name = frame.names[column]
    start, _, statistic = name.rpartition(" ")
    if statistic not in _STATISTICS or (frame.rows is not None and isinstance(frame.columns[column], Labels)):
        return name, name
    title, explanation = _STATISTICS[statistic]
    return f"{start} {tr(title)}".strip(), tr(explanation or title)


def cell_texts(cells: Cells) -> list[str]:
    """A column for reading, with the same decimals throughout."""
    if isinstance(cells, Labels):
        return list(map(shorten, cells.strings()))
    size = float(np.fmax.reduce(np.abs(cells), initial=0))
    pattern = (
        "d" if cells.dtype.kind == "i" else ".3e" if not 1e-3 < (size or 1) < 1e7 else ".5f" if size < 0.1 else ".3f"
    )
    return [format(value, pattern) if value == value else "" for value in cells.tolist()]
