"""What a method is chosen by: the sort of table, and the user's wishes."""

from msgspec import Struct

from pcaviewer.base.arrays import Mask
from pcaviewer.engine.data.source import Square


class Request(Struct, frozen=True, eq=False):
    square: Square | None
    holds_categories: Mask
    """For each variable."""
    as_cross_table: bool = False
    by_distance: bool = False
    polychoric: bool = False
    robust: bool = False
    rotated: bool = False
    names_a_design: bool = False
    """Whether a subject, a batch, a time or weights were named."""
