"""A table whose columns are the pixels of an image, as in the well-known tables of digits."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, sample_positions
from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Remedy
from pcaviewer.base.records import replace
from pcaviewer.engine.data.image_shape import NOT_IMAGES, ImageShape
from pcaviewer.engine.data.table import MOST_GROUPS, Role, Table
from pcaviewer.files.detect.finding import Finding
from pcaviewer.files.edit.simple import SetRoles
from pcaviewer.files.parse.draft import Draft

_PIXEL = re.compile(r"(pixel|pix|px|画素|ピクセル)[\W_]?\d.*|\d+x\d+|x\d+_y\d+(_[RGB])?", re.IGNORECASE)
_NUMBERING = re.compile(r"\d+|_[RGB]$")
_SHORTEST_SIDE, _MOST_ELONGATED, _FEWEST_ROWS, _JUDGED_CELLS = 6, 3, 10, 400_000
_LEAST_LIKENESS, _LEAST_PEAK = 0.15, 0.15


class AsImages(Struct, frozen=True):
    shape: ImageShape
    pixels: list[int]
    others: dict[int, Role]

    def apply(self, draft: Draft) -> Draft:
        draft = SetRoles(dict.fromkeys(self.pixels, "variable"), "number").apply(SetRoles(self.others).apply(draft))
        options = replace(draft.plan.options, image_shape=self.shape.spelled)
        return draft.with_table(plan=replace(draft.plan, options=options))


def _runs(table: Table) -> list[list[int]]:
    """The most columns that differ only in their numbers; also without a last or a first one, which may be a class."""
    alike = defaultdict(list)
    for index, column in enumerate(table.columns):
        if column.slot is not None:
            alike[_NUMBERING.sub("", column.name)].append(index)
    run = max(alike.values(), key=len, default=[])
    return [run] if run and _named_as_pixels(table, run) else [run, run[:-1], run[1:]]


def _named_as_pixels(table: Table, run: list[int]) -> bool:
    return all(map(_PIXEL.fullmatch, table.names(run)))


def _shapes(size: int) -> Iterator[ImageShape]:
    for channels in (1, 3):
        for width in range(_SHORTEST_SIDE, size // channels // _SHORTEST_SIDE + 1):
            height, rest = divmod(size, width * channels)
            if not rest and max(width / height, height / width) <= _MOST_ELONGATED:
                yield ImageShape(width, height, channels)


def _peak(centred: Floats, shape: ImageShape) -> float:
    """How much more a pixel resembles the one below it than one half a line away. Along a curve, it does so less."""

    def likeness(pixels: int, channels: int = shape.channels) -> float:
        first, second = centred[:, : -pixels * channels], centred[:, pixels * channels :]
        return float((first * second).sum() / (np.sqrt((first**2).sum() * (second**2).sum()) or 1.0))

    # With R, G and B in turn, the third column on is more alike than the second.
    coloured = likeness(3, 1) > max(likeness(2, 1), _LEAST_LIKENESS)
    if shape.size % 3 == 0 and coloured != (shape.channels == 3):
        return 0.0
    below = likeness(shape.width)
    if min(likeness(1), below) < _LEAST_LIKENESS or below < max(likeness(shape.width + step) for step in (-1, 1)):
        return 0.0
    # At twice the true width, the pixel half a line away is the one below.
    return below - likeness(shape.width // 2)


def _sampled(table: Table, run: list[int], columns: int | None = None) -> Floats:
    rows = sample_positions(table.n_rows, max(_JUDGED_CELLS // len(run), _FEWEST_ROWS))
    return np.nan_to_num(table.matrix(run[:columns]).take(rows))


def _are_levels(values: Floats) -> bool:
    """From black, in whole steps up to 255 or as shares of white."""
    return bool(values.min() == 0 and (values.max() == 1 or (values.max() <= 255 and (values % 1 == 0).all())))


def _recognised(table: Table) -> tuple[ImageShape, list[int], bool] | None:
    """Also whether that is certain. Hours of days repeat as lines do, so the values alone count only for a square."""
    if table.n_rows < _FEWEST_ROWS:
        return None
    found = []
    for run in (run for run in _runs(table) if len(run) >= _SHORTEST_SIDE**2):
        named = _named_as_pixels(table, run)
        # A few columns rule out most tables.
        few = _sampled(table, run, _SHORTEST_SIDE)
        if not named and few.max() > 1 and (few % 1).any():
            continue
        values = _sampled(table, run)
        if named or _are_levels(values):
            centred = values - values.mean(axis=0)
            centred -= centred.mean(axis=1, keepdims=True)
            shapes = [shape for shape in _shapes(len(run)) if named or shape.width == shape.height]
            # Of two runs, the one with the class in it has a column that is unlike its neighbour.
            ends = np.abs(values[:, [0, -1]] - values[:, [1, -2]]).mean()
            found += [(_peak(centred, shape), ends, shape, run, named) for shape in shapes]
    found = [one for one in found if one[0] >= _LEAST_PEAK]
    if not found:
        return None
    best = max(found, key=lambda one: one[0])[2]
    _, _, shape, run, named = min((one for one in found if one[2] == best), key=lambda one: one[1])
    return shape, run, named or table.plan.options.header_rows == 0


def _given(table: Table, shape: ImageShape) -> list[int]:
    numeric = [index for index, column in enumerate(table.columns) if column.slot is not None]
    for run in (*_runs(table), table.variables, numeric):
        if len(run) == shape.size:
            return run
    text = say(
        "Images of {shape} need {size} columns of pixels, but the table has {n} columns of numbers.",
        shape=shape.spelled,
        size=f"{shape.size:,}",
        n=f"{len(numeric):,}",
    )
    raise InputError(text)


def pixel_columns(draft: Draft) -> Iterator[Finding]:
    table, given = draft.table, ImageShape.of(draft.given.image_shape)
    if draft.given.image_shape == NOT_IMAGES or bool(draft.given.transpose) != draft.transposed:
        return
    if not (found := (given, _given(table, given), True) if given else _recognised(table)):
        return
    shape, pixels, certain = found
    others: dict[int, Role] = {
        index: "group" if len(np.unique(table.numbers(index))) <= MOST_GROUPS else "unused"
        for index in sorted(set(table.variables) - set(pixels))
        if table.columns[index].numbers is not None
    }
    size = {"width": shape.width, "height": shape.height}
    yield Finding(
        "roles",
        "pixel-columns",
        say("Each row is read as an image of {width} × {height} pixels.", **size)
        if certain
        else say("Each row may be an image of {width} × {height} pixels.", **size),
        AsImages(shape, pixels, others),
        strong=certain,
        outcome=say("Not pixels, and so not analysed: {names}.", names=listing(table.names(others)))
        if others
        else None,
        do=Remedy(say("Read as images"), {"image_shape": shape.spelled}),
        undo=Remedy(say("Read as a plain table"), {"image_shape": NOT_IMAGES}),
        option="image_shape",
    )
