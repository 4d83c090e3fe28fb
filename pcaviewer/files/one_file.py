"""Opening a table: its first bytes, and not its name, say which reader it needs."""

import errno
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from pcaviewer.base.language import encodable, say
from pcaviewer.base.notices import InputError, Progress, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import PASTED_NAME, ImportOptions
from pcaviewer.engine.data.table import Table

_IMAGES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_PARQUET, _ZIP, _STATA, _MATLAB, _SPSS = (
    b"PAR1\x15",
    b"PK\x03\x04",
    b"<stata_dta>",
    (b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT"),
    (b"$FL2", b"$FL3"),
)
_R_SUFFIXES = (".rds", ".rda", ".rdata")


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Turns the system's complaints about a file into refusals."""
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        # Windows calls a name with a wildcard invalid.
        if isinstance(error, OSError) and error.errno in (errno.ENOENT, errno.EINVAL) and not path.exists():
            raise InputError(say("There is no file “{path}”.", path=path)) from error
        if path.is_dir() and isinstance(error, IsADirectoryError | PermissionError):
            raise InputError(say("“{name}” is a folder, not a file.", name=path.name)) from error
        reason = getattr(error, "strerror", None) or str(error)
        raise InputError(say("“{name}” cannot be read: {reason}.", name=path.name, reason=reason)) from error


def options_may_help(path: Path) -> bool:
    """Whether the file is one that import options apply to."""
    try:
        with path.open("rb") as file:
            start = file.read(16)
    except OSError:
        return False
    return bool(start) and not start.startswith((*_IMAGES, _PARQUET))


def read_file(path: Path, options: ImportOptions, progress: Progress) -> Table:
    with readable(path):
        with path.open("rb") as file:
            start = file.read(16)
        if start.startswith(_IMAGES):
            from pcaviewer.files.formats.images import read_image_table

            return replace(read_image_table(path), name=encodable(path.name))
        return _interpreted(_reader_for(path, start, progress), options, encodable(path.name))


def read_sheet(path: Path, progress: Progress = no_progress) -> Table:
    """As it stands: a sample sheet is never rearranged or scored."""
    return read_file(
        path, ImportOptions(as_is=True, transpose=False, pivot=False, answers=("none",), keep_totals=True), progress
    )


def read_pasted(text: str, options: ImportOptions, progress: Progress) -> Table:
    from pcaviewer.files.formats.text_table import read_text

    opener = partial(io.BytesIO, text.encode(errors="replace"))
    return _interpreted(
        lambda own: read_text(PASTED_NAME, opener, replace(own, encoding="utf-8"), progress), options, PASTED_NAME
    )


def _interpreted(read: Callable[[ImportOptions], Table], options: ImportOptions, name: str) -> Table:
    from pcaviewer.files.interpret.stage import interpreted

    return replace(interpreted(read, options), name=name)


def _reader_for(path: Path, start: bytes, progress: Progress) -> Callable[[ImportOptions], Table]:
    # Each reader is imported when it is needed, since together they take longer to load than a window to open.
    if not start:
        raise InputError(say("The file is empty."))
    if path.suffix.lower() in _R_SUFFIXES:
        raise InputError(say('This is a file of R. Export the table there with: write.csv(table, "table.csv")'))
    if start.startswith(_PARQUET):
        from pcaviewer.files.formats.columnar import read_parquet

        return partial(read_parquet, path, progress=progress)
    if start.startswith((*_SPSS, _STATA, *_MATLAB)) or path.suffix.lower() == ".dta":
        from pcaviewer.files.programs.statistical import read_matlab, read_survey

        return (
            partial(read_matlab, path)
            if start.startswith(_MATLAB)
            else partial(read_survey, path, spss=start.startswith(_SPSS))
        )
    if start.upper().startswith(b"##TITLE"):
        from pcaviewer.files.programs.spectra import read_jcamp

        return partial(read_jcamp, path)
    if start.startswith((_ZIP, b"\xd0\xcf\x11\xe0")):
        from pcaviewer.files.formats.zipped import read_zipped, tables_in
        from pcaviewer.files.workbooks.workbook import read_workbook

        sizes = tables_in(path) if start.startswith(_ZIP) else {}
        return (
            partial(read_zipped, path, sizes, progress=progress)
            if sizes
            else partial(read_workbook, path, progress=progress)
        )
    from pcaviewer.files.formats.text_table import read_text

    return partial(read_text, path.name, lambda: path.open("rb"), progress=progress)
