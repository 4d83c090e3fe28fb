"""Box plots by group, of an axis's scores or of one variable."""

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import tr
from pcaviewer.base.records import replace
from pcaviewer.figures.parts.colouring import Categories, plain
from pcaviewer.figures.parts.panels import number, spanning, two_places
from pcaviewer.figures.spec import Axis, Line, Mark, Panel, Points, Segments, Texts

_HALF_BOX, _DIAMOND, _MOST_DARK_LINES = 0.32, 3, 200


def _box(place: int, values: Floats) -> list[Mark]:
    """Whiskers reach the furthest value within 1.5 interquartile ranges of the box."""
    first, median, third = np.percentile(values, [25, 50, 75])
    near = values[(values >= first - 1.5 * (third - first)) & (values <= third + 1.5 * (third - first))]
    left, right, middle = place - _HALF_BOX, place + _HALF_BOX, np.full(2, float(place))
    return [
        Line(np.array([left, right, right, left, left]), np.array([first, first, third, third, first]), "ink", 1.0),
        Line(np.array([left, right]), np.full(2, median), "ink", 2.0),
        Segments(
            middle, np.array([first, third]), middle, np.array([min(near.min(), first), max(near.max(), third)]), "ink"
        ),
    ]


def _joins(points: Points, places: Ints, subjects: Ints) -> Segments:
    order = np.lexsort((places, subjects))
    same = subjects[order[:-1]] == subjects[order[1:]]
    start, end = order[:-1][same], order[1:][same]
    opacity = 0.45 if len(start) < _MOST_DARK_LINES else 0.1
    return Segments(points.x[start], points.y[start], points.x[end], points.y[end], "muted", 0.8, opacity)


def box_panel(points: Points, groups: Categories, title: str, order: list[str], subjects: Ints | None) -> Panel:
    """Spreads the points over the groups of their colours, with those in `order` first, and joins each subject's."""
    first = [groups.names.index(name) for name in order if name in groups.names]
    codes = np.array(list(dict.fromkeys([*first, *range(len(groups.names) + 1)])))
    ranks, places = np.unique(codes.argsort()[points.colouring.codes], return_inverse=True)
    present = codes[ranks]
    values = points.y
    members = [values[places == place] for place in range(len(present))]
    x, means = np.arange(len(present), dtype=float), np.array([each.mean() for each in members])
    jitter = np.random.default_rng(0).uniform(-0.24, 0.24, len(values))
    jitter = jitter if subjects is None else jitter[np.unique(subjects, return_inverse=True)[1]] / 2
    points = replace(points, x=places + jitter, size=min(points.size, 6.0), opacity=0.75 * points.opacity)
    tips = [
        f"{groups.text(code)}\nn = {len(each):,}\n{tr('mean')} {number(each.mean())}"
        for code, each in zip(present.tolist(), members, strict=True)
    ]
    top = values.max() + 0.1 * np.ptp(values)
    written = two_places if 0.1 < np.abs(values).max() < 1000 else number
    marks: list[Mark] = [
        *([] if subjects is None else [_joins(points, places, subjects)]),
        points,
        *(mark for place, each in enumerate(members) for mark in _box(place, each)),
        Points(x, means, plain(len(x), "ink", _DIAMOND), tip=tips.__getitem__, size=10),
        Texts(x, np.full(len(x), top), [written(mean) for mean in means], ["ink"] * len(x), room=(1.0, None)),
    ]
    ticks = tuple(
        (float(place), f"{groups.text(code)} ({len(members[place]):,})") for place, code in enumerate(present.tolist())
    )
    y = spanning(values, [top], title=title, margin=0.05)
    return Panel(Axis(-0.6, len(x) - 0.4, ticks=ticks), y, marks, groups.title, zoom=False)
