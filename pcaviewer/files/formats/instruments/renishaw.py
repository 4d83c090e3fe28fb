"""Loading Renishaw's WDF files with renishawWiRE."""

from pathlib import Path

from pcaviewer.engine.data.source import AxisUnit
from pcaviewer.files.formats.spectra import Positions, Spectra

# WiRE's code 2 is a wavelength, which the library misnames.
_AXIS_UNITS: dict[int, AxisUnit] = {1: "cm-1", 2: "nm", 3: "nm", 5: "µm"}
_UNITS = {3: "nm", 5: "µm", 6: "counts", 7: "electrons", 8: "mm", 9: "m"}


def load_wdf(path: Path) -> list[Spectra]:
    from renishawWiRE import WDFReader

    # The camera's picture and the map's outline are not needed, and the library fails on some sound ones.
    unread = dict.fromkeys(("_parse_img", "_parse_wmap"), lambda _: None)
    file = type("Reader", (WDFReader,), unread)(path)
    file.close()
    if max(start + size for _, start, size in file.block_info.values()) > path.stat().st_size:
        raise ValueError("it is cut short")
    has_stage = hasattr(file, "xpos_unit") and hasattr(file, "ypos_unit")
    return [
        Spectra(
            file.xdata.astype(float),
            file.spectra.reshape(file.count, file.point_per_spectrum),
            _AXIS_UNITS.get(file.xlist_unit),
            _UNITS.get(file.spectral_unit, ""),
            positions=Positions(file.xpos, file.ypos, _UNITS.get(file.xpos_unit, "")) if has_stage else None,
        )
    ]
