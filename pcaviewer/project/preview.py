"""A provisional picture, from a sample of the rows, for while the exact result is being worked out."""

import numpy as np

from pcaviewer.base.arrays import Ints, Mask
from pcaviewer.base.language import tr
from pcaviewer.base.options import Settings
from pcaviewer.base.records import replace
from pcaviewer.engine.data.keys import keys_of, locate
from pcaviewer.engine.data.sample import Sample, is_worth_sampling, places_in, sample_of
from pcaviewer.engine.data.source import Source
from pcaviewer.engine.fit.alignment import Directions, pointing, sample_like
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.fitting import analyse
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.parts.cloud import PointLabels
from pcaviewer.figures.parts.reach import with_room_for
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Figure
from pcaviewer.project.document import Document
from pcaviewer.project.keywords import Given, applied
from pcaviewer.project.project import Project

_FEWEST_FITTED = 300
_MOVE_THE_ROWS = ("roles", "excluded", "where", "active_steps", "scale", "missing", "weights", "as_categories")


class Preview:
    """It gives out figures and nothing else. It is no `Project`, so nothing that saves, exports or edits takes it."""

    def __init__(self, sample: Sample, analysis: Analysis, settings: Settings) -> None:
        self._analysis, self._times = analysis, sample.of_rows / sample.table.n_rows
        self.settings = settings

    def can_draw(self, view: str) -> bool:
        return VIEWS[view].has_preview and VIEWS[view].applies(self._analysis)

    def figure(self, view: str, settings: Settings) -> Figure:
        """With no finding, verdict or name of a row, since the rest of the table may overturn them."""
        figure = VIEWS[view].figure(Scene(self._analysis, settings.put(PointLabels(labels=False))))
        caution = tr(
            "This picture is provisional. It comes from {count} rows, sampled from across the table.",
            count=f"{self._analysis.model.n_rows:,}",
        )
        return with_room_for(replace(figure, lead="", warnings=(), verdicts=[caution], doubtful=False), self._times)

    def followed_by(self, exact: Project) -> Project:
        """With the axes on show pointing as they do here. The document gains the flips for that."""
        axes = Scene(self._analysis, self.settings).components()
        analysis = pointing(exact.analysis, Directions.of(self._analysis), axes)
        return replace(exact, document=exact.document.put(analysis.recipe), analysis=analysis)


def preview_of_file(source: Source, given: Given) -> Preview | None:
    from pcaviewer.files.sampling import read_sample

    if (sample := read_sample(source)) is None:
        return None
    document = applied(Document.of(sample.table), given)
    analysis = _analysed(sample, document.recipe)
    return None if analysis is None else Preview(sample, analysis, document.settings)


def preview_of_change(
    shown: Analysis, document: Document, settled: Directions | None = None, excluding: Mask | None = None
) -> Preview | None:
    """Its axes point as `settled` says, or else as those on show. `excluding` has rows whose keys are not known yet."""
    table, recipe = document.table, document.recipe
    moves = excluding is not None or any(getattr(recipe, of) != getattr(shown.recipe, of) for of in _MOVE_THE_ROWS)
    if table is not shown.source or not moves or not is_worth_sampling(table):
        return None
    rows, sample = sample_of(table)

    def keys_in_sample(keys: tuple[str, ...], more: Ints | None = None) -> tuple[str, ...]:
        places = places_in(rows, locate(table, recipe.key, keys).rows)
        places = places if more is None else np.union1d(places, more)
        return tuple(keys_of(sample.table, recipe.key).of(places)) if len(places) else ()

    of_sample = replace(
        recipe,
        components=recipe.fixed_components or shown.model.k,
        excluded=keys_in_sample(recipe.excluded, None if excluding is None else np.flatnonzero(excluding[rows])),
        named_groups=tuple(replace(group, keys=keys_in_sample(group.keys)) for group in recipe.named_groups),
    )
    if (analysis := _analysed(sample, of_sample)) is None:
        return None
    analysis = sample_like(analysis, rows, shown) if settled is None else pointing(analysis, settled)
    return Preview(sample, analysis, document.settings)


def _analysed(sample: Sample, recipe: Recipe) -> Analysis | None:
    """None where the picture rests on a verdict, such as the number of real axes, or on too few rows."""
    if recipe.robust or (recipe.rotate, recipe.clusters, recipe.distance) != ("none", "none", "none"):
        return None
    analysis = analyse(sample.table, replace(recipe, components=recipe.fixed_components or 2))
    return analysis if analysis.model.n_rows >= _FEWEST_FITTED and analysis.model.principal.has("loadings") else None
