"""Format 3: what `project.json` holds. Released fields keep their names and meanings: see docs/project-format.md."""

from typing import Any, Literal

from pcaviewer.base.language import Text
from pcaviewer.base.options import Count, Index
from pcaviewer.engine.data.plan import Origin, Topic
from pcaviewer.engine.data.table import Role
from pcaviewer.project.chosen_rows import ChosenRows
from pcaviewer.project.stored.shared import ArrayName, Stored, StoredColumn, StoredLabels, StoredPicture

VERSION = 3

Fields = dict[str, Any]
"""Options by name. Their declarations give the types; a name that none declares is refused."""


class StoredRemedy(Stored):
    title: Text
    keywords: Fields


class StoredNotice(Stored):
    code: str
    text: Text
    level: Literal["info", "change", "warning"]
    rows: ArrayName | None = None
    columns: ArrayName | None = None
    remedy: StoredRemedy | None = None
    alternatives: tuple[StoredRemedy, ...] = ()


class StoredEntry(Stored):
    topic: Topic
    notice: StoredNotice
    origin: Origin = "guessed"
    option: str = ""


class StoredPlan(Stored):
    options: Fields
    """With the reader's guesses filled in. The source has them as they were given."""
    entries: list[StoredEntry]
    limits: dict[str, tuple[float, ...]] = {}  # noqa: RUF012


class StoredCells(Stored):
    rows: ArrayName
    columns: ArrayName


class StoredSource(Stored):
    path: str | None
    """Like all paths, relative to the project's folder."""
    options: Fields
    stamp: tuple[int, int] | None = None
    more: tuple[str, ...] = ()


class StoredTable(Stored):
    name: str
    source: StoredSource
    columns: list[StoredColumn]
    plan: StoredPlan
    sheets: list[str]
    values: ArrayName | None = None
    typed: StoredLabels | None = None
    picture: StoredPicture | None = None
    checksum: str | None = None
    """Stands in for the values and the columns of a table that is read again from its source."""
    non_detects: tuple[StoredCells, ...] = ()
    roles: dict[str, Role] = {}  # noqa: RUF012
    """Of such a table's columns, since a later reader might suggest others."""


class StoredStep(Stored):
    name: str
    options: Fields


class StoredStage(Stored):
    step: StoredStep
    learned: dict[str, ArrayName]
    notices: list[StoredNotice]


class StoredPreparation(Stored):
    """What was done, in its order, so that the rules of a later release never come into it."""

    rows: ArrayName | None
    """None for all of them."""
    variables: ArrayName
    notices: list[StoredNotice]
    stages: list[StoredStage]


class StoredModel(Stored):
    variables: list[str]
    mean: ArrayName
    scale: ArrayName
    squares: ArrayName
    singular_values: ArrayName
    weights: ArrayName
    n_rows: Index
    convention: Literal["r", "sklearn", "factominer"]
    k: Count
    method: str = "pca"


class StoredCoordinates(Stored):
    """In place of a decomposition, for an ordination that cannot project rows."""

    method: str
    k: Count
    singular_values: ArrayName
    scores: ArrayName
    negative: ArrayName


class Contents(Stored):
    format: str
    version: int
    written_by: str
    options: Fields
    steps: list[StoredStep]
    table: StoredTable
    model: StoredModel | None
    new_rows: StoredTable | None
    selection: ArrayName | None
    view: str


class StoredProject(Contents):
    preparation: StoredPreparation
    chosen_rows: ChosenRows = ChosenRows()
    """Only where the project does not hold its table."""
    coordinates: StoredCoordinates | None = None
    """Only where it has no model."""
