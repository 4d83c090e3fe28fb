"""The result tables' columns, named and explained for a reader. Exported files keep the English names."""

import re

import numpy as np

from pcaviewer.base.language import mark, shorten, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.results.frame import Frame

_STATISTICS = {
    "T2": ("T²", mark("Hotelling’s T²: how far the row lies from the centre, within the kept components.")),
    "Q": ("Q", mark("Q: the squared distance between the row and its reconstruction.")),
    "weight": (mark("weight"), mark("The unit eigenvector: how much the variable counts in the score.")),
    "coordinate": (mark("coordinate"), mark("Where the column of a cross table lies on the symmetric map.")),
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
    "p": ("p", mark("Adjusted for the other tests in this table. It follows the subjects, batches and time.")),
    "adjusted_p": (mark("adjusted p"), mark("The p of an axis is adjusted over all columns and axes.")),
    "q": ("q", mark("q is the false discovery rate of Benjamini and Hochberg.")),
    "difference": (mark("difference"), mark("The second group less the first, in the prepared values.")),
    "log2_fold": (mark("log₂ fold change"), mark("1 means twice as much in the second group as in the first.")),
    "statistic": (mark("statistic"), mark("t for two groups, and F for more.")),
    "effect": (mark("effect size"), mark("Hedges’ g for two groups, and η² for more.")),
    "group": (mark("group"), ""),
    "spread_p": (mark("p of spread"), mark("Whether the groups differ in how widely their rows scatter.")),
    "pair": (mark("pair"), mark("Two groups by themselves, with Holm’s adjustment. Empty for all groups together.")),
    "f": ("F", mark("PERMANOVA’s F: the variation between groups against that within them.")),
    "df1": ("df1", mark("Degrees of freedom")),
    "df2": ("df2", mark("Degrees of freedom")),
    "r2": ("R²", mark("The share of the variation that the groups, or the plane, account for.")),
    "direction": (mark("direction"), mark("The unit vector along which the column grows fastest on the plane.")),
    "mean": (mark("mean"), ""),
    "sd": (mark("SD"), mark("Standard deviation")),
    "minimum": (mark("minimum"), ""),
    "median": (mark("median"), ""),
    "maximum": (mark("maximum"), ""),
    "skewness": (mark("skewness"), ""),
    "gaps": (mark("gaps"), ""),
    "value": (mark("value"), ""),
    "past_limit": (mark("past a limit"), ""),
    "variable": (mark("variable"), ""),
    "component": (mark("component"), ""),
    "column": (mark("column"), ""),
}


def _heading(frame: Frame, column: int, titles: dict[str, str]) -> tuple[str, str]:
    """The user's own columns keep their names."""
    name = frame.names[column]
    start, _, statistic = name.rpartition(" ")
    if (
        name in titles
        or statistic not in _STATISTICS
        or (frame.rows is not None and isinstance(frame.columns[column], Labels) and name != "past_limit")
    ):
        return titles.get(name, name), name
    title, explanation = _STATISTICS[statistic]
    if name == "p" and "statistic" in frame.names:
        explanation = mark("Of this test alone, with no adjustment.")
    return f"{titles.get(start, start)} {tr(title)}".strip(), tr(explanation or title)


def for_people(frame: Frame, analysis: Analysis) -> Frame:
    """With headings in the user's language, and with the names that they gave."""
    if frame.decimals is not None:
        return frame
    if frame.reading_order is not None:
        frame = frame.take(frame.reading_order)
    # Exports start with the weights, but people look for the loadings.
    order = sorted(
        range(len(frame.names)),
        key=lambda j: (j > 0 and not frame.names[j].endswith(" loading")) if frame.rows is None else 0,
    )
    frame = replace(frame, names=[frame.names[j] for j in order], columns=[frame.columns[j] for j in order])
    table = analysis.table
    titles = {named.axis: f"{named.axis}: {named.name}" for named in analysis.recipe.named_axes}
    titles |= {column.name: column.title for column in table.columns if column.given_name or column.made_as}
    first = frame.columns[0]
    if frame.rows is None and isinstance(first, Labels) and titles:
        first = Labels(first.codes, np.array([titles.get(level, level) for level in first.levels], dtype=object))
    if frame.rows is not None or frame.variables is not None:
        titles = {name: name for name in frame.names[frame.rows is None :] if name in table.positions} | titles
    return replace(
        frame,
        columns=[first, *frame.columns[1:]],
        headings=frame.headings or [_heading(frame, j, titles) for j in range(len(frame.names))],
    )


def heading(frame: Frame, column: int) -> tuple[str, str]:
    """A title and an explanation."""
    return frame.headings[column] if frame.headings else (frame.names[column], frame.names[column])


def fraction_text(value: float) -> str:
    """In the APA's style."""
    return re.sub(r"^(-?)0", r"\1", f"{round(value, 2) + 0.0:.2f}")


def cell_text(frame: Frame, line: int, column: int) -> str:
    """As the window shows and copies it: four decimals, and never fewer than three significant digits."""
    cells = frame.columns[column]
    if isinstance(cells, Labels):
        return cells[line]
    if (value := float(cells[line])) != value:
        return ""
    if frame.is_bound(line, column):
        return f"≤ {value:.3f}"
    if frame.is_fraction(line, column):
        return fraction_text(value)
    if frame.decimals is not None:
        return f"{value + 0.0:.{frame.decimals}f}"
    if frame.names[column] in ("share", "cumulative") and frame.rows is None:
        return f"{100 * value:.2f} %" if value >= 0.01 else f"{100 * value:#.3g} %"
    if cells.dtype.kind != "f" or not value or abs(value) >= 1e6:
        return f"{value:.8g}"
    return f"{value:.4f}" if abs(value) >= 0.01 else f"{value:#.3g}"


def cell_texts(frame: Frame, column: int) -> list[str]:
    """A column for a page, with the same decimals throughout."""
    cells = frame.columns[column]
    if isinstance(cells, Labels):
        return [shorten(text, 90) for text in cells.strings()]
    if frame.names[column] in frame.fractions:
        return [cell_text(frame, line, column) for line in range(len(frame))]
    size = float(np.fmax.reduce(np.abs(cells), initial=0))
    pattern = (
        "d" if cells.dtype.kind == "i" else ".3e" if not 1e-4 < (size or 1) < 1e7 else ".5f" if size < 0.1 else ".3f"
    )
    pattern = pattern if frame.decimals is None else f".{frame.decimals}f"
    pattern = ".3f" if frame.names[column] in frame.bounds else pattern
    return [
        "≤ " * frame.is_bound(line, column) + format(value, pattern) if value == value else ""
        for line, value in enumerate(cells.tolist())
    ]
