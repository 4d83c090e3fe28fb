"""Reading one table of a zip archive. Nothing is unpacked to disk."""

import zipfile
from collections.abc import Generator
from pathlib import Path, PurePosixPath

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files import limits
from pcaviewer.files.formats.cells import Cells
from pcaviewer.files.formats.refusals import check_sheet
from pcaviewer.files.formats.text import read_text

_TABLES = (".csv", ".tsv", ".txt", ".tab", ".dat", ".data")


def tables_in(path: Path) -> dict[str, int]:
    """Their sizes by name. A workbook is a zip archive too, but has none."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return {}
    if any(member.filename in ("[Content_Types].xml", "mimetype") for member in members):
        return {}
    return {
        member.filename: member.file_size
        for member in members
        if (name := PurePosixPath(member.filename)).suffix.lower() in _TABLES and not name.name.startswith(".")
    }


def read_zipped(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    """The table that `sheet` names, or else the largest."""
    sizes = tables_in(path)
    chosen = options.sheet or max(sizes, key=sizes.__getitem__)
    check_sheet(chosen, sizes)
    limits.check_expansion(sizes[chosen])
    notices = [Notice("read-as", say("Read “{name}” from the archive.", name=chosen), "info")]
    if others := [name for name in sizes if name != chosen]:
        notices.append(Notice("other-sheets", say("Not used from this file: {names}.", names=listing(others))))
    try:
        with zipfile.ZipFile(path) as archive:
            cells = read_text(lambda: archive.open(chosen), replace(options, sheet=chosen), progress)
            yield replace(cells, notices=[*notices, *cells.notices], sheets=tuple(sizes))
    except (zipfile.BadZipFile, RuntimeError) as error:
        raise InputError(say("The {kind} file is damaged ({reason}).", kind="zip", reason=str(error))) from error
