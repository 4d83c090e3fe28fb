"""Drawing a picture."""

import numpy as np

from pcaviewer.base.arrays import Numbers
from pcaviewer.engine.data.picture import Picture
from pcaviewer.figures.spec import Axis, Panel, Raster

CHANNEL_COLOURS = {"R": "#d9342b", "G": "#2a9d4a", "B": "#2f6fe0"}


def picture_panel(picture: Picture, pixels: Numbers, title: str = "") -> Panel:
    alpha = np.full(pixels.shape[:2], picture.top_level) if picture.alpha is None else picture.alpha
    levels = np.clip(np.dstack([pixels, alpha]), 0, picture.top_level) * (255 / picture.top_level)
    raster = Raster(np.rint(levels).astype(np.uint8))
    return Panel(Axis(0, pixels.shape[1]), Axis(0, pixels.shape[0]), [raster], title, equal=True, bare=True, zoom=False)
