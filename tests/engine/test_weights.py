"""Row weights, against numpy's weighted statistics and against tables whose rows are repeated."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy import stats

import pcaviewer
from pcaviewer.base.notices import InputError
from pcaviewer.engine.checks.associations import association_tests, associations
from pcaviewer.engine.checks.contrast import differences
from pcaviewer.engine.checks.suitability import suitability
from pcaviewer.engine.checks.whole_table import group_tests
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.numerics.real_count import real_count

NAMES = ["height", "span", "reach", "stride"]


def survey(seed=0, n=60):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(n, 4)) + random.normal(size=(n, 1)), columns=NAMES)
    return frame.assign(
        age=random.normal(size=n), area=random.choice(["north", "south"], n), w=random.integers(1, 6, n)
    )


def analysis_of(frame, **options):
    return pcaviewer.fit(frame, exclude=["age"], **options)._project.analysis


@pytest.mark.parametrize("unit", [1, 1e-9, 1e12])
def test_eigenvalues_and_limits_follow_the_weights_in_any_unit(unit):
    frame = survey()
    analysis = analysis_of(frame.assign(w=frame.w * unit), weights="w", scale="none", components=2)
    covariance, n = np.cov(frame[NAMES].T, aweights=frame.w), frame.w.sum() ** 2 / (frame.w**2).sum()
    assert analysis.model.principal.eigenvalues == pytest.approx(np.linalg.eigvalsh(covariance)[::-1])
    assert analysis.limits.t2 == pytest.approx(2 * (n - 1) / (n - 2) * stats.f.ppf(0.95, 2, n - 2))
    determinant = np.linalg.det(covariance) / covariance.diagonal().prod()
    assert suitability(analysis.preparation.data).chi2 == pytest.approx(-(n - 1 - 13 / 6) * np.log(determinant))


def test_whole_weights_describe_what_repeated_rows_would_but_test_nothing():
    frame = survey()
    weighted = analysis_of(frame, weights="w", components=2)
    repeated = analysis_of(
        frame.loc[frame.index.repeat(frame.w)].drop(columns="w").reset_index(drop=True), components=2
    )
    assert associations(weighted).values == pytest.approx(associations(repeated).values)
    one, other = (differences(each, each.table.labels(each.table.find("area"))) for each in (weighted, repeated))
    assert one == pytest.approx(other, rel=0.02)
    assert association_tests(weighted).obstacles == {weighted.table.find("age"): "weights"}
    one, other = (next(iter(group_tests(each).of_column.values())).effect.r2 for each in (weighted, repeated))
    assert one == pytest.approx(other)


def test_groups_that_were_only_sampled_differently_do_not_differ_once_weighted():
    random, area = np.random.default_rng(1), np.arange(300) % 2
    chance = np.where(area, 0.8, 0.4)
    is_tall = random.random(300) < chance
    frame = pd.DataFrame(random.normal(size=(300, 4)) + 1.5 * is_tall[:, None], columns=NAMES)
    frame = frame.assign(age=0.0, area=np.array(["north", "south"])[area], w=1 / np.where(is_tall, chance, 1 - chance))

    def p(frame, **options):
        return next(iter(group_tests(analysis_of(frame, **options)).of_column.values())).p.value

    assert p(frame.drop(columns="w")) < 0.01 < 0.05 < p(frame, weights="w")
    assert p(frame.assign(height=frame.height + 2 * area), weights="w") < 0.01


def test_categories_take_the_weights_too():
    frame = survey()
    repeated = frame.loc[frame.index.repeat(frame.w)].drop(columns="w").reset_index(drop=True)
    one, other = analysis_of(frame, weights="w", include=["area"]), analysis_of(repeated, include=["area"])
    assert one.model.principal.eigenvalues == pytest.approx(other.model.principal.eigenvalues)


def test_a_row_without_weight_is_projected_and_a_negative_weight_refused():
    frame = survey().astype({"w": float})
    frame.loc[[2, 5], "w"] = 0, np.nan
    analysis, without = (
        analysis_of(frame, weights="w"),
        analysis_of(frame.drop([2, 5]).reset_index(drop=True), weights="w"),
    )
    assert analysis.excluded.rows.tolist() == [2, 5]
    assert analysis.model.principal.eigenvalues == pytest.approx(without.model.principal.eigenvalues)
    frame.loc[7, "w"] = -1
    with pytest.raises(InputError, match="“w” is in these rows: 8"):
        analysis_of(frame, weights="w")
    with pytest.raises(InputError, match="area"):
        analysis_of(frame, weights="area")


def test_heavy_rows_alone_make_no_real_component():
    random = np.random.default_rng(0)
    designs = (Design(100, weights=random.lognormal(size=100)) for _ in range(20))
    assert sum(real_count(random.normal(size=(100, 6)), design, "abcdef", "standard").real for design in designs) <= 3


@pytest.mark.parametrize(("width", "slot"), [(5, 6), (20, 8), (300, 43)])
def test_the_weight_that_spss_declares_is_used_and_saved(tmp_path, width, slot):
    frame, path = survey(), tmp_path / "survey.sav"
    frame = frame[NAMES].assign(note=[f"n{i}".ljust(width, "x") for i in range(60)], w=frame.w)
    pyreadstat.write_sav(frame, path)
    raw = path.read_bytes()
    path.write_bytes(raw[:76] + slot.to_bytes(4, "little") + raw[80:])
    pcaviewer.fit(path, scale="none").save("project", tmp_path / "survey.pcav")
    expected = np.linalg.eigvalsh(np.cov(frame[NAMES].T, aweights=frame.w))[::-1]
    analysis = pcaviewer.fit(tmp_path / "survey.pcav")._project.analysis
    assert analysis.model.principal.eigenvalues == pytest.approx(expected)
    assert analysis.design.weights is not None
