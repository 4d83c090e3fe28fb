"""Pieces that several figures use: ranges, bar charts, heat maps, and the text shown for a row."""

from collections.abc import Sequence

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import shorten, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.figures.parts.palette import diverging
from pcaviewer.figures.spec import Axis, Boxes, ColourScale, Describe, Mark, Panel, Texts

MOST_BARS = 24
MOST_DROP_LINES = 400
MOST_HEAT_MAP_VARIABLES = 30


def number(value: float, digits: int = 3) -> str:
    """Significant digits, with no exponent for ordinary sizes, and a true minus sign."""
    text = f"{value:,.0f}" if 10**digits - 0.5 <= abs(value) < 1e9 else f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−")


def two_places(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")


def spanning(
    *values: Floats | Sequence[float], title: str = "", margin: float = 0.07, component: int | None = None
) -> Axis:
    parts = [np.asarray(part) for part in values if len(part)]
    low = min((float(np.fmin.reduce(part, axis=None)) for part in parts), default=0.0)
    high = max((float(np.fmax.reduce(part, axis=None)) for part in parts), default=0.0)
    pad = margin * (high - low) or abs(high) * 1e-9 or 1e-100
    return Axis(low - pad, high + pad, title, component=component)


def from_zero(*values: Floats | Sequence[float], title: str = "", margin: float = 0.08) -> Axis:
    return Axis(0, max(float(np.max(part, initial=0.0)) for part in values) * (1 + margin) or 1.0, title)


def at(panel: Panel, left: float, top: float, right: float, bottom: float) -> Panel:
    return replace(panel, cell=(left, top, right, bottom))


def message_panel(message: str, title: str = "") -> Panel:
    return Panel(Axis(0, 1), Axis(0, 1), [], title, bare=True, zoom=False, message=message)


def waiting_panel() -> Panel:
    return message_panel(tr("The checks are running…"))


def circle(radius: float = 1.0) -> tuple[Floats, Floats]:
    angles = np.linspace(0, 2 * np.pi, 145)
    return radius * np.cos(angles), radius * np.sin(angles)


def _named_rows(names: Sequence[str]) -> Axis:
    return Axis(-len(names) + 0.4, 0.6, ticks=tuple((-float(i), name) for i, name in enumerate(names)))


def bar_panel(
    names: Sequence[str],
    values: Floats,
    axis_title: str,
    title: str = "",
    variables: Ints | None = None,
    texts: Sequence[str] | None = None,
    tip: Describe | None = None,
    extra: Sequence[Mark] = (),
    extent: Floats | None = None,
) -> Panel:
    """Horizontal bars from the top down. `texts` stand beside them."""
    y = -np.arange(len(names), dtype=float)
    colours = ["bar"] * len(values)
    half = 0.36
    shown = tip or (lambda i: f"{names[i]}\n{axis_title}: {number(values[i])}")
    marks: list[Mark] = [Boxes(np.zeros(len(y)), values, y - half, y + half, colours, variables, shown), *extra]
    low, high = (float(bound(values if extent is None else extent, initial=0.0)) for bound in (np.min, np.max))
    span = high - low or 1.0
    x = Axis(low - 0.04 * span if low < 0 else 0.0, high + 0.04 * span, axis_title)
    return Panel(x, replace(_named_rows(names), values=tuple(texts or ())), marks, title, zoom=False)


def heat_map(
    values: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    title: str,
    top: float = 1.0,
    variables: Ints | None = None,
    texts: Sequence[str] | None = None,
    detail: Describe = lambda _: "",
    beside_groups: bool = False,
) -> Panel:
    down, across = (index.ravel().astype(float) for index in np.indices(values.shape))
    flat = values.ravel()
    texts = texts or [two_places(value) if top == 1 else number(value) for value in flat.tolist()]
    cells = Boxes(
        across - 0.5,
        across + 0.5,
        -down - 0.5,
        -down + 0.5,
        diverging(flat / top, beside_groups),
        None if variables is None else np.repeat(variables, len(columns)),
        lambda i: (
            f"{rows[i // len(columns)]} × {columns[i % len(columns)]}\n{number(flat[i], 4)}\n{detail(i)}".rstrip()
        ),
    )
    inks = ["#ffffff" if abs(value) > 0.72 * top else "#1d2530" for value in flat.tolist()]
    x = Axis(-0.5, len(columns) - 0.5, ticks=tuple((float(j), name) for j, name in enumerate(columns)))
    y = replace(_named_rows(rows), low=0.5 - len(rows), high=0.5)
    scale = ColourScale(number(top, 2), diverging(np.linspace(-1, 1, 41), beside_groups))
    return Panel(x, y, [cells, Texts(across, -down, texts, inks, room=(1.0, 1.0))], title, " ", zoom=False, scale=scale)


def row_title(analysis: Analysis, row: int) -> str:
    return analysis.row_name(row) if analysis.roles.label is not None else tr("Row {row}", row=row + 1)


def row_details(analysis: Analysis, row: int, *more: str) -> str:
    table, variables = analysis.table, analysis.preparation.variables
    columns = [*analysis.roles.columns("group")[:4], *variables[:8].tolist()]
    cells = [f"{shorten(table.columns[j].title)}: {shorten(table.cell_text(row, j), 24)}" for j in columns]
    return "\n".join([shorten(row_title(analysis, row), 80), *more, *cells, *(["…"] if len(variables) > 8 else [])])
