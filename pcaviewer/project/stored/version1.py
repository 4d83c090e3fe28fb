"""Version 1 of what `project.json` holds. Released fields keep their names and meanings: see docs/project-format.md."""

from msgspec import Struct

from pcaviewer.base.document import Convention, Document, ImportOptions, Index, Role
from pcaviewer.base.language import Text
from pcaviewer.base.notices import Level

FORMAT = "pcaviewer-project"
FORMAT_VERSION = 1

ArrayName = str
"""The member of the archive that holds an array."""


class Header(Struct):
    format: str
    version: int


class StoredLabels(Struct):
    codes: ArrayName
    levels: list[str]


class StoredColumn(Struct):
    name: str
    role: Role
    slot: Index | None = None
    numbers: ArrayName | None = None
    text: StoredLabels | None = None


class StoredNotice(Struct):
    code: str
    text: Text
    level: Level
    rows: ArrayName | None = None
    columns: ArrayName | None = None


class StoredPicture(Struct):
    pixels: ArrayName
    alpha: ArrayName | None = None
    colour_profile: bytes | None = None


class StoredTable(Struct):
    name: str
    columns: list[StoredColumn]
    notices: list[StoredNotice]
    read_as: ImportOptions
    sheets: list[str]
    values: ArrayName | None = None
    typed: StoredLabels | None = None
    picture: StoredPicture | None = None


class StoredModel(Struct):
    variables: list[str]
    transforms: list[str]
    references: list[ArrayName | None]
    fill_values: ArrayName
    mean: ArrayName
    scale: ArrayName
    squares: ArrayName
    singular_values: ArrayName
    weights: ArrayName
    n_rows: Index
    convention: Convention
    k: Index


class StoredProject(Header):
    written_by: str
    document: Document
    table: StoredTable
    model: StoredModel
    source: str | None = None
    new_rows: StoredTable | None = None
    selection: ArrayName | None = None
    view: str = "overview"
