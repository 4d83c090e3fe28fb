"""Finding the design of a table, saying it, and counting by it."""

import numpy as np
import pytest
from calibration import generators
from designs.count import COUNTS, RATES, dated, frame_of, prices, repeated, series, shared
from support import analysis_of

import pcaviewer
from pcaviewer.engine.checks.advice import advise
from pcaviewer.engine.checks.bootstrap import WIDENING, widening_for
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.numerics.independent_rows import counted_rows
from pcaviewer.engine.numerics.ratings import latent_correlations
from pcaviewer.results.describe import methods_paragraph
from pcaviewer.results.design_in_words import design_line
from pcaviewer.results.verdicts import count_sentences, stated_count


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    ("others", "line"),
    [
        ({}, "24 rows, independent"),
        ({"variety": [f"V{i % 8}" for i in range(24)]}, "24 rows, independent"),
        ({"sample": [f"{('ill', 'well')[i // 12]}_{i % 12 + 1}" for i in range(24)]}, "24 rows, independent"),
        ({"sample": [f"M{i // 3:02}_{i % 3 + 1}" for i in range(24)]}, "8 subjects (sample), 3 rows each"),
        ({"patient_id": np.arange(24) // 2 + 101, "visit": ["a", "b"] * 12}, "12 patients, 2 visits each"),
        ({"マウス": [f"M{min(i // 2, 9)}" for i in range(24)]}, "10 mice, 2 to 6 rows each"),
        ({"chick": np.arange(24) // 4 + 1}, "6 subjects (chick), 4 rows each"),
        ({"plate": list("AB") * 12}, "24 rows, in 2 batches"),
    ],
)
def test_the_design_is_found_and_said(random, others, line):
    analysis = analysis_of(frame_of(shared(random, 24, 0, 4), **others), components=2)
    assert design_line(analysis) == line
    assert line in methods_paragraph(analysis)


def test_dates_matter_only_where_a_row_depends_on_the_last(random):
    assert design_line(analysis_of(series(random, 0, 0.8), components=2)) == "150 rows, in time order (date)"
    assert design_line(analysis_of(dated(shared(random, 150, 0)), components=2)) == "150 rows, independent"


def test_a_year_and_a_month_together_tell_the_time(random):
    year, month = np.divmod(np.arange(150), 12)
    frame = series(random, 0, 0.8).drop(columns="date").assign(year=2001 + year)
    assert analysis_of(frame, components=2).design.time is None
    assert design_line(analysis_of(frame.assign(month=month + 1), components=2)) == "150 rows, in time order (year)"


@pytest.mark.parametrize("name", COUNTS)
def test_the_count_is_mostly_right(name):
    assert sum(map(RATES[f"count right, {name}"], generators(3, 0))) >= 2


def test_triplicates_taken_as_independent_make_components(random):
    frame = repeated(random, 20, 3, 0, alike=0.95)
    assert stated_count(analysis_of(frame, subject="none")) > 1


def test_raw_parts_get_a_count_only_once_their_steps_are_declined(random):
    amounts = np.exp(shared(random, 60, 0, 8))
    frame = frame_of(100 * amounts / amounts.sum(axis=1, keepdims=True))
    assert stated_count(analysis_of(frame)) is None
    assert "add up" in count_sentences(analysis_of(frame))[0]
    assert stated_count(analysis_of(frame, kind="none")) is not None


def test_latent_correlations_recover_those_before_the_cut(random):
    answers = (random.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 20_000) > [1, -0.5]).astype(float)
    centred = answers - answers.mean(axis=0)
    assert latent_correlations(centred / np.linalg.norm(centred, axis=0))[0, 1] == pytest.approx(0.6, abs=0.04)


def test_a_long_table_is_counted_on_whole_subjects_or_even_steps(random):
    subjects = random.permutation(np.arange(3000) // 3)
    assert set(np.bincount(subjects[counted_rows(Design(3000, subjects), 300)])) == {0, 3}
    times = random.permutation(3000).astype(float)
    assert set(np.diff(np.sort(times[counted_rows(Design(3000, time=times), 300)]))) == {10}


def test_the_angles_of_wandering_series_are_widened(random):
    analysis = analysis_of(prices(random, 1))
    assert widening_for(analysis.problem.matrix.take(), analysis.design) > 1.4 * WIDENING


def test_a_group_is_not_predicted_from_its_subjects_other_rows(random):
    frame = repeated(random, 30, 5, 0, alike=0.98).assign(arm=np.repeat(["a", "b"] * 15, 5))

    def accuracy(**recipe):
        analysis = analysis_of(frame, components=5, **recipe)
        return advise(analysis, analysis.table.find("arm")).accuracy.standardised[4]

    assert accuracy() < 0.75 < 0.9 < accuracy(subject="none")


def test_a_project_keeps_the_design_that_was_named(random, tmp_path):
    frame = repeated(random, 8, 3, 1).rename(columns={"patient": "tank"})
    result = pcaviewer.fit(frame, subject="tank")
    result.save("project", tmp_path / "tanks.pcav")
    assert pcaviewer.fit(tmp_path / "tanks.pcav").design == result.design == "8 subjects (tank), 3 rows each"
