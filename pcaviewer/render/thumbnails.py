"""Painting small pictures on their points."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.figures.geometry.viewport import Viewport
from pcaviewer.figures.spec import Thumbnails
from pcaviewer.render.canvas import Canvas

_SIDES_ACROSS, _LARGEST, _FRAME, _SPACING = 13, 40.0, 1.5, 1.35


def paint_thumbnails(canvas: Canvas, mark: Thumbnails, viewport: Viewport) -> Floats:
    """Returns points on them, for labels to avoid. With a selection, only its rows have one."""
    left, top, right, bottom = viewport.box
    size = np.array(mark.pictures[0].shape[1::-1])
    half = size / size.max() * min(min(right - left, bottom - top) / _SIDES_ACROSS, _LARGEST) / 2
    centres, taken = np.column_stack([viewport.x(mark.x), viewport.y(mark.y)]), list[int]()
    wanted = ((centres - half >= (left, top)) & (centres + half <= (right, bottom))).all(axis=1)
    if canvas.marking.rows is not None:
        wanted &= canvas.marking.rows[mark.rows]
    colours = canvas.theme.table(mark.colouring.colours)[mark.colouring.codes]
    for i in np.flatnonzero(wanted).tolist():
        if (np.abs(centres[taken] - centres[i]) < 2 * _SPACING * half).all(axis=1).any():
            continue
        taken.append(i)
        (x0, y0), (x1, y1) = (centres[i] - half).tolist(), (centres[i] + half).tolist()
        frame = canvas.colour("#{:02x}{:02x}{:02x}".format(*colours[i]))
        canvas.fill((x0 - _FRAME, y0 - _FRAME, x1 + _FRAME, y1 + _FRAME), frame)
        canvas.image((x0, y0, x1, y1), mark.pictures[i], smooth=True)
    covered = np.concatenate([centres[taken] + half * (x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
    return np.vstack([covered.T, np.ones(len(covered))])
