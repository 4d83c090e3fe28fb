"""Fitting a page to its figure: frames take the shape of their data, and a narrow page stacks the panels."""

from collections.abc import Callable, Collection

from pcaviewer.base.records import replace
from pcaviewer.figures.spec import Figure, Panel
from pcaviewer.render.layout import FigureLayout, PanelLayout

NARROWEST_FOR_PANELS = 560
_FLATTEST, _TALLEST = 0.3, 1.5
_ROW, _TWO_LINE_ROW, _LONG_NAME = 17.0, 25.0, 30
_LONG_LIST, _CLOSE_ROW = 40, 13.0
# The width at which the views' own arrangements are just comfortable.
_ARRANGED_FOR = 640
_AMPLE = 20_000.0


def with_shaped_frames(figure: Figure, zoomed: Collection[int]) -> Figure:
    def shaped(panel: Panel) -> Panel:
        aspect = (panel.y.high - panel.y.low) / (panel.x.high - panel.x.low)
        least, most = (0.05, 20.0) if panel.x.fixed or panel.y.fixed else (_FLATTEST, _TALLEST)
        return replace(panel, aspect=min(max(aspect, least), most))

    panels = [
        shaped(panel) if panel.equal and panel.aspect is None and at not in zoomed else panel
        for at, panel in enumerate(figure.panels)
    ]
    return replace(figure, panels=panels)


def _wanted_height(panel: Panel, placed: PanelLayout, tallest: float) -> float:
    """Of its cell, from its place on an endless page."""
    width, around = (
        placed.plot[2] - placed.plot[0],
        (placed.cell[3] - placed.cell[1]) - (placed.plot[3] - placed.plot[1]),
    )
    if panel.aspect is not None:
        return around + min(width * panel.aspect, tallest)
    if panel.y.named_rows:
        if len(panel.y.ticks or ()) > _LONG_LIST:
            return around + _CLOSE_ROW * (panel.y.high - panel.y.low)
        wraps = any(len(name.encode()) > _LONG_NAME for _, name in panel.y.ticks or ())
        return around + (_TWO_LINE_ROW if wraps or panel.bare else _ROW) * (panel.y.high - panel.y.low)
    share = panel.cell[3] - panel.cell[1]
    return around + min(max(0.62 * width * share, 62), tallest)


def _stacked(figure: Figure, width: float) -> list[list[Panel]]:
    rows: list[list[Panel]] = [[]]
    for panel in figure.panels:
        if rows[-1] and sum(placed.cell[2] - placed.cell[0] for placed in (*rows[-1], panel)) * _ARRANGED_FOR > width:
            rows.append([])
        rows[-1].append(panel)
    return rows


def _in_rows(rows: list[list[Panel]], heights: list[float]) -> list[Panel]:
    panels, top = [], 0.0
    for row, height in zip(rows, heights, strict=True):
        row_width = sum(panel.cell[2] - panel.cell[0] for panel in row)
        # A small panel that is left over stays the size of its fellows.
        total = 2 * row_width if row[0].aspect and len(row) == 1 and row_width < 0.34 else row_width
        left = (1 - row_width / total) / 2
        for panel in row:
            right = left + (panel.cell[2] - panel.cell[0]) / total
            panels.append(replace(panel, cell=(left, top, right, top + height / sum(heights))))
            left = right
        top += height / sum(heights)
    return panels


def fitted(figure: Figure, width: float, lay_out: Callable[[Figure, float], FigureLayout]) -> tuple[Figure, float]:
    """With the height that it then needs."""
    original = list(figure.panels)
    if len(original) > 1 and width < NARROWEST_FOR_PANELS:
        rows = _stacked(figure, width)
        layout = lay_out(replace(figure, panels=_in_rows(rows, [1.0] * len(rows))), _AMPLE)
        wanted = iter(
            [_wanted_height(panel, placed, 0.72 * width) for panel, placed in zip(original, layout.panels, strict=True)]
        )
        heights = [max([next(wanted) for _ in row]) for row in rows]
        return replace(figure, panels=_in_rows(rows, heights)), _AMPLE - layout.panels_height + sum(heights)
    layout = lay_out(figure, _AMPLE)
    tallest = width * (0.62 if width >= NARROWEST_FOR_PANELS else 0.9)
    wanted_cells = [
        (panel.cell[1], panel.cell[3], _wanted_height(panel, placed, tallest * (panel.cell[3] - panel.cell[1]) ** 0.6))
        for panel, placed in zip(original, layout.panels, strict=True)
    ]
    # Each edge between panels moves down just as far as those above it need.
    edges = {0.0: 0.0}
    for edge in sorted({round(end, 6) for top, bottom, _ in wanted_cells for end in (top, bottom)} - {0.0}):
        ending = (edges[round(top, 6)] + height for top, bottom, height in wanted_cells if round(bottom, 6) == edge)
        edges[edge] = max([max(edges.values()), *ending])
    total = max(edges.values())
    # A panel that can use any height takes its share of what a taller neighbour leaves spare.
    for edge in sorted(edges, reverse=True)[1:-1]:
        if all(p.aspect is None and not p.y.named_rows for p in original if round(p.cell[3], 6) == edge):
            starting = (edges[round(end, 6)] - height for top, end, height in wanted_cells if round(top, 6) == edge)
            edges[edge] = max(edges[edge], min([edge * total, *starting]))
    panels = [
        replace(
            panel,
            cell=(
                panel.cell[0],
                edges[round(panel.cell[1], 6)] / total,
                panel.cell[2],
                edges[round(panel.cell[3], 6)] / total,
            ),
        )
        for panel in original
    ]
    return replace(figure, panels=panels), _AMPLE - layout.panels_height + total
