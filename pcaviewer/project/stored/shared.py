"""The parts of `project.json` that all formats share. Released fields never change: see docs/project-format.md."""

from typing import Literal

from msgspec import Struct

from pcaviewer.base.options import Index
from pcaviewer.engine.data.table import ColumnType

FORMAT = "pcaviewer-project"

ArrayName = str
"""The member of the archive that holds an array."""


class Stored(Struct, forbid_unknown_fields=True):
    """A field that is not understood could change the numbers, so it is refused and not dropped."""


class Header(Struct):
    format: str
    version: int


class StoredLabels(Stored):
    codes: ArrayName
    levels: list[str]


class StoredColumn(Stored):
    name: str
    role: Literal["variable", "group", "label", "unused"]
    slot: Index | None = None
    numbers: ArrayName | None = None
    text: StoredLabels | None = None
    unit: str = ""
    type: ColumnType | None = None
    """These two are new in format 3."""


class StoredPicture(Stored):
    pixels: ArrayName
    alpha: ArrayName | None = None
    colour_profile: bytes | None = None
