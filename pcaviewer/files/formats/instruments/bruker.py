"""Loading Bruker's OPUS files with brukeropus."""

from pathlib import Path

import numpy as np

from pcaviewer.engine.data.source import AxisUnit
from pcaviewer.files.formats.spectra import Spectra

_AXIS_UNITS: dict[str, AxisUnit] = {"WN": "cm-1", "MI": "µm"}
_RESULTS = {"a": "absorbance", "t": "transmittance", "r": "reflectance", "km": "Kubelka-Munk", "logr": "log(1/R)"}
_RAW = ("sm", "rf", "igsm", "igrf", "phsm", "phrf")


def load_opus(path: Path) -> dict[str, Spectra]:
    """Each block by its name. The result comes before the single beams and interferograms that it was made from."""
    from brukeropus import read_opus

    file = read_opus(str(path))
    # The library passes over a block that it cannot read, and a single beam would then stand in for the result.
    if not file.all_data_keys or max(at["start"] + at["size"] for at in file.directory.toc) > path.stat().st_size:
        raise ValueError("a block is incomplete")
    blocks: dict[str, Spectra] = {}
    for block in sorted(file.iter_all_data(), key=lambda block: _rank(block.key.partition("_")[0])):
        name = block.label if block.label not in blocks else f"{block.label} ({block.key})"
        unit = _RESULTS.get(block.key.partition("_")[0], "")
        blocks[name] = Spectra(block.x, np.atleast_2d(block.y), _AXIS_UNITS.get(block.params.dxu), unit)
    return blocks


def _rank(key: str) -> int:
    return _RAW.index(key) if key in _RAW else -2 if key in _RESULTS else -1
