"""Brackets, dashes, magnitudes and flags: each is one stated choice for the file, which can be reversed."""

import numpy as np
import pandas as pd
import pytest
from support import said, table_of, variables_of

import pcaviewer

RANDOM = np.random.default_rng(4)
FOODS = pd.DataFrame(RANDOM.uniform(10, 20, (20, 4)).round(1), columns=["water", "protein", "fat", "ash"])
COUNTS = pd.DataFrame(RANDOM.integers(0, 4, (20, 4)), columns=list("abcd"))
SALES = pd.DataFrame(RANDOM.uniform(5e8, 1.5e9, (20, 3)).round(-7), columns=list("abc"))


def typed(frame, spell, every=3):
    cells = frame.astype(str)
    cells.iloc[::every] = frame.iloc[::every].map(spell)
    return cells.to_csv(index=False)


def in_letters(value):
    return f"{value / 1e9:g}B" if value >= 1e9 else f"{value / 1e6:g}M"


CASES = {
    "estimates": (FOODS, typed(FOODS, "({})".format)),
    "dash_is_zero": (COUNTS, typed(COUNTS, lambda value: str(value or "-"), 1)),
    "magnitudes": (SALES, typed(SALES, in_letters, 1)),
    "flags": (FOODS, FOODS.assign(fat=FOODS.fat.astype(str) + ["", "", " )", "", " e"] * 4).to_csv(index=False)),
}


@pytest.mark.parametrize("option", CASES)
def test_a_convention_is_followed_stated_and_can_be_declined(option):
    clean, text = CASES[option]
    table = table_of(text)
    np.testing.assert_allclose(variables_of(table), clean)
    notice = next(notice for notice in table.notices if notice.code == option.replace("_", "-"))
    assert (notice.level, dict(notice.remedy.keywords)) == ("change", {option: False})
    declined = table_of(text, **{option: False}).values
    assert declined.shape != clean.shape or not np.allclose(declined, clean)


def test_brackets_that_could_be_losses_are_asked_about():
    profits = (FOODS - 14).round(1)
    text = profits.map(lambda value: f"({-value})" if value < 0 else value).to_csv(index=False)
    np.testing.assert_allclose(variables_of(table_of(text)), profits)
    assert "Are they estimates?" in said(table_of(text), "estimates-suspected")
    np.testing.assert_allclose(variables_of(table_of(text, estimates=True)), profits.abs())


def test_a_dash_beside_zeros_stays_a_gap():
    cells = COUNTS.astype(str)
    cells.iloc[:3, 0] = "-"
    table = table_of(cells.to_csv(index=False))
    assert variables_of(table).isna().sum().sum() == 3 and not said(table, "dash-is-zero-suspected")


def test_a_trace_is_half_of_the_smallest_value():
    cells = FOODS.astype(str)
    cells.iloc[2, 0] = "Tr"
    assert variables_of(table_of(cells.to_csv(index=False))).water[2] == FOODS.water.drop(2).min() / 2


def test_a_saved_model_reads_new_rows_by_its_convention(tmp_path):
    (tmp_path / "a.csv").write_text(CASES["estimates"][1])
    (tmp_path / "new.csv").write_text("water,protein,fat,ash\n" + "({}),{},{},{}\n".format(*FOODS.iloc[1]))
    pcaviewer.fit(tmp_path / "a.csv").save("project", tmp_path / "a.pcav")
    result = pcaviewer.fit(tmp_path / "a.pcav")
    with pytest.warns(UserWarning, match="read as estimates"):
        assert result.transform(tmp_path / "new.csv").PC1.iloc[0] == pytest.approx(result.scores.PC1.iloc[1])
