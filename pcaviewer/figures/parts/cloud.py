"""The cloud of samples that every scores-like plot shows: fitted, excluded and new rows, with their labels."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import numpy as np
from msgspec import Struct, field

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import mark, shorten, tr
from pcaviewer.base.options import Index, Option
from pcaviewer.base.records import replace
from pcaviewer.engine.data.roles import Roles
from pcaviewer.engine.fit.projection import Projection
from pcaviewer.figures.parts.colouring import plain
from pcaviewer.figures.parts.markers import Markers, looks_of
from pcaviewer.figures.parts.palette import STAR
from pcaviewer.figures.parts.panels import number, row_details
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Axis, Colouring, Entry, Legend, Mark, Points, TextLabels

Locate = Callable[[Projection], tuple[Floats, Floats]]
ALL_LABELS_UP_TO, MOST_LABELS = 60, 300
ROW_LABEL_KINDS = ("row", "outlier")
"""A dragged label is known by its kind, a space, and for these kinds its row's key."""

_LABELS = Option(mark("Label the points"), mark("Needs a column with the role “label”. Drag a label to move it."))
_LABEL_COUNT = Option(
    mark("Number of labels"), mark("The most extreme points are labelled first."), span=lambda _: (0, MOST_LABELS)
)
_LABEL_ROWS = Option(mark("Label only"), mark("The rows with these labels."))
_OFFSETS = Option(
    mark("Dragged labels"), mark("For each label, how far right and down its centre lies from its point.")
)


class PointLabels(Struct, frozen=True):
    labels: Annotated[bool, _LABELS] = True
    label_count: Annotated[Index | None, _LABEL_COUNT] = None
    label_rows: Annotated[tuple[str, ...], _LABEL_ROWS] = ()
    label_offsets: Annotated[dict[str, tuple[float, float]], _OFFSETS] = field(default_factory=dict)
    """In figure units."""


def point_size(count: int) -> float:
    return 7.5 if count <= 100 else 6.5 if count <= 500 else 5.0 if count <= 2000 else 3.6


class Cloud(Struct, frozen=True, eq=False):
    marks: list[Mark]
    """The first is the fitted rows."""
    labels: list[Mark]
    legend: Legend
    notes: list[str]

    @property
    def fitted(self) -> Points:
        assert isinstance(self.marks[0], Points)
        return self.marks[0]

    @property
    def new_labels(self) -> list[Mark]:
        return [label for label in self.labels if isinstance(label, TextLabels) and label.rows is None]

    @property
    def framed(self) -> list[Points]:
        """Excluded rows do not stretch a plot."""
        return [mark for mark in self.marks if isinstance(mark, Points) and not mark.hollow]

    def beyond(self, x: Axis, y: Axis) -> int:
        outside = (
            (a < x.low) | (a > x.high) | (b < y.low) | (b > y.high)
            for a, b in ((drawn.x, drawn.y) for drawn in self.marks if isinstance(drawn, Points) and drawn.hollow)
        )
        return int(sum(map(np.count_nonzero, outside)))

    @property
    def x(self) -> list[Floats]:
        return [mark.x for mark in self.marks if isinstance(mark, Points)]

    @property
    def y(self) -> list[Floats]:
        return [mark.y for mark in self.marks if isinstance(mark, Points)]


def sample_points(
    scene: Scene, x: Floats, y: Floats, rows: Ints, colouring: Colouring, names: tuple[str, str] | None = None
) -> Points:
    def tip(i: int) -> str:
        place = [f"{names[0]} {number(x[i])}, {names[1]} {number(y[i])}"] if names else []
        return row_details(scene.analysis, int(rows[i]), *place)

    return Points(x, y, colouring, rows, tip, point_size(len(x)) * scene[Markers].marker_size, scene[Markers].opacity)


def cloud(
    scene: Scene,
    locate: Locate,
    names: tuple[str, str] | None,
    rank_labels: Callable[[Floats, Floats], Floats] = np.hypot,
) -> Cloud:
    """`locate` gives the place of each row of a projection; `rank_labels` says how extreme a place is."""
    analysis, excluded = scene.analysis, scene.analysis.excluded if scene[Markers].show_excluded else None
    count = len(scene.rows)
    rows = scene.rows if excluded is None else np.concatenate([scene.rows, excluded.rows])
    colouring, legend = looks_of(scene, rows)
    x, y = map(scene.shuffled, locate(scene.drawn))
    marks: list[Mark] = [sample_points(scene, x, y, scene.rows, colouring.take(slice(count)), names)]
    if excluded is not None and len(excluded.rows):
        excluded_x, excluded_y = locate(excluded)
        points = sample_points(scene, excluded_x, excluded_y, excluded.rows, colouring.take(slice(count, None)), names)
        marks.append(replace(points, hollow=True, size=point_size(count) * scene[Markers].marker_size + 0.5))
        if not (colouring.codes[:count] == len(colouring.colours) - 1).any():
            # Rows outside the fit have no cluster, and their own entry says why.
            legend = replace(legend, entries=[entry for entry in legend.entries if entry.category != ""])
        legend = legend.plus(
            Entry(tr("not fitted") if analysis.recipe.robust else tr("excluded"), "muted", hollow=True)
        )
        x, y = np.concatenate([x, excluded_x]), np.concatenate([y, excluded_y])
    labels: list[Mark] = []
    notes = scene.sampling_notes
    if scene[PointLabels].labels and analysis.roles.label is not None:
        inks = colouring if legend.rows_of else plain(len(x), "ink")
        with np.errstate(over="ignore"):  # Rows beyond single precision all come first.
            order = np.argsort(-rank_labels(x, y).astype(np.float32))
        chosen, most = (
            scene[PointLabels],
            None if scene[PointLabels].label_count is None else min(scene[PointLabels].label_count or 0, MOST_LABELS),
        )
        if chosen.label_rows:
            names_of = analysis.table.labels(analysis.roles.label)
            order, most = order[np.isin(names_of.levels, chosen.label_rows)[names_of.codes[rows[order]]]], MOST_LABELS
        labels.append(
            TextLabels(
                x,
                y,
                lambda i: scene.row_label(int(rows[i])),
                lambda i: f"row {analysis.row_key(int(rows[i]))}",
                order[:most],
                inks,
                all_up_to=most or ALL_LABELS_UP_TO,
                rows=rows,
            )
        )
        if not chosen.label_rows and most != 0 and len(x) > (most or ALL_LABELS_UP_TO):
            notes = [*notes, tr("Only the most extreme points are labelled.")]
    if scene.new_rows is not None and len(scene.new_rows.rows):
        legend = _add_new_rows(scene, scene.new_rows, locate, marks, labels, legend)
    return Cloud(marks, labels, legend, notes)


def new_row_name(scene: Scene, new: Projection, position: int) -> str:
    label, row = Roles.resolve(new.table, scene.analysis.recipe.roles).label, int(new.rows[position])
    return ("" if label is None else new.table.cell_text(row, label).strip()) or tr("new {row}", row=row + 1)


def _add_new_rows(
    scene: Scene, new: Projection, locate: Locate, marks: list[Mark], labels: list[Mark], legend: Legend
) -> Legend:
    x, y = locate(new)
    flagged, name = scene.analysis.past_limits(new) > 0, partial(new_row_name, scene, new)
    entries = [Entry(tr("new row"), "ink", STAR), Entry(tr("new, past a limit"), "#e0182d", STAR)]
    colouring = Colouring(flagged.astype(np.int8), [entry.colour for entry in entries], [STAR, STAR])

    def tip(i: int) -> str:
        return f"{shorten(name(i), 80)}\n{entries[int(flagged[i])].text}\nT² {number(new.t2[i])}, Q {number(new.q[i])}"

    marks.append(Points(x, y, colouring, tip=tip, size=point_size(len(x)) + 3, new=True))
    if scene[PointLabels].labels:
        labels.insert(
            0,
            TextLabels(
                x, y, name, lambda i: f"new {i}", np.lexsort((-new.t2, ~flagged)), colouring, most=10, all_up_to=20
            ),
        )
    return legend.plus(*entries[: 1 + int(flagged.any())])
