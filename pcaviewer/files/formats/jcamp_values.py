"""Decoding the numbers of a JCAMP-DX table. Raises `ValueError` where they fail the file's own checks."""

import re

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.notices import no_progress

_PLAIN = r"[-+]?(?:\d+\.?\d*|\.\d+)"
_NUMBER = re.compile(rf"{_PLAIN}(?:[Ee][-+]?\d+)?|\?")
_COMPRESSED_TOKEN = re.compile(rf"[@%A-Za-s][\d.]*|{_PLAIN}|\?")
_SIGN_OF_COMPRESSION = re.compile(r"[@%A-DF-Za-df-s]| [Ee]\d")


def _digits(zero: str, positive: str, negative: str) -> dict[str, str]:
    signed = {
        letter: f"{sign}{at}" for sign, run in (("", positive), ("-", negative)) for at, letter in enumerate(run, 1)
    }
    return signed | {zero: "0"}


# A letter stands for a number's first digit and its sign, and says what kind of number it is.
_VALUE, _DIFFERENCE = _digits("@", "ABCDEFGHI", "abcdefghi"), _digits("%", "JKLMNOPQR", "jklmnopqr")
_REPEAT = _digits("", "STUVWXYZs", "")


def numbers_in(text: str) -> Floats:
    return np.array([np.nan if token == "?" else float(token) for token in _NUMBER.findall(text)])


def ordinates(lines: list[str], count: int) -> Floats:
    """Of a table (X++(Y..Y)), in which each line starts with its abscissa."""
    if not any(map(_SIGN_OF_COMPRESSION.search, lines)):
        values = [value for line in lines for value in numbers_in(line)[1:].tolist()]
    else:
        values, repeats_last = [], False
        for line in lines:
            no_progress(0)
            row, ends_in_difference = _expanded(_COMPRESSED_TOKEN.findall(line)[1:], count + 1 - len(values))
            # After a difference, the next line starts with the same point again, as a check.
            if repeats_last and row and abs(row.pop(0) - values[-1]) > 0.5 and len(values) < count:
                raise ValueError(f"Y check, point {len(values)}")
            values += row
            repeats_last = ends_in_difference
    if len(values) != count:
        raise ValueError(f"{len(values)} points, ##NPOINTS={count}")
    return np.array(values)


def _expanded(tokens: list[str], most: int) -> tuple[list[float], bool]:
    row: list[float] = []
    step: float | None = None
    for token in tokens:
        letter, rest = token[0], token[1:]
        if letter in _REPEAT:
            times = int(_REPEAT[letter] + rest)
            if len(row) + times - 1 > most:
                raise ValueError("##NPOINTS")
            row += [row[-1] + (step or 0) * time for time in range(1, times)]
        elif letter in _DIFFERENCE:
            step = float(_DIFFERENCE[letter] + rest)
            row.append(row[-1] + step)
        else:
            step = None
            row.append(np.nan if token == "?" else float(_VALUE.get(letter, letter) + rest))
    return row, step is not None
