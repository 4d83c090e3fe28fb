"""The positions of a table's rows, where these are the pixels of an image."""

from functools import cached_property

from msgspec import Struct

from pcaviewer.base.arrays import Mask, Numbers


class PixelGrid(Struct, frozen=True, eq=False, dict=True):
    """Rows run along each line of the image, from the top. A pixel that is fully transparent has no row."""

    height: int
    width: int
    alpha: Numbers | None = None
    colour_profile: bytes | None = None

    @cached_property
    def occupied(self) -> Mask | None:
        """Height × width: the pixels that have a row. None if all have."""
        return None if self.alpha is None or self.alpha.all() else self.alpha > 0
