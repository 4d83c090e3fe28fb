"""Reading JCAMP-DX: one row for each spectrum in the file."""

import re
from collections.abc import Generator, Iterator
from pathlib import Path

import numpy as np

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.engine.data.source import AxisUnit, ImportOptions
from pcaviewer.files import limits
from pcaviewer.files.formats.cells import Cells
from pcaviewer.files.formats.jcamp_values import numbers_in, ordinates
from pcaviewer.files.formats.refusals import refusing_damage
from pcaviewer.files.formats.spectra import Spectra
from pcaviewer.files.formats.spectra_cells import by_kind, cells_of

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


def read_jcamp(path: Path, options: ImportOptions, _progress: Progress) -> Generator[Cells, None, None]:
    """Spectra on other axes, or in other units, are offered as sheets."""
    limits.check_expansion(path.stat().st_size, limits.MOST_JCAMP_BYTES)
    with refusing_damage("JCAMP-DX"):
        text = path.read_text(options.encoding or "utf-8", errors="replace").partition("\x1a")[0]
        kinds = by_kind(filter(None, map(_spectrum_in, _blocks(text))))
    yield cells_of(kinds, "JCAMP-DX", options)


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


def _spectrum_in(block: Block) -> Spectra | None:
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
    spectrum = Spectra(x, y[None] * number("YFACTOR", 1), _X_UNITS.get(x_unit.upper()), y_unit, block["TITLE"][:1])
    return spectrum if len(x) else None
