"""Finding the cells in a stretch of a sheet's XML with numpy, many times faster than a parser or a pattern does."""

from typing import NamedTuple

import numpy as np

from pcaviewer.base.arrays import Ints, Mask, Numbers

_MOST_DIGITS = 8
# Looking ahead of a cell must not pass the end.
_PADDING = bytes(64)


class Addresses(NamedTuple):
    starts: Ints
    ends: Ints
    """After the address's closing quote."""
    rows: Ints
    columns: Ints
    """Both are counted from 1."""


def as_array(xml: bytes) -> Numbers:
    return np.frombuffer(xml + _PADDING, np.uint8)


def addresses(data: Numbers) -> Addresses | None:
    """If there are cells, and every one starts as spreadsheets write it: `<c r="B7"`."""
    starts = np.flatnonzero(data[1:] == ord("c"))
    starts = starts[((data[starts] == ord("<")) | (data[starts] == ord(":"))) & (data[2:][starts] < ord("A"))]
    if not len(starts) or not reads(data, starts, b'<c r="').all():
        return None
    columns, at = numerals(data, starts + 6, b"AZ", 1)
    rows, at = numerals(data, at)
    return Addresses(starts, at + 1, rows, columns) if (data[at] == ord('"')).all() else None


def reads(data: Numbers, at: Ints, text: bytes) -> Mask:
    """Whether the text, of up to eight bytes, stands at each place."""
    words = np.ndarray(len(data) - 7, "<u8", data.data, strides=(1,))
    return np.asarray(words[at] & np.uint64(256 ** len(text) - 1) == int.from_bytes(text, "little"))


def numerals(data: Numbers, at: Ints, digits: bytes = b"09", lowest: int = 0) -> tuple[Ints, Ints]:
    """The value and the end of the numeral at each place. Of the range of `digits`, the first is worth `lowest`."""
    values, base = np.zeros(len(at), np.int64), digits[1] - digits[0] + 1
    for _ in range(_MOST_DIGITS):
        digit = data[at] - np.uint8(digits[0])
        if not (more := digit < base).any():
            break
        values, at = np.where(more, values * base + (digit + lowest), values), at + more
    return values, at
