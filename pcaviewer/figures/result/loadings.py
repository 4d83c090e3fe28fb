"""Figures of the variables: the correlation circle, sorted bars, curves for spectra, and varimax loadings."""

from dataclasses import replace

import numpy as np

from pcaviewer.base.arrays import Floats, largest
from pcaviewer.base.document import LoadingKind
from pcaviewer.base.language import mark, shorten, tr
from pcaviewer.engine.checks.explain import supplementary_correlations
from pcaviewer.engine.fit.model import component_name
from pcaviewer.engine.fit.rotation import simple_order
from pcaviewer.figures.parts.colouring import plain
from pcaviewer.figures.parts.panels import (
    MOST_BARS,
    MOST_HEAT_MAP_VARIABLES,
    at,
    bar_panel,
    circle,
    heat_map,
    number,
    spanning,
    strongest_note,
    two_places,
)
from pcaviewer.figures.scene import Scene, padded_columns
from pcaviewer.figures.spec import Arrows, Entry, Figure, Labels, Legend, Line, Mark, Panel
from pcaviewer.results.findings import rule_counts

MOST_ARROWS = 30
_CURVE_STYLES = (
    Entry("", "ink", None),
    Entry("", "group3", None, dash="dashed"),
    Entry("", "group4", None, dash="dotted"),
)
KIND_TITLES: dict[LoadingKind, str] = {
    "correlations": mark("Correlation with the scores"),
    "loadings": mark("Loading (weight × √λ)"),
    "weights": mark("Weight (unit eigenvector)"),
}


def _values(scene: Scene) -> Floats:
    values: Floats = getattr(scene.analysis.model, scene.display.loading_kind)
    return values


def variable_arrows(
    scene: Scene, x: Floats, y: Floats, most: int, stretch: float = 1.0, colour: str = "accent", size: float = 12.0
) -> list[Mark]:
    shown = largest(np.hypot(x, y), most)
    names = [scene.analysis.model.variables[j] for j in shown]
    first, second = map(component_name, scene.components())
    variables = scene.analysis.cleaned.variables[shown]

    def tip(i: int) -> str:
        return f"{names[i]}\n{first} {number(x[shown[i]])}, {second} {number(y[shown[i]])}"

    ends = x[shown] * stretch, y[shown] * stretch
    ink = plain(len(shown), "ink" if colour in ("accent", "arrow") else colour)
    labels = Labels(
        *ends,
        lambda i: shorten(names[i], 28),
        lambda i: f"variable {names[i]}",
        np.arange(len(shown)),
        ink,
        outward=True,
        size=size,
        variables=variables,
    )
    return [Arrows(*ends, colour, variables, tip), labels]


def with_supplementary(
    scene: Scene, marks: list[Mark], notes: list[str], factors: Floats
) -> tuple[list[Mark], list[str]]:
    """Add arrows for the numeric columns that are not analysed: their correlations, times these factors."""
    components = [j for j in scene.components() if j < scene.analysis.model.rank]
    columns, correlations = supplementary_correlations(scene.analysis, components)
    if not len(columns):
        return marks, notes
    x, y = (own * factor for own, factor in zip(padded_columns(correlations, [0, 1]), factors, strict=True))
    names = scene.analysis.table.names(columns)
    labels = Labels(
        x,
        y,
        lambda i: shorten(names[i], 28),
        lambda i: f"variable {names[i]}",
        np.argsort(-np.hypot(x, y)),
        plain(len(x), "group2"),
        outward=True,
        size=12,
        variables=columns,
    )
    arrows = Arrows(
        x,
        y,
        "group2",
        columns,
        lambda i: f"{names[i]}\nr = {', '.join(map(two_places, correlations[i]))}",
        dash="dashed",
    )
    return [*marks, arrows, labels], [*notes, tr("Dashed arrows: supplementary columns, which had no part in the fit.")]


def circle_panel(scene: Scene, most: int = MOST_ARROWS, size: float = 12.0) -> tuple[Panel, list[str]]:
    first, second = scene.components()
    kind = scene.display.loading_kind
    x, y = padded_columns(_values(scene), [first, second])
    marks, notes = variable_arrows(scene, x, y, most, size=size), strongest_note(most, len(x))
    reach = 1.0 if kind == "correlations" else float(np.hypot(x, y).max()) * 1.1
    if kind == "correlations":
        marks = [Line(*circle(), "faint", 1.1), Line(*circle(np.sqrt(0.5)), "faint", 0.8, "dotted"), *marks]
        if scene.display.supplementary:
            marks, notes = with_supplementary(scene, marks, notes, np.ones(2))
    axes = [spanning([-reach, reach], title=scene.axis_title(j), component=j, margin=0.04) for j in (first, second)]
    return Panel(axes[0], axes[1], marks, tr(KIND_TITLES[kind]), equal=True), notes


def curves_panel(scene: Scene, components: list[int]) -> tuple[Panel, Legend]:
    """For spectra, whose variables have an order."""
    wavelengths = scene.analysis.wavelengths
    assert wavelengths is not None
    components = [j for j in components if j < scene.analysis.model.rank]
    # Correlations hide the size of a band, so spectra show loadings in their place.
    kind: LoadingKind = "weights" if scene.display.loading_kind == "weights" else "loadings"
    values = getattr(scene.analysis.model, kind)[:, components]
    styles = [replace(style, text=component_name(j)) for style, j in zip(_CURVE_STYLES, components, strict=False)]
    lines = [
        Line(wavelengths.positions, own, style.colour, 1.5, style.dash)
        for own, style in zip(values.T, styles, strict=True)
    ]
    x = spanning(wavelengths.positions, title=wavelengths.title, margin=0.005)
    return Panel(x, spanning(values.ravel(), [0.0]), lines, tr(KIND_TITLES[kind])), Legend(entries=styles)


def sorted_bars(scene: Scene, component: int, most: int, title: str) -> Panel:
    values = _values(scene)[:, component]
    shown = largest(np.abs(values), most)
    shown = shown[np.argsort(-values[shown], kind="stable")]
    names = [scene.analysis.model.variables[j] for j in shown]
    texts = [
        number(value, 2) if scene.display.loading_kind == "loadings" else two_places(value)
        for value in values[shown].tolist()
    ]
    panel = bar_panel(
        names,
        values[shown],
        tr(KIND_TITLES[scene.display.loading_kind]),
        title,
        scene.analysis.cleaned.variables[shown],
        texts,
    )
    return replace(panel, x=replace(panel.x, component=component))


def loadings_figure(scene: Scene) -> Figure:
    model = scene.analysis.model
    component = min(scene.display.bar_component, model.n_axes - 1)
    bars = at(
        sorted_bars(scene, component, MOST_BARS, tr("What drives {axis}", axis=scene.axis_title(component))),
        0.57,
        0,
        1,
        1,
    )
    notes = strongest_note(MOST_BARS, len(model.variables))
    if scene.analysis.wavelengths is not None:
        curves, legend = curves_panel(scene, scene.components())
        return Figure([at(curves, 0, 0, 0.57, 1), bars], legend, notes, legend_position="top")
    panel, circle_notes = circle_panel(scene, MOST_BARS)
    if scene.display.loading_kind == "correlations":
        circle_notes.insert(0, tr("An arrow past the dotted circle has more than half of its variance in this plane."))
    return Figure([at(panel, 0, 0, 0.57, 1), bars], notes=circle_notes)


def varimax_figure(scene: Scene) -> Figure:
    analysis, rotated = scene.analysis, scene.analysis.rotated_loadings
    assert rotated is not None
    strongest = largest(np.abs(rotated).max(axis=1), MOST_HEAT_MAP_VARIABLES)
    shown = strongest[simple_order(rotated[strongest])]
    shares = (rotated**2).sum(axis=0) / analysis.model.eigenvalues.sum()
    columns = [f"RC{j + 1} ({100 * share:.0f} %)" for j, share in enumerate(shares[:12])]
    top = 1.0 if analysis.recipe.scale == "standard" else float(np.abs(rotated).max())
    names = [analysis.model.variables[j] for j in shown]
    panel = heat_map(
        rotated[shown, :12], names, columns, tr("Loadings after varimax"), top, analysis.cleaned.variables[shown]
    )
    notes = [
        tr("Variables are sorted by the rotated component that they load on most."),
        *strongest_note(len(shown), len(rotated)),
    ]
    real = rule_counts(analysis, scene.advice)["parallel"]
    warning = tr(
        "{k} components are rotated, but parallel analysis finds {real}. Rotating too many splits real factors.",
        k=analysis.model.k,
        real=real,
    )
    return Figure([panel], notes=notes, warnings=[warning] if real and max(real, 2) < analysis.model.k else [])
