"""Loading the tables in a file of R. This runs in another process. Functions are parsed as data, and never called."""

import bz2
import gzip
import lzma
import sys
from collections.abc import Iterator
from importlib.util import find_spec, module_from_spec
from io import BufferedIOBase
from pathlib import Path
from typing import Any

import numpy as np

Cells = np.ndarray[Any, Any] | list[str | None]
Columns = list[tuple[str, Cells]]
"""The names of the rows, if there are any, come first under an empty name."""
_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
_LATIN1, _UTF8 = 1 << 2, 1 << 3
_DEEPEST_LIST = 3


def expanded(path: Path) -> BufferedIOBase:
    with path.open("rb") as file:
        opened: BufferedIOBase = _OPENERS.get(file.read(2), open)(path, "rb")
    return opened


def load(encoding: str | None, path: Path) -> dict[str, Columns | None]:
    """Everything in the file by its name, with None for what is no table."""
    # Only rdata's parser is needed. Its package would also import pandas and xarray, which a frozen build lacks.
    package = find_spec("rdata")
    assert package
    sys.modules.setdefault("rdata", module_from_spec(package))
    from rdata.parser import parse_data

    with expanded(path) as file:
        data = file.read()
    if data.startswith((*_OPENERS,)):
        raise ValueError("it is compressed twice")
    # A workspace is a chain, which the parser follows by recursion.
    sys.setrecursionlimit(20_000)
    parsed = parse_data(data)
    stated = parsed.extra.encoding if parsed.extra.encoding not in ("unknown", "ANSI_X3.4-1968") else None
    objects = _Objects(encoding or stated or "utf-8")
    named = objects.pairs(parsed.object) if data.startswith(b"RD") else {path.stem: parsed.object}
    return dict(table for name, item in named.items() for table in objects.tables(name, item))


class _Objects:
    def __init__(self, encoding: str) -> None:
        self._encoding = encoding

    def pairs(self, chain: Any) -> dict[str, Any]:
        found = {}
        while chain is not None and chain.info.type.name == "LIST":
            name = self._text((chain.tag.referenced_object or chain.tag).value)
            found[name or ""], chain = chain.value
        return found

    def tables(self, name: str, item: Any, depth: int = 0) -> Iterator[tuple[str, Columns | None]]:
        about = self.pairs(item.attributes)
        if "data.frame" in self._texts(about.get("class")):
            parts = zip(self._texts(about["names"]), item.value, strict=True)
            columns = [column for title, part in parts for column in self._columns(title or "", part)]
            yield name, self._with_row_names(about.get("row.names"), columns)
        elif "dim" in about and len(about["dim"].value) == 2 and item.info.type.name != "VEC":
            rows = about["dimnames"].value[0] if "dimnames" in about else None
            yield name, self._with_row_names(rows, self._columns("", item))
        elif item.info.type.name == "VEC" and depth < _DEEPEST_LIST:
            titles = self._texts(about.get("names")) or [None] * len(item.value)
            for place, (title, part) in enumerate(zip(titles, item.value, strict=True), 1):
                yield from self.tables(f"{name}${title}" if title else f"{name}[[{place}]]", part, depth + 1)
        else:
            yield name, None

    def _with_row_names(self, names: Any, columns: Columns) -> Columns:
        return [("", texts), *columns] if (texts := self._texts(names)) else columns

    def _columns(self, name: str, item: Any) -> Columns:
        """A column of a data frame may itself be a matrix, as spectra often are, or a data frame."""
        about = self.pairs(item.attributes)
        if "data.frame" in self._texts(about.get("class")):
            parts = zip(self._texts(about["names"]), item.value, strict=True)
            return [column for title, part in parts for column in self._columns(f"{name}.{title}", part)]
        cells = self._cells(item, about)
        if "dim" not in about or len(about["dim"].value) != 2:
            return [(name, cells)]
        n, width = map(int, about["dim"].value)
        if n * width != len(cells):
            raise ValueError("a matrix does not fit its size")
        titles = self._texts(about["dimnames"].value[1]) if "dimnames" in about else []
        titles = [name] if name and width == 1 else titles or [f"{name or 'V'}{j + 1}" for j in range(width)]
        return [(title or "", cells[j * n : (j + 1) * n]) for j, title in enumerate(titles)]

    def _cells(self, item: Any, about: dict[str, Any]) -> Cells:
        kind, classes = item.info.type.name, self._texts(about.get("class"))
        if kind == "STR":
            return self._texts(item)
        if kind not in ("LGL", "INT", "REAL"):
            return [f"<{'list' if kind == 'VEC' else 'complex'}>"] * len(item.value)
        if "integer64" in classes:
            return [None if whole == -(2**63) else str(whole) for whole in item.value.view(np.int64).tolist()]
        numbers: np.ndarray[Any, Any] = np.ma.filled(item.value.astype(float), np.nan)
        if kind == "LGL" or "factor" in classes:
            levels = ["FALSE", "TRUE"] if kind == "LGL" else [None, *self._texts(about["levels"])]
            return [levels[int(code)] if code == code else None for code in numbers.tolist()]
        if "Date" in classes or "POSIXct" in classes:
            step: Any = "D" if "Date" in classes else "s"
            return [str(np.datetime64(int(at), step)) if np.isfinite(at) else None for at in numbers.tolist()]
        return numbers

    def _texts(self, item: Any) -> list[str | None]:
        return list(map(self._text, item.value)) if item is not None and item.info.type.name == "STR" else []

    def _text(self, item: Any) -> str | None:
        encoding = "utf-8" if item.info.gp & _UTF8 else "cp1252" if item.info.gp & _LATIN1 else self._encoding
        return None if item.value is None else str(item.value, encoding, "replace")
