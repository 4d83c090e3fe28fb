"""Categories as variables, alone (MCA) and with numbers (FAMD)."""

import numpy as np
import pandas as pd
import pytest
from support import same_up_to_sign

from pcaviewer.base.notices import InputError
from pcaviewer.engine.checks.remarks import remarks
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.fit.category_places import category_centres, variable_strengths
from pcaviewer.engine.fit.projection import project
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.scene import Scene
from pcaviewer.files.reading import Fitted, read_in_memory
from pcaviewer.outputs.explorer.feature_points import feature_points
from pcaviewer.outputs.saving import save
from pcaviewer.outputs.work import Work
from pcaviewer.project.keywords import keywords_of
from pcaviewer.project.opening import analyse_table
from pcaviewer.project.stored.archive import open_project
from pcaviewer.results.catalogue import TABLES
from pcaviewer.results.verdicts import stated_count


def survey(n=150, seed=0, loyalty=0.6):
    random = np.random.default_rng(seed)
    kind = random.integers(3, size=n)
    codes = {q: np.where(random.random(n) < loyalty, kind, random.integers(3, size=n)) for q in "abcd"}
    return pd.DataFrame({q: [f"{q}{'xyz'[code]}" for code in column] for q, column in codes.items()})


def mixed():
    frame, random = survey(), np.random.default_rng(1)
    return frame.assign(size=np.exp(random.normal(size=150) + (frame.a == "ax")), mass=random.gamma(3, size=150))


def fitted(frame, **given):
    return analyse_table(read_in_memory(frame, ImportOptions()), given)


def test_categories_alone_are_a_correspondence_analysis_of_their_indicators():
    frame = survey()
    frame.loc[:19, "b"] = None
    analysis = fitted(frame).analysis
    shares = pd.get_dummies(frame.fillna("gap")).to_numpy() / frame.size
    expected = np.outer(shares.sum(axis=1), shares.sum(axis=0))
    left, singular, _ = np.linalg.svd((shares - expected) / np.sqrt(expected), full_matrices=False)
    assert (analysis.model.method.name, analysis.model.n_rows) == ("mca", 150)
    assert "b: (empty)" in analysis.variable_titles
    np.testing.assert_allclose(analysis.ordination.eigenvalues, singular[:9] ** 2)
    same_up_to_sign(np.transpose(analysis.fitted.scores([0, 1])), (left * singular * np.sqrt(150))[:, :2], atol=1e-9)


@pytest.mark.parametrize("weighted", [False, True])
def test_steps_change_only_the_numbers_of_mixed_data(weighted):
    frame, weights = mixed(), np.random.default_rng(2).uniform(0.5, 2, 150) if weighted else np.ones(150)
    analysis = fitted(frame.assign(w=weights), kind="categories", transforms=["log10"], weights="w").analysis
    weights = weights / weights.sum()
    numbers, indicators = np.log10(frame[["size", "mass"]].to_numpy()), pd.get_dummies(frame[list("abcd")]).to_numpy()
    numbers, shares = numbers - weights @ numbers, weights @ indicators
    table = np.hstack([numbers / np.sqrt(weights @ numbers**2), (indicators - shares) / np.sqrt(shares)])
    singular = np.linalg.svd(table * np.sqrt(weights)[:, None], compute_uv=False)
    np.testing.assert_allclose(analysis.ordination.eigenvalues, singular[:10] ** 2)


@pytest.mark.parametrize("rotate", ["none", "promax"])
def test_a_category_lies_at_the_mean_of_its_rows(rotate):
    frame = mixed()
    analysis = fitted(frame, include=["a"], rotate=rotate).analysis
    scores = pd.Series(analysis.fitted.scores([0], analysis.ordination)[0])
    means = scores.groupby(frame.a, sort=False).mean()
    np.testing.assert_allclose(category_centres(analysis, analysis.ordination)[:, 0], means)
    assert variable_strengths(analysis, analysis.ordination)[2, 0] == pytest.approx(
        frame.a.map(means).var() / scores.var()
    )


def test_numbers_can_name_categories():
    frame = survey()
    codes = frame.map(lambda answer: "xyz".index(answer[1]) + 1)
    made = fitted(codes, kind="categories")
    np.testing.assert_allclose(made.analysis.ordination.eigenvalues, fitted(frame).analysis.ordination.eigenvalues)
    assert keywords_of(made.document, made.analysis) == {"as_categories": tuple("abcd")}


def test_new_rows_are_matched_by_the_names_of_their_categories():
    frame = mixed()
    analysis = fitted(frame, kind="categories").analysis
    new = frame.iloc[[9, 4, 2], ::-1].reset_index(drop=True)
    new.loc[1, "c"] = "novel"
    table = read_in_memory(new, ImportOptions(), fitted=Fitted(analysis.source, analysis.model.pipeline.inputs))
    placed = project(analysis.model, table)
    np.testing.assert_allclose(placed.scores()[0], analysis.fitted.scores()[0][[9, 2]])
    assert [notice.code for notice in placed.notices] == ["unseen-category"]
    assert "c=“novel”" in placed.notices[0].message


def test_rare_categories_that_make_an_axis_are_named():
    frame = survey()
    assert not remarks(fitted(frame).analysis)
    frame.loc[:1, ["a", "b", "c"]] = "odd"
    [notice] = [notice for notice in remarks(fitted(frame).analysis) if notice.code == "rare-category"]
    assert "PC1: a=odd (2), b=odd (2), c=odd (2)" in notice.message
    assert fitted(frame, exclude_rows=[1, 2]).analysis.model.rank == 8


def test_the_count_finds_three_kinds_of_people_and_none_in_noise():
    assert [stated_count(fitted(survey(loyalty=loyalty)).analysis) for loyalty in (0.6, 0)] == [2, 0]


def test_too_many_categories_are_refused():
    frame = survey(10_000).assign(town=[f"town {i % 5000}" for i in range(10_000)])
    with pytest.raises(InputError, match="“town” has 5,000 categories"):
        fitted(frame, include=["town"])


@pytest.mark.parametrize("make", [survey, mixed])
def test_everything_that_is_offered_can_be_made(make, tmp_path, qapp):
    made = fitted(make(), kind="categories", group=["d"], exclude_rows=[3]).precomputed()
    work = Work(made)
    for name in work.views():
        assert VIEWS[name].figure(work.scene(name)).panels
    assert all(table.build(made.results).names for table in TABLES.values() if table.applies(made.results))
    save(work, [("project", tmp_path / "a.pcav"), ("explorer", tmp_path / "a.html")])
    opened = open_project(tmp_path / "a.pcav").analysis
    assert opened.model.n_variables == len(make().columns) - 1
    np.testing.assert_array_equal(opened.fitted.scores(), made.analysis.fitted.scores())


def test_a_page_without_values_keeps_rare_categories_off_the_map():
    frame = survey()
    frame.loc[0, "a"] = "odd"
    made = fitted(frame, explorer_values=False)
    names = [
        point["text"] for point in feature_points(Scene(made.analysis, made.document.settings), [0, 1])["featurePoints"]
    ]
    assert (len(names), "a: ax" in names, "a: odd" in names) == (12, True, False)
