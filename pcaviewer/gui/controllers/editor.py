"""The edits that take more than setting a field."""

from collections.abc import Callable

import numpy as np
from msgspec import structs

from pcaviewer.base.document import ImportOptions, NamedRows, Role
from pcaviewer.base.language import mark
from pcaviewer.base.notices import Notice
from pcaviewer.engine.data.roles import with_named_groups, with_role
from pcaviewer.gui.model.session import Session


def selected_rows(session: Session) -> list[int]:
    return [] if session.selection.rows is None else np.flatnonzero(session.selection.rows).tolist()


def flip(session: Session, component: int) -> None:
    if session.analysis is not None and component < session.analysis.model.rank:
        session.edit_part("recipe", flips=tuple(sorted(set(session.document.recipe.flips) ^ {component})))


def exclude_selected(session: Session) -> None:
    session.edit_part("recipe", excluded=tuple(sorted({*session.document.recipe.excluded, *selected_rows(session)})))
    session.selection.clear()


def restore_rows(session: Session) -> None:
    """The selected rows, or with no selection all of them."""
    rows = session.selection.rows
    session.edit_part(
        "recipe",
        excluded=() if rows is None else tuple(row for row in session.document.recipe.excluded if not rows[row]),
    )


def name_selection(session: Session, name: str) -> None:
    assert session.analysis is not None
    document = session.document
    recipe = structs.replace(
        document.recipe, named_groups=(*document.recipe.named_groups, NamedRows(name, tuple(selected_rows(session))))
    )
    column = with_named_groups(session.analysis.source, recipe).columns[-1].name
    session.edit(structs.replace(document, recipe=recipe, display=structs.replace(document.display, colour_by=column)))
    session.selection.clear()


def set_role(session: Session, columns: list[int], role: Role) -> None:
    assert session.analysis is not None
    table, document = session.analysis.table, session.document
    names = table.names(columns)
    display = structs.replace(document.display, colour_by=names[0]) if role == "group" and names else document.display
    session.edit(structs.replace(document, recipe=with_role(table, document.recipe, names, role), display=display))


def set_reading(session: Session, reading: ImportOptions) -> None:
    """Choices of rows are dropped where the new options may number the rows differently."""
    document = session.document
    same_rows = (
        structs.replace(reading, missing_codes=document.reading.missing_codes, below_limit=document.reading.below_limit)
        == document.reading
    )
    recipe = document.recipe if same_rows else structs.replace(document.recipe, excluded=(), named_groups=())
    if (reading.transpose, reading.sheet) != (document.reading.transpose, document.reading.sheet):
        recipe = structs.replace(recipe, roles={}, flips=())
    session.edit(structs.replace(document, reading=reading, recipe=recipe))


def transpose(session: Session) -> None:
    reading = session.document.reading
    set_reading(session, structs.replace(reading, transpose=not reading.transpose))


def _halve_limits(session: Session, _: Notice) -> None:
    set_reading(session, structs.replace(session.document.reading, below_limit="half"))


def _leave_out(session: Session, notice: Notice) -> None:
    assert notice.place is not None and notice.place.columns is not None
    set_role(session, notice.place.columns.tolist(), "unused")


REMEDIES: dict[str, tuple[str, Callable[[Session, Notice], None]]] = {
    "transpose-suggested": (mark("Transpose"), lambda session, _: transpose(session)),
    "beside-spectrum": (mark("Leave out"), _leave_out),
    "limits-as-gaps": (mark("Use half the limit"), _halve_limits),
}
"""For a notice's code: the one click that deals with it."""


def set_group_colour(session: Session, column: str, category: str, colour: str) -> None:
    chosen = session.document.display.group_colours
    session.edit_part("display", group_colours=chosen | {column: chosen.get(column, {}) | {category: colour}})
