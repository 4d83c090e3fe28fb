"""Reading NumPy's .npy and .npz files. Pickled objects are never loaded."""

import math
import zipfile
from collections.abc import Generator
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy

from pcaviewer.base.language import mark, say
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files import limits
from pcaviewer.files.formats.arrays import array_cells, chosen_array_cells
from pcaviewer.files.formats.cells import Cells
from pcaviewer.files.formats.refusals import refusing_damage

_PICKLED = mark("The NumPy file holds Python objects, which could run code and are not read. Save an array of numbers.")


def read_npy(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    with path.open("rb") as file, refusing_damage("NumPy"):
        if _header(file)[1].hasobject:
            raise InputError(say(_PICKLED))
        array = np.load(path, mmap_mode="r", allow_pickle=False)
    yield array_cells(array, {}, options, progress)


def read_npz(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    with refusing_damage("NumPy"), zipfile.ZipFile(path) as archive, np.load(path, allow_pickle=False) as arrays:
        limits.check_expansion(sum(member.file_size for member in archive.infolist()))
        headers = {name.removesuffix(".npy"): _header(archive.open(name)) for name in archive.namelist()}
        limits.check_expansion(sum(math.prod(shape) * kind.itemsize for shape, kind in headers.values()))
        shapes = {name: shape if kind.kind in "fiu" else () for name, (shape, kind) in headers.items()}
        cells = chosen_array_cells(shapes, arrays.__getitem__, options, progress)
    if cells is None:
        raise InputError(say("The NumPy file holds no array of numbers with two or three dimensions."))
    yield cells


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[np.generic]]:
    read = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, kind = read(file)
    return shape, kind
