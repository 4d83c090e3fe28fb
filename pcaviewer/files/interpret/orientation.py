"""Whether the samples are the columns: the evidence, and the table turned around its block."""

import re
import warnings
from collections import Counter
from collections.abc import Callable

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Mask
from pcaviewer.base.language import Text, listing, say, say_n, shared_start
from pcaviewer.base.notices import InputError, Notice, Remedy
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Column, Labels, Table
from pcaviewer.engine.data.wavelengths import FEWEST, find_wavelengths
from pcaviewer.files import limits
from pcaviewer.files.interpret.blocks import FILE_NAME, Block, likely_block, named_blocks
from pcaviewer.files.interpret.edits import measuring, noted, rearranged, top_of
from pcaviewer.files.interpret.finding import Finding

_MOST_SAMPLES = 5000
_AXIS = re.compile(
    r"(.*[\W_])?(wave ?(length|number)s?|wl|lambda|λ|nm|cm.?-1|cm⁻¹|1/cm|raman.?shift|ppm|2.?(theta|θ)|m/z|k?ev)"
    r"([\W_].*)?|.*(波長|波数|ラマンシフト).*",
    re.IGNORECASE,
)
_UNNAMED = re.compile(r"row|V1|x|X")
_MASS = re.compile(r"(.*[\W_])?m/?z(med)?([\W_].*)?", re.IGNORECASE)
_FEATURES = re.compile(
    r"(.*[\W_])?(gene|protein|probe(set)?|transcript|otu|asv|tax(on|a|onomy)|feature|metabolite|compound|peptide|lipid"
    r"|mirna|ensembl|clade)s?(id|name|symbol)?([\W_].*)?|id_ref|.*(遺伝子|代謝物|タンパク質|化合物).*",
    re.IGNORECASE,
)
_FEATURE_ID = re.compile(
    r"ENS[A-Z]*\d{6}.*|\w+_at|(z?otu|asv|gene)[_ ]?\d+|[kd]__.*|cg\d{8}|ILMN_\d+|hsa-.*|AT\dG\d+", re.IGNORECASE
)
_SAMPLE = re.compile(
    r"(sample|subject|patient|control|ctrl|gsm|[sed]rr|rep|s|試料|サンプル|検体)[-_ .]?\d+", re.IGNORECASE
)


class _Turn(Struct, frozen=True):
    block: Block
    naming: int | None
    """The column that names the rows, which become variables."""
    evidence: Text
    strong: bool
    axis: bool = False
    pairs: bool = False


def samples_in_columns(table: Table, block: Block | None, read_transposed: Callable[[], Table]) -> Finding | None:
    turn = _along_an_axis(table, block) or _of_features(table, block)
    if turn is None:
        return None
    turn = replace(turn, block=turn.block.corrected(table, table.read_as))
    if len(turn.block.columns) < 2:
        return None
    numeric = {index for index, column in enumerate(table.columns) if column.slot is not None}
    annotated = numeric - {*turn.block.columns, turn.naming}

    def act() -> Table:
        # Transposing the file itself keeps its rows of text, such as one of groups under the header.
        if annotated or turn.naming != 0:
            turned = _turned(table, turn, _own_parts(table.names(turn.block.columns)))
        else:
            turned = (
                _turned(table, turn, table.names(turn.block.columns))
                if _is_long_and_plain(table)
                else read_transposed()
            )
        read_as = replace(turned.read_as, transpose=True, block=turn.block.name)
        return replace(turned, read_as=read_as, sketch=measuring(table, turn.block.columns))

    return Finding(
        ("samples-in-columns", "transpose-suggested"),
        turn.evidence,
        turn.strong,
        act,
        say("The table was transposed."),
        Remedy(say("Transpose"), {"transpose": True}),
        Remedy(say("Do not transpose"), {"transpose": False}),
    )


def _is_long_and_plain(table: Table) -> bool:
    """Reading it again would take seconds, and find nothing more."""
    names_only = all(column.slot is not None for column in table.columns[1:]) and table.columns[0].text is not None
    untouched = all(notice.level == "info" or notice.code.endswith("-columns") for notice in table.notices)
    return table.n_rows > _MOST_SAMPLES and names_only and untouched and table.read_as.header_rows == 1


def _along_an_axis(table: Table, block: Block | None) -> _Turn | None:
    variables = table.variables
    for index, column in enumerate(table.columns[:3]):
        named = bool(_AXIS.fullmatch(column.name))
        if column.numbers is None or table.n_rows < FEWEST or not (named or (index == 0 and _may_be_an_axis(table))):
            continue
        axis = table.numbers(index)
        steps = np.diff(axis[~np.isnan(axis)])
        rest = [own for own in variables if own > index]
        if len(steps) < FEWEST or not ((steps > 0).all() or (steps < 0).all()):
            continue
        repeats = [own for own in rest[1::2] if _AXIS.fullmatch(table.columns[own].name) and _is_ordered(table, own)]
        repeats = repeats if 2 * len(repeats) + 1 == len(rest) else []
        rest = block.columns if block else sorted(set(rest) - set(repeats))
        if _MASS.fullmatch(column.name) and (named_blocks(table) or _roughness(table, rest or [index]) > 1):
            return None  # A list of features that is sorted by mass.
        if len(rest) < 2 or ((own := find_wavelengths(table.names(rest))) and own.positions.min() > 100):
            return None
        same = all(np.allclose(table.numbers(own), axis, rtol=1e-4, equal_nan=True) for own in repeats)
        text = say("{name} is an axis, so each other column seems to be a sample.", name=column.name)
        return _Turn(
            block or Block(rest),
            index,
            text,
            same and _roughness(table, rest) < (1.2 if named else 0.05),
            True,
            bool(repeats),
        )
    return None


def _is_ordered(table: Table, index: int) -> bool:
    steps = np.diff(table.numbers(index))
    return not ((steps > 0).any() and (steps < 0).any())


def _may_be_an_axis(table: Table) -> bool:
    """An unnamed first column in the range of wavelengths and wavenumbers, beside smooth curves."""
    if not (_UNNAMED.fullmatch(table.columns[0].name) and 50 <= table.n_rows <= limits.MOST_COLUMNS):
        return False
    axis, curves = table.numbers(0), [index for index in table.variables if index]
    years = axis.min() > 1700 and axis.max() < 2100
    return bool(100 < axis.min() < axis.max() < 30_000 and not years and curves and _roughness(table, curves) < 0.2)


def _roughness(table: Table, columns: list[int]) -> float:
    """Neighbours along a spectrum are alike; samples that are sorted by one of their properties are not."""
    values = np.nan_to_num(top_of(table, columns[:50], 5000))
    return float(np.median(np.diff(values, axis=0).var(axis=0) / (values.var(axis=0) + 1e-300)))


def _of_features(table: Table, block: Block | None) -> _Turn | None:
    if table.n_rows < 2 or not 3 <= len(table.variables) <= _MOST_SAMPLES:
        return None
    block = block or likely_block(table)
    masses = [index for index, column in enumerate(table.columns[:20]) if _MASS.fullmatch(column.name)]
    beside = [index for index, column in enumerate(table.columns) if column.role != "variable"] or masses
    if len(block.columns) < 3 or not beside:
        return None
    naming = next((index for index in beside if table.columns[index].role == "label"), beside[0])
    naming = 0 if beside[0] == 0 and len(table.labels(0).levels) == table.n_rows else naming
    names, rows = table.names(block.columns), [table.cell_text(row, naming) for row in range(min(table.n_rows, 50))]
    if _mostly(_SAMPLE, rows):
        return None
    features = bool(masses) or any(map(_FEATURES.fullmatch, table.names(beside))) or _mostly(_FEATURE_ID, rows)
    files, samples = _mostly(FILE_NAME, names), _mostly(_SAMPLE, names)
    between_rows, between_columns, within = _levels(top_of(table, block.columns[:200], 2000))
    levels = between_rows > 3 * between_columns and between_rows > 0.7 * within
    alike = between_columns < max(between_rows, within)
    if files or (features and (block.name is not None or (alike and (levels or samples or _are_replicates(names))))):
        strong = table.n_rows >= 8
    elif (
        samples
        or (levels and between_rows > 0.5 and _are_groups_of_replicates(names))
        or (between_rows > max(0.6, 5 * between_columns) and not names[0][:1].isdigit())
    ):
        strong = (
            (samples or _are_groups_of_replicates(names))
            and levels
            and between_rows > 0.3
            and table.n_rows >= 5 * len(names)
        )
    else:
        return None
    text = say("The samples seem to be the columns {names}.", names=listing(_own_parts(names), 3))
    return _Turn(block, naming, text, strong)


def _mostly(pattern: re.Pattern[str], names: list[str]) -> bool:
    return sum(bool(pattern.fullmatch(name)) for name in names) >= 0.8 * len(names)


def _are_replicates(names: list[str]) -> bool:
    stems = Counter(re.sub(r"\d+", "#", name) for name in names)
    numbered = sum(count for stem, count in stems.items() if count > 1 and stem != "#")
    return numbered >= 0.8 * len(names) or len(shared_start(names)) >= 6


def _are_groups_of_replicates(names: list[str]) -> bool:
    """Such as ko1, ko2, wt1, wt2, but not sales2019, sales2020, costs2019, costs2020."""
    stems = Counter(found[1] for name in names if (found := re.fullmatch(r"(.*[^\d])\d{1,3}", name)))
    return stems.total() == len(names) and 2 <= len(stems) <= len(names) / 2


def _levels(values: Floats) -> tuple[float, float, float]:
    """In powers of ten: how far the rows differ in level, how far the columns do, and what is left."""
    with np.errstate(divide="ignore", invalid="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        sizes = np.log10(np.abs(np.where(values == 0, np.nan, values)))
        rows, columns = np.nanmean(sizes, axis=1), np.nanmean(sizes, axis=0)
        return float(np.nanstd(rows)), float(np.nanstd(columns)), float(np.nanstd(sizes - rows[:, None] - columns))


def _turned(table: Table, turn: _Turn, sample_names: list[str]) -> Table:
    block, naming = turn.block, turn.naming or 0
    if turn.pairs and not turn.strong:
        raise InputError(say("The spectra do not share one axis. Export them with the same range and step."))
    left_out = [index for index in range(len(table.columns)) if index not in {*block.columns, naming}]
    names, values = table.labels(naming).strings(), top_of(table, block.columns, table.n_rows)
    stray = _describing_rows(table, left_out) | (np.isnan(values).all(axis=1) & np.isin(names, [""]))
    stray |= np.isnan(table.numbers(naming)) if turn.axis else False
    samples = Column("sample", "label", text=Labels.of(sample_names))
    turned = rearranged(table, [samples], names[~stray].tolist(), values[~stray].T, block.columns)
    text = say("Left out, because they describe the variables: {names}.", names=listing(table.names(left_out), 10))
    notices = [Notice("annotations", text)] if left_out else []
    if stray.any():
        text = say_n(
            "Left out {n} row that holds no measurements: {names}.",
            "Left out {n} rows that hold no measurements: {names}.",
            int(stray.sum()),
            names=listing(names[stray].tolist()),
        )
        notices.append(Notice("annotation-rows", text))
    return noted(turned, *notices)


def _describing_rows(table: Table, annotations: list[int]) -> Mask:
    """Rows at the top that lack the annotations which all the others have describe the samples."""
    texts = [table.labels(index) for index in annotations if table.columns[index].text is not None]
    blank = np.ones(table.n_rows, dtype=bool)
    for labels in texts:
        blank &= np.isin(labels.levels, ["", "na", "NA", "-666"])[labels.codes]
    leading = np.logical_and.accumulate(blank)
    return leading & (len(texts) > 1 and not (blank & ~leading).any() and 2 * leading.sum() < table.n_rows)


def _own_parts(names: list[str]) -> list[str]:
    """Without the folder and the words that all the names share."""
    start = len(re.sub(r"[^ /\\]*$", "", shared_start(names)))
    end = len(re.sub(r"[^ .]*$", "", shared_start([name[start:][::-1] for name in names])))
    parts = [name[start : len(name) - end] for name in names]
    return parts if all(parts) and not all(map(str.isdigit, parts)) else names
