"""With no option given, the window, the command line and Python give the same numbers."""

import json

import numpy as np
import pandas as pd
import pytest
from support import WINE

import pcaviewer
from pcaviewer.cli.commands import run
from pcaviewer.engine.checks.associations import association_tests
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.files.reading import read_table
from pcaviewer.files.samples import SAMPLES
from pcaviewer.outputs.work import Work
from pcaviewer.project.opening import analyse_table
from pcaviewer.results.as_json import analysis_json
from pcaviewer.results.tables import associations_frame


@pytest.mark.parametrize("sample", SAMPLES)
def test_all_three_agree_on_a_sample(user, sample, tmp_path, capsys):
    path = SAMPLES[sample].path
    user.drop(path)
    user.wait(checks=True)
    shown = user.session.analysis
    names, scores = shown.ordination.names(shown.model.k), np.column_stack(shown.fitted.scores())
    window = analysis_json(shown, user.session.advice, "explore")

    assert run(["fit", str(path), "--json", "--advice", "--save", f"scores={tmp_path / 'scores.csv'}"]) == 0
    command, saved = json.loads(capsys.readouterr().out), pd.read_csv(tmp_path / "scores.csv")
    result = pcaviewer.fit(path)

    assert len(command["components"]) == result.weights.shape[1] == len(names)
    real = command["advice"]["components"]["real"]
    assert real is None if sample in ("counts", "map") else len(names) == min(max(real, 2), 10)
    for eigenvalues in (command["eigenvalues"], result.variance["eigenvalue"]):
        np.testing.assert_allclose(eigenvalues, shown.model.principal.eigenvalues)
    for other in (saved, result.scores):
        np.testing.assert_allclose(other[names], scores, atol=1e-8)
    for key in ("verdicts", "associations", "group_tests", "axes"):
        assert command["advice"][key] == window["advice"][key]
    if window["advice"]["associations"]:
        tested = associations_frame(shown)
        p = {name: column for name, column in zip(tested.names, tested.columns, strict=True) if name.endswith(" p")}
        np.testing.assert_array_equal(result.table("associations").filter(like=" p").T, list(p.values()))


def test_groups_get_no_verdict_until_the_count_is_known():
    waiting = analyse_table(read_table(WINE, ImportOptions()), {}, defer_count=True)
    assert waiting.analysis.awaits_count
    assert association_tests(waiting.analysis).p == {}
    settled = Work(waiting).advice().made_for
    assert [len(p) for p in association_tests(settled).p.values()] == [3]


@pytest.mark.parametrize(("word", "k"), [("real", 3), ("auto", 3), ("variance", 5)])
def test_the_words_for_k(word, k):
    assert pcaviewer.fit(WINE, components=word).weights.shape[1] == k


def test_auto_is_the_default_recipe():
    assert Recipe(components="auto") == Recipe()
