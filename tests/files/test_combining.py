"""Several files, sample sheets and non-detects."""

import numpy as np
import pandas as pd
import pytest
from support import lab_frame, said, table_of, variables_of

import pcaviewer
from pcaviewer.engine.data.source import ImportOptions, Source
from pcaviewer.files.reading import read_source, read_table


def cells(table, name):
    return table.labels(table.find(name)).strings().tolist()


def test_files_are_stacked_by_name_and_an_unreadable_one_is_named(tmp_path):
    frame = lab_frame()
    frame[:12].to_csv(tmp_path / "week2.csv", index=False)
    frame[12:].iloc[:, ::-1].drop(columns="pH").to_excel(tmp_path / "week10.xlsx", index=False)
    (tmp_path / "broken.csv").write_bytes(b"")
    table = read_table(tmp_path, ImportOptions())
    frame.loc[12:, "pH"] = np.nan
    pd.testing.assert_frame_equal(variables_of(table), frame.iloc[:, 2:])
    assert cells(table, "file") == ["week2"] * 12 + ["week10"] * 18
    assert "broken.csv" in said(table, "file-unreadable") and "pH (week10)" in said(table, "columns-lacking")


def test_spectra_are_interpolated_onto_the_range_that_they_share(tmp_path):
    for name, axis in {"a": np.arange(400, 460, 2), "b": np.arange(400, 460, 2), "c": np.arange(471, 408, -3)}.items():
        pd.DataFrame({"Wavelength (nm)": axis, "A": axis / 100 + ord(name)}).to_csv(
            tmp_path / f"{name}.txt", sep="\t", index=False
        )
    table = read_table(tmp_path, ImportOptions())
    assert list(variables_of(table)) == [f"{place} nm" for place in range(412, 460, 2)]
    np.testing.assert_allclose(variables_of(table), np.arange(412, 460, 2) / 100 + [[97], [98], [99]])
    assert "412 to 458" in said(table, "interpolated")


def joined(tmp_path, names, keys, **options):
    lab_frame(len(names)).drop(columns="site").assign(sample=names).to_csv(tmp_path / "data.csv", index=False)
    pd.DataFrame({"dose": np.arange(len(keys)) * 1.5, "id": keys}).to_csv(tmp_path / "sheet.csv", index=False)
    return read_source(
        Source(tmp_path / "data.csv", ImportOptions(sample_sheet=(str(tmp_path / "sheet.csv"),), **options))
    )


@pytest.mark.parametrize(
    "form", ["s-{}", "/runs/out/s-{}.sorted.bam", "C:\\raw\\S-{}.mzML Peak area", "Intensity s.{}"]
)
def test_the_key_is_found_behind_what_the_names_share(tmp_path, form):
    table = joined(tmp_path, [form.format(i) for i in (1, 2, 10, 11, 12)], ["s-11", "s-10", "s-2", "s-1", "s-99"])
    assert cells(table, "dose") == ["4.5", "3.0", "1.5", "0.0", ""] and "dose" not in variables_of(table)
    assert "12" in said(table, "not-in-sheet") and "s-99" in said(table, "not-in-data")


@pytest.mark.parametrize(("keys", "example"), [(["a1", "a1", "a2"], "a1"), (["m1", "m2", "m3"], "m1, m2")])
def test_a_sheet_with_repeated_or_foreign_keys_is_refused(tmp_path, keys, example):
    with pytest.raises(pcaviewer.InputError, match=example):
        joined(tmp_path, ["a1", "a2", "a3"], keys)


def test_a_project_keeps_its_sheet_and_takes_one_later(tmp_path):
    joined(tmp_path, ["a1", "a2", "a3", "a4"], ["a4", "a3", "a2", "a1"])
    pcaviewer.fit(tmp_path / "data.csv").save("project", tmp_path / "p.pcav")
    result = pcaviewer.fit(tmp_path / "p.pcav", sample_sheet=tmp_path / "sheet.csv", group="dose")
    result.save("project", tmp_path / "q.pcav")
    assert pcaviewer.fit(tmp_path / "q.pcav", reload=True).scores["dose"].tolist() == ["4.5", "3.0", "1.5", "0.0"]
    with pytest.raises(pcaviewer.InputError):
        result.save("scores", tmp_path / "sheet.csv")


@pytest.mark.parametrize("spelling", ["<LOD", "< LOQ", "BDL", "不検出"])
def test_a_non_detect_takes_half_of_its_own_variables_least_value(spelling):
    text = f"id,a,b,c\nr,{spelling},20,7\ns,4,30,<5\nt,6,,9\nu,8,50,8\n"
    np.testing.assert_array_equal(
        variables_of(table_of(text, below_limit="half"))[:3], [[2, 20, 7], [4, 30, 2.5], [6, np.nan, 9]]
    )
    assert variables_of(table_of(text, below_limit="half", transpose=True)).loc[0, "r"] == 3.5
    assert said(table_of(text, below_limit="missing"), "limits-as-gaps")


def test_nd_is_asked_about_and_new_rows_take_the_fitted_half(tmp_path):
    text = "a,b\nn.d.,20\n4,35\n6,40\n8,51\n"
    asked = next(
        notice for notice in table_of(text, below_limit="half").notices if notice.code == "doubtful-non-detects"
    )
    (tmp_path / "old.csv").write_text(text)
    (tmp_path / "new.csv").write_text("a,b\nn.d.,20\n90,1\n")
    result = pcaviewer.fit(tmp_path / "old.csv", **asked.remedy.keywords)
    with pytest.warns(UserWarning, match="non-detect"):
        assert result.transform(tmp_path / "new.csv").loc[0, "PC1"] == pytest.approx(result.scores.loc[0, "PC1"])


def test_a_file_that_departs_from_its_series_is_read_in_full(tmp_path):
    axis = np.arange(400, 440, 2)
    for name, decimal, gap in (("a", ",", ""), ("b", ",", ""), ("c", ",", "n/a"), ("d", ".", "")):
        cells = [f"{place / 8 + ord(name)}".replace(".", decimal) for place in axis]
        cells[3] = gap or cells[3]
        (tmp_path / f"{name}.csv").write_text(
            "nm;A\n" + "".join(f"{place};{cell}\n" for place, cell in zip(axis, cells, strict=True))
        )
    expected = axis / 8 + [[97], [98], [99], [100]]
    expected[2, 3] = np.nan
    np.testing.assert_array_equal(variables_of(read_table(tmp_path, ImportOptions())), expected)


def test_one_spectrum_is_projected_under_its_files_name_and_must_cover_the_range(tmp_path):
    axis, random = np.arange(400, 460, 2), np.random.default_rng(0)
    (tmp_path / "scans").mkdir()
    for name in "abcde":
        pd.DataFrame({"nm": axis, "A": random.normal(size=30)}).to_csv(tmp_path / "scans" / f"{name}.csv", index=False)
    result = pcaviewer.fit(tmp_path / "scans")
    with pytest.warns(UserWarning, match="Made one row of 1 file: c"):
        assert result.transform(tmp_path / "scans" / "c.csv").iloc[0, 0] == pytest.approx(result.scores["PC1"][2])
    pd.read_csv(tmp_path / "scans" / "c.csv")[2:].to_csv(tmp_path / "short.csv", index=False)
    with pytest.raises(pcaviewer.InputError, match="400 nm, 402 nm"):
        result.transform(tmp_path / "short.csv")
