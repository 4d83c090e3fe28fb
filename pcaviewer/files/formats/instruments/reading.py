"""Reading a spectrometer's file: one row for each spectrum."""

from collections.abc import Callable, Generator
from pathlib import Path

import numpy as np

from pcaviewer.base.notices import Progress
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files import limits
from pcaviewer.files.formats.cells import Cells
from pcaviewer.files.formats.guarded import Loaded, load_guarded
from pcaviewer.files.formats.instruments import bruker, renishaw, thermo
from pcaviewer.files.formats.refusals import refusing_damage
from pcaviewer.files.formats.spectra import Spectra
from pcaviewer.files.formats.spectra_cells import by_kind, cells_of


def read_opus(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    kind = "Bruker OPUS"
    blocks = _load(bruker.load_opus, path, kind, progress)
    yield cells_of({name: [_checked(block, kind)] for name, block in blocks.items()}, kind, options, are_stages=True)


def read_spc(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    yield _read(thermo.load_spc, path, "Thermo SPC", options, progress)


def read_omnic(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    yield _read(thermo.load_omnic, path, "Thermo OMNIC", options, progress)


def read_wdf(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    yield _read(renishaw.load_wdf, path, "Renishaw WiRE", options, progress)


def _read(
    load: Callable[[Path], list[Spectra]], path: Path, kind: str, options: ImportOptions, progress: Progress
) -> Cells:
    return cells_of(by_kind(_checked(part, kind) for part in _load(load, path, kind, progress)), kind, options)


def _load(load: Callable[[Path], Loaded], path: Path, kind: str, progress: Progress) -> Loaded:
    limits.check_expansion(size := path.stat().st_size)
    return load_guarded(load, path, size, kind, progress)


def _checked(spectra: Spectra, kind: str) -> Spectra:
    with refusing_damage(kind):
        rows, points = spectra.values.shape
        if not points or points != len(spectra.axis) or not np.isfinite(spectra.axis).all():
            raise ValueError("its axis does not fit its values")
        if spectra.titles and len(spectra.titles) != rows:
            raise ValueError("its titles do not fit its values")
    return spectra
