"""The scree plot, with what each rule for the number of components would keep."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import percent, tr, tr_n
from pcaviewer.engine.fit.model import component_name
from pcaviewer.figures.parts.colouring import plain
from pcaviewer.figures.parts.panels import at, number
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Axis, Boxes, Entry, Figure, Legend, Line, Mark, Panel, Points, Texts
from pcaviewer.results.findings import RULE_NAMES, count_finding, rule_counts


def scree_panel(scene: Scene, most: int, title: str = "", clickable: bool = True, noise: Floats | None = None) -> Panel:
    model = scene.analysis.model
    shares = model.shares[:most]
    heights, running, x = 100 * shares, 100 * np.cumsum(shares), np.arange(1.0, len(shares) + 1)

    def tip(j: int) -> str:
        values = tr(
            "Eigenvalue {value}; cumulative {share}",
            value=number(model.eigenvalues[j], 4),
            share=percent(running[j] / 100),
        )
        action = [tr_n("Click to keep {n} component", "Click to keep {n} components", j + 1)] if clickable else []
        return "\n".join([f"{component_name(j)}: {percent(shares[j])}", values, *action])

    colours = ["accent" if j < model.k else "faint" for j in range(len(x))]
    marks: list[Mark] = [
        Boxes(
            x - 0.38,
            x + 0.38,
            np.zeros(len(x)),
            heights,
            colours,
            tip=tip,
            keeps=np.arange(1, len(x) + 1) if clickable else None,
        ),
        Line(x, running, "ink", 1.2),
        Points(x, running, plain(len(x), "ink"), size=4.5),
    ]
    clear = heights.copy()
    if noise is not None:
        marks.append(Line(x[: len(noise)], noise, "second", 1.6, "dashed"))
        clear[: len(noise)] = np.maximum(clear[: len(noise)], noise)
    # The cumulative line starts on top of the first bar, so that bar's figure goes inside it where there is room.
    figures, inside = [f"{height:.1f}" for height in heights], int(heights[0] > (45 if title else 25))
    marks.append(Texts(x[:inside], 0.7 * heights[:inside], figures[:inside], ["paper"] * inside, room=(0.8, None)))
    marks.append(
        Texts(x[inside:], clear[inside:], figures[inside:], ["muted"] * (len(x) - inside), "above", (1.0, None))
    )
    axis = Axis(0.4, len(x) + 0.6, tr("Component"), whole_numbers=True)
    return Panel(axis, Axis(0, 105, tr("Variance (%)")), marks, title, zoom=False)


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
