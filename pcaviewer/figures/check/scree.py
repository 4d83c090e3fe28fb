"""The scree plot, with what each rule for the number of components would keep."""

import numpy as np

from pcaviewer.base.language import mark, tr, tr_n
from pcaviewer.figures.parts.panels import at
from pcaviewer.figures.parts.variance import scree_panel
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Axis, Boxes, Entry, Figure, Legend, Mark, Panel, Texts
from pcaviewer.figures.view import COMPONENTS, View
from pcaviewer.results.findings import RULE_NAMES, count_finding, rule_counts


def _rules_panel(scene: Scene) -> Panel:
    counts = rule_counts(scene.analysis, scene.advice)
    names = [tr(RULE_NAMES[rule]) for rule in counts]
    y, keeps = -np.arange(len(names), dtype=float), np.array([count or 0 for count in counts.values()])
    answers = ["…" if count is None else str(count) if count else tr("none") for count in counts.values()]
    chosen = keeps == scene.analysis.model.k

    def tip(i: int) -> str:
        return (
            tr_n("Click to keep {n} component", "Click to keep {n} components", int(keeps[i])) if keeps[i] else names[i]
        )

    ones = np.ones(len(y))
    inks = ["paper" if own else "ink" for own in chosen]
    marks: list[Mark] = [
        Boxes(
            0 * ones, ones, y - 0.42, y + 0.42, ["accent" if own else "grid" for own in chosen], tip=tip, keeps=keeps
        ),
        Texts(0.02 * ones, y, names, inks, "right"),
        Texts(0.98 * ones, y, answers, inks, "left"),
    ]
    return Panel(Axis(0, 1), Axis(0.5 - len(y), 0.5), marks, tr("What each rule keeps"), bare=True, zoom=False)


def scree_figure(scene: Scene) -> Figure:
    model = scene.analysis.model
    most = min(max(20, model.k + 2), 60)
    entries = [Entry(tr("kept"), "accent", 2), Entry(tr("not kept"), "faint", 2), Entry(tr("cumulative"), "ink", None)]
    notes = (
        [tr("The first {shown} of {total} components are shown.", shown=most, total=f"{model.rank:,}")]
        if model.rank > most
        else []
    )
    lead, noise = "", None
    if scene.advice is not None:
        noise = 100 * scene.advice.checks[scene.analysis.recipe.scale].noise_shares[: min(most, model.rank)]
        entries.append(Entry(tr("noise (95th percentile)"), "second", None, dash="dashed"))
        lead, notes = count_finding(scene.advice, scene.analysis), [*notes, *scene.advice.sample.notes()]
    return Figure(
        [at(scree_panel(scene, most, noise=noise), 0, 0, 0.72, 1), at(_rules_panel(scene), 0.72, 0, 1, 0.45)],
        Legend(entries=entries),
        notes,
        lead,
        legend_position="top",
    )


VIEW = View(
    "scree",
    mark("Scree"),
    "check",
    scree_figure,
    mark("Each component’s share of the variance, and how many to keep."),
    bar=(COMPONENTS,),
    advice="shown",
)
