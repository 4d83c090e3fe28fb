"""What the verdicts assume of the rows, in one line."""

import re

import numpy as np

from pcaviewer.base.language import mark, shorten, tr
from pcaviewer.engine.data.design_columns import PARTS, Part
from pcaviewer.engine.fit.analysis import Analysis

_SUBJECTS = {
    r"subj|被験者|被検者": mark("{n} subjects"),
    r"patient|患者": mark("{n} patients"),
    r"participant|参加者": mark("{n} participants"),
    r"mouse|マウス": mark("{n} mice"),
    r"animal": mark("{n} animals"),
    r"judge|panell?ist|assessor|taster|評価者|パネリスト": mark("{n} judges"),
}
_VISIT = re.compile(r"visit([\W_]?(id|no|nr|number|name))?|来院", re.IGNORECASE)


def assumed_columns(analysis: Analysis) -> dict[Part, str | None]:
    """The names of the columns that the verdicts follow. One that says nothing of the fitted rows is not among them."""
    return {
        part: None
        if getattr(analysis.design, part) is None
        else analysis.table.columns[getattr(analysis.design_columns, part)].name
        for part in PARTS
    }


def design_line(analysis: Analysis) -> str:
    """Such as “47 rows, independent” or “12 patients, 2 visits each”."""
    if line := analysis.model.method.design_in_words(analysis.preparation.data):
        return line
    design, columns = analysis.design, analysis.design_columns
    if analysis.table.grid is not None:
        return tr("{n} pixels of one image", n=f"{design.n_rows:,}")
    line = tr("{n} rows", n=f"{design.n_rows:,}") if design.subject is None else _subjects(analysis)
    if design.is_independent:
        line = tr("{rows}, independent", rows=line)
    if design.position is not None:
        line = tr("{rows}, pixels of a map", rows=line)
    if design.batch is not None:
        line = tr("{rows}, in {n} batches", rows=line, n=f"{design.batch.max() + 1:,}")
    if design.time is not None and columns.time is not None:
        clock = shorten(analysis.table.columns[columns.time].title)
        line = tr("{rows}, in time order ({column})", rows=line, column=clock)
    if design.weights is not None and columns.weights is not None:
        line = tr(
            "{rows}, weighted by {column} (effective n = {n})",
            rows=line,
            column=shorten(analysis.table.columns[columns.weights].title),
            n=f"{analysis.effective_rows:,.0f}",
        )
    return line


def design_sentence(analysis: Analysis) -> str:
    return tr("Assumed design: {design}.", design=design_line(analysis))


def _subjects(analysis: Analysis) -> str:
    subject, index = analysis.design.subject, analysis.design_columns.subject
    assert subject is not None and index is not None
    sizes, column = np.bincount(subject), analysis.table.columns[index]
    nouns = (noun for name, noun in _SUBJECTS.items() if re.match(name, column.name, re.IGNORECASE))
    subjects = tr(next(nouns, mark("{n} subjects ({column})")), n=f"{len(sizes):,}", column=shorten(column.title))
    fewest, most = f"{sizes.min():,}", f"{sizes.max():,}"
    each = most if fewest == most else tr("{fewest} to {most}", fewest=fewest, most=most)
    if _are_visits(analysis):
        return tr("{subjects}, {count} visits each", subjects=subjects, count=each)
    return tr("{subjects}, {count} rows each", subjects=subjects, count=each)


def _are_visits(analysis: Analysis) -> bool:
    """Whether a column of visits tells each subject's rows apart."""
    table, design = analysis.table, analysis.design
    index = next((j for j, column in enumerate(table.columns) if _VISIT.fullmatch(column.name)), None)
    if index is None:
        return False

    def tells_apart() -> bool:
        visits = table.labels(index).codes[analysis.preparation.rows].astype(np.intp)
        return len(np.unique(visits * design.n_units + design.units)) == design.n_rows

    return analysis.preparation.data.once((_are_visits, index), tells_apart)
