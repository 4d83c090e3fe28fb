"""Kinds of data that have usual steps: how each is recognised, and what those steps are."""

import re
from collections.abc import Callable
from typing import Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, row_medians, sample_positions
from pcaviewer.base.language import mark
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.data.wavelengths import find_wavelengths

KindName = Literal["counts", "metabolites", "spectra", "composition", "questionnaire"]
KindChoice = Literal[KindName, "none"]
"""With "none", the proposal is declined."""

_JUDGED_ROWS, _JUDGED_VARIABLES, _JUDGED_CELLS = 300, 1000, 500_000
_ELEMENTS = (
    "Si|Ti|Al|Fe|Mn|Mg|Ca|Na|K|P|S|Cr|Ni|Co|Cu|Zn|Ga|As|Rb|Sr|Y|Zr|Nb|Mo|Ag|Cd|Sn|Sb|Cs|Ba|La|Ce|Nd|Hg|Pb|Th|U|V|Sc|Li"
)
_CONSTITUENT = re.compile(rf"({_ELEMENTS})[2₂]?(O[2-5₂-₅]?[tT]?)?([\W_].*)?")
_COMPOUND = re.compile(
    r".*(ate|ine|ose|ol| acid|酸)|(HMDB|C)\d{5,}|M\d+T\d+.*|m/?z.*|[\d.]+[_@/][\d.]+.*|[A-Z]{2,3}[ (]\d\d:\d.*"
)


class Evidence(Struct, frozen=True, eq=False):
    """A sample of the values as they were read."""

    data: Dataset
    values: Floats
    known: Floats
    sums: Floats

    @staticmethod
    def of(data: Dataset) -> "Evidence":
        rows = data.matrix.take(
            sample_positions(len(data.rows), min(_JUDGED_ROWS, max(_JUDGED_CELLS // len(data.variables), 12)))
        )
        values = rows[:, sample_positions(len(data.variables), _JUDGED_VARIABLES)]
        return Evidence(data, values, values[~np.isnan(values)], np.nansum(rows, axis=1))

    @property
    def whole(self) -> bool:
        return bool((self.known == np.round(self.known)).all())

    def named_like(self, pattern: re.Pattern[str]) -> float:
        names = self.data.names[:200]
        return sum(bool(pattern.fullmatch(name)) for name in names) / len(names)

    @property
    def are_amounts(self) -> bool:
        """Of many things, some far more abundant than others, and each varying by a factor."""
        if len(self.data.variables) < 10 or self.known.min() < 0:
            return False
        sizes = np.log10(np.where(self.values > 0, self.values, np.nan)).T
        levels = row_medians(sizes)
        if np.isfinite(levels).sum() < 10:
            return False
        return bool(np.nanstd(levels) > 0.25 and np.nanmedian(row_medians(np.abs(sizes - levels[:, None]))) > 0.03)

    @property
    def is_wide(self) -> bool:
        return bool(self.data.table.plan.options.transpose) or len(self.data.variables) >= max(
            len(self.data.rows) / 2, 20
        )


def _spectra(evidence: Evidence) -> bool:
    return evidence.data.table.plan.options.spectrum or find_wavelengths(evidence.data.names) is not None


def _questionnaire(evidence: Evidence) -> bool:
    survey, (n, p) = evidence.data.survey(), evidence.data.matrix.shape
    low, high = np.median(survey.low), np.median(survey.high)
    on_scale = ((survey.low >= low) & (survey.high <= high)).mean() >= 0.9
    return bool(evidence.whole and 5 <= p < n and low in (-3, -2, 0, 1) and 3 <= high - low <= 10 and on_scale)


def _composition(evidence: Evidence) -> bool:
    if len(evidence.data.variables) < 3 or evidence.known.min() < 0:
        return False
    closed = any((np.abs(evidence.sums / whole - 1) < 0.03).mean() >= 0.9 for whole in (1, 100, 1000))
    return closed or evidence.named_like(_CONSTITUENT) >= 0.8


def _counts(evidence: Evidence) -> bool:
    # Whole intensities start in the hundreds; counts start at one.
    return (
        evidence.whole and evidence.are_amounts and evidence.is_wide and evidence.known[evidence.known > 0].min() <= 20
    )


def _metabolites(evidence: Evidence) -> bool:
    return evidence.are_amounts and (evidence.is_wide or evidence.named_like(_COMPOUND) >= 0.4)


class Kind(Struct, frozen=True):
    title: str
    reason: str
    is_shown_by: Callable[[Evidence], bool]
    steps: tuple[str, ...]
    scale: Scale
    misleads_raw: bool = False
    """Whether the table has components of its own making until it is prepared, as from depth or closure."""


KINDS: dict[KindName, Kind] = {
    "spectra": Kind(
        mark("This looks like spectra."),
        mark("The usual step removes each spectrum’s offset and gain (SNV), and only centres."),
        _spectra,
        ("snv",),
        "none",
    ),
    "questionnaire": Kind(
        mark("This looks like a questionnaire."),
        mark("It is usual to keep the components that parallel analysis finds, and to rotate them by promax."),
        _questionnaire,
        (),
        "standard",
    ),
    "composition": Kind(
        mark("This looks like parts of a whole."),
        mark("Parts say most through their ratios. The usual steps replace zeros and take centred log-ratios."),
        _composition,
        ("floor:0.5", "clr"),
        "none",
        misleads_raw=True,
    ),
    "counts": Kind(
        mark("This looks like counts."),
        mark("The usual steps remove each sample’s depth, take logarithms, and keep the 500 most variable."),
        _counts,
        ("size-factors", "add:1", "log2", "top:500"),
        "none",
        misleads_raw=True,
    ),
    "metabolites": Kind(
        mark("This looks like intensities, as of metabolites."),
        mark("The usual steps leave out rare features, replace zeros, remove dilution and take logarithms."),
        _metabolites,
        ("present:0.5", "floor:0.5", "pqn", "log10"),
        "standard",
    ),
}


def recognised(data: Dataset) -> KindName | None:
    """The first kind that the data, before any step, looks like."""

    def find() -> KindName | None:
        evidence = Evidence.of(data)
        return next((name for name, kind in KINDS.items() if evidence.known.size and kind.is_shown_by(evidence)), None)

    return data.once(recognised, find) if data.table.rows_are_samples else None
