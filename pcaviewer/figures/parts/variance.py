"""The bars of a scree plot."""

from functools import partial

import numpy as np

from pcaviewer.base.language import percent, tr, tr_n
from pcaviewer.engine.fit.model import component_name
from pcaviewer.figures.parts.colouring import plain
from pcaviewer.figures.parts.panels import number
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Axis, Boxes, Line, Mark, Panel, Points, Texts


def component_tip(scene: Scene, clickable: bool, j: int) -> str:
    model = scene.analysis.model
    values = tr(
        "Eigenvalue {value}; cumulative {share}",
        value=number(model.principal.eigenvalues[j], 4),
        share=percent(model.principal.shares[: j + 1].sum()),
    )
    action = [tr_n("Click to keep {n} component", "Click to keep {n} components", j + 1)] if clickable else []
    return "\n".join([f"{component_name(j)}: {percent(model.principal.shares[j])}", values, *action])


def scree_panel(scene: Scene, most: int, title: str = "", clickable: bool = True) -> Panel:
    model = scene.analysis.model
    shares = model.principal.shares[:most]
    heights, running, x = 100 * shares, 100 * np.cumsum(shares), np.arange(1.0, len(shares) + 1)
    figures, depth = [f"{height:.1f}" for height in heights], 0.45 if title else 0.8

    def above(bars: slice) -> Texts:
        return Texts(x[bars], heights[bars], figures[bars], ["muted"] * len(x[bars]), "above", (1.0, None))

    colours = ["bar" if j < model.k else "faint" for j in range(len(x))]
    marks: list[Mark] = [
        Boxes(
            x - 0.38,
            x + 0.38,
            np.zeros(len(x)),
            heights,
            colours,
            tip=partial(component_tip, scene, clickable),
            keeps=np.arange(1, len(x) + 1) if clickable else None,
        ),
        Line(x, running, "ink", 1.2),
        # The cumulative line starts on top of the first bar, so that bar's figure goes inside it where there is room.
        Texts(
            x[:1],
            depth * heights[:1],
            figures[:1],
            ["paper"],
            room=(0.8, (1 - depth) * heights[0]),
            otherwise=above(slice(1)),
        ),
        above(slice(1, None)),
        Points(x, running, plain(len(x), "ink"), size=4.5),
    ]
    top = min(105.0, 1.25 * running[-1])
    axis = Axis(0.4, len(x) + 0.6, tr("Component"), whole_numbers=True)
    return Panel(axis, Axis(0, top, tr("Variance (%)")), marks, title, zoom=False)
