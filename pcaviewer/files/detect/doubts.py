"""Signs that the table, however it is read, is not what a PCA should be given."""

from collections.abc import Iterator

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import Place, Remedy
from pcaviewer.engine.data.survey import survey_of
from pcaviewer.engine.data.table import number_as_label
from pcaviewer.files import vocabulary
from pcaviewer.files.detect.finding import Finding
from pcaviewer.files.parse.draft import Draft

_NINES = [10.0**digits - 1 for digits in range(2, 10)]
_CODES = [*_NINES, *(-nines for nines in _NINES), -999.9, -99.9, -98, -88, -77, -9, -8, -7, 77, 88, 97, 98, 997, 998]
_MOST_JUDGED, _MOST_COUNTRIES = 500, 1000


def square_matrix(draft: Draft) -> Iterator[Finding]:
    table = draft.table
    variables = table.variables
    if len(variables) != table.n_rows or table.n_rows < 3:
        return
    corner = table.top(variables[:100], 100)
    mirrored = np.isclose(corner, corner.T, rtol=1e-3) | np.isnan(corner) | np.isnan(corner.T)
    if mirrored.all() and np.isfinite(corner).mean() > 0.3:
        text = say(
            "The table is symmetric, like a matrix of correlations, covariances or distances. A PCA of it is not the "
            "PCA of the data behind it: open the measurements themselves."
        )
        yield Finding.doubt("square-matrix", text)


def suspect_codes(draft: Draft) -> Iterator[Finding]:
    """Numbers such as -9 and 999 that lie far outside the rest of their column."""
    table = draft.table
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
        where=listing([f"{table.columns[index].name} ({', '.join(spelled)})" for index, spelled in codes.items()], 10),
    )
    every = list(dict.fromkeys([*draft.given.missing_codes, *(code for spelled in codes.values() for code in spelled)]))
    place = Place.of_cells(found)
    yield Finding.doubt("suspect-code", text, place, Remedy(say("Read them as gaps"), {"na": every}))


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


def aggregates(draft: Draft) -> Iterator[Finding]:
    """Statistical offices list unions and regions among the countries. Their means cannot be found by adding up."""
    table = draft.table
    label = next((column for column in table.columns[:20] if column.role == "label"), None)
    if label is None or label.text is None or table.n_rows > _MOST_COUNTRIES:
        return
    names = [name for name in label.text.levels if vocabulary.AGGREGATE.fullmatch(name)]
    if names and 2 * len(names) < table.n_rows:
        rows = np.flatnonzero(np.isin(label.text.levels, names)[label.text.codes])
        text = say("By their names, these rows summarise others: {names}.", names=listing(names, 10))
        unique = len(label.text.levels) == table.n_rows
        yield Finding.doubt(
            "aggregates", text, Place(rows), Remedy(say("Exclude"), {"omit": names}) if unique else None
        )
