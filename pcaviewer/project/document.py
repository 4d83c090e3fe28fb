"""The data and every choice made about it, in one frozen value."""

from pathlib import Path

from msgspec import Struct, field

from pcaviewer.base.options import Group, Settings, SomeGroup
from pcaviewer.base.records import replace
from pcaviewer.engine.data.roles import key_column
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.figures.catalogue import DISPLAY_GROUPS
from pcaviewer.figures.explorer_options import Explorer
from pcaviewer.figures.page import Page
from pcaviewer.results.findings import Intent
from pcaviewer.results.paper import Paper

ANALYSIS_GROUPS: tuple[type, ...] = (Recipe, Intent)
FIGURE_GROUPS: tuple[type, ...] = (*DISPLAY_GROUPS, Page, Paper, Explorer)


class Document(Struct, frozen=True):
    """Tables are never changed and compare by identity, so a document is cheap to keep and to compare."""

    table: Table
    settings: Settings = field(default_factory=Settings)
    new_rows: Table | None = None

    @staticmethod
    def of(table: Table) -> "Document":
        """Before the user has chosen anything."""
        return Document(table).put(Recipe(key=key_column(table, {}), scale=table.default_scale))

    def __getitem__(self, group: type[SomeGroup]) -> SomeGroup:
        return self.settings[group]

    def put(self, *groups: Group) -> "Document":
        return replace(self, settings=self.settings.put(*groups))

    @property
    def recipe(self) -> Recipe:
        return self[Recipe]

    @property
    def reading(self) -> ImportOptions:
        return self.table.source.options

    @property
    def tables(self) -> list[Table]:
        return [self.table] if self.new_rows is None else [self.table, self.new_rows]

    @property
    def data_files(self) -> list[Path]:
        sources = [table.source for table in self.tables]
        return [path for source in sources for path in (*source.files(), *map(Path, source.options.sample_sheet))]
