"""Arrows for the numeric columns that were not analysed."""

from collections.abc import Collection
from typing import Annotated

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark, sentences, tr
from pcaviewer.base.options import Option
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.associations import associations
from pcaviewer.engine.checks.plane_fit import ColumnFit, plane_fits
from pcaviewer.figures.parts.cloud import Cloud
from pcaviewer.figures.parts.colouring import plain
from pcaviewer.figures.parts.panels import number
from pcaviewer.figures.scene import Scene, padded_columns
from pcaviewer.figures.spec import Arrows, Figure, Mark, TextLabels
from pcaviewer.results.plane_fit import fit_text, goes_with_plane, plane_finding, plane_notes

_MOST_ARROWS = 20
_ONLY = Option(mark("Only those with an adjusted p ≤ 0.05"), applies=lambda scene: scene[Supplementary].supplementary)


class Supplementary(Struct, frozen=True):
    supplementary: Annotated[bool, Option(mark("Draw unused numeric columns as arrows"))] = False
    significant_arrows: Annotated[bool, _ONLY] = False


class OtherColumns(Struct, frozen=True, eq=False):
    """What the arrows add to a figure."""

    marks: list[Mark] = []
    notes: list[str] = []
    finding: str = ""

    def told_in(self, figure: Figure) -> Figure:
        return replace(figure, lead=sentences([figure.lead, self.finding]), notes=[*figure.notes, *self.notes])


def _axes(scene: Scene) -> list[int]:
    return [j for j in scene.components() if j < scene.ordination.n_axes]


def _chosen(scene: Scene, besides: Collection[int] = ()) -> tuple[list[ColumnFit], OtherColumns]:
    """The columns to draw, the best fitted first, and what there is to say of them."""
    if not scene[Supplementary].supplementary or not scene.ordination.has("scores"):
        return [], OtherColumns()
    analysis, axes = scene.shown, _axes(scene)
    fits = [fit for fit in plane_fits(analysis, axes) if fit.slopes is not None and fit.column not in besides]
    if not fits:
        return [], OtherColumns(notes=[tr("There is no unused numeric column to draw.")] * (not besides))
    shown, notes = sorted(fits, key=lambda fit: -fit.r2), plane_notes(analysis, axes)
    if scene[Supplementary].significant_arrows:
        shown = [fit for fit in shown if goes_with_plane(analysis, axes, fit) is not False]
        text = tr(
            "Not drawn, with p > 0.05: {count} of {total} columns.", count=len(fits) - len(shown), total=len(fits)
        )
        notes += [text] * (len(shown) < len(fits))
    if len(shown) > _MOST_ARROWS:
        notes.append(tr("The {shown} best fitted of {total} columns are drawn.", shown=_MOST_ARROWS, total=len(shown)))
    return shown[:_MOST_ARROWS], OtherColumns([], notes, plane_finding(analysis, axes, fits))


def _drawn(scene: Scene, fits: list[ColumnFit], said: OtherColumns, ends: Floats, meaning: str) -> OtherColumns:
    analysis, axes, (x, y) = scene.shown, _axes(scene), padded_columns(ends, [0, 1])
    columns = np.array([fit.column for fit in fits])
    names, tips = analysis.table.titles(columns), [fit_text(analysis, axes, fit) for fit in fits]
    labels = TextLabels(
        x,
        y,
        names.__getitem__,
        lambda i: f"variable {names[i]}",
        np.arange(len(fits)),
        plain(len(x), "ink"),
        outward=True,
        size=12,
        variables=columns,
    )
    arrows = Arrows(x, y, "ink", columns, lambda i: f"{names[i]}\n{tips[i]}", dash="dashed")
    return replace(said, marks=[arrows, labels], notes=[meaning, *said.notes])


def arrows_among(scene: Scene, points: Cloud, divisors: Floats, besides: Collection[int] = ()) -> OtherColumns:
    """For points that are scores over these divisors. The arrows reach as far as the points do."""
    fits, said = _chosen(scene, besides)
    if not fits:
        return said
    slopes = np.array([fit.slopes for fit in fits])
    slopes *= divisors[: slopes.shape[1]]
    lengths = np.sqrt([[fit.r2] for fit in fits])
    ends = slopes / np.maximum(np.linalg.norm(slopes, axis=1, keepdims=True), 1e-300) * lengths
    reach = max(float(np.abs(along).max()) for along in (points.fitted.x, points.fitted.y))
    factor = float(f"{0.85 * reach / max(float(lengths.max()), 1e-9):.2g}")
    meaning = tr(
        "Dashed arrows: columns that had no part in the fit. Each points the way it grows, with length √r² × {factor}.",
        factor=number(factor),
    )
    return _drawn(scene, fits, said, ends * factor, meaning)


def arrows_in_circle(scene: Scene) -> OtherColumns:
    """Their correlations with the axes."""
    fits, said = _chosen(scene)
    if not fits:
        return said
    found = associations(scene.shown, _axes(scene))
    ends = found.values[np.searchsorted(found.columns, [fit.column for fit in fits])]
    return _drawn(scene, fits, said, ends, tr("Dashed arrows: supplementary columns, which had no part in the fit."))
