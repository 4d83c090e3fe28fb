"""Reading a matrix from a MATLAB file."""

from collections.abc import Generator
from pathlib import Path

import numpy as np

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files import limits
from pcaviewer.files.formats.cells import Cells
from pcaviewer.files.formats.in_memory import measurements_in
from pcaviewer.files.formats.refusals import check_sheet, refusing_damage


def read_matlab(path: Path, options: ImportOptions, _progress: Progress) -> Generator[Cells, None, None]:
    """The matrix that `sheet` names, or else the largest."""
    from scipy.io import loadmat, whosmat

    with path.open("rb") as file, refusing_damage("MATLAB"):
        if file.read(10) == b"MATLAB 7.3":
            raise InputError(say("This MATLAB file is of version 7.3. Save it with: save('data.mat', '-v7')"))
        held = whosmat(path, appendmat=False)
        shapes = {
            name: shape
            for name, shape, kind in held
            if len(shape) == 2 and min(shape) > 1 and (kind in ("double", "single") or "int" in kind)
        }
        if not shapes:
            raise InputError(say("The MATLAB file holds no plain matrix. Save one by itself, outside any struct."))
        chosen = options.sheet or max(shapes, key=lambda name: int(np.prod(shapes[name], dtype=float)))
        check_sheet(chosen, shapes)
        limits.check_shape(*shapes[chosen])
        matrix = measurements_in(loadmat(path, appendmat=False, variable_names=[chosen])[chosen])
    notices = [Notice("read-as", say("Read the matrix “{name}” of the MATLAB file.", name=chosen), "info")]
    if others := [name for name, *_ in held if name != chosen]:
        notices.append(Notice("other-sheets", say("Not used from this file: {names}.", names=listing(others))))
    yield Cells(matrix, replace(options, sheet=chosen), notices, tuple(shapes))
