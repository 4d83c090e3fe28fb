"""Correspondence analysis, against the singular value decomposition of Pearson's residuals."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pcaviewer
from pcaviewer.base.notices import InputError
from pcaviewer.engine.fit.proposal import proposed_kind
from pcaviewer.engine.numerics.chi_square import chi_square

COUNTS = pd.DataFrame(
    [[60, 12, 25, 9], [140, 95, 70, 33], [15, 31, 8, 22], [48, 20, 77, 18], [9, 14, 11, 30]],
    pd.Index(["tea", "coffee", "cocoa", "water", "juice"], name="drink"),
    ["north", "east", "south", "west"],
)


def analysis_of(tmp_path, frame, **options):
    frame.to_csv(tmp_path / "drinks.csv")
    return pcaviewer.fit(tmp_path / "drinks.csv", **options)._project.analysis


def inertias(counts):
    expected = stats.contingency.expected_freq(counts)
    return np.linalg.svd((counts - expected) / np.sqrt(expected * expected.sum()))[1][:-1] ** 2


def with_margins(counts):
    return pd.concat([counts, counts.sum().to_frame("Total").T]).assign(Total=lambda frame: frame.sum(axis=1))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (COUNTS, COUNTS),
        (with_margins(COUNTS), COUNTS),
        (COUNTS.assign(west=20), COUNTS.assign(west=20)),
        (COUNTS.assign(abroad=0), COUNTS),
        (COUNTS.mask(COUNTS < 10), COUNTS.mask(COUNTS < 10, 0)),
    ],
    ids=["plain", "margins", "equal counts", "empty column", "blank cells"],
)
def test_the_eigenvalues_are_the_inertias_of_the_counts(tmp_path, written, meant):
    analysis = analysis_of(tmp_path, written, kind="crosstab")
    assert analysis.model.principal.eigenvalues == pytest.approx(inertias(meant.to_numpy()))


def test_a_project_opens_and_places_new_rows_by_their_profiles(tmp_path):
    fitted = pcaviewer.fit(COUNTS, kind="crosstab")
    fitted.save("project", tmp_path / "drinks.pcav")
    placed = pcaviewer.fit(tmp_path / "drinks.pcav").transform(COUNTS * 3)
    assert placed["PC1"].to_numpy() == pytest.approx(fitted.scores["PC1"].to_numpy())


def test_each_column_lies_at_the_mean_of_the_rows_standard_coordinates():
    fitted = pcaviewer.fit(COUNTS, kind="crosstab")
    standard = fitted.scores["PC1"].to_numpy() / np.sqrt(inertias(COUNTS.to_numpy())[0])
    assert fitted.table("loadings")["PC1 coordinate"].tolist() == pytest.approx(
        standard @ (COUNTS / COUNTS.sum()).values
    )


def test_the_test_is_pearsons_and_holds_its_level():
    found, reference = chi_square(COUNTS.to_numpy(float)), stats.chi2_contingency(COUNTS)
    assert (found.chi2, found.degrees, found.p) == pytest.approx((reference.statistic, reference.dof, reference.pvalue))
    assert chi_square(COUNTS.to_numpy() / 7).obstacle == "not counts"
    assert chi_square(np.array([[60.0, 40], [33, 66]])).obstacle == "not counts"
    assert chi_square(np.eye(4)).obstacle == "small counts"
    tables = np.random.default_rng(0).poisson(stats.contingency.expected_freq(COUNTS), (400, 5, 4))
    assert 0.02 < np.mean([chi_square(table).count.real > 0 for table in tables]) < 0.08


@pytest.mark.parametrize(("row", "message"), [([4, -2, 6, 1], r"in east \(rows 3\)"), ([0] * 4, "empty: rows 3")])
def test_bad_counts_are_refused_by_name(row, message):
    counts = COUNTS.copy()
    counts.iloc[2] = row
    with pytest.raises(InputError, match=message):
        pcaviewer.fit(counts, kind="crosstab")


def test_counts_are_recognised_and_marks_are_not(tmp_path):
    marks = pd.DataFrame(np.random.default_rng(0).integers(45, 95, COUNTS.shape), COUNTS.index, COUNTS.columns)
    proposed = [proposed_kind(analysis_of(tmp_path, frame)) for frame in (COUNTS, with_margins(COUNTS), marks)]
    assert proposed == ["crosstab", "crosstab", None]
