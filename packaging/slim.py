"""Leaving out of a frozen Linux build the parts of its libraries that are never loaded. Needs binutils."""

import mmap
import re
import struct
import subprocess
import tempfile
from pathlib import Path

# Qt sorts and converts letters with ICU. It has its own names for languages, zones and currencies.
_USED_ICU_DATA = re.compile(
    r"\w+/((coll/)?((root|pool|res_index|en|ja)(_\w+)?\.res|\w+\.(icu|nrm))|\w*[zZ]one\w+\.res)"
)
_LOADED_BY_NAME = re.compile(r"\.cpython-[\w-]+\.so$|/(?!lib)[^/]+$|/plugins/|/libpython")
# pyarrow links to these for its query engine, which is not bundled.
_IDLE_ARROW = re.compile(r"libarrow_(substrait|dataset|acero)\.")


def _output(*words: object) -> str:
    return subprocess.check_output(list(map(str, words)), text=True)


def _libraries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*.so*") if path.is_file() and not path.is_symlink())


def _remove_unlinked(folder: Path) -> None:
    """Keeps what Python or Qt loads by name, and what that links to. The rest came with something left out."""
    libraries = {path.name: path for path in _libraries(folder)}
    waiting = [path for path in _libraries(folder) if _LOADED_BY_NAME.search(str(path))]
    used = set(waiting)
    while waiting:
        for name in re.findall(r"NEEDED +(\S+)", _output("objdump", "--private-headers", waiting.pop())):
            if name in libraries and libraries[name] not in used:
                used.add(libraries[name])
                waiting.append(libraries[name])
    names = {path.name for path in libraries.values()} - {path.name for path in used}
    for path in list(folder.rglob("*.so*")):
        if path.name in names:
            path.unlink()


def _share_copies(folder: Path) -> None:
    """A library of which nothing is called, or a second copy of one, becomes a link."""
    arrow = next((folder / "pyarrow").glob("libarrow.so.*"))
    first: dict[str, Path] = {}
    for path in _libraries(folder):
        stand_in = arrow if _IDLE_ARROW.match(path.name) else first.setdefault(path.name, path)
        if stand_in != path and (stand_in == arrow or stand_in.read_bytes() == path.read_bytes()):
            path.unlink()
            path.symlink_to(Path(*[".."] * (len(path.relative_to(folder).parts) - 1), stand_in.relative_to(folder)))


def _is_aligned(library: Path) -> bool:
    segments = re.findall(r"LOAD off +(\w+) vaddr (\w+)", _output("objdump", "--private-headers", library))
    return all((int(address, 16) - int(offset, 16)) % mmap.PAGESIZE == 0 for offset, address in segments)


def _strip(folder: Path) -> None:
    """`strip` misaligns some libraries that wheels have relinked, which would not load. Those stay as they are."""
    for path in _libraries(folder):
        stripped = path.with_suffix(".stripped")
        _output("strip", "--strip-unneeded", path, "-o", stripped)
        if _is_aligned(stripped):
            stripped.replace(path)
        stripped.unlink(missing_ok=True)


def _used_icu_data(data: bytes) -> bytes:
    """The data is a header, a count, each item's offsets to its name and its bytes, the names, and the bytes."""
    header = data[: struct.unpack_from("=H", data)[0]]
    body = data[len(header) :]
    entries = list(struct.iter_unpack("=II", body[4 : 4 + 8 * struct.unpack_from("=I", body)[0]]))
    ends = [start for _, start in entries[1:]] + [len(body)]
    items = {body[at : body.index(0, at) + 1]: body[start:end] for (at, start), end in zip(entries, ends, strict=True)}
    items = {name: item for name, item in items.items() if _USED_ICU_DATA.fullmatch(name[:-1].decode())}
    names = b"".join(items)
    contents, at = struct.pack("=I", len(items)), 4 + 8 * len(items)
    start = first = -(-(at + len(names)) // 16) * 16
    for name, item in items.items():
        contents += struct.pack("=II", at, start)
        at, start = at + len(name), start + len(item)
    return header + (contents + names).ljust(first, b"\0") + b"".join(items.values())


def _trim_icu(library: Path) -> None:
    symbol = f"icudt{library.suffix[1:]}_dat"
    with tempfile.TemporaryDirectory() as scratch:
        data, source, made = (Path(scratch, name) for name in ("icu.dat", "icu.s", "icu.o"))
        _output("objcopy", "--output-target=binary", "--only-section=.rodata", library, data)
        data.write_bytes(_used_icu_data(data.read_bytes()))
        source.write_text(f'.section .rodata\n.balign 16\n.globl {symbol}\n{symbol}: .incbin "{data}"\n', "utf-8")
        _output("as", "--noexecstack", source, "-o", made)
        _output("ld", "-shared", "-soname", library.name, made, "-o", library)


def slim(folder: Path) -> None:
    _remove_unlinked(folder)
    _strip(folder)
    _share_copies(folder)
    for library in (folder / "PySide6").rglob("libicudata.so.*"):
        _trim_icu(library)
