"""The test of a cross table, in words."""

from pcaviewer.base.language import mark, tr
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.numerics.chi_square import Obstacle
from pcaviewer.engine.numerics.real_count import LEVEL
from pcaviewer.engine.prepare.cross_table import chi_square_of
from pcaviewer.results.suitability import p_value

_WHY_NO_TEST: dict[Obstacle, str] = {
    "not counts": mark(
        "The cells look like shares or amounts, not counts, so there is no χ² test, and no axis is judged."
    ),
    "small counts": mark("The expected counts are too small for a χ² test, so no axis is judged."),
}


def chi_square_sentence(analysis: Analysis) -> str:
    test = chi_square_of(analysis.preparation.data)
    if test.obstacle is not None:
        return tr(_WHY_NO_TEST[test.obstacle])
    assert test.p is not None
    figures = f"χ²({test.degrees}) = {test.chi2:,.1f}, {p_value(test.p)}"
    if test.p <= LEVEL:
        return tr("Rows and columns are associated ({figures}), if each case is counted once.", figures=figures)
    return tr("Rows and columns are not shown to be associated ({figures}).", figures=figures)
