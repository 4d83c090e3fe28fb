"""Reading JCAMP-DX: one row for each spectrum in the file."""

import re
from collections import defaultdict
from collections.abc import Generator, Iterator
from pathlib import Path

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import AxisUnit, ImportOptions
from pcaviewer.engine.data.table import Column, Labels
from pcaviewer.files import limits
from pcaviewer.files.formats.cells import Cells, Measurements
from pcaviewer.files.formats.jcamp_values import numbers_in, ordinates
from pcaviewer.files.formats.refusals import check_sheet, refusing_damage

_X_UNITS: dict[str, AxisUnit] = {
    "1/CM": "cm-1",
    "CM-1": "cm-1",
    "NANOMETERS": "nm",
    "NM": "nm",
    "MICROMETERS": "µm",
    "PPM": "ppm",
}
_Y_UNITS = ("absorbance", "transmittance", "reflectance")
_TABLES = ("XYDATA", "XYPOINTS", "PEAKTABLE")

Block = dict[str, list[str]]
"""The lines of each record, by its label."""


class _Spectrum(Struct, frozen=True, eq=False):
    title: str
    x: Floats
    y: Floats
    x_unit: AxisUnit | None
    y_unit: str

    @property
    def kind(self) -> str:
        """Spectra of one kind can share a table."""
        return " ".join(filter(None, (f"{len(self.x)} × {self.x[0]:.6g}–{self.x[-1]:.6g}", self.x_unit, self.y_unit)))


def read_jcamp(path: Path, options: ImportOptions, _progress: Progress) -> Generator[Cells, None, None]:
    """Spectra on other axes, or in other units, are offered as sheets."""
    limits.check_expansion(path.stat().st_size, limits.MOST_JCAMP_BYTES)
    kinds = defaultdict(list)
    with refusing_damage("JCAMP-DX"):
        text = path.read_text(options.encoding or "utf-8", errors="replace").partition("\x1a")[0]
        for spectrum in filter(None, map(_spectrum_in, _blocks(text))):
            kinds[spectrum.kind].append(spectrum)
    if not kinds:
        raise InputError(say("The table is empty: it has no rows of data."))
    chosen = options.sheet or max(kinds, key=lambda kind: (len(kinds[kind]), len(kinds[kind][0].x)))
    check_sheet(chosen, kinds)
    spectra, first = kinds[chosen], kinds[chosen][0]
    if not all(np.allclose(spectrum.x, first.x) for spectrum in spectra):
        raise InputError(say("The spectra do not share one axis. Export them with the same range and step."))
    limits.check_shape(len(spectra), len(first.x))
    notices = [Notice("read-as", say("Read as a file of {kind}.", kind="JCAMP-DX"), "info")]
    if others := [kind for kind in kinds if kind != chosen]:
        text_of_others = say("Not used from this file: {names}.", names=listing(others))
        notices.append(Notice("other-sheets", text_of_others, "change" if options.sheet else "warning"))
    matrix = Measurements(
        np.array([spectrum.y for spectrum in spectra]),
        [f"{x:.10g}" for x in first.x],
        Column("title", "label", text=Labels.of(spectrum.title for spectrum in spectra)),
        may_transpose=False,
        unit=first.y_unit,
    )
    found = replace(options, sheet=chosen if others else options.sheet, axis_unit=options.axis_unit or first.x_unit)
    yield Cells(matrix, found, notices, tuple(kinds) if others else ())


def _blocks(text: str) -> Iterator[Block]:
    """They may follow one another, or stand inside a block that links them."""
    open_blocks: list[Block] = []
    record: list[str] = []
    for line in (line.partition("$$")[0].strip() for line in text.lstrip("\ufeff").splitlines()):
        if not line.startswith("##"):
            record += [line] * bool(line)
            continue
        label, _, value = line[2:].partition("=")
        label, record = re.sub(r"[\s/_-]", "", label).upper(), [value.strip()]
        if label == "NTUPLES":
            raise InputError(
                say("This JCAMP-DX file holds NTUPLES, which are not read. Export the spectrum as XYDATA or CSV.")
            )
        open_blocks += [{}] * (label == "TITLE")
        if open_blocks:
            open_blocks[-1][label] = record
            yield from [open_blocks.pop()] if label == "END" else []
    if open_blocks:
        raise ValueError("##END")


def _spectrum_in(block: Block) -> _Spectrum | None:
    if (table := next((block[label] for label in _TABLES if label in block), None)) is None:
        return None

    def number(label: str, usual: float | None = None) -> float:
        return usual if usual is not None and label not in block else float(numbers_in(block[label][0])[0])

    if "++" in table[0]:
        limits.check_shape(1, count := int(number("NPOINTS")))
        x, y = np.linspace(number("FIRSTX"), number("LASTX"), count), ordinates(table[1:], count)
    else:
        width = len(re.sub(r"[^A-Z]", "", table[0].upper().partition(".")[0]))
        x, y = numbers_in(" ".join(table[1:])).reshape(-1, width).T[:2]
        x = x * number("XFACTOR", 1)
    x_unit, y_unit = (block.get(label, [""])[0] for label in ("XUNITS", "YUNITS"))
    y_unit = next((unit for unit in _Y_UNITS if unit[:7] in y_unit.lower()), "")
    spectrum = _Spectrum(block["TITLE"][0], x, y * number("YFACTOR", 1), _X_UNITS.get(x_unit.upper()), y_unit)
    return spectrum if len(x) else None
