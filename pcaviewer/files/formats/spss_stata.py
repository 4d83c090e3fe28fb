"""Reading the files of SPSS, Stata and SAS."""

import re
from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import InputError, Notice, Progress, Remedy
from pcaviewer.base.process import run_in_process
from pcaviewer.engine.data.source import ENCODINGS, ImportOptions, encoding_title
from pcaviewer.files import limits, vocabulary
from pcaviewer.files.formats import readstat
from pcaviewer.files.formats.cells import Cells, NamedColumns
from pcaviewer.files.formats.refusals import refusing_damage

_FEWEST_ITEMS, _FEWEST_NOMINAL_ITEMS, _MOST_STEPS = 3, 5, 7


def read_spss(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    yield _read(path, options, "SPSS", progress)


def read_stata(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    yield _read(path, options, "Stata", progress)


def read_sas(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    yield _read(path, options, "SAS", progress)


def read_sas_transport(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    with refusing_damage("SAS XPORT"):
        # It does not state its number of rows, but is made of records of 80 bytes.
        if path.stat().st_size % 80:
            raise ValueError("it is cut short")
    yield _read(path, options, "SAS XPORT", progress)


def _read(path: Path, options: ImportOptions, kind: str, progress: Progress) -> Cells:
    # In another process, because a damaged file can crash the library that reads it.
    with refusing_damage(kind):
        load = partial(readstat.load, path.absolute(), kind, options.encoding, limits.MOST_SHEET_CELLS)
        cells, about = run_in_process(load, _refusal, progress)
    limits.check_shape(about.number_rows or 0, about.number_columns, limits.MOST_SHEET_CELLS)
    columns, coded, named, unanswered = [], dict[str, int](), [], dict[str, list[str]]()
    for name, values in cells.items():
        labels = about.variable_value_labels.get(name, {})
        missing = {value for value in set(values) if _is_declared_missing(value, name, about)}
        coded |= {name: sum(value in missing for value in values)} if missing else {}
        declined = {code for code, label in labels.items() if vocabulary.NO_ANSWER.fullmatch(label.strip())}
        if options.find_codes is not False and (declined := declined & set(values) - missing):
            unanswered[name], missing = [labels[code] for code in sorted(declined)], missing | declined
        values = [None if value in missing or value != value else value for value in values]
        if _names_groups(name, set(values) - {None}, labels, about):
            named.append(name)
            values = [value if value is None else str(labels.get(value, value)) for value in values]
        columns.append(pa.array(values))
    notices = [Notice("read-as", say("Read as a file of {kind}.", kind=kind), "info")]
    if coded:
        text = say_n(
            "Read {n} cell as a gap, because the file declares its code missing: {where}.",
            "Read {n} cells as gaps, because the file declares their codes missing: {where}.",
            sum(coded.values()),
            where=listing([f"{name} ({count:,})" for name, count in coded.items()]),
        )
        notices.append(Notice("gap-codes", text))
    if unanswered:
        where = listing([f"{name} ({', '.join(answers)})" for name, answers in unanswered.items()])
        text = say("These codes are labelled as no answer, and were read as gaps: {where}.", where=where)
        notices.append(Notice("missing-codes", text, remedy=Remedy(say("Keep them"), {"find_codes": False})))
    if named:
        notices.append(
            Notice("value-labels", say("Codes were replaced by their labels: {names}.", names=listing(named, 20)))
        )
    n_rows = len(columns[0]) if columns else 0
    return Cells(
        NamedColumns(list(cells), lambda: iter([columns]), n_rows),
        options,
        notices,
        offers={"encoding": {name: encoding_title(name) for name in ENCODINGS}},
        weight=_declared_weight(path, about) if kind == "SPSS" else None,
    )


def _declared_weight(path: Path, about: Any) -> str | None:
    """pyreadstat does not give it. The header says at which of a case's 8-byte slots it starts, counting from 1."""
    with path.open("rb") as file:
        header = file.read(80)
    slot, start = int.from_bytes(header[76:], "little" if header[64] else "big"), 1
    for name in about.column_names:
        if start == slot:
            return str(name)
        start += _slots(about.original_variable_types[name])
    return None


def _slots(spss_format: str) -> int:
    """Text of over 255 bytes is kept in pieces of 252, each of which takes 256."""
    text = re.fullmatch(r"A(\d+)", spss_format or "")
    width = int(text[1]) if text else 8
    pieces = (width - 1) // 252 if width > 255 else 0
    return 32 * pieces + -(-(width - 252 * pieces) // 8)


def _refusal(reason: str) -> Exception:
    text = say("The text in this file is in an encoding that it does not state. Choose it in the import options.")
    return InputError(text) if "encoding" in reason or "codec" in reason else ValueError(reason)


def _is_declared_missing(value: Any, name: str, about: Any) -> bool:
    ranges = about.missing_ranges.get(name, ()) if value is not None else ()
    return value in about.missing_user_values.get(name, ()) or any(span["lo"] <= value <= span["hi"] for span in ranges)


def _names_groups(name: str, values: set[Any], labels: dict[Any, str], about: Any) -> bool:
    """Otherwise they are the labels of a rating, which keeps its codes."""
    if not values or not values <= labels.keys():
        return False
    every, measure = about.variable_value_labels, about.variable_measure.get(name)
    shared = sum(others == labels for others in every.values())
    if measure == "nominal":
        # SPSS calls every short list of codes nominal until it is told otherwise.
        return shared < _FEWEST_NOMINAL_ITEMS or len(values) > _MOST_STEPS
    alike = sum(others.keys() == labels.keys() and _stem(other) == _stem(name) for other, others in every.items())
    return max(shared, alike) < _FEWEST_ITEMS and (len(values) <= 2 or measure not in ("ordinal", "scale"))


def _stem(name: str) -> str:
    return re.sub(r"[\d_]+[a-z]?$", "", name)
