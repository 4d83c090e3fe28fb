"""Kinds of data that have usual steps: how each is recognised, and what those steps are."""

import re
from collections.abc import Callable
from typing import Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Mask, row_medians, sample_positions
from pcaviewer.base.language import mark
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.data.wavelengths import find_wavelengths
from pcaviewer.engine.prepare.cross_table import inner_columns, looks_like_cross_table
from pcaviewer.engine.prepare.kind_columns import closed_parts, constituents, items, parts, rated_items

KindName = Literal[
    "counts", "species", "metabolites", "spectra", "composition", "questionnaire", "crosstab", "categories"
]
KindChoice = Literal[KindName, "none"]
"""With "none", the proposal is declined."""

_JUDGED_ROWS, _JUDGED_VARIABLES, _JUDGED_CELLS = 300, 1000, 500_000
_COMPOUND = re.compile(
    r".*([a-z]{3}(ate|ine|ose|ol)| acid|酸)|(HMDB|C)\d{5,}|M\d+T\d+.*|m/?z.*|.*\d\.\d+(m/?z|n)?[_@/]\d.*|.*\dm/z|"
    r"[a-z]{2,5}[ (]\D{0,4}\d\d:\d.*|(metabolite|compound|peak|lipid)[\W_]?\d+",
    re.IGNORECASE,
)
_GENE = re.compile(r"ENS[A-Z]*\d{6}.*|(?i:gene)[\W_]?\d+|AT\dG\d+|FBgn\d+|[a-z]{3}-(miR|let).*|[NX][MR]_\d+.*")
_TAXON = re.compile(r"(?i:z?otu|asv|sp|species|taxon)[\W_]?\d+|.*\b[kdpg]__.*")
_YEAR = re.compile(r"\D*(18|19|20)\d\d")
_CODE = re.compile(r"\S*\d\S*")
_FEWEST_GENES, _MOST_SPECIES = 200, 1000


class Evidence(Struct, frozen=True, eq=False):
    """A sample of the values as they were read."""

    data: Dataset
    values: Floats
    known: Floats

    @staticmethod
    def of(data: Dataset) -> "Evidence":
        rows = data.matrix.take(
            sample_positions(len(data.rows), min(_JUDGED_ROWS, max(_JUDGED_CELLS // len(data.variables), 12)))
        )
        values = rows[:, sample_positions(len(data.variables), _JUDGED_VARIABLES)]
        return Evidence(data, values, values[~np.isnan(values)])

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
    def is_sparse(self) -> bool:
        return bool((self.known == 0).mean() >= 0.35)


def _spectra(evidence: Evidence) -> bool:
    data = evidence.data
    are_years = len(data.variables) <= 80 and evidence.named_like(_YEAR) == 1
    return data.table.plan.options.spectrum or (find_wavelengths(data.names) is not None and not are_years)


def _questionnaire(evidence: Evidence) -> bool:
    data = evidence.data
    n, p = data.matrix.shape
    # Classes of cover lie on a short scale too, but mostly at 0, and with few sites to a species.
    if n <= (3 * p if evidence.is_sparse else p):
        return False
    rated = rated_items(data) & (data.survey().high - data.survey().low >= 3)
    return bool(rated.sum() >= max(5, 0.6 * p))


def _composition(evidence: Evidence) -> bool:
    data, judged = evidence.data, sample_positions(len(evidence.data.variables), _JUDGED_VARIABLES)
    if (amounts := data.survey().low[judged] >= 0).mean() < 0.5:
        return False
    # Indicators of one category add up to 1 as well.
    closed = closed_parts(data)[judged] & [data.table.columns[j].type != "yes or no" for j in data.variables[judged]]
    named = constituents([data.names[at] for at in judged]) & amounts
    return bool((closed | named).mean() >= 0.5)


def _species(evidence: Evidence) -> bool:
    """Most are absent from most rows, a few are common, and where they occur there are often only a few."""
    (n, p), known = evidence.data.matrix.shape, evidence.known
    if p < 10 or known.min() < 0 or not evidence.is_sparse or len(np.unique(known)) < 4:
        return False
    if evidence.named_like(_TAXON) >= 0.5:
        return True
    if (
        evidence.named_like(_GENE) >= 0.5
        or evidence.named_like(_COMPOUND) >= 0.4
        or constituents(evidence.data.names).mean() >= 0.5
    ):
        return False
    occurs = (evidence.values > 0).mean(axis=0)
    two_valued = np.mean([evidence.data.table.columns[index].type == "yes or no" for index in evidence.data.variables])
    uneven = (occurs < 0.5).mean() >= 0.4 and occurs.std() >= 0.1 and np.quantile(known[known > 0], 0.25) <= 10
    return bool(uneven and two_valued < 0.35 and n <= 10 * p and p <= _MOST_SPECIES)


def _counts(evidence: Evidence) -> bool:
    """Intensities and sums of money may be whole too, but reads go down to a handful."""
    if not (evidence.whole and evidence.are_amounts):
        return False
    p, few = len(evidence.data.variables), (evidence.known <= 20) & (evidence.known > 0)
    return evidence.named_like(_GENE) >= 0.5 or bool(
        p >= _FEWEST_GENES and few.mean() >= (0.05 if p <= _MOST_SPECIES else 0.001)
    )


def _metabolites(evidence: Evidence) -> bool:
    """Named as compounds or peaks, or else more numbered features than samples, which nobody counted."""
    n, p = evidence.data.matrix.shape
    features = p >= max(n, 100) and evidence.named_like(_CODE) >= 0.8 and not evidence.whole
    return evidence.are_amounts and (
        evidence.named_like(_COMPOUND) >= 0.4 or (features and evidence.named_like(_GENE) < 0.5)
    )


def _categories(evidence: Evidence) -> bool:
    """A few numbers, such as age and a weight, among more columns of categories."""
    data = evidence.data
    groups = sum(column.role == "group" for column in data.table.columns)
    return max(len(data.variables), 2) < groups


class Kind(Struct, frozen=True):
    title: str
    reason: str
    is_shown_by: Callable[[Evidence], bool]
    steps: tuple[str, ...]
    scale: Scale
    misleads_raw: bool = False
    """Whether the table has components of its own making until it is prepared, as from depth or closure."""
    takes: Callable[[Dataset], Mask] | None = None
    """Which variables its steps are for, if not all."""
    others: str = ""
    """What the receipt says of the rest."""
    action: str = mark("Apply the usual steps")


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
        takes=items,
        others=mark("Not items of the questionnaire, and so supplementary: {names}."),
    ),
    "species": Kind(
        mark("This looks like abundances of species."),
        mark("The usual step takes the root of each share of a row (Hellinger), so shared absences count for nothing."),
        _species,
        ("hellinger",),
        "none",
    ),
    "composition": Kind(
        mark("This looks like parts of a whole."),
        mark("Parts say most through their ratios. The usual steps replace zeros and take centred log-ratios."),
        _composition,
        ("floor:0.5", "clr"),
        "none",
        misleads_raw=True,
        takes=parts,
        others=mark("Not parts of the whole, and so supplementary: {names}."),
    ),
    "counts": Kind(
        mark("This looks like counts."),
        mark("The usual steps remove each sample’s depth, stabilise the variance, and keep the 500 most variable."),
        _counts,
        ("size-factors", "vst", "top:500"),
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
    "crosstab": Kind(
        mark("This looks like a cross table."),
        mark("A PCA of counts mostly shows the rows’ sizes. A map of shares shows which rows go with which columns."),
        lambda evidence: looks_like_cross_table(evidence.data),
        (),
        "standard",
        takes=inner_columns,
        others=mark("These are the totals of the other columns, and are not analysed: {names}."),
        action=mark("Map rows and columns"),
    ),
    "categories": Kind(
        mark("This looks like a table of categories."),
        mark("So far only its numbers are analysed. The categories can be variables too, and be mapped with the rows."),
        _categories,
        (),
        "standard",
        action=mark("Analyse the categories"),
    ),
}


def foreign_variables(name: KindName, data: Dataset) -> list[str]:
    """Those that the kind's steps are not for. None, if too few would be left: the user then knows better."""
    takes = KINDS[name].takes
    if takes is None or (taken := takes(data)).sum() < 2:
        return []
    return data.table.names(data.variables[~taken])


def recognised(data: Dataset) -> KindName | None:
    """The first kind that the data, before any step, looks like."""

    def find() -> KindName | None:
        evidence = Evidence.of(data)
        return next((name for name, kind in KINDS.items() if evidence.known.size and kind.is_shown_by(evidence)), None)

    return data.once(recognised, find) if data.table.rows_are_samples and not data.table.image_shape else None


def holds_occurrences(data: Dataset) -> bool:
    """Species, counts, or presence and absence: what the distances of ecology are for."""
    marks = (data.table.columns[index].type == "yes or no" for index in data.variables)
    return recognised(data) in ("species", "counts") or (len(data.variables) >= 10 and all(marks))
