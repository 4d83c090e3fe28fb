"""Several views on one page, lettered, with one legend."""

from collections.abc import Mapping
from string import ascii_lowercase
from typing import Annotated, Any

from msgspec import Struct

from pcaviewer.base.language import mark, sentences, tr
from pcaviewer.base.options import Option
from pcaviewer.base.records import replace
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.figures.parts.panels import at, message_panel
from pcaviewer.figures.scene import Plane, Scene
from pcaviewer.figures.spec import Figure, Legend
from pcaviewer.figures.view import View

MOST_VIEWS = 6
OFFERED: dict[str, View] = {}
"""The catalogue fills this, since it lists this view among them."""


def _choices(scene: Scene) -> Mapping[Any, str]:
    return {name: tr(view.title) for name, view in OFFERED.items() if view.applies(scene.analysis)}


def _chosen(scene: Scene) -> tuple[str, ...]:
    return tuple(name for name in scene[Plate].plate if name in _choices(scene))[:MOST_VIEWS]


class Plate(Struct, frozen=True):
    plate: Annotated[
        tuple[str, ...],
        Option(mark("Views"), mark("Up to six, on one page."), _choices, in_effect=_chosen, labelled=False),
    ] = ("scores", "biplot", "scree")


def _rows(figures: list[Figure]) -> list[list[int]]:
    """Neighbours of one panel each share a row."""
    rows: list[list[int]] = []
    for index, figure in enumerate(figures):
        joins = rows and len(rows[-1]) == 1 and len(figure.panels) == len(figures[rows[-1][0]].panels) == 1
        rows[-1].append(index) if joins else rows.append([index])
    return rows


def _one_legend(legends: list[Legend]) -> Legend:
    first = next((legend for legend in legends if legend.title), Legend())
    entries = list(first.entries)
    for legend in legends:
        further = [entry for entry in legend.entries if entry not in entries]
        heading = (
            [replace(further[0], text=legend.title, is_heading=True)]
            if further and legend.title not in ("", first.title)
            else []
        )
        entries += [replace(entry, category=None) for entry in (*heading, *further)]
    return replace(first, entries=entries)


def plate_figure(scene: Scene) -> Figure:
    views = [OFFERED[name] for name in _chosen(scene)]
    if not views:
        return Figure([message_panel(tr("Choose some views above."))])
    figures, panels = [view.build(replace(scene, interactive=False)) for view in views], []
    rows = _rows(figures)
    for down, row in enumerate(rows):
        for across, index in enumerate(row):
            for number, panel in enumerate(figures[index].panels):
                left, top, right, bottom = panel.cell
                cell = (
                    (across + left) / len(row),
                    (down + top) / len(rows),
                    (across + right) / len(row),
                    (down + bottom) / len(rows),
                )
                title = panel.title or (tr(views[index].title) if number == 0 else "")
                panels.append(at(replace(panel, title=title, letter=ascii_lowercase[index] * (number == 0)), *cell))
    notes, said = [], set[str]()
    for letter, view, figure in zip(ascii_lowercase, views, figures, strict=False):
        new = [text for text in (figure.lead, *figure.notes) if text not in said]
        notes.append(sentences([tr("({letter}) {view}.", letter=letter, view=tr(view.title)), *new]))
        said.update(new)
    warnings, verdicts = (
        [*dict.fromkeys(text for figure in figures for text in getattr(figure, part))]
        for part in ("warnings", "verdicts")
    )
    legend = _one_legend([figure.legend for figure in figures])
    return Figure(
        panels,
        legend,
        notes,
        "",
        warnings,
        verdicts,
        any(figure.doubtful for figure in figures),
        "top",
        tall=len(rows) > 1,
    )


VIEW = View(
    "plate",
    mark("Several views"),
    "result",
    plate_figure,
    mark("Several views on one page, lettered, with one legend and caption."),
    bar=(Plate, Plane, Colours),
    listed=lambda _: False,
    advice="shown",
    follows_selection=True,
    in_report=lambda _: False,
)
