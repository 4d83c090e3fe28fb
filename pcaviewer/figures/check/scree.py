"""The scree plot, with the count of real components and what the classical rules would keep."""

from functools import partial
from typing import Annotated, Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark, tr, tr_n
from pcaviewer.base.options import Option
from pcaviewer.base.records import replace
from pcaviewer.figures.parts.panels import at, from_zero, number
from pcaviewer.figures.parts.variance import component_tip, cumulative_panel, scree_panel
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Axis, Boxes, Colouring, Entry, Figure, Legend, Line, Mark, Panel, Points, Texts
from pcaviewer.figures.view import COMPONENTS, View
from pcaviewer.results.findings import RULE_NAMES, rule_counts
from pcaviewer.results.verdicts import count_of, count_sentences, is_counted_matrix, which_to_report

# Past this ratio of the first eigenvalue to the one after the kept, a plain scale flattens the elbow.
_STEEP = 25.0
_VALUES = {"shares": mark("Shares of variance"), "eigenvalues": mark("Eigenvalues")}


class Scree(Struct, frozen=True):
    scree: Annotated[Literal["shares", "eigenvalues"], Option(mark("Show"), choices=_VALUES, labelled=False)] = "shares"


def _is_counted(scene: Scene) -> bool:
    return scene.advice is not None or is_counted_matrix(scene.analysis)


def _noise_levels(scene: Scene, values: Floats) -> Floats:
    """What each tested component had to beat, in the unit of `values`."""
    levels = np.array(count_of(scene.analysis).noise_levels if _is_counted(scene) else [])[: len(values)]
    return np.asarray(values[: len(levels)] * levels)


def _noise_marks(levels: Floats) -> list[Mark]:
    x = np.arange(1.0, len(levels) + 1)
    return [
        Line(np.array([at - 0.45, at + 0.45]), np.full(2, level), "warning", 2.0)
        for at, level in zip(x, levels, strict=True)
    ]


def _raised(mark: Mark, noise: Floats) -> Mark:
    """A bar's figure stands above its noise level, which would otherwise strike it through."""
    if not isinstance(mark, Texts):
        return mark
    return replace(mark, y=np.maximum(mark.y, [*noise, *mark.y[len(noise) :]]))


def _eigenvalue_panel(scene: Scene, most: int) -> tuple[Panel, list[Entry]]:
    model = scene.analysis.model
    dimensions = len(model.variables) if model.principal.has("loadings") else model.rank
    values, mean = model.principal.eigenvalues[:most], float(model.principal.eigenvalues.sum()) / dimensions
    x, noise = np.arange(1.0, len(values) + 1), _noise_levels(scene, values)
    steep = values[0] > _STEEP * values[min(model.k, len(values) - 1)]
    y = (
        _logarithmic_axis(min(values[-1], mean), noise.max(initial=values[0]))
        if steep
        else from_zero(values, noise, title=tr("Eigenvalue"))
    )

    def scaled(levels: Floats) -> Floats:
        return np.log10(np.maximum(levels, values[-1] / 1e3)) if steep else levels

    heights, dropped = scaled(values), (x > model.k).astype(np.int8)
    marks: list[Mark] = [
        Line(np.array([0, len(x) + 1.0]), scaled(np.full(2, mean)), "muted", 1.1, "dashed"),
        *_noise_marks(scaled(noise)),
        Line(x, heights, "ink", 1.2),
        Points(x, heights, Colouring(dropped, ["bar", "faint"]), size=9),
        _raised(
            Texts(x, heights, [number(value) for value in values], ["muted"] * len(x), "above", (1.0, None)),
            scaled(noise),
        ),
        Boxes(
            x - 0.5,
            x + 0.5,
            0 * x,
            0 * x,
            ["paper"] * len(x),
            tip=partial(component_tip, scene, True),
            keeps=np.arange(1, len(x) + 1),
        ),
    ]
    is_one = scene.analysis.recipe.scale == "standard" and model.principal.has("loadings")
    line = "λ = 1" if is_one else tr("mean eigenvalue")
    entries = [Entry(tr("kept"), "bar"), Entry(tr("not kept"), "faint"), Entry(line, "muted", None, dash="dashed")]
    return Panel(Axis(0.4, len(x) + 0.6, tr("Component"), whole_numbers=True), y, marks, zoom=False), entries


def _logarithmic_axis(least: float, most: float) -> Axis:
    low, high = np.log10(least), np.log10(most)
    powers = range(int(np.floor(low)), int(np.ceil(high)) + 1, int((high - low) // 10) + 1)
    ticks = [factor * 10.0**power for power in powers for factor in ((1, 2, 5) if high - low < 3 else (1,))]
    margin = 0.08 * (high - low)
    return Axis(
        low - margin,
        high + margin,
        tr("Eigenvalue (logarithmic scale)"),
        tuple((float(np.log10(tick)), number(tick)) for tick in ticks),
    )


def _rules_panel(scene: Scene) -> Panel:
    rules = RULE_NAMES | ({"kaiser": mark("Kaiser (λ above 1)")} if scene.analysis.recipe.scale == "standard" else {})
    counts = {tr(rules[rule]): count for rule, count in rule_counts(scene.analysis, scene.advice).items()}
    names, y = list(counts), -np.arange(len(counts), dtype=float)
    keeps, ones = np.array([count or 0 for count in counts.values()]), np.ones(len(y))
    answers = ["…" if count is None else str(count) if count else tr("none") for count in counts.values()]

    def tip(i: int) -> str:
        return (
            tr_n("Click to keep {n} component", "Click to keep {n} components", int(keeps[i])) if keeps[i] else names[i]
        )

    inks = ["ink"] * len(y)
    marks: list[Mark] = [
        Boxes(0 * ones, ones, y - 0.44, y + 0.44, ["grid"] * len(y), tip=tip, keeps=keeps),
        Texts(0.02 * ones, y, names, inks, "right"),
        Texts(0.98 * ones, y, answers, inks, "left"),
    ]
    return Panel(Axis(0, 1), Axis(0.5 - len(y), 0.5, ticks=()), marks, tr("Classical rules"), bare=True, zoom=False)


def scree_figure(scene: Scene) -> Figure:
    analysis, model, advice = scene.analysis, scene.analysis.model, scene.advice
    most = min(max(20, model.k + 2), 60)
    if scene[Scree].scree == "eigenvalues":
        panel, entries = _eigenvalue_panel(scene, most)
    else:
        panel = scree_panel(scene, most)
        noise = _noise_levels(scene, 100 * model.principal.shares)[:most]
        y = replace(panel.y, high=max(panel.y.high, 1.1 * noise.max(initial=0)))
        panel = replace(panel, y=y, marks=[*(_raised(mark, noise) for mark in panel.marks), *_noise_marks(noise)])
        entries = [Entry(tr("kept"), "bar", 2), Entry(tr("not kept"), "faint", 2)]
    notes = [tr("The first {shown} of {total} components are shown.", shown=most, total=f"{model.rank:,}")] * (
        model.rank > most
    )
    notes += [notice.message for notice in analysis.negative_notices]
    if _is_counted(scene) and count_of(analysis).noise_levels:
        entries.append(Entry(tr("noise level"), "warning", None))
    if advice is not None and not analysis.has_categories and count_of(analysis).noise_levels:
        notes += [
            tr("The noise level is what a component must exceed, once those before it are accounted for."),
            *advice.sample.notes(),
        ]
    panels = [
        at(panel, 0, 0, 0.68, 1),
        at(_rules_panel(scene), 0.68, 0, 1, 0.46),
        at(cumulative_panel(scene, most), 0.68, 0.46, 1, 1),
    ]
    is_judged = _is_counted(scene) or (
        analysis.table.holds_covariances and analysis.preparation.is_counted(analysis.recipe.scale)
    )
    verdicts = count_sentences(analysis) if is_judged else [tr("Checking the axes…")] * scene.checking
    verdicts += which_to_report(analysis, advice)
    return Figure(panels, Legend(entries=entries), notes, verdicts=verdicts, legend_position="top")


VIEW = View(
    "scree",
    mark("Scree"),
    "check",
    scree_figure,
    mark("Each component’s share of the variance, and how many to keep."),
    bar=(Scree, COMPONENTS),
    advice="shown",
)
