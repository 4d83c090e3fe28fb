"""Two recipes side by side: centred and standardised, or a pinned one and the current one."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Struct, ValidationError, field

from pcaviewer.base.arrays import largest
from pcaviewer.base.language import listing, mark, say, tr
from pcaviewer.base.notices import InputError
from pcaviewer.base.options import Option, options_of
from pcaviewer.base.records import replace
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.fitting import aligned, analyse, with_components
from pcaviewer.engine.fit.needs import REFITTING
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.engine.prepare.catalogue import parse_step
from pcaviewer.figures.parts.cloud import PointLabels
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.figures.parts.panels import MOST_BARS, at, bar_panel, heat_map, message_panel, number, waiting_panel
from pcaviewer.figures.parts.plane import Ellipses, Framing, plain_plane
from pcaviewer.figures.parts.variables import LoadingValues, sorted_bars
from pcaviewer.figures.parts.variance import scree_panel
from pcaviewer.figures.scene import Plane, Rotated, Scene
from pcaviewer.figures.spec import Figure, Legend, Panel
from pcaviewer.figures.view import View
from pcaviewer.results.findings import comparison_findings

_PARTS = {"results": mark("Results"), "spread": mark("Spread and matrices"), "both": mark("Both")}
_PINNED = Option(mark("Settings to compare with"), mark("Its transforms, scale and missing."))


class Comparison(Struct, frozen=True):
    compare_part: Annotated[
        Literal["results", "spread", "both"], Option(mark("Show"), choices=_PARTS, labelled=False)
    ] = "results"
    pinned: Annotated[dict[str, str | tuple[str, ...]], _PINNED] = field(default_factory=dict)


def pin_of(recipe: Recipe) -> dict[str, str | tuple[str, ...]]:
    return {
        "transforms": tuple(step.text for step in recipe.active_steps),
        "scale": recipe.scale,
        "missing": recipe.missing,
    }


def _pinned_analysis(scene: Scene) -> Analysis:
    """Of the same rows and columns as the current one."""
    analysis, pinned, options = scene.analysis, scene[Comparison].pinned, options_of(Recipe)
    try:
        recipe = replace(
            analysis.recipe,
            steps=tuple(map(parse_step, pinned.get("transforms", ()))),
            flips=(),
            rotate="none",
            named_axes=(),
        )
        for name in pinned.keys() - {"transforms"}:
            recipe = options[name].put(recipe, pinned[name])
    except (KeyError, ValidationError) as error:
        raise InputError(say("An option is not valid: {reason}.", reason=f"pinned: {error}")) from error
    asked = pin_of, repr(recipe), analysis.recipe.flips, analysis.recipe.scale
    return analysis.preparation.data.once(
        asked, lambda: aligned(analyse(analysis.source, recipe, previous=analysis, defer_count=True), analysis)
    )


def _recipe_in_words(recipe: Recipe) -> str:
    scales = options_of(Recipe)["scale"].option.choices
    assert isinstance(scales, dict)
    return str(listing([*(tr(step.title) for step in recipe.active_steps), tr(scales[recipe.scale])]))


def _pinned_figure(scene: Scene) -> Figure:
    try:
        pinned = _pinned_analysis(scene)
    except InputError as error:
        return Figure([message_panel(tr("The kept settings do not suit this data. {reason}", reason=error.text))])
    panels, legend = _result_panels(scene, {tr("Kept settings"): pinned, tr("Current"): scene.analysis})
    notes = [
        tr(
            "Kept: {pinned}. Current: {current}.",
            pinned=_recipe_in_words(pinned.recipe),
            current=_recipe_in_words(scene.analysis.recipe),
        ),
        *scene.sampling_notes,
    ]
    same = pin_of(pinned.recipe) == pin_of(scene.analysis.recipe)
    return Figure(
        panels,
        legend,
        notes,
        tr("Now change the steps or the scaling, and compare.") if same and scene.interactive else "",
    )


def compare_figure(scene: Scene) -> Figure:
    if scene[Comparison].pinned:
        return _pinned_figure(scene)
    if scene.advice is None:
        return Figure([waiting_panel()])
    part = scene[Comparison].compare_part
    if part == "spread":
        spread, notes = _spread_panels(scene)
        return Figure(spread, notes=notes)
    panels, legend = _result_panels(scene, _scalings(scene))
    notes = [*scene.sampling_notes, *(scene.advice.sample.notes() if scene.advice.accuracy else [])]
    if part == "both":
        spread, more = _spread_panels(scene)
        panels, notes = [*_squeezed(panels, 0, 0.58), *_squeezed(spread, 0.58, 1)], [*notes, *more]
    return Figure(
        panels,
        legend,
        notes,
        verdicts=comparison_findings(scene.advice, scene.analysis),
        legend_position="top" if part == "both" else "right",
        tall=part == "both",
    )


def _squeezed(panels: list[Panel], top: float, bottom: float) -> list[Panel]:
    cells = [panel.cell for panel in panels]
    return [
        at(panel, cell[0], top + cell[1] * (bottom - top), cell[2], top + cell[3] * (bottom - top))
        for panel, cell in zip(panels, cells, strict=True)
    ]


def _scalings(scene: Scene) -> dict[str, Analysis]:
    assert scene.advice is not None
    pair = [with_components(side, scene.analysis.model.k) for side in scene.advice.pair]
    # The one in use sets the signs, and the other follows it.
    lead = int(scene.analysis.recipe.scale != "none")
    pair[lead] = aligned(pair[lead], scene.analysis)
    pair[1 - lead] = aligned(pair[1 - lead], pair[lead])
    return {tr("Centred"): pair[0], tr("Standardised"): pair[1]}


def _result_panels(scene: Scene, pair: dict[str, Analysis]) -> tuple[list[Panel], Legend]:
    settings = scene.settings.put(PointLabels(labels=False), LoadingValues("weights"), Rotated(True), Framing())
    panels, legend = [], Legend()
    for left, (title, analysis) in zip((0.0, 0.5), pair.items(), strict=True):
        # Both are coloured alike, also by clusters or by names that only the current one has.
        side_scene = Scene(replace(analysis, table=scene.analysis.table, roles=scene.analysis.roles), settings)
        scores = plain_plane(side_scene)
        plot, legend = scores.panels[0], scores.legend
        plot = replace(plot, title=title, x=replace(plot.x, component=None), y=replace(plot.y, component=None))
        scree = scree_panel(side_scene, 6, tr("Variance (%)"), clickable=False)
        bars = sorted_bars(side_scene, 0, 4, tr("Weights on PC1"))
        panels += [
            at(plot, left, 0, left + 0.5, 0.66),
            at(replace(scree, x=replace(scree.x, title=""), y=replace(scree.y, title="")), left, 0.66, left + 0.2, 1),
            at(replace(bars, x=replace(bars.x, title="", component=None)), left + 0.2, 0.66, left + 0.5, 1),
        ]
    return panels, legend


def _spread_panels(scene: Scene) -> tuple[list[Panel], list[str]]:
    analysis = scene.analysis
    moments = analysis.problem.moments
    deviations = moments.deviations()
    shown = largest(deviations, MOST_BARS)
    names, variables = [scene.variable_labels[j] for j in shown], analysis.variable_columns[shown]
    if moments.cross is None:
        covariance = np.atleast_2d(np.cov(analysis.problem.matrix.select_columns(shown).take(), rowvar=False))
    else:
        covariance = moments.cross[np.ix_(shown, shown)] / (moments.count - 1)
    spread = np.where(deviations[shown] > 0, deviations[shown], 1.0)
    bars = bar_panel(
        names,
        deviations[shown],
        "",
        tr("Standard deviation"),
        variables,
        [number(value) for value in deviations[shown]],
    )
    panels = [
        at(bars, 0, 0, 0.3, 1),
        at(
            heat_map(covariance, names, names, tr("Covariance matrix"), float(np.abs(covariance).max()), variables),
            0.3,
            0,
            0.65,
            1,
        ),
        at(
            heat_map(covariance / np.outer(spread, spread), names, names, tr("Correlation matrix"), 1.0, variables),
            0.65,
            0,
            1,
            1,
        ),
    ]
    notes = [tr("Centred PCA decomposes the covariance matrix; standardised PCA decomposes the correlation matrix.")]
    if len(shown) < len(deviations):
        notes.append(
            tr(
                "Of {total} variables, the {shown} that vary most are shown.",
                shown=len(shown),
                total=f"{len(deviations):,}",
            )
        )
    return panels, notes


VIEW = View(
    "compare",
    mark("Compare"),
    "check",
    compare_figure,
    mark("The same data prepared in two ways, side by side."),
    bar=(Comparison, Plane),
    more=(Colours, Ellipses),
    commands=("pin",),
    advice="needed",
    in_full={"compare_part": "both"},
    needs=(*REFITTING, "two variables"),
    names_variables=True,
)
