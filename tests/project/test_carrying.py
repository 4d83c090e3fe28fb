import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import lab_frame, said, table_of

import pcaviewer
from pcaviewer.engine.data.keys import keys_of
from pcaviewer.project.carrying import carried
from pcaviewer.project.keywords import applied, keywords_of
from pcaviewer.project.opening import analyse_table, refitted

FRAME = lab_frame(12)
KINDS = {
    "labelled": lambda frame: frame,
    "unlabelled": lambda frame: frame.drop(columns="sample"),
    "counted": lambda frame: frame.drop(columns="sample").assign(No=range(1, len(frame) + 1)),
    "repeated": lambda frame: frame.assign(sample=frame["sample"].replace({"S02": "S01", "S03": "S01"})),
}


def reloaded(before, after, **keywords):
    project = analyse_table(table_of(before.to_csv(index=False)), keywords)
    return refitted(project, carried(project.document, table_of(after.to_csv(index=False))))


@given(st.sampled_from(list(KINDS)), st.permutations(range(12)), st.sets(st.integers(0, 7), min_size=1, max_size=3))
def test_choices_of_rows_follow_them_through_any_reordering_and_growth(kind, order, chosen):
    numbers, after = [row + 1 for row in chosen], FRAME.iloc[order]
    label = {"label": "sample"} if kind == "repeated" else {}
    project = reloaded(
        KINDS[kind](FRAME[:8]),
        KINDS[kind](after).assign(extra=np.sin(order)),
        exclude_rows=numbers,
        named_groups={"a": numbers},
        **label,
    )
    expected = [at for at, row in enumerate(order) if row in chosen]
    assert project.analysis.excluded_rows.tolist() == expected
    assert np.flatnonzero(project.analysis.table.labels(-1).strings() == "a").tolist() == expected


def test_the_receipt_lists_what_was_added_changed_and_gone():
    after = pd.concat([FRAME[10:], FRAME[1:10]]).drop(columns="redox").assign(depth=np.cos(range(11)))
    after.loc[4, "pH"] = 9.5
    project = reloaded(FRAME[:10], after, omit=["S01", "S05"], label_offsets={"row S03": (1, 2)})
    told = {code: said(project, code).partition(": ")[2] for code in {notice.code for notice in project.notices}}
    assert (told["rows-added"], told["rows-changed"], told["rows-gone"]) == (
        "1 “S11”, 2 “S12”.",
        "6 “S05”.",
        "1 “S01”.",
    )
    assert (told["columns-added"], told["columns-changed"], told["columns-gone"]) == ("depth.", "pH.", "redox.")
    assert (told["excluded-rows-absent"][:3], project.analysis.excluded_rows.tolist()) == ("S01", [5])
    again = refitted(project, carried(project.document, table_of(FRAME.to_csv(index=False))))
    assert again.analysis.excluded_rows.tolist() == [0, 4]
    assert keywords_of(again.document, again.analysis)["label_offsets"] == {"row S03": (1, 2)}


def test_an_unlabelled_row_that_cannot_be_found_is_not_replaced_by_another():
    frame = KINDS["unlabelled"](FRAME)
    project = reloaded(frame, frame.assign(pH=frame.pH.mask(frame.index == 1, 9)), exclude_rows=[2])
    assert (len(project.analysis.excluded_rows), "cannot be found now: 2." in said(project, "rows-lost")) == (0, True)


def test_another_label_column_keeps_the_same_rows_excluded():
    project = analyse_table(table_of(FRAME.to_csv(index=False)), {"omit": ["S05"]})
    document = applied(project.document, {"label": "site"})
    assert (document.recipe.excluded, refitted(project, document).analysis.excluded_rows.tolist()) == (
        ("south #2",),
        [4],
    )


def test_keys_are_distinct_and_the_hash_is_the_stored_one():
    table = table_of("name,x\nA,1.5\nA,-0\nA #2,\nA,1.5\n")
    keys = keys_of(table, "name").of(range(4))
    assert (keys, keys_of(table, "name").row_of_each(keys).tolist()) == (["A", "A #2", "A #2 #1", "A #3"], [0, 1, 2, 3])
    assert keys_of(table, None).of([0, 3]) == ["3cdf6c458b252fae", "3cdf6c458b252fae #2"]


def test_the_api_reloads_and_replaces(tmp_path):
    FRAME[:8].to_csv(tmp_path / "a.csv", index=False)
    pcaviewer.fit(tmp_path / "a.csv", omit=["S02"], scale="pareto").save("project", tmp_path / "p.pcav")
    FRAME[::-1].to_csv(tmp_path / "a.csv", index=False)
    expected = pcaviewer.fit(FRAME.drop(index=1), scale="pareto").variance
    assert len(pcaviewer.fit(tmp_path / "p.pcav").scores) == 7
    for options in ({"reload": True}, {"replace_data": FRAME}):
        pd.testing.assert_frame_equal(pcaviewer.fit(tmp_path / "p.pcav", **options).variance, expected)
    with pytest.raises(pcaviewer.InputError, match="No row has S99"):
        pcaviewer.fit(FRAME, omit=["S99"])
