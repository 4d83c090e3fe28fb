"""The rows in order of time, or else as they stand in the table."""

from typing import Annotated

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark, tr
from pcaviewer.base.options import Option
from pcaviewer.engine.data.times import times_of
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Line, Points

MOST_JOINED = 5000


def time_column(scene: Scene) -> int | None:
    analysis, name = scene.analysis, scene[Timing].time_by
    chosen = analysis.table.positions.get(name or "")
    return (
        None if name == "" else chosen if chosen in analysis.date_columns else next(iter(analysis.date_columns), None)
    )


def _choices(scene: Scene) -> dict[str, str]:
    columns = (scene.analysis.table.columns[j] for j in scene.analysis.date_columns)
    return {column.name: column.title for column in columns} | {"": tr("row order")}


def _time_name(scene: Scene) -> str:
    return "" if (column := time_column(scene)) is None else scene.analysis.table.columns[column].name


class Timing(Struct, frozen=True):
    time_by: Annotated[str | None, Option(mark("Time"), choices=_choices, in_effect=_time_name)] = None


class Path(Struct, frozen=True):
    join: Annotated[
        bool, Option(mark("Join the points in order of time"), mark("Without dates, in the order of the rows."))
    ] = False


def times(scene: Scene) -> Floats:
    """For each row of the table."""
    table, column = scene.analysis.table, time_column(scene)
    return np.arange(1.0, table.n_rows + 1) if column is None else times_of(table, column).seconds


def time_notes(scene: Scene) -> list[str]:
    if (column := time_column(scene)) is None:
        return []
    read = times_of(scene.analysis.table, column)
    undated = int(np.isnan(read.seconds[scene.rows]).sum())
    orders = {
        "day first": mark("Dates were read as day/month/year."),
        "month first": mark("Dates were read as month/day/year."),
    }
    notes = [tr(orders[read.assumed])] if read.assumed else []
    return notes + [tr("Rows without a date ({count}) have no place in time.", count=f"{undated:,}")] * bool(undated)


def paths(scene: Scene, points: Points, by_group: bool) -> list[Line]:
    """Where times repeat, each group has a path of its own."""
    assert points.rows is not None
    when = times(scene)[points.rows]
    order = np.argsort(when, kind="stable")[: np.count_nonzero(~np.isnan(when))]
    if len(order) > MOST_JOINED:
        return []
    codes = points.colouring.codes[order]
    if by_group and (np.diff(when[order]) == 0).any():
        return [
            Line(
                points.x[order[codes == code]],
                points.y[order[codes == code]],
                str(points.colouring.colours[code]),
                0.9,
                opacity=0.6,
            )
            for code in np.unique(codes)
        ]
    return [Line(points.x[order], points.y[order], "muted", 0.8, opacity=0.6)]
