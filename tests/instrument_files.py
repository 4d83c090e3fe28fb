"""Writes the least that makes a file of each spectrometer's format. The smoke test uses these too."""

from pathlib import Path
from struct import pack, pack_into

import numpy as np

FIRST, LAST = 4000.0, 1000.0


def floats(values):
    return np.asarray(values, "<f4").tobytes()


def write_spc(path, values, planes=0):
    """Absorbance. A map has steps of 2 µm within a plane, and of 3 µm between planes."""
    header = bytearray(512)
    pack_into("<BBBbIddIBBB", header, 0, 4, 0x4B, 0, -128, values.shape[1], FIRST, LAST, len(values), 1, 2, 2)
    pack_into("<fIfB", header, 312, 2, planes, 3, 2)
    spectra = (pack("<BbH28x", 0, -128, place) + floats(row) for place, row in enumerate(values))
    Path(path).write_bytes(header + b"".join(spectra))


def write_omnic(path, values):
    """Absorbance: a group of spectra titled s0, s1…, or a single one."""
    about = pack("<4xIB3xB3xff", values.shape[1], 1, 17, FIRST, LAST).ljust(212, b"\0")
    blocks = []
    for place, row in enumerate(values):
        blocks += [(2, about), (3, floats(row))] + [(107, f"s{place}".encode().ljust(260, b"\0"))] * (len(values) > 1)
    header = bytearray(b"Spectral Data File".ljust(30, b"\0") + b"single".ljust(274, b"\0"))
    pack_into("<H", header, 294, len(blocks))
    start = len(header) + 16 * (len(blocks) + 1)
    for key, block in blocks:
        header += pack("<BxII6x", key, start, len(block))
        start += len(block)
    Path(path).write_bytes(header + bytes(16) + b"".join(block for _, block in blocks))


def write_wdf(path, values, width=3):
    """Counts, on a map with steps of 2 µm along a line of `width` points, and of 3 µm between lines."""
    n, points = values.shape
    header = bytearray(pack("<4sIQ", b"WDF1", 1, 512).ljust(512, b"\0"))
    pack_into("<IQQIIII", header, 60, points, n, n, 1, 1, points, 2)
    pack_into("<If", header, 152, 6, 18797)
    line, place = np.divmod(np.arange(n), width)
    stage = (pack("<II16x", kind, 5) + at.astype("<f8").tobytes() for kind, at in ((3, 2 * place), (4, 3 * line)))
    blocks = {
        b"DATA": floats(values),
        b"XLST": pack("<II", 1, 1) + floats(np.linspace(FIRST, LAST, points)),
        b"ORGN": pack("<I", 2) + b"".join(stage),
    }
    Path(path).write_bytes(header + b"".join(pack("<4sIQ", k, 0, 16 + len(data)) + data for k, data in blocks.items()))


def write_opus(path, spectrum):
    """An absorbance, followed by a single beam of ones."""
    about = pack("<4shhi", b"NPT", 0, 2, len(spectrum)) + pack("<4shh4s", b"DXU", 3, 2, b"WN")
    about += b"".join(pack("<4shhd", key, 1, 4, at) for key, at in ((b"FXV", FIRST), (b"LXV", LAST), (b"CSF", 1)))
    about += b"END".ljust(8, b"\0")
    blocks = {0x100F: floats(spectrum), 0x101F: about, 0x407: floats(np.ones(len(spectrum))), 0x417: about}
    start = 24 + 12 * 6
    header = pack("<4sdiii", b"\n\n\xfe\xfe", 920622, 24, 6, 5) + pack("<3i", 0x3400, 18, 24)
    for kind, block in blocks.items():
        header += pack("<3i", kind, len(block) // 4, start)
        start += len(block)
    Path(path).write_bytes(header + bytes(12) + b"".join(blocks.values()))


def write_opus_folder(path, values):
    Path(path).mkdir()
    for place, row in enumerate(values):
        write_opus(Path(path, f"s{place:02}.0"), row)
