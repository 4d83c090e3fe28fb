"""Reading an ENVI cube: a header of text, and beside it a file of bare numbers."""

import re
from collections.abc import Generator
from pathlib import Path

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Column
from pcaviewer.files import limits
from pcaviewer.files.formats.arrays import axis_names, axis_unit_in, cube_cells
from pcaviewer.files.formats.cells import Cells, Measurements
from pcaviewer.files.formats.envi_files import data_beside, header_beside
from pcaviewer.files.formats.refusals import refusing_damage

_TYPES = {1: "u1", 2: "i2", 3: "i4", 4: "f4", 5: "f8", 12: "u2", 13: "u4", 14: "i8", 15: "u8"}
_ORDERS = {"bsq": "bls", "bil": "lbs", "bip": "lsb"}
"""Of the lines, samples and bands in the file, the slowest first."""
_FIELD = re.compile(r"^([^=;\n]{1,100})=[ \t]*(?:\{([^{}]*)\}|(.*))", re.MULTILINE)


def read_envi(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    header = header_beside(path) or path
    if (data := data_beside(header) if header == path else path) is None:
        raise InputError(say("The data file of this ENVI header is missing. Keep both in one folder, under one name."))
    limits.check_expansion(header.stat().st_size, limits.MOST_LINE_BYTES)
    found = _FIELD.findall(header.read_text("latin-1"))
    fields = {name.strip().lower(): (listed or plain).strip() for name, listed, plain in found}
    with refusing_damage("ENVI"):
        sizes = {name[0]: int(fields[name]) for name in ("lines", "samples", "bands")}
        limits.check_streamed_shape(sizes["l"] * sizes["s"], sizes["b"], False)
        if int(fields["data type"]) not in _TYPES:
            raise InputError(say("The array must hold real numbers only ({reason}).", reason=fields["data type"]))
        kind = np.dtype("<>"[int(fields.get("byte order", 0))] + _TYPES[int(fields["data type"])])
        order, offset = _ORDERS[fields.get("interleave", "bsq").lower()], int(fields.get("header offset", 0))
        if data.stat().st_size < (needed := offset + kind.itemsize * sizes["l"] * sizes["s"] * sizes["b"]):
            text = say(
                "“{name}” is cut short: it has {size} bytes, but its ENVI header describes {needed}.",
                name=data.name,
                size=f"{data.stat().st_size:,}",
                needed=f"{needed:,}",
            )
            raise InputError(text)
        cube = np.memmap(data, kind, "r", offset, tuple(sizes[letter] for letter in order))
        axis, good = (_numbers(fields.get(name, "")) for name in ("wavelength", "bbl"))
        ignored = _numbers(fields.get("data ignore value", ""))
        names = axis_names(axis) if len(axis) == sizes["b"] else None
        options = replace(options, axis_unit=options.axis_unit or axis_unit_in(fields.get("wavelength units", "")))
        cells = cube_cells(cube.transpose([order.index(letter) for letter in "lsb"]), names, options, progress)
        del cube
        matrix = cells.content
        assert isinstance(matrix, Measurements)
        matrix = replace(matrix, beside=_on_the_ground(matrix.beside, fields.get("map info", "")))
    notices = [*cells.notices]
    if len(axis) and names is None:
        text = say("The header’s wavelengths are not one for each band in order, so the bands are numbered.")
        notices.append(Notice("cube-axis", text))
    if len(ignored) and (count := _blank(matrix.values, float(ignored.astype(kind if kind.kind == "f" else float)[0]))):
        text = say("{n} cells hold the value that the header says to ignore, and are gaps.", n=f"{count:,}")
        notices.append(Notice("ignored-value", text))
    if len(good) == sizes["b"] and good.any() and not good.all():
        matrix, bad = _with_bands(matrix, good)
        notices.append(Notice("bad-bands", say("Left out, as the header’s bad bands: {names}.", names=listing(bad))))
    yield replace(cells, content=matrix, notices=notices)


def _numbers(listed: str) -> Floats:
    return np.array(listed.replace(",", " ").split(), dtype=float)


def _blank(values: Floats, ignored: float) -> int:
    count = 0
    for band in values.T:
        band[found := band == ignored] = np.nan
        count += int(found.sum())
    return count


def _with_bands(matrix: Measurements, good: Floats) -> tuple[Measurements, list[str]]:
    """Also gives the names of the others. The good bands move up in place."""
    names, kept = matrix.names or [f"V{j + 1}" for j in range(len(good))], np.flatnonzero(good).tolist()
    for slot, band in enumerate(kept):
        matrix.values[:, slot] = matrix.values[:, band]
    shorter = replace(matrix, values=matrix.values[:, : len(kept)], names=[names[band] for band in kept])
    return shorter, [names[band] for band in np.flatnonzero(good == 0)]


def _on_the_ground(pixels: tuple[Column, ...], map_info: str) -> tuple[Column, ...]:
    """The centres of the pixels, where the header places an image that is not turned."""
    parts = [part.strip().lower().replace(" ", "") for part in map_info.split(",")]
    named = dict(part.split("=", 1) for part in parts if "=" in part)
    if len(parts) < 7 or parts[0] == "arbitrary" or float(named.get("rotation", 0)):
        return pixels
    column, line, east, north, across, down = map(float, parts[1:7])
    x, y = (np.asarray(each.numbers) + 0.5 for each in pixels)
    in_degrees = parts[0].startswith("geographic")
    unit = "" if in_degrees else {"meters": "m", "feet": "ft", "km": "km"}.get(named.get("units", "meters"), "")
    names = ("longitude", "latitude") if in_degrees else ("easting", "northing")
    places = east + (x - column) * across, north - (y - line) * down
    return tuple(
        Column(name, "unused", at, unit=unit, type="coordinate") for name, at in zip(names, places, strict=True)
    )
