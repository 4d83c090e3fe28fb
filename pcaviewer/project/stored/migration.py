"""From format 1 to format 2."""

import msgspec

from pcaviewer.base.language import say
from pcaviewer.project.stored import version1 as old
from pcaviewer.project.stored import version2 as new

_REMEDIES = {
    "transpose-suggested": new.StoredRemedy(say("Transpose"), {"transpose": True}),
    "limits-as-gaps": new.StoredRemedy(say("Use half the limit"), {"below_limit": "half"}),
}


def migrated(project: old.StoredProject) -> new.StoredProject:
    return new.StoredProject(
        project.format,
        new.VERSION,
        project.written_by,
        _options(project.document),
        _table(project.table, project.source, project.document.reading),
        msgspec.convert(msgspec.to_builtins(project.model), new.StoredModel),
        None if project.new_rows is None else _table(project.new_rows, None, project.new_rows.read_as),
        project.selection,
        project.view,
    )


def _options(document: old.Document) -> new.Fields:
    recipe, display = document.recipe, document.display
    fields: new.Fields = msgspec.to_builtins(recipe) | msgspec.to_builtins(display) | msgspec.to_builtins(document.page)
    x, y, z = (fields.pop(name) + 1 for name in "xyz")
    return fields | {
        "components": recipe.components or "auto",
        "rotate": recipe.rotate or "none",
        "axes": (x, y),
        "third_axis": z,
        "bar_component": display.bar_component + 1,
        "rebuilt_variable": display.first_variable,
        "line_degrees": display.line_degrees % 180,
    }


def _table(table: old.StoredTable, path: str | None, reading: old.ImportOptions) -> new.StoredTable:
    return new.StoredTable(
        table.name,
        new.StoredSource(path, msgspec.to_builtins(reading)),
        table.columns,
        [
            new.StoredNotice(
                notice.code, notice.text, notice.level, notice.rows, notice.columns, _REMEDIES.get(notice.code)
            )
            for notice in table.notices
        ],
        msgspec.to_builtins(table.read_as),
        table.sheets,
        table.values,
        table.typed,
        table.picture,
    )
