"""A table on disk is too large to put in a project, which names its files and keeps a checksum of its cells instead."""

import hashlib
from pathlib import Path
from weakref import WeakKeyDictionary

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Notice, Progress, part_of
from pcaviewer.engine.data.keys import cell_codes
from pcaviewer.engine.data.source import Source
from pcaviewer.engine.data.table import Table
from pcaviewer.files.reading import Fitted, read_source

_CHECKSUMS: WeakKeyDictionary[Table, str] = WeakKeyDictionary()


class SourceLost(InputError):
    """The project's choices can still be applied to the data as it is now, or to other data."""

    def __init__(self, source: Source, missing: list[Path]) -> None:
        gone = say(
            "This project does not hold its table, but refers to {files}, which cannot be found.",
            files=listing(missing),
        )
        changed = say(
            "This project does not hold its table, but refers to “{name}”, which has changed since it was saved.",
            name=source.name,
        )
        if not missing and source.stamp == source.stamp_now():
            changed = say(
                "This project does not hold its table, but refers to “{name}”, which this version reads differently.",
                name=source.name,
            )
        remedy = say("Its choices can be applied to the data as it is now (--reload), or to another file (--data).")
        super().__init__(say("{evidence} {outcome}", evidence=gone if missing else changed, outcome=remedy))
        self.missing = bool(missing)


def can_refer_to(table: Table) -> bool:
    """A table whose files have changed since they were read exists nowhere else, so it is saved whole."""
    source = table.source
    return table.on_disk and source.pasted is None and bool(source.paths) and source.stamp == source.stamp_now()


def reference_notices(table: Table) -> list[Notice]:
    text = say(
        "The table is too large for the project, which only refers to “{name}”. Keep that too.", name=table.source.name
    )
    return [Notice("project-refers", text, "warning")] if can_refer_to(table) else []


def checksum(table: Table, progress: Progress) -> str:
    """Of the cells as they were read, so that it also tells if a later release would read them differently."""
    if table not in _CHECKSUMS:
        digest = hashlib.sha256()
        for index, column in enumerate(table.columns):
            progress(index / len(table.columns))
            digest.update(f"{column.name}\0".encode(errors="replace"))
            digest.update(cell_codes(table, index).astype("<u8", copy=False).data)
        _CHECKSUMS[table] = digest.hexdigest()
    return _CHECKSUMS[table]


def read_again(source: Source, expected: str, fitted: Fitted | None, progress: Progress) -> Table:
    missing = [path for path in (*source.paths, *map(Path, source.options.sample_sheet)) if not path.exists()]
    then, now = source.stamp, source.stamp_now()
    # Another size settles it without reading.
    if missing or (then and now and then[0] != now[0]):
        raise SourceLost(source, missing)
    table = read_source(source, part_of(progress, 0, 0.8), fitted)
    if checksum(table, part_of(progress, 0.8, 1)) != expected:
        raise SourceLost(source, [])
    return table
