"""Carrying the user's choices over to a table that was read anew."""

from dataclasses import replace

from pcaviewer.engine.data.table import Table
from pcaviewer.project.document import Document


def carried(document: Document, table: Table) -> Document:
    """Choices of rows are dropped where the new options may number the rows differently."""
    old, new, recipe = document.reading, table.source.options, document.recipe
    if replace(new, missing_codes=old.missing_codes, below_limit=old.below_limit) != old:
        recipe = replace(recipe, excluded=(), named_groups=())
    if (new.transpose, new.sheet) != (old.transpose, old.sheet):
        recipe = replace(recipe, roles={}, flips=())
    return replace(document, table=table).put(recipe)
