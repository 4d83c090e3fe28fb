"""Categories with numbers (FAMD) or alone (MCA): a PCA in which each category is a feature."""

from collections.abc import Callable
from functools import partial

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, sample_positions
from pcaviewer.base.language import mark, say, tr
from pcaviewer.base.notices import InputError, Progress, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.categories import MOST_CATEGORIES, MOST_IN_A_COLUMN
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.moments import Moments, Scale
from pcaviewer.engine.numerics.burt import cross_products
from pcaviewer.engine.numerics.category_count import MOST_ROWS, category_count
from pcaviewer.engine.numerics.decompose import signs
from pcaviewer.engine.ordination.count import RealCount
from pcaviewer.engine.ordination.method import FeaturePoints, Method
from pcaviewer.engine.ordination.ordination import Ordination, Solution
from pcaviewer.engine.ordination.problem import Features, Problem
from pcaviewer.engine.ordination.request import Request

# Each column of categories has one feature too many, whose eigenvalue is zero but for rounding.
_ROUNDING = 1e-11


def _encode(p: int, places: list[Ints], width: int, rows: Floats) -> Floats:
    """`places` lead from each code to its feature. A row of a category that has none comes out as NaN."""
    features, every = np.zeros((len(rows), width)), np.arange(len(rows))
    features[:, :p] = rows[:, :p]
    for codes, place in zip(rows[:, p:].T, places, strict=True):
        at = place.take(codes.astype(np.intp), mode="clip")
        features[every, at] = 1.0
        features[at < 0] = np.nan
    return features


def _refuse_too_many(names: list[str], sizes: list[int], n_rows: int) -> None:
    if max(sizes) > MOST_IN_A_COLUMN:
        text = say(
            "Column “{name}” has {count} categories, and a variable can have at most {most}. Merge the rare ones in "
            "the file, or leave the column out.",
            name=names[int(np.argmax(sizes))],
            count=f"{max(sizes):,}",
            most=MOST_IN_A_COLUMN,
        )
        raise InputError(text)
    if max(sizes) == n_rows:
        text = say(
            "Column “{name}” holds no numbers, and no category that rows share, so it cannot be analysed.",
            name=names[int(np.argmax(sizes))],
        )
        raise InputError(text)
    if sum(sizes) > MOST_CATEGORIES:
        text = say(
            "The variables have {count} categories together, and at most {most} can be analysed. Leave some out.",
            count=f"{sum(sizes):,}",
            most=f"{MOST_CATEGORIES:,}",
        )
        raise InputError(text)


def _features(data: Dataset, weights: Floats | None) -> tuple[Features, list[Ints]]:
    """The numbers, then the categories that occur. For each column of categories, also each code's feature."""
    p = int((~data.holds_categories).sum())
    columns = [data.table.labels(index) for index in data.variables[p:]]
    used = [np.flatnonzero(np.bincount(labels.codes[data.rows], weights)) for labels in columns]
    _refuse_too_many(data.names[p:], [len(codes) for codes in used], len(data.rows))
    names, variables, places = data.names[:p], list(range(p)), []
    levels: list[str | None] = [None] * p
    for j, (labels, codes) in enumerate(zip(columns, used, strict=True), p):
        # The last place is for the categories that only new rows have.
        places.append(place := np.full(len(labels.levels) + 1, -1))
        place[codes] = len(names) + np.arange(len(codes))
        names += [f"{data.names[j]}={level}" for level in labels.levels[codes]]
        levels += labels.levels[codes].tolist()
        variables += [j] * len(codes)
    coding = {name: tuple(labels.levels) for name, labels in zip(data.names[p:], columns, strict=True)}
    encode = partial(_encode, p, places, len(names))
    return Features(tuple(names), np.array(variables), encode, tuple(levels), coding), places


def _moments(data: Dataset, places: list[Ints], weights: Floats | None) -> Moments:
    p, sizes = len(data.variables) - len(places), [int((place >= 0).sum()) for place in places]
    plain = data.moments()
    within = [np.maximum(place - place[place >= 0].min(), 0) for place in places]

    def of_block(block: Floats, part: Floats | None = None) -> Floats:
        codes = [place[column.astype(np.intp)] for place, column in zip(within, block[:, p:].T, strict=True)]
        return cross_products(block[:, :p] - plain.mean[:p], codes, sizes, part)

    cross = np.zeros((p + sum(sizes),) * 2)
    for _, part in data.matrix.summaries(of_block, no_progress, *([] if weights is None else [weights])):
        cross += part
    shares = cross.diagonal()[p:] / plain.mass
    cross[p:, p:] -= plain.mass * np.outer(shares, shares)
    return replace(
        plain,
        mean=np.append(plain.mean[:p], shares),
        squares=np.maximum(cross.diagonal(), 0),
        low=np.append(plain.low[:p], np.zeros(len(shares))),
        high=np.append(plain.high[:p], np.ones(len(shares))),
        cross=cross,
    )


class MixedData(Method, frozen=True):
    """Numbers are standardised, and a category's indicator is divided by the root of its share."""

    name = "famd"
    heading = mark("Factor analysis of mixed data of {file}")
    of_frequencies = True
    takes_scaling = takes_convention = False
    counted_by = mark("Their number was chosen against tables with each column shuffled, at the 5 % level.")
    most_counted_rows = MOST_ROWS

    def caption(self, n_rows: int, n_variables: int) -> str:
        return tr(
            "Factor analysis of mixed data (FAMD; Pagès 2004) of n = {n} rows and p = {p} variables. Numbers were "
            "standardised, and each category was weighted by its share.",
            n=f"{n_rows:,}",
            p=f"{n_variables:,}",
        )

    @classmethod
    def suits(cls, request: Request) -> bool:
        return bool(request.holds_categories.any())

    @classmethod
    def refuse(cls, request: Request, count_rows: Callable[[], int]) -> None:
        if request.as_cross_table:
            raise InputError(say("A cross table holds counts alone. Leave out the categories."))
        if request.robust:
            raise InputError(say("A robust fit needs variables of numbers alone. Switch it off to analyse categories."))
        if request.by_distance or request.polychoric:
            raise InputError(say("Distances and polychoric correlations need numbers alone. Leave out the categories."))

    @classmethod
    def count(cls, data: Dataset, scale: Scale, progress: Progress) -> RealCount:
        some = sample_positions(len(data.rows), MOST_ROWS)
        return category_count(data.matrix.take(some), data.holds_categories.tolist(), data.design.take(some), progress)

    def count_in_words(self, data: Dataset, count: RealCount) -> list[str]:
        text = tr(
            "No axis is judged: the test for categories needs ten or more independent rows without "
            "weights, two or more variables, and at most 300 categories."
        )
        return [] if count.noise_levels else [text]

    def introduction(self, data: Dataset) -> tuple[str, str]:
        return tr("Categories are analysed."), tr(
            "Categories that the same rows have lie close together. Each variable has an equal say, so "
            "there is no scaling to choose."
        )

    def pose(self, data: Dataset) -> Problem:
        weights = data.weights
        features, places = _features(data, weights)
        return Problem(features.of(data.matrix), features, weights, _moments(data, places, weights))

    def divisors(self, features: Features, moments: Moments) -> Floats:
        divisors = moments.divisors("standard", "factominer")
        divisors[features.categories] = np.sqrt(moments.mean[features.categories])
        return np.where(divisors > 0, divisors, 1.0)

    def fit(self, problem: Problem, progress: Progress = no_progress, every_axis: bool = True) -> Ordination:
        moments = problem.moments
        assert moments.cross is not None
        divisors = self.divisors(problem.features, moments)
        squares, axes = np.linalg.eigh(moments.cross / np.outer(divisors, divisors))
        kept = np.flatnonzero(squares > _ROUNDING * squares[-1])[::-1][: moments.count - 1]
        axes, spread = axes[:, kept], moments.squares / divisors**2
        return self.ordination(
            problem, Solution(moments.mean, divisors, spread, np.sqrt(squares[kept]), axes * signs(axes))
        )

    def points(self, features: Features, ordination: Ordination) -> FeaturePoints:
        """Each category lies at the mean score of its rows."""
        at = features.categories
        factors = (ordination.deviations * ordination.scale)[at] / ordination.mean[at]
        return FeaturePoints(at, ordination.correlations[at] * factors[:, None] * np.sqrt(ordination.score_variances))

    def ordination(self, problem: Problem, solution: Solution) -> Ordination:
        """The divisor is n under every convention. A rebuilt row would belong to parts of categories."""
        return replace(Ordination.of(solution, problem.moments.mass), reconstructs=False)


class MultipleCorrespondence(MixedData, frozen=True):
    """The same, with eigenvalues that are means over the columns."""

    name = "mca"
    heading = mark("Multiple correspondence analysis of {file}")

    def caption(self, n_rows: int, n_variables: int) -> str:
        return tr(
            "Multiple correspondence analysis (MCA; Greenacre 2017) of n = {n} rows and p = {p} variables. Shares "
            "are of the indicator matrix, unadjusted, and so are low even for strong axes.",
            n=f"{n_rows:,}",
            p=f"{n_variables:,}",
        )

    @classmethod
    def suits(cls, request: Request) -> bool:
        return bool(request.holds_categories.all())

    def divisors(self, features: Features, moments: Moments) -> Floats:
        return np.asarray(super().divisors(features, moments) * np.sqrt(features.variables[-1] + 1))
