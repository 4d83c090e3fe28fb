"""What the values say about a table, whatever its columns are called."""

import itertools

import numpy as np
import pandas as pd
import pytest
from support import factors, lab_frame, questionnaire, said, table_of, variables_of

FRAME = lab_frame(24).drop(columns=["sample", "site"])
RANDOM = np.random.default_rng(8)


def read(frame, **options):
    return table_of(frame.to_csv(index=False), **options)


def names(frame, **options):
    return list(variables_of(read(frame, **options)))


def in_front(frame, **columns):
    return pd.concat([pd.DataFrame(columns), frame], axis=1)


@pytest.mark.parametrize("codes", [np.tile([1, 2, 3], 8), np.repeat([7, 3, 9, 4], 6), np.repeat(np.arange(12), 2)])
def test_numbers_in_runs_or_cycles_are_codes(codes):
    assert names(in_front(FRAME, parcela=codes)) == list(FRAME)


def test_the_same_numbers_in_no_order_are_measured():
    assert "hojas" in names(in_front(FRAME, hojas=RANDOM.permutation([1] * 5 + [2] * 12 + [3] * 7)))


def test_a_column_that_sums_others_is_named():
    parts = pd.DataFrame(RANDOM.integers(5, 90, (24, 4)), columns=list("abcd"))
    assert "e" in said(read(parts.assign(e=parts.sum(axis=1))), "total-columns-suspected")
    assert not said(read(parts.assign(e=parts.sum(axis=1).to_numpy()[::-1])), "total-columns-suspected")


def test_errors_beside_their_measurements_are_set_aside():
    errors = {f"{name} Error": RANDOM.uniform(0.01, 0.1, 24).round(3) for name in FRAME}
    assert names(FRAME.assign(**errors)) == list(FRAME)


def test_one_continuous_column_among_ratings_is_no_item():
    items = questionnaire(80).drop(columns="gender")
    assert names(items.assign(w=RANDOM.uniform(0.3, 3, 80).round(3))) == list(items)


@pytest.mark.parametrize("heading", ["taxon", "compound"])
def test_one_word_does_not_transpose_a_table(heading):
    assert names(in_front(FRAME, **{heading: [f"kind {chr(97 + i)}" for i in range(24)]})) == list(FRAME)


def test_a_name_that_ends_in_id_keeps_its_column():
    assert "acid" in names(in_front(FRAME, acid=np.sort(RANDOM.choice(400, 24, replace=False))))


def test_answers_in_any_language_are_offered_in_the_order_that_their_use_shows():
    words = np.array(["nooit", "zelden", "soms", "vaak", "altijd"])
    items = questionnaire(400).iloc[:, :4]
    frame = items.map(lambda answer: words[answer - 1]).assign(a=RANDOM.normal(size=400), b=RANDOM.normal(size=400))
    remedy = next(notice.remedy for notice in read(frame).notices if notice.code == "shared-answers")
    scored = variables_of(read(frame, answers=tuple(remedy.keywords["answers"])))
    assert abs(np.corrcoef(scored.iloc[:, 0], items.iloc[:, 0])[0, 1]) == pytest.approx(1)


def test_a_qualified_answer_is_no_gap():
    words = np.array(["Never, but I might", "Rarely", "Sometimes", "Often", "Always"])
    items = questionnaire(60).iloc[:, :4]
    assert np.array_equal(variables_of(read(items.map(lambda answer: words[answer - 1]))), items)


def test_three_columns_of_yes_and_no_are_ones_and_zeros():
    ticks = pd.DataFrame(RANDOM.integers(0, 2, (30, 3)), columns=list("abc"))
    assert np.array_equal(variables_of(read(ticks.map(["no", "yes"].__getitem__))), ticks)


def test_numeric_keys_that_fill_a_grid_make_a_long_table():
    values = factors(12, 20).round(3)
    keys = itertools.product(range(4), range(3), range(400, 600, 10))
    long = pd.DataFrame(keys, columns=["p", "q", "r"]).assign(s=values.ravel())
    assert np.array_equal(read(long).values[:, -20:], values)


def test_a_name_labels_the_points_before_a_code_does():
    table = read(
        in_front(FRAME, code=[f"R{i:02}100" for i in range(24)], town=[f"{chr(65 + i)}ville" for i in range(24)])
    )
    assert [column.name for column in table.columns if column.role == "label"] == ["town"]


def test_a_respondent_who_dropped_out_is_no_title():
    lines = lab_frame(60).assign(note="fine").to_csv(index=False).splitlines()
    lines[20:22] = ["S20,,,,,,", "S21,north,,,,,gone"]
    table = table_of("\n".join(lines))
    assert table.n_rows >= 58 and "table" not in table.offers


def test_a_second_table_is_found_far_down_a_file():
    first = pd.DataFrame(factors(40_000, 6).round(6), columns=list("abcdef")).to_csv(index=False)
    text = f"{first}\nThe second\n{FRAME.to_csv(index=False)}"
    assert (table_of(text).n_rows, list(variables_of(table_of(text, table=2)))) == (40_000, list(FRAME))


def test_a_file_whose_columns_are_mostly_text_says_so():
    text = {name: [f"{name}{i % 17}" for i in RANDOM.integers(0, 99, 24)] for name in "uvwxyztsr"}
    assert "Only 4 of the 13" in said(read(FRAME.assign(**text)), "mostly-unanalysed")


def test_a_mean_of_other_columns_is_named_wherever_it_stands():
    months = pd.DataFrame(RANDOM.normal(size=(30, 6)).round(2), columns=list("abcdef"))
    table = read(months.assign(spring=months[["b", "c", "d"]].mean(axis=1).round(2)))
    assert said(table, "total-columns-suspected").endswith(": spring.")


def test_a_remark_after_a_row_between_spaces_is_reported_and_the_row_kept():
    lines = FRAME.to_string(index=False).splitlines()
    lines[-1] += "  Provisional"
    table = table_of("\n".join(lines))
    assert np.array_equal(table.values, FRAME) and "Provisional" in said(table, "remarks")


def test_a_code_after_the_last_item_is_no_item():
    items = pd.DataFrame(RANDOM.integers(1, 7, (300, 10)), columns=[f"{scale}{i}" for scale in "AB" for i in range(5)])
    assert names(items.assign(schooling=RANDOM.integers(1, 5, 300))) == list(items)
