"""Which of a table's variables are the parts of a composition, or the items of a questionnaire."""

import re
from collections import Counter

import numpy as np

from pcaviewer.base.arrays import Floats, Mask, sample_positions
from pcaviewer.engine.data.dataset import Dataset

_JUDGED_ROWS, _MOST_SOLVED_PARTS, _WHOLES = 300, 60, (1, 100, 1000, 1_000_000)
_ELEMENTS = (
    "Ag|Al|As|Au|Ba|Be|Bi|Br|Ca|Cd|Ce|Cl|Co|Cr|Cs|Cu|Dy|Er|Eu|Fe|Ga|Gd|Ge|Hf|Hg|Ho|In|Ir|La|Li|Lu|Mg|Mn|Mo|Na|Nb|Nd|Ni|"
    "Pb|Pd|Pr|Pt|Rb|Re|Sb|Sc|Se|Si|Sm|Sn|Sr|Ta|Tb|Te|Th|Ti|Tl|Tm|Yb|Zn|Zr|[BCFHIKNPSUVWY]"
)
_CONSTITUENT = re.compile(
    rf"((?:{_ELEMENTS})(?:[2₂]?O[2-5₂-₅]?)?|HCO3|NH[34]|Corg|TOC|LOI|sand|silt|clay|iron|copper|zinc|lead|nickel|cobalt|manganese|"
    r"arsenic|(?:calc|magnes|sod|potass|alumin|cadm|chrom|bar|stront|titan)i?um)(?:(?<=[O\d])t(?:ot)?)?([\W_].*|pp[mb])?",
    re.IGNORECASE,
)


def _word(words: str, japanese: str) -> re.Pattern[str]:
    return re.compile(rf"(.*[\W_])?({words})([\W_].*)?|.*({japanese}).*", re.IGNORECASE)


_NO_PART = _word(
    "ph|eh|ec|tds|elev(ation)?|altitude|depth|slope|dist(ance)?|temp(erature)?|conductivity|density|age|year|total|sum",
    "標高|深度|水深|温度|水温|密度|合計",
)
_BACKGROUND = _word(
    "age|sex|gender|edu(c|cation)?|income|year|children|marital|occupation|region|tenure",
    "年齢|年代|性別|学歴|学年|年収|職業",
)
_LONGEST_BACKGROUND = 20
"""A longer name is a question that mentions age or income."""


def constituents(names: list[str]) -> Mask:
    """Those named as elements, oxides or ions. Lone letters, such as B, C and F, are no evidence by themselves."""
    found = [_CONSTITUENT.fullmatch(name) for name in names]
    if len({match[1] for match in found if match and len(match[1]) > 1}) < 3:
        return np.zeros(len(names), dtype=bool)
    has_x = any(re.fullmatch(r"x([\W_].*)?", name, re.IGNORECASE) for name in names)
    return np.array([match is not None and not (has_x and match[1] in "Yy") for match in found])


def _adds_up(values: Floats, within: float) -> bool:
    sums = np.nansum(values, axis=1)
    return values.shape[1] >= 3 and any((np.abs(sums / whole - 1) < within).mean() >= 0.9 for whole in _WHOLES)


def closed_parts(data: Dataset) -> Mask:
    """The variables that add up to 1, 100 or the like in nearly every row, if any do."""
    possible = (data.survey().low >= 0) & np.array([not _NO_PART.fullmatch(name) for name in data.names])
    some = sample_positions(len(data.rows), min(_JUDGED_ROWS, max(500_000 // len(possible), 12)))
    values = data.matrix.take(some)[:, possible]
    complete = values[np.isfinite(values).all(axis=1)]
    if 3 <= values.shape[1] <= min(_MOST_SOLVED_PARTS, len(complete) - 5):
        # Of the weights that make every row 1, those of the parts are alike, and the others are 0.
        weights = np.linalg.lstsq(complete, np.ones(len(complete)))[0]
        for whole in _WHOLES:
            taken = weights * whole > 0.5
            if np.abs(weights * whole - taken).max() < 0.2 and _adds_up(complete[:, taken], 0.01):
                possible[possible] = taken
                return np.asarray(possible)
    # Large values that hardly vary may come near a whole by chance, so the whole must be steadier than its parts.
    steady = len(complete) < 2 or complete.sum(axis=1).var() < complete.var(axis=0).sum()
    return np.asarray(possible & (steady and _adds_up(values, 0.03)))


def parts(data: Dataset) -> Mask:
    """Those that add up to a whole, and those named as constituents or in the same unit as these."""
    named, closed = constituents(data.names), closed_parts(data)
    possible = np.array([not _NO_PART.fullmatch(name) for name in data.names]) & (data.survey().low >= 0)
    if not named.any():
        return closed if closed.any() else possible
    endings = Counter(match[2] for name in data.names if (match := _CONSTITUENT.fullmatch(name)) and match[2])
    units = tuple(ending for ending, count in endings.items() if count >= 3)
    return np.asarray(named | closed | (possible & [name.endswith(units) for name in data.names]))


def _asks_background(data: Dataset) -> Mask:
    return np.array([len(name) <= _LONGEST_BACKGROUND and bool(_BACKGROUND.fullmatch(name)) for name in data.names])


def rated_items(data: Dataset) -> Mask:
    """The whole numbers within a short scale that three or more variables span, apart from age and the like."""
    low, high, asked = data.survey().low, data.survey().high, ~_asks_background(data)
    types = np.array([data.table.columns[index].type for index in data.variables])
    spanning = asked & np.isin(types, ("rating", "yes or no"))
    items = np.zeros(len(types), dtype=bool)
    for (least, most), count in Counter(zip(low[spanning], high[spanning], strict=True)).items():
        if count >= 3:
            alike = ("yes or no",) if most - least == 1 else ("rating", "count")
            # Few may have given the scale's last answer.
            items |= asked & np.isin(types, alike) & (low >= least - 1) & (high <= most + 1)
    return items


def items(data: Dataset) -> Mask:
    """Where few are on a short scale, as with sliders, only the names can tell."""
    rated, asked = rated_items(data), ~_asks_background(data)
    return rated if 2 * rated.sum() >= asked.sum() else asked
