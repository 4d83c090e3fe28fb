"""Each sample gets its own data: from its sheet, from other files, and after a reload."""

import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import lab_frame, said, table_of, variables_of

import pcaviewer
from pcaviewer.engine.data.source import ImportOptions, Source
from pcaviewer.files.combine.sample_sheet import with_sample_sheet
from pcaviewer.files.reading import read_source

FRAME = lab_frame(20).drop(columns="site")
ARMS = pd.DataFrame({"sample": FRAME["sample"], "arm": ["case"] * 8 + ["control"] * 12})


def arms(data, sheet, key=None):
    table = with_sample_sheet(table_of(data.to_csv(index=False)), table_of(sheet.to_csv(index=False)), key)
    return table.labels(table.find("arm")).strings().tolist()


def counted(frame, name):
    return frame.assign(**{name: range(1, len(frame) + 1)})[[name, *frame]]


@given(st.sampled_from(["", "No", "id"]), st.permutations(range(20)), st.integers(0, 19), st.booleans())
def test_a_mistyped_name_does_not_make_a_counter_the_key(counter, order, mistyped, sorted_later):
    sheet = ARMS.assign(sample=ARMS["sample"].mask(ARMS.index == mistyped, "S9x")).iloc[order]
    sheet = counted(sheet, counter).sort_values("arm") if sorted_later else counted(sheet, counter)
    assert arms(counted(FRAME, counter), sheet) == ARMS.arm.mask(ARMS.index == mistyped, "").tolist()


def test_two_counters_are_a_key_only_on_request():
    data, sheet = counted(FRAME.drop(columns="sample"), "id"), counted(ARMS[["arm"]], "id")
    with pytest.raises(pcaviewer.InputError, match="only by row number"):
        arms(data, sheet)
    assert arms(data, sheet, "id") == arms(data, sheet[::-1]) == ARMS.arm.tolist()


def test_the_window_asks_before_it_joins_by_row_number(user, tmp_path):
    counted(FRAME.drop(columns="sample"), "id").to_csv(tmp_path / "data.csv", index=False)
    counted(ARMS[["arm"]], "id").to_csv(tmp_path / "sheet.csv", index=False)
    user.drop(tmp_path / "data.csv")
    user.drop(tmp_path / "sheet.csv")
    user.accept("Those are the samples’ IDs")
    assert "arm" in user.session.document.table.positions


@pytest.mark.parametrize(
    ("names", "keys", "expected"),
    [
        (["p1/A0", "p1/A1", "p2/A0", "p2/A2"], ["p1/A0", "p1/A1", "p1/A2"], ["a", "b", "", ""]),
        (["p1/A0", "p2/A0", "p1/A1", "p1/A2"], ["A0", "A1", "A2"], ["", "", "b", "c"]),
        (["s-1", "s.1", "S_2", "s-3"], ["s-1", "s-2", "s-3"], ["a", "", "b", "c"]),
        (["/x/raw/A0", "/x/raw/A1", "/x/raw/A2"], ["C:\\raw\\A2", "C:\\raw\\A1", "C:\\raw\\A0"], ["c", "b", "a"]),
    ],
)
def test_a_loosened_match_stays_one_to_one(names, keys, expected):
    data, sheet = FRAME[: len(names)].assign(sample=names), pd.DataFrame({"sample": keys, "arm": list("abc")})
    assert arms(data, sheet) == expected


def with_unit(frame, unit, in_cells):
    if in_cells:
        return frame.assign(nitrate=frame.nitrate.astype(str) + f" {unit}").to_csv(index=False)
    header, _, body = frame.to_csv(index=False).partition("\n")
    return f"{header}\n,({unit}),-,(uS/cm),(mV)\n{body}"


@pytest.mark.parametrize("in_cells", [True, False])
@pytest.mark.parametrize(("unit", "mixed"), [("g/L", True), ("ug/l", False)])
def test_units_are_compared_between_files(tmp_path, in_cells, unit, mixed):
    old, new = tmp_path / "old.csv", tmp_path / "new.csv"
    old.write_text(with_unit(FRAME[:16], "µg/L", in_cells), "utf-8")
    new.write_text(with_unit(FRAME[16:], unit, in_cells), "utf-8")
    table = read_source(Source.of([new, old], ImportOptions()))
    assert variables_of(table).nitrate.isna().tolist() == [mixed] * 4 + [False] * 16
    assert bool(said(table, "other-unit")) == mixed

    pcaviewer.fit(old).save("project", tmp_path / "p.pcav")
    model = pcaviewer.fit(tmp_path / "p.pcav")
    with pytest.warns(UserWarning):
        got = model.transform(new)
        expected = model.transform(FRAME[16:].assign(nitrate=np.nan) if mixed else FRAME[16:])
    np.testing.assert_allclose(got, expected)


def test_the_decimal_mark_carries_to_files_that_leave_it_open(tmp_path):
    values = np.random.default_rng(0).integers(1000, 9999, (12, 3)).astype(float)
    values[0, 0] += 0.5

    def write(name, rows):
        cells = [[f"{value:,.1f}".removesuffix(".0").translate({44: ".", 46: ","}) for value in row] for row in rows]
        (tmp_path / name).write_text("\n".join(map(";".join, [list("abc"), *cells])))
        return tmp_path / name

    shown, open_ = write("shown.csv", values[:9]), write("open.csv", values[9:])
    np.testing.assert_array_equal(read_source(Source.of([open_, shown], ImportOptions())).values[:3], values[9:])
    pcaviewer.fit(shown).save("project", tmp_path / "p.pcav")
    model = pcaviewer.fit(tmp_path / "p.pcav")
    for new in (open_, pd.read_csv(open_, sep=";", dtype=str)):
        with pytest.warns(UserWarning, match="separators"):
            np.testing.assert_allclose(model.transform(new), model.transform(values[9:]))


@pytest.mark.parametrize("kind", ["frame", "parquet", "csv"])
def test_long_identifiers_stay_whole(tmp_path, kind):
    ids = [7, 81, *(2**60 + 3 * at for at in range(18))]
    data = FRAME.drop(columns="sample").assign(id=ids)
    if kind != "frame":
        getattr(data, f"to_{kind}")(data := tmp_path / f"t.{kind}", index=False)
    assert pcaviewer.fit(data, memory=0).scores["id"].tolist() == list(map(str, ids))


@pytest.mark.parametrize("memory", [None, 0])
@pytest.mark.parametrize(("labels", "omitted"), [(["A", "A"], "A #2"), (["B", "A"], "A")])
def test_an_exclusion_stays_with_its_replicate(tmp_path, memory, labels, omitted):
    frame, path = FRAME.assign(sample=[*labels, *FRAME["sample"][2:]]), tmp_path / "t.csv"
    frame[:-1].to_csv(path, index=False)
    pcaviewer.fit(path, omit=[omitted], label="sample", memory=memory).save("project", tmp_path / "p.pcav")
    pd.concat([frame[-1:].assign(sample="A"), frame[:-1]]).to_csv(path, index=False)
    assert pcaviewer.fit(tmp_path / "p.pcav", reload=True).scores.index.tolist() == [0, 1, *range(3, 20)]


def test_a_changed_replicate_on_disk_is_not_replaced_by_its_twin(tmp_path):
    frame, path = FRAME.assign(sample=["A", "A", *FRAME["sample"][2:]]), tmp_path / "t.csv"
    frame.to_csv(path, index=False)
    pcaviewer.fit(path, omit=["A"], label="sample", memory=0).save("project", tmp_path / "p.pcav")
    frame[1:].to_csv(path, index=False)
    again = pcaviewer.fit(tmp_path / "p.pcav", reload=True)
    assert len(again.scores) == 19 and any("cannot be told now" in notice for notice in again.notices)


@pytest.mark.parametrize("memory", [None, 0])
def test_a_project_finds_its_files_in_a_copied_folder_and_names_no_other(tmp_path, memory):
    first, copy = tmp_path / "private", tmp_path / "copy"
    (first / "data").mkdir(parents=True)
    FRAME.to_csv(first / "data" / "t.csv", index=False)
    ARMS.to_csv(first / "sheet.csv", index=False)
    fitted = pcaviewer.fit(first / "data" / "t.csv", sample_sheet=first / "sheet.csv", memory=memory)
    fitted.save("project", first / "p.pcav")
    assert "private" not in zipfile.Path(first / "p.pcav", "project.json").read_text()
    shutil.copytree(first, copy)
    for name in ("data/t.csv", "sheet.csv"):
        with pytest.raises(pcaviewer.InputError, match="data file itself"):
            pcaviewer.fit(copy / "p.pcav").save("scores", copy / name)
    FRAME[:15].to_csv(copy / "data" / "t.csv", index=False)
    assert len(pcaviewer.fit(copy / "p.pcav", reload=True).scores) == 15


def test_no_option_of_the_analysis_changes_the_reading(tmp_path):
    counts = np.random.default_rng(0).poisson(np.geomspace(5, 5000, 40)[:, None], (40, 6))
    genes = pd.DataFrame(counts, columns=["ko1", "ko2", "ko3", "wt1", "wt2", "wt3"])
    genes.set_axis([f"ENSG{at:011d}" for at in range(40)]).to_csv(path := tmp_path / "t.csv", index_label="gene")
    assert len(pcaviewer.fit(path, exclude_rows=[2]).scores) == 5
    assert len(pcaviewer.fit(path, exclude_rows=[2], as_is=True).scores) == 39
    with pytest.raises(pcaviewer.InputError, match="no column “ko1”"):
        pcaviewer.fit(path, exclude=["ko1"])


def test_a_data_frame_is_taken_as_given_with_the_warnings_of_its_file():
    numbers = FRAME.drop(columns="sample")
    assert any("read as a correlation matrix" in notice for notice in pcaviewer.fit(numbers.corr()).notices)
    coded = pcaviewer.fit(numbers.assign(Judge=[1, 2] * 10, pH=numbers.pH.mask(numbers.index == 3, -999)))
    assert "Judge" in coded.weights.index
    assert all(any(word in notice for notice in coded.notices) for word in ("Judge", "-999"))


def test_files_of_one_name_keep_the_folders_that_tell_them_apart(tmp_path):
    paths = [tmp_path / "ctrl" / "rep0.csv", tmp_path / "treated" / "rep0.csv", tmp_path / "ctrl" / "rep1.csv"]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        FRAME.to_csv(path, index=False)
    table = read_source(Source.of(paths, ImportOptions()))
    assert table.labels(table.find("file")).levels.tolist() == ["ctrl/rep0", "treated/rep0", "rep1"]
