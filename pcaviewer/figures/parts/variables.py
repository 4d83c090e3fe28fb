"""Drawing the variables: arrows, the correlation circle, sorted bars, and curves for spectra."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, largest
from pcaviewer.base.language import mark, tr
from pcaviewer.base.options import Count, Option
from pcaviewer.base.records import replace
from pcaviewer.figures.parts.colouring import plain
from pcaviewer.figures.parts.curves import spectral_panel
from pcaviewer.figures.parts.other_columns import arrows_in_circle
from pcaviewer.figures.parts.panels import (
    bar_panel,
    circle,
    number,
    spanning,
    two_places,
)
from pcaviewer.figures.scene import Scene, component_choices, padded_columns
from pcaviewer.figures.spec import Arrows, Entry, Legend, Line, Mark, Panel, Segments, TextLabels
from pcaviewer.results.verdicts import verdict_code

LoadingKind = Literal["correlations", "loadings", "weights"]

MOST_ARROWS = 30
_CURVE_STYLES = (
    Entry("", "ink", None),
    Entry("", "bar", None, dash="dashed"),
    Entry("", "ink", None, dash="dotted"),
)
KIND_TITLES: dict[LoadingKind, str] = {
    "correlations": mark("Correlation with the scores"),
    "loadings": mark("Loading (weight × √λ)"),
    "weights": mark("Weight (unit eigenvector)"),
}


_BARS = Option(
    mark("Bars"),
    mark("The component that the bars show"),
    component_choices,
    in_effect=lambda scene: min(scene[Bars].bar_component, scene.ordination.n_axes),
)
_KIND = Option(mark("Show"), choices=KIND_TITLES, applies=lambda scene: scene.ordination.has("loadings"))


class Bars(Struct, frozen=True):
    bar_component: Annotated[Count, _BARS] = 1


class LoadingValues(Struct, frozen=True):
    loading_kind: Annotated[LoadingKind, _KIND] = "correlations"


def shown_kind(scene: Scene) -> LoadingKind:
    return scene[LoadingValues].loading_kind if scene.ordination.has("loadings") else "correlations"


def _values(scene: Scene) -> Floats:
    values: Floats = getattr(scene.ordination, shown_kind(scene))
    return values


def variable_arrows(
    scene: Scene, x: Floats, y: Floats, most: int, stretch: float = 1.0, colour: str = "arrow", size: float = 12.0
) -> list[Mark]:
    shown = scene.strongest(np.hypot(x, y), most)
    names = [scene.variable_labels[j] for j in shown]
    first, second = map(scene.ordination.name, scene.components())
    variables = scene.analysis.variable_columns[shown]

    def tip(i: int) -> str:
        return f"{names[i]}\n{first} {number(x[shown[i]])}, {second} {number(y[shown[i]])}"

    ends = x[shown] * stretch, y[shown] * stretch
    ink = plain(len(shown), "ink" if colour == "arrow" else colour)
    labels = TextLabels(
        *ends,
        names.__getitem__,
        lambda i: f"variable {scene.analysis.model.variables[shown[i]]}",
        np.arange(len(shown)),
        ink,
        outward=True,
        size=size,
        variables=variables,
    )
    return [Arrows(*ends, colour, variables, tip), labels]


def circle_panel(scene: Scene, most: int = MOST_ARROWS, size: float = 12.0) -> tuple[Panel, list[str]]:
    first, second = scene.components()
    kind = shown_kind(scene)
    x, y = padded_columns(_values(scene), [first, second])
    marks, notes = variable_arrows(scene, x, y, most, size=size), scene.strongest_note(most)
    reach = 1.0 if kind == "correlations" else float(np.hypot(x, y).max()) * 1.1
    if kind == "correlations" and abs(scene.ordination.correlation(first, second)) < 1e-9:
        marks = [Line(*circle(), "faint", 1.1), Line(*circle(np.sqrt(0.5)), "faint", 0.8, "dotted"), *marks]
    if kind == "correlations":
        others = arrows_in_circle(scene)
        marks, notes = [*marks, *others.marks], [*notes, *others.notes, *filter(None, [others.finding])]
    # A side at which many arrows end gets room for their labels.
    sides = [sign * reach * (1.45 if np.count_nonzero(sign * x > 0.6 * reach) > 3 else 1.0) for sign in (-1, 1)]
    axes = [
        spanning(ends, title=scene.axis_title(j), component=j, margin=0.04)
        for j, ends in ((first, sides), (second, [-reach, reach]))
    ]
    return Panel(axes[0], axes[1], marks, tr(KIND_TITLES[kind]), equal=True), notes


def curves_panel(scene: Scene, components: list[int]) -> tuple[Panel, Legend]:
    """For spectra, whose variables have an order."""
    wavelengths = scene.analysis.wavelengths
    assert wavelengths is not None
    components = [j for j in components if j < scene.ordination.n_axes]
    # Correlations hide the size of a band, so spectra show loadings in their place.
    kind: LoadingKind = "weights" if shown_kind(scene) == "weights" else "loadings"
    kind = kind if scene.ordination.has("loadings") else "correlations"
    values = getattr(scene.ordination, kind)[:, components]
    styles = [
        replace(style, text=scene.ordination.title(j)) for style, j in zip(_CURVE_STYLES, components, strict=False)
    ]
    lines = [
        Line(wavelengths.positions, curve, style.colour, 1.5, style.dash)
        for curve, style in zip(values.T, styles, strict=True)
    ]
    return spectral_panel(wavelengths, lines, tr(KIND_TITLES[kind]), 0.0), Legend(entries=styles)


def margins(scene: Scene, component: int) -> Floats | None:
    """Half the 95 % interval of each variable's value; NaN for one that the checks left out.

    Only an axis that is plainly real has any: the loadings of one that wanders mean little, however they are bracketed.
    """
    advice, analysis = scene.advice, scene.analysis
    if advice is None or not advice.checks or component < scene.ordination.n_rotated:
        return None
    if verdict_code(advice, analysis, component) != "real":
        return None
    halves = np.full(len(analysis.model.variables), np.nan)
    halves[advice.sample.variables] = advice.checks[analysis.recipe.scale].bootstrap.margins[shown_kind(scene)][
        :, component
    ]
    return halves


def _with_both_ends(values: Floats, most: int) -> Floats:
    """Sizes, raised for the furthest few at each end."""
    size = np.abs(values)
    for sign in (1, -1):
        end = largest(sign * values, max(most // 5, 1))
        size[end[sign * values[end] > 0]] += np.abs(values).max()
    return size


def sorted_bars(scene: Scene, component: int, most: int, title: str) -> Panel:
    kind, values, halves = shown_kind(scene), _values(scene)[:, component], margins(scene, component)
    shown = scene.strongest(_with_both_ends(values, most), most)
    shown = shown[np.argsort(-values[shown], kind="stable")]
    names, values = [scene.variable_labels[j] for j in shown], values[shown]
    bound = np.inf if kind == "loadings" else 1.0
    low, high = (
        np.clip(values + sign * (np.nan if halves is None else halves[shown]), -bound, bound) for sign in (-1, 1)
    )
    known = np.flatnonzero(~np.isnan(low))
    heights = -known.astype(np.float64)

    def tip(i: int) -> str:
        return f"{names[i]}\n{number(values[i])}" + (f" ({number(low[i])} … {number(high[i])})" if i in known else "")

    panel = bar_panel(
        names,
        values,
        tr(KIND_TITLES[kind]),
        title,
        scene.analysis.variable_columns[shown],
        [number(value, 2) if kind == "loadings" else two_places(value) for value in values.tolist()],
        tip,
        [Segments(low[known], heights, high[known], heights, "ink", 1.3)] if len(known) else [],
        np.concatenate([values, low[known], high[known]]),
    )
    return replace(panel, x=replace(panel.x, component=component))


def interval_notes(scene: Scene, component: int) -> list[str]:
    return (
        []
        if margins(scene, component) is None
        else [tr("Lines on the bars: 95 % intervals, from resampling the rows.")]
    )
