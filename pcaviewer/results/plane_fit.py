"""The fit of the other columns to a plane, in words and as a table."""

from collections.abc import Sequence

import numpy as np

from pcaviewer.base.language import listing, sentences, shorten, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.permutation import DRAWS, LEAST_P, SIGNIFICANT
from pcaviewer.engine.checks.plane_fit import ColumnFit, plane_fits, plane_tests
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.results.frame import Cells, Frame
from pcaviewer.results.significance import notes_on_design, strength_text

_MOST_NAMED = 8


def fit_text(analysis: Analysis, axes: Sequence[int], fit: ColumnFit) -> str:
    tests = plane_tests(analysis, axes)
    return strength_text("r²", fit.r2, tests.of(fit.column, 0)) if fit.column in tests.p else f"r² = {fit.r2:.2f}"


def goes_with_plane(analysis: Analysis, axes: Sequence[int], fit: ColumnFit) -> bool | None:
    """None for a column that could not be tested."""
    p = plane_tests(analysis, axes).p.get(fit.column)
    return None if p is None else bool(p[0] <= SIGNIFICANT)


def plane_finding(analysis: Analysis, axes: Sequence[int], fits: Sequence[ColumnFit]) -> str:
    """Empty where none of these columns was tested."""
    verdicts = {fit: goes_with_plane(analysis, axes, fit) for fit in sorted(fits, key=lambda fit: -fit.r2)}
    plane = "–".join(map(analysis.ordination.name, axes))
    named = [
        f"{shorten(analysis.table.columns[fit.column].title)} ({fit_text(analysis, axes, fit)})"
        for fit, goes in verdicts.items()
        if goes
    ]
    if named:
        return tr("The {plane} plane was associated with {columns}.", plane=plane, columns=listing(named, _MOST_NAMED))
    tested = [analysis.table.columns[fit.column].title for fit, goes in verdicts.items() if goes is not None]
    text = tr("No association with the {plane} plane was found for {columns}.", plane=plane, columns=listing(tested))
    return text * bool(tested)


def plane_notes(analysis: Analysis, axes: Sequence[int]) -> list[str]:
    tests = plane_tests(analysis, axes)
    how = tr("Each p is from {draws} permutations, adjusted over all the other columns.", draws=DRAWS)
    return [how] * bool(tests.p) + notes_on_design(analysis, tests)


def plane_fit_frame(analysis: Analysis, plane: Sequence[int]) -> Frame:
    axes = [j for j in plane if j < analysis.ordination.n_axes]
    fits, tests = plane_fits(analysis, axes), plane_tests(analysis, axes)
    columns = np.array([fit.column for fit in fits], dtype=np.intp)
    p = np.array([tests.p[j][0] if j in tests.p else np.nan for j in columns.tolist()])
    pairs: list[tuple[str, Cells]] = [
        ("column", Labels.of(analysis.table.names(columns))),
        ("r2", np.array([fit.r2 for fit in fits])),
        ("p", p),
        *(
            (
                f"{analysis.ordination.name(axis)} direction",
                np.array([np.nan if fit.slopes is None else fit.slopes[at] for fit in fits]),
            )
            for at, axis in enumerate(axes)
        ),
    ]
    frame = Frame.of(pairs, variables=columns).with_bounds({"p": p <= LEAST_P})
    return replace(frame, note=sentences([plane_finding(analysis, axes, fits), *plane_notes(analysis, axes)]))
