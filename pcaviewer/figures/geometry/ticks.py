"""The ticks that suit a range of numbers or of dates."""

import math

import numpy as np

Ticks = list[tuple[float, str]]

_DAY = 86_400
_SECONDS = (1, 5, 15, 30, 60, 300, 900, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600, _DAY, 2 * _DAY, 7 * _DAY, 14 * _DAY)
_MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 12_000)


def scale_ticks(low: float, high: float, least_step: float) -> Ticks:
    """Multiples of 1, 2 or 5 times a power of ten, written out in full where that is short."""
    if not least_step > 0:
        return []
    power = math.floor(math.log10(least_step))
    factor = next(factor for factor in (1, 2, 5, 10) if factor * 10.0**power >= least_step * (1 - 1e-9))
    power, factor = (power + 1, 1) if factor == 10 else (power, factor)
    step, size = factor * 10.0**power, max(abs(low), abs(high))
    values = [index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    plain = (power >= -5 or size >= 0.01) and (size < 1e7 or power < 4)
    digits = max(math.floor(math.log10(size)) - power + 1, 1)
    texts = [f"{value:.{max(-power, 0)}f}" if plain else f"{value:.{digits}g}" for value in values]
    return [(value, text.replace("-", "−") if value else "0") for value, text in zip(values, texts, strict=True)]


def date_ticks(low: float, high: float, least_step: float) -> Ticks:
    """For seconds since 1970, written as in ISO 8601, which reads alike in every language."""
    if not 0 < least_step < 3e10 or max(abs(low), abs(high)) > 1e12:
        return []
    if step := next((step for step in _SECONDS if step >= least_step), 0):
        values = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
        part = (
            slice(10)
            if step >= _DAY
            else slice(11 if high - low < _DAY or 0 <= low < _DAY else 5, 16 if step >= 60 else 19)
        )
    else:
        step = next((months for months in _MONTHS if months * 30.5 * _DAY >= least_step), _MONTHS[-1])
        first, last = np.array([low, high]).astype("datetime64[s]").astype("datetime64[M]").astype(int) + 1970 * 12
        months = np.arange(first // step, last // step + 1) * step - 1970 * 12
        values, part = months.astype("datetime64[M]").astype("datetime64[s]").astype(int), slice(7 if step < 12 else 4)
    return [
        (float(value), str(np.datetime64(value, "s")).replace("T", " ")[part])
        for value in values.tolist()
        if low <= value <= high
    ]
