"""Statistics of a comparison. Each is made of weighted sums over the units, so a permutation only moves weights."""

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.engine.checks.comparison import Comparison

_TINY = 1e-300


def _moved(weights: Floats, orders: Ints, values: Floats) -> Floats:
    """Draws × weightings × features, for many orders of one table, or for one order of a stack of tables."""
    if values.ndim > 2:
        return np.asarray(weights[:, orders[0]] @ values)
    sums = weights.take(orders, axis=1).reshape(-1, len(values)) @ values
    return np.asarray(sums.reshape(len(weights), len(orders), -1).swapaxes(0, 1))


def _dot(one: Floats, other: Floats) -> Floats:
    """Summed over the weightings."""
    return np.asarray(np.einsum("dwf,dwf->df", one, other))


class Welch:
    """Welch's analysis of variance, for groups without blocks."""

    def __init__(self, comparison: Comparison) -> None:
        self._members = (comparison.column == np.unique(comparison.column)[:, None]).astype(np.float64)

    def p(self, values: Floats, orders: Ints) -> Floats:
        """Draws × features."""
        from scipy.special import fdtrc

        groups, sizes = len(self._members), self._members.sum(axis=1, keepdims=True)
        means = _moved(self._members, orders, values) / sizes
        within = _moved(self._members, orders, values**2) - sizes * means**2
        precisions = sizes * (sizes - 1) / np.maximum(within, 1e-12)
        shares = precisions / precisions.sum(axis=1, keepdims=True)
        between = (precisions * (means - (shares * means).sum(axis=1, keepdims=True)) ** 2).sum(axis=1) / (groups - 1)
        imbalance = ((1 - shares) ** 2 / (sizes - 1)).sum(axis=1) / (groups**2 - 1)
        return np.asarray(fdtrc(groups - 1, 1 / (3 * imbalance), between / (1 + 2 * (groups - 2) * imbalance)))


class LeastSquares:
    """What the column explains of values that are centred within blocks, against what their residuals would.

    For groups, each residual counts by its unit's pull on the fit, which allows for unequal spread. Without blocks
    that is F₂ (Anderson et al. 2017), and for pairs the paired t². For numbers it is the usual F.
    """

    def __init__(self, comparison: Comparison) -> None:
        basis, blocks = comparison.contrasts(), comparison.design.blocks
        self.df1 = basis.shape[1]
        self.df2 = len(basis) - int(blocks.max()) - 1 - self.df1
        pull = (basis**2).sum(axis=1)
        weight = (
            pull / np.maximum(1 - pull - 1 / np.bincount(blocks)[blocks], 1e-6)
            if comparison.is_of_groups
            else np.full(len(basis), self.df1 / self.df2)
        )
        self._basis, self._weighted, self._weight = basis.T, basis.T * weight, weight[None]
        self._overlap = self._weighted @ basis
        # Without blocks a unit's weight follows from the column, so the weighted sums follow from the plain ones.
        self._needs_weighted_sums = comparison.is_of_groups and bool(blocks.any())

    def _parts(self, values: Floats, orders: Ints) -> tuple[Floats, Floats]:
        """The explained squares, and the weighted squares of the residuals less those of the values."""
        effects = _moved(self._basis, orders, values)
        overlapping = self._overlap @ effects
        weighted = _moved(self._weighted, orders, values) if self._needs_weighted_sums else overlapping
        return _dot(effects, effects), _dot(effects, overlapping) - 2 * _dot(effects, weighted)

    def p(self, values: Floats, orders: Ints) -> Floats:
        """Draws × features."""
        from scipy.special import fdtrc

        explained, fitted = self._parts(values, orders)
        expected = _moved(self._weight, orders, values**2)[:, 0] + fitted
        return np.asarray(fdtrc(self.df1, self.df2, explained / np.maximum(expected, 1e-12)))

    def pooled(self, values: Floats, orders: Ints, signs: Floats | None = None) -> Floats:
        """Draws × 1: the root of the statistic of all features together. A feature of sign −1 counts against it."""
        signs = np.ones(values.shape[-1]) if signs is None else signs
        explained, fitted = (part @ signs[:, None] for part in self._parts(values, orders))
        squares = np.einsum("...j,...j,j->...", values, values, signs)[..., None]
        expected = _moved(self._weight, orders, squares)[:, 0] + fitted
        return np.asarray(np.sqrt(np.maximum(explained, 0) / np.maximum(expected, 1e-12 * np.abs(explained) + _TINY)))


class EachFeature:
    """The evidence, −ln p, of the plain test that suits a comparison."""

    def __init__(self, comparison: Comparison) -> None:
        is_plain = comparison.is_of_groups and not comparison.design.blocks.any()
        self._test = Welch(comparison) if is_plain else LeastSquares(comparison)

    def __call__(self, values: Floats, orders: Ints) -> Floats:
        standardised = values / np.maximum(values.std(axis=-2, keepdims=True), _TINY)
        return np.asarray(-np.log(np.maximum(self._test.p(standardised, orders), _TINY)))
