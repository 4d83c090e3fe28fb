"""The positions of a table's variables, where each row is an image."""

import re

from msgspec import Struct

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError

NOT_IMAGES = "none"


class ImageShape(Struct, frozen=True):
    """Variables run along each line of the image, from the top. A pixel's R, G and B stand together."""

    width: int
    height: int
    channels: int = 1

    @staticmethod
    def of(text: str | None) -> "ImageShape | None":
        """From the value of the import option."""
        if text is None or text == NOT_IMAGES:
            return None
        found = re.fullmatch(r"([1-9]\d{0,5})[x×]([1-9]\d{0,5})(?:[x×]([13]))?", text.lower().replace(" ", ""))
        if not found:
            raise InputError(say("Write the size of the images as 28x28, as 32x32x3 for colour, or as none."))
        return ImageShape(int(found[1]), int(found[2]), int(found[3] or 1))

    @property
    def spelled(self) -> str:
        return f"{self.width}x{self.height}" + "x3" * (self.channels == 3)

    @property
    def size(self) -> int:
        return self.width * self.height * self.channels

    def variable_names(self) -> list[str]:
        channels = ("_R", "_G", "_B") if self.channels == 3 else ("",)
        return [f"x{x + 1}_y{y + 1}{c}" for y in range(self.height) for x in range(self.width) for c in channels]
