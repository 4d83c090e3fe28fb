import numpy as np
import pytest
from scipy.signal import savgol_filter
from sklearn.impute import SimpleImputer
from support import analysis_of, factors, recipe_of, said

from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.fit.fitting import analyse
from pcaviewer.engine.fit.projection import project
from pcaviewer.engine.prepare import pipeline
from pcaviewer.files.reading import read_in_memory


def with_gaps(values, share, seed=1):
    return np.where(np.random.default_rng(seed).random(values.shape) < share, np.nan, values)


def test_constant_and_empty_variables_are_left_out_by_name():
    values = np.column_stack([factors(p=3), np.full(120, 0.1), np.full(120, np.nan), factors()[:, 0] * 1e-12])
    analysis = analysis_of(values)
    assert analysis.model.variables == ("V1", "V2", "V3", "V6")
    assert "V4" in said(analysis, "constant-variable")
    assert "V5" in said(analysis, "empty-variable")


def test_drop_and_mean():
    values = with_gaps(factors(), 0.05)
    complete = values[~np.isnan(values).any(axis=1)]
    dropped = analysis_of(values, missing="drop")
    np.testing.assert_array_equal(dropped.preparation.matrix.take(), complete)
    assert f"Left out {120 - len(complete)} rows" in said(dropped, "rows-dropped")
    filled = analysis_of(values, missing="mean")
    np.testing.assert_allclose(filled.preparation.matrix.take(), SimpleImputer().fit_transform(values))
    assert f"Filled {np.isnan(values).sum()} gaps" in said(filled, "gaps-filled")


@pytest.mark.parametrize(("incomplete", "rows"), [(12, 108), (13, 120)])
def test_auto_drops_up_to_a_tenth_of_the_rows_and_fills_beyond(incomplete, rows):
    values = factors()
    values[:incomplete, 0] = np.nan
    values[:61, 5] = np.nan
    analysis = analysis_of(values)
    assert (analysis.model.n_rows, len(analysis.model.variables)) == (rows, 5)
    assert "V6" in said(analysis, "sparse-variable")


@pytest.mark.parametrize("shape", [(300, 10), (30, 200)])
def test_iterative_filling_finds_the_values_with_no_complete_row(shape):
    whole = factors(*shape, noise=0.1)
    values = with_gaps(whole, 0.1)
    values[np.arange(shape[0]), np.arange(shape[0]) % shape[1]] = np.nan
    filled = analysis_of(values, components=2, scale="none").preparation.matrix.take()
    whole = np.clip(whole, np.nanmin(values, axis=0), np.nanmax(values, axis=0))
    assert np.sqrt(np.mean((filled - whole)[np.isnan(values)] ** 2)) < 0.16
    with pytest.raises(InputError, match="too few complete rows"):
        analysis_of(values, missing="drop")


def msc(rows):
    lines = [np.polyfit(rows.mean(axis=0), row, 1) for row in rows]
    return np.array([(row - offset) / slope for row, (slope, offset) in zip(rows, lines, strict=True)])


@pytest.mark.parametrize(
    ("steps", "reference"),
    [
        (("log10",), np.log10),
        (("log1p",), np.log1p),
        (("clr",), lambda x: np.log(x) - np.log(x).mean(axis=1, keepdims=True)),
        (("snv",), lambda x: ((x.T - x.mean(axis=1)) / x.std(axis=1, ddof=1)).T),
        (("msc",), msc),
        (("log10", "savgol:5:2:1"), lambda x: savgol_filter(np.log10(x), 5, 2, 1)),
    ],
)
def test_transforms_apply_alike_to_training_and_new_rows(steps, reference):
    values = np.exp(factors(p=12) / 4) + np.arange(12)
    analysis = analysis_of(values, transforms=steps)
    np.testing.assert_allclose(analysis.preparation.matrix.take(), reference(values), atol=1e-10)
    again = project(analysis.model, analysis.table, np.arange(5))
    np.testing.assert_allclose(again.scores(), np.array(analysis.fitted.scores())[:, :5], atol=1e-9)


def test_a_logarithm_names_the_columns_that_it_cannot_take():
    values = np.abs(factors()) + 1
    values[3, 2] = 0
    with pytest.raises(InputError, match=r"V3.*floor"):
        analysis_of(values, transforms=("log10",))


def test_excluded_rows_are_listed_and_projected():
    values = factors()
    analysis, rest = analysis_of(values, excluded=(0, 1)), analysis_of(values[2:])
    np.testing.assert_allclose(analysis.model.principal.weights, rest.model.principal.weights)
    expected = (
        (values[:2] - values[2:].mean(axis=0)) / values[2:].std(axis=0, ddof=1) @ rest.model.principal.weights[:, 0]
    )
    np.testing.assert_allclose(analysis.excluded.scores()[0], expected)
    assert "rows 1, 2" in said(analysis, "rows-excluded")


def test_filling_is_the_fixed_point_of_the_regularised_method():
    """Josse and Husson's step, written out with a full SVD."""
    values = with_gaps(factors(40, 8, noise=1.0), 0.15)
    filled = analysis_of(values, components=2, scale="none", missing="iterative").preparation.matrix.take()
    left, singular, right = np.linalg.svd(filled - filled.mean(axis=0), full_matrices=False)
    noise = min((singular[2:] ** 2).sum() * 40 / ((39 - 2) * (8 - 2)), singular[2] ** 2)
    step = filled.mean(axis=0) + left[:, :2] * (singular[:2] - noise / singular[:2]) @ right[:2]
    np.testing.assert_allclose(filled[np.isnan(values)], step[np.isnan(values)], atol=1e-3)


@pytest.mark.parametrize(("tables", "copies"), [(100, 6), (5, 1), (3, 0)])
def test_steps_are_copied_only_as_far_as_the_budget_allows(tables, copies):
    values, steps = np.exp(factors(p=12) / 4), ("add:1", "sqrt", "log2", "total", "snv", "savgol:5:2:0")
    table = read_in_memory(values, ImportOptions(memory=tables * values.nbytes / 1e9))
    analysis = analyse(table, recipe_of(table, transforms=steps))
    bases = {id(stage.after.matrix.base) for stage in analysis.preparation.stages}
    assert len(bases - {id(analysis.preparation.screened.matrix.base)}) == copies
    np.testing.assert_allclose(
        analysis.fitted.scores(), analysis_of(values, transforms=steps).fitted.scores(), atol=1e-10
    )


@pytest.mark.parametrize(("tables", "on_disk"), [(9, [False, False]), (5, [False, True]), (3, [True, True])])
def test_copies_that_must_be_kept_go_to_disk_where_the_budget_has_no_room(tables, on_disk):
    values = with_gaps(np.exp(factors(p=12) / 4), 0.02)
    table = read_in_memory(values, ImportOptions(memory=tables * values.nbytes / 1e9))
    analysis = analyse(table, recipe_of(table, transforms=["baseline"]))
    assert not table.on_disk
    assert [stage.after.matrix.on_disk for stage in analysis.preparation.stages[:2]] == on_disk
    np.testing.assert_allclose(
        analysis.fitted.scores(), analysis_of(values, transforms=["baseline"]).fitted.scores(), atol=1e-10
    )


def test_a_large_table_keeps_only_its_filling_and_last_step_and_gives_the_same_numbers(monkeypatch):
    values, steps = with_gaps(np.exp(factors(p=12) / 4), 0.02), ("log1p", "msc", "savgol:5:2:0")
    kept = analysis_of(values, transforms=steps, missing="mean")
    monkeypatch.setattr(pipeline, "_MOST_KEPT_CELLS", 0)
    lean = analysis_of(values, transforms=steps, missing="mean")
    assert [stage.kept for stage in lean.preparation.stages] == [False, True, False, True, False]
    np.testing.assert_allclose(lean.fitted.scores(), kept.fitted.scores(), atol=1e-12)
