"""What goes into the interactive page."""

from typing import Annotated

from msgspec import Struct

from pcaviewer.base.language import mark
from pcaviewer.base.options import Option
from pcaviewer.figures.parts.colouring import colour_factor, factor_named
from pcaviewer.figures.parts.markers import Markers
from pcaviewer.figures.scene import Scene

NO_COLUMNS = "none"

_COLUMNS = Option(
    mark("Columns in the page"),
    mark("By default the label, the groups, and whatever colours or shapes the plot. The word none leaves all out."),
)
_VALUES = Option(
    mark("Include the variables’ values"),
    mark("Without them, what sets a point apart is estimated from the kept components."),
)


class Explorer(Struct, frozen=True):
    explorer_columns: Annotated[tuple[str, ...], _COLUMNS] = ()
    explorer_values: Annotated[bool, _VALUES] = True


def usual_columns(scene: Scene) -> list[int]:
    roles, factors = scene.analysis.roles, (colour_factor(scene), factor_named(scene, scene[Markers].shape_by))
    return sorted({*roles.columns("label"), *roles.columns("group"), *(factor.column for factor in factors if factor)})


def chosen_columns(scene: Scene) -> list[int]:
    """Raises `InputError` for a name that the table lacks."""
    names = scene[Explorer].explorer_columns
    if names == (NO_COLUMNS,):
        return []
    return sorted(set(map(scene.analysis.table.find, names))) if names else usual_columns(scene)
