"""From raw exports to a finding, through real events."""

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from support import said

from pcaviewer.files.samples import SAMPLES
from pcaviewer.gui.views.prepare.conditions import ConditionDialog
from pcaviewer.results.catalogue import TABLES
from pcaviewer.results.significance import association_sentences


def steps(user):
    return [step.text for step in user.session.document.recipe.steps]


def separation(user, column):
    analysis = user.session.analysis
    scores = pd.Series(analysis.fitted.scores([0])[0])
    groups = analysis.table.labels(analysis.table.find(column)).take(analysis.fitted.rows).strings()
    return scores.groupby(groups).transform("mean").var() / scores.var()


def test_counts_and_a_sample_sheet_become_a_batch_corrected_plot(user):
    user.drop(SAMPLES["counts"].path / "counts.csv")
    assert "follows the rows’ totals" in user.window.strip.message.text() and not steps(user)
    user.click("usual_steps")
    user.drop(SAMPLES["counts"].path / "samples.csv")
    assert "18 of the 18 rows" in user.complaint
    user.accept("Add its columns")
    user.add_step("Logarithms", "Remove batch")
    assert steps(user) == ["size-factors", "vst", "batch:batch", "top:500"]
    assert user.plot.figure.legend.title == "condition"
    assert separation(user, "condition") > 0.95 and separation(user, "batch") < 0.01
    assert not said(user.session.fit, "batch-caution")
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert "condition" not in user.session.analysis.table.positions


def test_metabolites_give_a_p_value_and_the_variables_that_differ(user):
    user.drop(SAMPLES["metabolites"].path)
    user.click("usual_steps")
    user.wait(checks=True)
    assert steps(user) == ["present:0.5", "floor:0.5", "pqn", "log10"]
    assert user.find("apply_recommendation").text() == "✓ In use"
    assert "p ≤ 0.001" in association_sentences(user.session.analysis)[0]
    user.show("explain")
    left, top, _, _ = user.plot.figure_layout.legend.entries[0]
    user.click_plot(user.plot.mapFromScene(left + 9, top + 9))
    planted = pd.read_csv(SAMPLES["metabolites"].path).columns[2:][3::8]
    assert {name for _, name in user.plot.figure.panels[1].y.ticks[:6]} <= set(planted)


def write_spectra(folder, rows, wavelengths):
    folder.mkdir()
    for name, row in rows.iterrows():
        pd.DataFrame({"nm": wavelengths, "absorbance": row.to_numpy()}).to_csv(folder / f"{name}.csv", index=False)


def test_a_folder_of_spectra_is_cut_differentiated_cleaned_and_used_on_a_new_batch(user, tmp_path):
    spectra, wavelengths = pd.read_csv(SAMPLES["spectra"].path, index_col=0).iloc[:, 1:], np.arange(1100, 2500, 8)
    spectra.iloc[7, 30:40] += 0.8
    write_spectra(tmp_path / "scans", spectra[:40], wavelengths)
    write_spectra(tmp_path / "later", spectra[40:43], wavelengths + 0.05)
    user.drop(tmp_path / "scans")
    user.show("spectra")
    user.drag([user.spot(1850, 0.8), user.spot(1950, 0.8), user.spot(2050, 0.8)])
    user.pick("Cut")
    user.add_step("Spectra", "Savitzky")
    cut = user.session.document.recipe.steps[0]
    assert abs(cut.low - 1850) < 6 and abs(cut.high - 2050) < 6
    assert not any(line.x.min() < 1950 < line.x.max() for line in user.plot.figure.panels[1].marks)
    user.show("outliers")
    user.wait(checks=True)
    points = user.plot.figure.panels[0].marks[0]
    user.click_plot(user.spot(points.x[points.y.argmax()], points.y.max()))
    user.press("Del")
    assert user.session.document.recipe.excluded == ("S08",)
    user.click(user.workspace.prepare.steps.rows[1].title)
    assert user.workspace.stage.shown_view == "steps" and "Savitzky" in user.plot.figure.lead
    user.drop(tmp_path / "later")
    user.accept("Project as new rows")
    assert len(user.session.fit.new_rows.rows) == 3
    assert "interpolated" in " ".join(notice.message for notice in user.session.fit.receipt)


def test_concentrations_with_non_detects_become_a_log_ratio_biplot_of_one_rock(user, tmp_path):
    values = np.exp(np.random.default_rng(0).normal([4, 2.6, 1.5, 0.5, -1], 0.3, (36, 5))).round(2)
    frame = pd.DataFrame(values, columns=["SiO2", "Al2O3", "CaO", "MgO", "TiO2"]).astype(object)
    frame.loc[[3, 6], "TiO2"] = "<LOD"
    frame.assign(rock=["granite", "basalt", "slate"] * 12).to_csv(tmp_path / "rocks.csv", index=False)
    user.drop(tmp_path / "rocks.csv")
    user.click("usual_steps")
    user.show("biplot")
    user.legend_menu("granite")
    user.pick("Only this group")
    assert [entry.text for entry in user.plot.figure.legend.entries] == ["granite"]
    values[[3, 6], 4] = np.delete(values[:, 4], [3, 6]).min() / 2
    ratios = np.log(values[::3]) - np.log(values[::3]).mean(axis=1, keepdims=True)
    np.testing.assert_allclose(np.array(TABLES["prepared"].build(user.session.fit.results).columns[-5:]).T, ratios)

    user.add_step("Filter")
    dialog = user.window.findChild(ConditionDialog)
    user.choose(dialog.column, "SiO2")
    QTest.keyClicks(dialog.value, "50")
    QTest.keyClick(dialog.value, Qt.Key.Key_Return)
    user.wait()
    assert user.session.analysis.model.n_rows == (values[::3, 0] >= 50).sum()


def test_a_pinned_recipe_stays_beside_the_current_one(user):
    user.drop(SAMPLES["metabolites"].path)
    user.show("compare")
    user.click("pin")
    user.click("usual_steps")
    pinned, current = (panel for panel in user.plot.figure.panels if panel.equal)
    assert (pinned.title, current.title) == ("Kept settings", "Current") and pinned.x.title != current.x.title
    points = pinned.marks[0]
    user.click_plot(user.spot(points.x.max(), points.y[points.x.argmax()]))
    assert user.selected == [points.rows[points.x.argmax()]]


def test_a_proposal_can_be_declined_and_comes_back_with_undo(user):
    user.drop(SAMPLES["metabolites"].path)
    user.click("decline_kind")
    assert not user.find("usual_steps").isVisible() and not steps(user)
    user.press("Ctrl+Z")
    assert user.find("usual_steps").isVisible()
