"""Reading a matrix or a cube from a MATLAB file."""

from collections.abc import Generator
from pathlib import Path

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files.formats.arrays import chosen_array_cells
from pcaviewer.files.formats.cells import Cells
from pcaviewer.files.formats.refusals import refusing_damage


def read_matlab(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    """The array that `sheet` names, or else the largest."""
    from scipy.io import loadmat, whosmat

    with path.open("rb") as file, refusing_damage("MATLAB"):
        if file.read(10) == b"MATLAB 7.3":
            raise InputError(say("This MATLAB file is of version 7.3. Save it with: save('data.mat', '-v7')"))
        shapes = {
            name: shape if kind in ("double", "single") or "int" in kind else ()
            for name, shape, kind in whosmat(path, appendmat=False)
        }
        cells = chosen_array_cells(
            shapes, lambda name: loadmat(path, appendmat=False, variable_names=[name])[name], options, progress
        )
    if cells is None:
        raise InputError(say("The MATLAB file holds no plain matrix. Save one by itself, outside any struct."))
    yield cells
