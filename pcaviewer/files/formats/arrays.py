"""From an array in a file to cells: a matrix as it stands, and a cube with a row for each pixel."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from pcaviewer.base import storage
from pcaviewer.base.arrays import Floats, Numbers
from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.places import PIXELS
from pcaviewer.engine.data.source import AxisUnit, ImportOptions
from pcaviewer.engine.data.table import Column
from pcaviewer.engine.data.wavelengths import unit_in
from pcaviewer.files import limits
from pcaviewer.files.formats.cells import Cells, Measurements
from pcaviewer.files.formats.refusals import check_sheet

_CELLS_AT_A_TIME = 2_000_000
_UNITS: dict[str, AxisUnit] = {"nm": "nm", "µm": "µm", "cm-1": "cm-1", "ppm": "ppm"}


def axis_unit_in(words: str) -> AxisUnit | None:
    return "µm" if "micro" in words.lower() else _UNITS.get(unit_in(words))


def axis_names(axis: Numbers) -> list[str] | None:
    """None unless the numbers run in order."""
    names = [f"{value:.8g}" for value in axis.tolist()]
    steps = np.diff(np.array(names, dtype=float))
    return names if (steps > 0).all() or (steps < 0).all() else None


def chosen_array_cells(
    shapes: Mapping[str, tuple[int, ...]], load: Callable[[str], Numbers], options: ImportOptions, progress: Progress
) -> Cells | None:
    """The array that `sheet` names, or else the largest. What holds no numbers has the shape ()."""
    tables = {
        name: math.prod(shape) for name, shape in shapes.items() if len(shape) in (2, 3) and sorted(shape)[-2] > 1
    }
    if not tables:
        return None
    chosen = options.sheet or max(tables, key=tables.__getitem__)
    check_sheet(chosen, tables)
    *rows, columns = shape = shapes[chosen]
    limits.check_shape(math.prod(rows), columns)
    fitting = (name for name, its in shapes.items() if its and 1 < math.prod(its) == max(its) and max(its) in shape)
    vectors = {name: load(name).ravel() for name in fitting} if len(shape) == 3 else {}
    cells = array_cells(load(chosen), vectors, replace(options, sheet=chosen), progress)
    notices = [Notice("read-as", say("Read the array “{name}” of the file.", name=chosen), "info"), *cells.notices]
    axis = _spectral_axis(shape, vectors)
    if others := [name for name in shapes if name not in (chosen, axis and axis[1])]:
        notices.append(Notice("other-sheets", say("Not used from this file: {names}.", names=listing(others))))
    return replace(cells, notices=notices, sheets=tuple(tables))


def array_cells(array: Numbers, vectors: Mapping[str, Numbers], options: ImportOptions, progress: Progress) -> Cells:
    """`vectors` are saved beside it. A cube's last axis is the spectrum, unless their wavelengths fit another."""
    if array.dtype.kind not in "fiub":
        raise InputError(say("The array must hold real numbers only ({reason}).", reason=str(array.dtype)))
    if array.ndim not in (2, 3) or not array.size:
        raise InputError(say("The array must have rows and columns, but its shape is {shape}.", shape=array.shape))
    if array.ndim == 2:
        limits.check_streamed_shape(array.shape[0], array.shape[1], options.transpose)
        return Cells(Measurements(_rows_of(array[:, None], options, progress)), options)
    if (axis := _spectral_axis(array.shape, vectors)) is None:
        return cube_cells(array, None, options, progress)
    along, name = axis
    options = replace(options, axis_unit=options.axis_unit or axis_unit_in(name))
    cells = cube_cells(np.moveaxis(array, along, 2), axis_names(vectors[name]), options, progress)
    text = say("“{name}” gives the axis of the spectra.", name=name)
    return replace(cells, notices=[*cells.notices, Notice("cube-axis", text, "info")])


def _spectral_axis(shape: tuple[int, ...], vectors: Mapping[str, Numbers]) -> tuple[int, str] | None:
    """Which axis it is, and the vector for it. Unless it fits the last, a vector called x or y holds positions."""
    fitting = [
        (along, name)
        for name, vector in vectors.items()
        for along, length in enumerate(shape)
        if len(vector) == length and axis_names(vector) and (along == 2 or name[:1].lower() not in "xy")
    ]
    return max(fitting, key=lambda pair: (_may_name_an_axis(pair[1]), pair[0]), default=None)


def _may_name_an_axis(name: str) -> bool:
    return any(word in name.lower() for word in ("wav", "wl", "wn", "lambda", "shift", "band", "freq", "nm"))


def cube_cells(cube: Numbers, names: list[str] | None, options: ImportOptions, progress: Progress) -> Cells:
    """Of lines × samples × bands."""
    height, width, bands = cube.shape
    limits.check_streamed_shape(height * width, bands, False)
    values = _rows_of(cube, options, progress)
    y, x = np.indices((height, width), dtype=np.float64).reshape(2, -1) + 1
    beside = tuple(Column(name, "unused", at, unit=PIXELS, type="coordinate") for name, at in (("x", x), ("y", y)))
    text = say(
        "Read a cube of {width} × {height} pixels and {bands} bands. Each pixel is a row, line by line.",
        width=width,
        height=height,
        bands=bands,
    )
    matrix = Measurements(values, names, may_transpose=False, beside=beside)
    return Cells(matrix, options, [Notice("read-as", text, "info")])


def _rows_of(cube: Numbers, options: ImportOptions, progress: Progress) -> Floats:
    """The only copy that is made, a few lines at a time. Single precision is kept where it holds every value."""
    height, width, bands = cube.shape
    kind = np.float32 if np.can_cast(cube.dtype, np.float32) else np.float64
    values = storage.empty((height * width, bands), storage.past_budget(cube.size, options.memory), kind)
    step = max(_CELLS_AT_A_TIME // (width * bands), 1)
    for line in range(0, height, step):
        progress(line / height)
        values[line * width : (line + step) * width] = cube[line : line + step].reshape(-1, bands)
    return values
