"""Reading JCAMP-DX: one row for each spectrum in the file."""

import io
from collections import Counter
from collections.abc import Generator
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Column, Labels
from pcaviewer.files import limits
from pcaviewer.files.formats.cells import Cells, Measurements
from pcaviewer.files.formats.refusals import refusing_damage

_UNITS = {"1/CM": " cm-1", "NANOMETERS": " nm", "MICROMETERS": " µm", "PPM": " ppm"}


def read_jcamp(path: Path, options: ImportOptions, _progress: Progress) -> Generator[Cells, None, None]:
    import jcamp

    limits.check_expansion(path.stat().st_size, limits.MOST_JCAMP_BYTES)
    text = path.read_text("utf-8", errors="replace").partition("\x1a")[0]
    lines = [line.partition("$$")[0] for line in text.splitlines()]
    if any(line.upper().startswith("##NTUPLES") for line in lines):
        raise InputError(
            say("This JCAMP-DX file holds NTUPLES, which are not read. Export the spectrum as XYDATA or CSV.")
        )
    with refusing_damage("JCAMP-DX"):
        marks = Counter(line.partition("=")[0].strip().upper() for line in lines if line.startswith("##"))
        if marks["##TITLE"] > marks["##END"]:
            raise ValueError("##END")
        # The library makes room for as many points as the file claims, and prints what it finds wrong.
        claims = (line.partition("=")[2] for line in lines if line.upper().startswith("##NPOINTS"))
        limits.check_shape(1, max((int(float(claim)) for claim in claims), default=0))
        with redirect_stdout(io.StringIO()) as complaints:
            content = jcamp.read(lines)
        spectra = [block for block in content.get("children", [content]) if len(block["x"])]
        if "Y-Check" in complaints.getvalue() or any(len(one["x"]) != len(one["y"]) for one in spectra):
            raise ValueError(complaints.getvalue().splitlines()[-1])
    if not spectra:
        raise InputError(say("The table is empty: it has no rows of data."))
    axis, unit = spectra[0]["x"], _UNITS.get(str(spectra[0].get("xunits")).upper(), "")
    if not all(len(one["x"]) == len(axis) and np.allclose(one["x"], axis) for one in spectra):
        raise InputError(say("The spectra do not share one axis. Export them with the same range and step."))
    values = np.array([one["y"] for one in spectra], dtype=np.float64)
    names = [f"{x:.10g}{unit}" for x in axis]
    titles = Column("title", "label", text=Labels.of(str(one.get("title", "")) for one in spectra))
    notice = Notice("read-as", say("Read as a file of {kind}.", kind="JCAMP-DX"), "info")
    yield Cells(Measurements(values, names, titles, may_transpose=False), options, [notice])
