"""Other columns fitted to the plane."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from support import factors, scene_of

import pcaviewer
from pcaviewer.engine.checks.plane_fit import plane_tests
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.spec import Arrows


def fitted(**keywords):
    rng, frame = np.random.default_rng(1), pd.DataFrame(factors(40, 5), columns=list("abcde"))
    frame = frame.assign(depth=frame["a"] + 0.3 * rng.normal(size=40), noise=rng.normal(size=40), arm=["x", "y"] * 20)
    frame.loc[3, "depth"] = np.nan
    return frame, pcaviewer.fit(frame, exclude=["depth", "noise"], components=3, **keywords)


@pytest.mark.parametrize("rotate", ["none", "promax"])
def test_r2_and_direction_are_those_of_a_regression(rotate):
    frame, result = fitted(rotate=rotate)
    plane = result.table("scores")[["PC1", "PC2"] if rotate == "none" else ["RC1", "RC2"]]
    found, known = result.table("plane_fit").set_index("column"), frame["depth"].notna()
    line = LinearRegression().fit(plane[known], frame["depth"][known])
    assert found.loc["depth", "r2"] == pytest.approx(line.score(plane[known], frame["depth"][known]))
    np.testing.assert_allclose(found.loc["depth"].iloc[2:], line.coef_ / np.linalg.norm(line.coef_))
    between = plane.groupby(frame["arm"]).transform("mean")
    assert found.loc["arm", "r2"] == pytest.approx(between.var().sum() / plane.var().sum())
    assert found.loc["depth", "p"] < 0.01 and found.loc["noise", "p"] > 0.05


def test_arrows_reach_the_points_and_can_be_kept_to_those_that_matter():
    analysis = fitted()[1]._analysis
    for only, count in ((False, 2), (True, 1)):
        figure = VIEWS["scores"].figure(scene_of(analysis, supplementary=True, significant_arrows=only))
        (arrows,) = (mark for mark in figure.panels[0].marks if isinstance(mark, Arrows))
        assert len(arrows.x) == count and "associated with depth (r² = " in figure.lead
        assert np.hypot(arrows.x, arrows.y).max() > 0.7 * np.abs(analysis.fitted.scores([0, 1])).max()


def test_rounded_amounts_of_a_sample_sheet_are_not_units(tmp_path):
    names = [f"s{i}" for i in range(24)]
    pd.DataFrame(factors(24, 4), columns=list("abcd")).assign(id=names).to_csv(tmp_path / "data.csv", index=False)
    ph = np.random.default_rng(0).choice(np.arange(27, 36) / 10, 24)
    pd.DataFrame({"id": names, "pH": ph, "redox": ph - 3.05}).to_csv(tmp_path / "sheet.csv", index=False)
    analysis = pcaviewer.fit(tmp_path / "data.csv", sample_sheet=tmp_path / "sheet.csv")._analysis
    assert [each.scheme for each in plane_tests(analysis, [0, 1]).comparisons.values()] == ["rows", "rows"]
