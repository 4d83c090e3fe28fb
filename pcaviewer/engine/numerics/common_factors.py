"""Splitting a table into a common part and a residual, by maximum-likelihood factors."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.base.notices import no_progress
from pcaviewer.engine.numerics.subsample import leading_axes

_ROUNDS, _SPARE_AXES, _EXACT_UP_TO = 30, 5, 50
_LEAST_UNIQUE = 1e-10


class CommonFactors(Struct, frozen=True, eq=False, dict=True):
    """It keeps what serves every number of factors."""

    unit: Floats
    """Centred columns of unit length."""

    @cached_property
    def _compact(self) -> Floats:
        """p rows with the same cross-products serve as well as n."""
        if len(self.unit) <= self.unit.shape[1]:
            return self.unit
        squares, vectors = np.linalg.eigh(self.unit.T @ self.unit)
        return np.asarray(vectors * np.sqrt(np.maximum(squares, 0))).T

    @cached_property
    def _axes(self) -> Floats:
        return leading_axes(self._compact.T, len(self._compact) - 1)[0]

    def split(self, k: int, shrinkage: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """The common part of k factors, and the residual."""
        unit = self.unit
        if not k:
            return np.zeros_like(unit), unit / shrinkage
        weights, loadings, unique = self._fit(k)
        factors, signs = np.linalg.qr(unit @ weights.T)
        factors *= np.sign(signs.diagonal())
        # The fit shrinks the residuals of the rows that pull on it most.
        shrunk = np.sqrt(np.maximum(1 - (factors**2).sum(axis=1), 1e-6))[:, None]
        residual = (unit - factors @ (factors.T @ unit)) / shrunk / shrinkage
        return factors @ loadings, residual * (np.sqrt(unique) / np.maximum(np.linalg.norm(residual, axis=0), 1e-300))

    def _fit(self, k: int) -> tuple[Floats, Floats, Floats]:
        """For each variable: its weights in the factors' scores, its loadings, and its unique variance."""
        compact, span = self._compact, self._axes[:, : k + _SPARE_AXES]
        unique = np.maximum(1 - ((span[:, :k].T @ compact) ** 2).sum(axis=0), _LEAST_UNIQUE)
        spanned = span.T @ compact if len(compact) > _EXACT_UP_TO else compact
        for _ in range(_ROUNDS):
            no_progress(0)
            if len(compact) > _EXACT_UP_TO:
                # For a large table, one step of subspace iteration stands in for the whole decomposition.
                spanned = np.linalg.qr(compact @ (spanned / unique).T)[0].T @ compact
            turn, strengths = leading_axes((spanned / np.sqrt(unique)).T, k)
            along = turn.T @ spanned
            loadings = np.sqrt(1 - 1 / np.maximum(strengths, 1))[:, None] * along
            before, unique = unique, np.maximum(1 - (loadings**2).sum(axis=0), _LEAST_UNIQUE)
            if np.abs(unique / before - 1).max() < 1e-4:
                break
        return along / before, loadings, unique
