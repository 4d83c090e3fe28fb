"""Reading one table of a zip archive. Nothing is unpacked to disk."""

import zipfile
from pathlib import Path, PurePosixPath

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Table
from pcaviewer.files import limits
from pcaviewer.files.formats.text_table import read_text
from pcaviewer.files.workbooks.sheets import check_sheet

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


def read_zipped(path: Path, sizes: dict[str, int], options: ImportOptions, progress: Progress) -> Table:
    """The table that `sheet` names, or else the largest."""
    chosen = options.sheet or max(sizes, key=sizes.__getitem__)
    check_sheet(chosen, sizes)
    limits.check_expansion(sizes[chosen])
    try:
        with zipfile.ZipFile(path) as archive:
            table = read_text(path.name, lambda: archive.open(chosen), replace(options, sheet=chosen), progress)
    except (zipfile.BadZipFile, RuntimeError) as error:
        raise InputError(say("The {kind} file is damaged ({reason}).", kind="zip", reason=str(error))) from error
    notices = [Notice("read-as", say("Read “{name}” from the archive.", name=chosen), "info")]
    if others := [name for name in sizes if name != chosen]:
        notices.append(Notice("other-sheets", say("Not used from this file: {names}.", names=listing(others))))
    return replace(table, notices=(*notices, *table.notices), sheets=tuple(sizes))
