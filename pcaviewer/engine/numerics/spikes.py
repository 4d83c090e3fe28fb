"""Spikes of one or two points, as cosmic rays leave in a spectrum."""

import numpy as np

from pcaviewer.base.arrays import Floats

_NOISE_MULTIPLE, _FLANK_MULTIPLE = 8.0, 5.0
# The upper quartile of the size of second differences, for normal noise with a deviation of 1.
_QUARTILE = 1.1503 * np.sqrt(6)
_FEWEST_POINTS = 5


def _noise(spectra: Floats) -> Floats:
    bends = np.abs(np.diff(spectra, 2, axis=1))
    bends.sort(axis=1)
    # Sparse counts are mostly level, yet a single count is no spike.
    return np.asarray(np.maximum(bends[:, 3 * bends.shape[1] // 4] / _QUARTILE, (spectra == spectra.round()).all(1)))


def without_spikes(spectra: Floats) -> Floats:
    """A spike stands far out of the noise, without a band's flanks. A line between its neighbours replaces it."""
    mended = spectra.copy()
    if spectra.shape[1] < _FEWEST_POINTS:
        return mended
    least, padded = _NOISE_MULTIPLE * _noise(spectra), np.pad(spectra, ((0, 0), (2, 2)), constant_values=np.nan)
    jumps = np.abs(np.diff(spectra, axis=1)) > least[:, None]
    jumps = np.pad(jumps, ((0, 0), (1, 1)), constant_values=True)
    for width in (1, 2):
        rows, starts = np.nonzero(jumps[:, :-width] & jumps[:, width:])
        around = padded[rows[:, None], starts[:, None] + np.arange(width + 4)]
        left, inside, right = around[:, 1], around[:, 2:-2], around[:, -2]
        left, right = np.where(np.isnan(left), right, left), np.where(np.isnan(right), left, right)
        heights = np.maximum(inside.min(1) - np.maximum(left, right), np.minimum(left, right) - inside.max(1))
        flanks = np.fmax(np.abs(around[:, 0] - left), np.abs(around[:, -1] - right))
        found = heights > np.maximum(least[rows], _FLANK_MULTIPLE * flanks)
        for at in range(width):
            mended[rows[found], starts[found] + at] = (left + (right - left) * (at + 1) / (width + 1))[found]
    return mended
