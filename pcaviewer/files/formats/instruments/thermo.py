"""Loading Thermo's files: SPC with spcfile, and OMNIC's SPA and SPG with spectrochempy-omnic."""

import struct
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from pcaviewer.engine.data.source import AxisUnit
from pcaviewer.files.formats.spectra import Positions, Spectra

_SPC_AXIS_UNITS: dict[int, AxisUnit] = {1: "cm-1", 2: "µm", 3: "nm", 10: "ppm", 13: "cm-1"}
_SPC_UNITS = {2: "absorbance", 3: "Kubelka-Munk", 4: "counts", 10: "log(1/R)", 128: "transmittance", 129: "reflectance"}
_SPC_LENGTHS = {0: "", 2: "µm", 3: "nm", 27: "cm", 28: "m", 29: "mm"}
_OLD_SPC_VERSION, _OLD_SPC_HEADER_BYTES, _SPC_SHORT_VALUES, _SPC_SEVERAL = b"M", 224, 1, 4
_OMNIC_AXIS_UNITS: dict[str, AxisUnit] = {"cm^-1": "cm-1", "nm": "nm", "um": "µm"}
_OMNIC_UNITS = ("absorbance", "transmittance", "reflectance", "Kubelka-Munk", "log(1/R)")
_OMNIC_COUNT, _OMNIC_DIRECTORY, _OMNIC_ENTRY_BYTES, _OMNIC_TITLE_KEY = slice(294, 296), 304, 16, 107


def load_spc(path: Path) -> list[Spectra]:
    from spcfile import SPCFile

    with path.open("rb") as start:
        if start.read(2).endswith(_OLD_SPC_VERSION):
            return [_old_spc(path.read_bytes())]
    file = SPCFile(path)
    units = _SPC_AXIS_UNITS.get(file.header["x_unit_code"]), _SPC_UNITS.get(file.header["y_unit_code"], "")
    if not file.has_shared_x:
        return [Spectra(spectrum.x, spectrum.y[None], *units) for spectrum in file]
    return [Spectra(file.x, np.array([spectrum.y for spectrum in file]), *units, positions=_spc_positions(file))]


def _old_spc(data: bytes) -> Spectra:
    """The layout from before 1996, which spcfile lacks. Values are scaled integers, with the high half first."""
    flags, exponent, points, first, last, x_unit, y_unit = struct.unpack_from("<BxhfffBB", data)
    halves = 1 if flags & _SPC_SHORT_VALUES else 2
    record = np.dtype([("", "u1"), ("exponent", "i1"), ("", "V30"), ("values", "<i2", (int(points), halves))])
    records = np.frombuffer(data, record, -1 if flags & _SPC_SEVERAL else 1, _OLD_SPC_HEADER_BYTES)
    shares = records["values"][..., 0] / 2**16
    if halves == 2:
        shares += records["values"][..., 1].astype(np.uint16) / 2**32
    values = shares * 2.0 ** (records["exponent"][:, None].astype(int) if flags & _SPC_SEVERAL else exponent)
    return Spectra(
        np.linspace(first, last, int(points)), values, _SPC_AXIS_UNITS.get(x_unit), _SPC_UNITS.get(y_unit, "")
    )


def _spc_positions(file: Any) -> Positions | None:
    """A map is stored as planes along W, each of spectra along Z. Even steps are given only once."""
    header, planes = file.header, file.w_planes
    unit = _SPC_LENGTHS.get(header["z_unit_code"])
    if not planes or len(file) % planes or unit is None or unit != _SPC_LENGTHS.get(header["w_unit_code"]):
        return None
    row, column = np.divmod(np.arange(len(file)), width := len(file) // planes)
    z_step = header["z_increment"] or file.subheaders[0]["z_next"] - file.z[0]
    x = file.z if file.random_z or file.ordered_z else file.z[0] + z_step * column
    y = file.w[0] + header["w_increment"] * row if header["w_increment"] else file.w[row * width]
    return Positions(x, y, unit)


def load_omnic(path: Path) -> list[Spectra]:
    # The library imports this to fetch addresses, without requiring it. It is given only bytes.
    sys.modules.setdefault("requests", ModuleType("requests"))
    from spectrochempy_omnic import OMNICReader

    data = path.read_bytes()
    keys = data[_OMNIC_DIRECTORY::_OMNIC_ENTRY_BYTES][: int.from_bytes(data[_OMNIC_COUNT], "little")]
    is_group = _OMNIC_TITLE_KEY in keys and path.suffix.lower() != ".spa"
    file = OMNICReader(data, suffix="spg" if is_group else "spa")
    unit = file.title if file.title in _OMNIC_UNITS else ""
    titles = [title.partition("\n")[0] for title in file.y_labels[1]]
    return [Spectra(file.x.astype(float), file.data, _OMNIC_AXIS_UNITS.get(file.x_units), unit, titles)]
