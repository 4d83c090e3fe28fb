"""Signs that the table, however it is read, is not what a PCA should be given."""

import re
from collections.abc import Iterator

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import Notice, Place, Remedy
from pcaviewer.engine.data.survey import survey_of
from pcaviewer.engine.data.table import Table, number_as_label
from pcaviewer.files.interpret.edits import top_of

_NINES = [10.0**digits - 1 for digits in range(2, 10)]
_CODES = [*_NINES, *(-nines for nines in _NINES), -999.9, -99.9, -98, -88, -77, -9, -8, -7, 77, 88, 97, 98, 997, 998]
_MOST_JUDGED, _MOST_COUNTRIES = 500, 1000
_AGGREGATE = re.compile(
    r"(.*,)?(EU-?(15|25|27|28)(_\d{4})?|EA-?(12|17|18|19|20))|(European Union|Euro area|OECD)\b.*|World"
    r"|(High|Low|(Lower |Upper )?[Mm]iddle) income|Insgesamt|全国|世界"
)


def square_matrix(table: Table) -> Iterator[Notice]:
    variables = table.variables
    if len(variables) != table.n_rows or table.n_rows < 3:
        return
    corner = top_of(table, variables[:100], 100)
    mirrored = np.isclose(corner, corner.T, rtol=1e-3) | np.isnan(corner) | np.isnan(corner.T)
    if mirrored.all() and np.isfinite(corner).mean() > 0.3:
        text = say(
            "The table is symmetric, like a matrix of correlations, covariances or distances. A PCA of it is not the "
            "PCA of the data behind it: open the measurements themselves."
        )
        yield Notice("square-matrix", text, "warning")


def suspect_codes(table: Table) -> Iterator[Notice]:
    """Numbers such as -9 and 999 that lie far outside the rest of their column."""
    if not table.values.size:
        return
    survey = survey_of(table.values)
    ends = np.isin(survey.low, _CODES) | np.isin(survey.high, _CODES)
    suspects = [index for index in table.variables if ends[table.columns[index].slot]][:_MOST_JUDGED]
    found = {index: rows for index in suspects if len(rows := _outside_the_scale(table.numbers(index)))}
    if not found:
        return
    codes = {
        index: [number_as_label(code) for code in np.unique(table.numbers(index)[rows]).tolist()]
        for index, rows in found.items()
    }
    text = say(
        "These values lie far outside the rest of their column: {where}. If they mean “missing”, add them as missing "
        "codes, which then hold in every column.",
        where=listing([f"{table.columns[index].name} ({', '.join(own)})" for index, own in codes.items()], 10),
    )
    every = list(dict.fromkeys([*table.read_as.missing_codes, *(code for own in codes.values() for code in own)]))
    place = Place(np.concatenate(list(found.values())), np.repeat(list(found), [len(rows) for rows in found.values()]))
    yield Notice("suspect-code", text, "warning", place, Remedy(say("Read them as gaps"), {"na": every}))


def _outside_the_scale(numbers: Floats) -> Ints:
    coded = np.isin(numbers, _CODES)
    rest = numbers[~coded & ~np.isnan(numbers)]
    if len(rest) < 5:
        return np.array([], dtype=np.intp)
    low, high = rest.min(), rest.max()
    rating = low >= 0 and high <= 11 and (rest == np.round(rest)).all()
    far = (np.abs(numbers) > 3 * max(-low, high)) | ((numbers < 0) & (low >= 0) & (rating | (numbers < 2 * low - high)))
    # Among counts, a 98 is merely large.
    return np.flatnonzero(coded & far & (rating | (numbers < 0) | (numbers >= 999)))


def aggregates(table: Table) -> Iterator[Notice]:
    """Statistical offices list unions and regions among the countries. Their means cannot be found by adding up."""
    label = next((column for column in table.columns[:20] if column.role == "label"), None)
    if label is None or label.text is None or table.n_rows > _MOST_COUNTRIES:
        return
    names = [name for name in label.text.levels if _AGGREGATE.fullmatch(name)]
    if names and 2 * len(names) < table.n_rows:
        rows = np.flatnonzero(np.isin(label.text.levels, names)[label.text.codes])
        text = say("By their names, these rows summarise others: {names}.", names=listing(names, 10))
        unique = len(label.text.levels) == table.n_rows
        yield Notice(
            "aggregates", text, "warning", Place(rows), Remedy(say("Exclude"), {"omit": names}) if unique else None
        )
