"""The mean and the components as pictures, and one image rebuilt from more and more of them."""

from typing import Annotated

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark, shorten, tr
from pcaviewer.base.options import Count, Option
from pcaviewer.figures.parts.judging import judged
from pcaviewer.figures.parts.panels import at
from pcaviewer.figures.parts.row_images import RowImages, image_panel
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Figure, Panel
from pcaviewer.figures.view import COMPONENTS, View

_ACROSS, _MOST_LINES = 6, 2


def _position(scene: Scene) -> int:
    """Among the fitted rows: the one that was asked for, or else the first that is selected."""
    rows, asked = scene.analysis.model.rows, scene[Gallery].rebuilt_row
    if asked is not None:
        return min(int(np.searchsorted(rows, asked - 1)), len(rows) - 1)
    return 0 if scene.selection is None else int(scene.selection[rows].argmax())


_FIRST = Option(mark("From component"), span=lambda scene: (1, scene.ordination.n_axes))
_ROW = Option(
    mark("Rebuild row"),
    mark("By default, the first selected row."),
    in_effect=lambda scene: int(scene.analysis.model.rows[_position(scene)]) + 1,
    span=lambda scene: (1, scene.analysis.table.n_rows),
)


class Gallery(Struct, frozen=True):
    first_component: Annotated[Count, _FIRST] = 1
    rebuilt_row: Annotated[Count | None, _ROW] = None


def _counts(kept: int, rank: int) -> list[int]:
    """Growing numbers of components, with the kept number among them."""
    counts = np.unique(np.rint(np.geomspace(1, min(rank, max(10 * kept, 50)), _ACROSS - 1)).astype(int))
    counts[np.abs(np.log(counts / kept)).argmin()] = kept
    return [int(count) for count in counts]


def _panel(images: RowImages, values: Floats, row: int, title: str) -> Panel:
    """Of the model's variables. After a step that cannot be undone, they have levels of their own."""
    if images.analysis.model.pipeline.invertible:
        return image_panel(images.pixels(images.placed(values, images.measured(row))), title)
    low, high = float(values.min()), float(values.max())
    return image_panel(images.pixels(images.placed(values, low), (low, high)), title)


def eigenimages_figure(scene: Scene) -> Figure:
    images, model, position = RowImages.of(scene.analysis), scene.analysis.model, _position(scene)
    row, first = int(model.rows[position]), min(scene[Gallery].first_component, scene.ordination.n_axes) - 1
    shown = list(range(first, min(first + _ACROSS * _MOST_LINES - 1, scene.ordination.n_axes)))
    gallery = [_panel(images, model.pipeline.undo(model.principal.mean), row, tr("Mean image"))]
    gallery += [images.component_panel(scene, component) for component in shown]
    counts = _counts(model.k, model.rank)
    scores = scene.analysis.fitted.prepared(np.array([position])) @ model.principal.weights[:, : counts[-1]]
    rebuilt = [_panel(images, model.rebuild(scores[:, :k])[0], row, f"k = {k}") for k in counts]
    rebuilt.append(image_panel(images.pixels(images.measured(row)), tr("Original")))
    lines = [*(gallery[start : start + _ACROSS] for start in range(0, len(gallery), _ACROSS)), rebuilt]
    panels = [
        at(panel, i / _ACROSS, j / len(lines), (i + 1) / _ACROSS, (j + 1) / len(lines))
        for j, line in enumerate(lines)
        for i, panel in enumerate(line)
    ]
    name = shorten(scene.analysis.row_name(row), 60)
    notes = [images.key, tr("The last line rebuilds image “{name}” from the mean and k components.", name=name)]
    if not model.pipeline.invertible:
        notes.append(tr("Values are shown after the transforms."))
    return judged(Figure(panels, notes=notes), scene, shown[:2])


VIEW = View(
    "eigenimages",
    mark("Eigen-images"),
    "result",
    eigenimages_figure,
    mark("The mean and each component as a picture, and one image rebuilt from them."),
    bar=(Gallery,),
    more=(COMPONENTS,),
    needs=("images", "loadings", "reconstruction", "plain variables"),
    follows_selection=True,
)
