"""Finding either of the two files of an ENVI cube from the other."""

from pathlib import Path

_DATA_SUFFIXES = ("", ".img", ".dat", ".raw", ".bil", ".bip", ".bsq", ".bin", ".cube", ".envi", ".hyspex")


def is_header(start: bytes) -> bool:
    return start.split()[:1] == [b"ENVI"] and start[4:].lstrip(b" \t")[:1] in (b"\r", b"\n")


def header_beside(data: Path) -> Path | None:
    if data.suffix.lower() not in _DATA_SUFFIXES:
        return None
    for header in (data.parent / (name + suffix) for name in (data.name, data.stem) for suffix in (".hdr", ".HDR")):
        if header.is_file():
            with header.open("rb") as file:
                return header if is_header(file.read(32)) else None
    return None


def data_beside(header: Path) -> Path | None:
    paths = (header.parent / (header.stem + each) for suffix in _DATA_SUFFIXES for each in (suffix, suffix.upper()))
    return next((path for path in paths if path.is_file() and path != header), None)
