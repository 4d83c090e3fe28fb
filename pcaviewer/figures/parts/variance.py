"""The bars of a scree plot, and their running total."""

from functools import partial

import numpy as np

from pcaviewer.base.language import percent, tr, tr_n
from pcaviewer.engine.fit.model import component_name
from pcaviewer.figures.parts.panels import from_zero, number
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Axis, Boxes, Colouring, Line, Mark, Panel, Points, Texts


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
    heights, x = 100 * shares, np.arange(1.0, len(shares) + 1)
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
        Texts(x, heights, [f"{height:.1f}" for height in heights], ["muted"] * len(x), "above", (1.0, None)),
    ]
    y = from_zero(heights, title=tr("Variance (%)"), margin=0.3 if title else 0.1)
    return Panel(_components_axis(len(x)), y, marks, title, zoom=False)


def _components_axis(count: int) -> Axis:
    return Axis(0.4, count + 0.6, tr("Component"), whole_numbers=True)


def cumulative_panel(scene: Scene, most: int) -> Panel:
    """Apart from the bars, whose elbow a scale that reaches 100 % would flatten."""
    model = scene.analysis.model
    running = 100 * np.cumsum(model.principal.shares[:most])
    x = np.arange(1.0, len(running) + 1)
    dropped = Colouring((x > model.k).astype(np.int8), ["bar", "faint"])
    marks: list[Mark] = [
        Line(x, running, "ink", 1.2),
        Points(x, running, dropped, tip=partial(component_tip, scene, False), size=6),
    ]
    kept = tr("{share} is kept", share=percent(model.principal.shares[: model.k].sum()))
    return Panel(_components_axis(len(x)), Axis(0, 105), marks, tr("Cumulative (%)"), kept, zoom=False)
