import csv
import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from support import lab_frame, said, variables_of

from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files import limits
from pcaviewer.files.formats import delimited, text_source
from pcaviewer.files.reading import read_table

NAMES = {
    "utf-8": ["δ13C (‰)", "気温", "pH", "a b", "Écart"],
    "utf-8-sig": ["δ13C (‰)", "気温", "pH", "a b", "Écart"],
    "utf-16": ["δ13C (‰)", "気温", "pH", "a b", "Écart"],
    "cp932": ["気温（℃）", "降水量", "面積（㎡）", "湿度", "人口増減率"],
    "cp1252": ["Température (°C)", "Acidité", "Conductivité (µS)", "Oxygène", "Écart"],
}


def read(path, **options):
    return read_table(path, ImportOptions(**options))


@pytest.fixture
def small_slabs(monkeypatch):
    """Makes a small file take the route of a large one."""
    for name, size in (("WHOLE_HEAD_BYTES", 0), ("HEAD_BYTES", 300), ("SLAB_BYTES", 700)):
        monkeypatch.setattr(text_source, name, size)


@given(
    st.integers(0, 10**6),
    st.sampled_from(",;\t| "),
    st.sampled_from(".,"),
    st.sampled_from(list(NAMES)),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sets(st.sampled_from(["title", "labels", "gaps", "thousands", "gzip", "footnote", "slabs"])),
)
def test_random_tables_in_random_dialects_come_back_equal(
    tmp_path_factory, seed, delimiter, mark, encoding, end, quoting, extras
):
    random = np.random.default_rng(seed)
    n, p = int(random.integers(8, 90)), int(random.integers(2, 6))
    values = (random.standard_normal((n, p)) * 10.0 ** random.integers(0, 5, p)).round(2)
    if "gaps" in extras:
        values[random.choice(n, 2, replace=False), random.integers(p, size=2)] = np.nan
    swap = str.maketrans(".,", ",.") if mark == "," else {}
    pattern = "{:,.2f}" if "thousands" in extras else "{:.2f}"
    rows = [
        NAMES[encoding][:p],
        *(["NA" if np.isnan(value) else pattern.format(value).translate(swap) for value in row] for row in values),
    ]
    labels = ["name", *(f'it"s {i}' if i % 7 == 3 else f"S{i}" for i in range(n))]
    rows = [[label, *row] for label, row in zip(labels, rows, strict=True)] if "labels" in extras else rows
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end, quoting=quoting).writerows(
        [["Results"], []] * ("title" in extras) + rows + [["Provisional"]] * ("footnote" in extras)
    )
    data, path = text.getvalue().encode(encoding), tmp_path_factory.mktemp("dialect") / "table.dat"
    path.write_bytes(gzip.compress(data) if "gzip" in extras else data)
    with pytest.MonkeyPatch.context() as patch:
        for name, size in (
            (("WHOLE_HEAD_BYTES", 0), ("HEAD_BYTES", 200), ("SLAB_BYTES", 300)) if "slabs" in extras else ()
        ):
            patch.setattr(text_source, name, size)
        # With so little text beyond ASCII a legacy encoding is a guess, so there it is named.
        table = read(path, encoding=encoding if encoding.startswith("cp") and p < 5 else None)
    assert_frame_equal(variables_of(table), pd.DataFrame(values, columns=NAMES[encoding][:p]))
    assert "labels" not in extras or table.labels(0).strings().tolist() == labels[1:]


@pytest.mark.parametrize("arrow_columns", [1000, 1])
def test_late_surprises_in_a_large_file(tmp_path, small_slabs, monkeypatch, arrow_columns):
    monkeypatch.setattr(delimited, "MOST_ARROW_COLUMNS", arrow_columns)
    frame = lab_frame(400).assign(remark=[""] * 100 + [f"note {i % 9}" for i in range(300)])
    written = frame.astype(object)
    written.loc[390, "pH"], written.loc[300, "site"], written.loc[200, "site"] = "<LOD", "北", "two\nlines"
    written.to_csv(tmp_path / "t.csv", index=False)
    frame.loc[390, "pH"] = frame.pH.drop(390).min() / 2
    table = read(tmp_path / "t.csv")
    assert_frame_equal(variables_of(table), frame.iloc[:, 2:6])
    assert [table.cell_text(300, 1), table.cell_text(200, 1), table.cell_text(399, 6)] == ["北", "two\nlines", "note 2"]
    assert "pH (1)" in said(table, "below-limit")


@pytest.mark.parametrize(
    ("damage", "cause"), [('S1,a,1,2,3,"4', "Line 301 opens a quote"), ("S1,a,1,2,3,4,5", "Line 301 has 7 cells")]
)
def test_late_damage_is_refused_by_line(tmp_path, small_slabs, damage, cause):
    lines = lab_frame(400).to_csv(index=False).splitlines()
    (tmp_path / "t.csv").write_text("\n".join([*lines[:300], damage, *lines[300:]]))
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "t.csv")


def test_a_large_file_can_be_transposed(tmp_path, small_slabs):
    frame = pd.DataFrame(np.random.default_rng(0).random((6, 200)).round(3), [f"S{i}" for i in range(6)]).add_prefix(
        "gene"
    )
    frame.T.to_csv(tmp_path / "t.csv")
    assert_frame_equal(variables_of(read(tmp_path / "t.csv", transpose=True)), frame.reset_index(drop=True))


def test_a_wrong_encoding_is_refused_by_line(tmp_path):
    (tmp_path / "t.csv").write_bytes("a,b\n1,2\né,3\n".encode("cp1252"))
    with pytest.raises(InputError, match="Line 3 is not utf-8"):
        read(tmp_path / "t.csv", encoding="utf-8")


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_workbook_opens_at_its_first_table_of_numbers(tmp_path, suffix):
    path, frame = tmp_path / f"t.{suffix}", lab_frame()
    with pd.ExcelWriter(path, engine="odf" if suffix == "ods" else "xlsxwriter") as book:
        pd.DataFrame({"about": ["Nothing here"]}).to_excel(book, sheet_name="Notes", index=False)
        frame.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
        frame[:10].to_excel(book, sheet_name="More", index=False)
    assert_frame_equal(variables_of(read(path)), frame.iloc[:, 2:])
    assert (read(path).sheets, read(path, sheet="More").n_rows) == (("Notes", "Data", "More"), 10)
    with pytest.raises(InputError, match="The sheets are Notes, Data, More"):
        read(path, sheet="Other")


def test_parquet_keeps_its_index_as_labels(tmp_path):
    frame = lab_frame().set_index("sample").rename_axis(None).assign(when=pd.Timestamp("2026-01-05"))
    frame.to_parquet(tmp_path / "t.parquet")
    table = read(tmp_path / "t.parquet")
    assert [own.role for own in table.columns] == ["label", "group", *["variable"] * 4, "unused"]
    np.testing.assert_array_equal(variables_of(table), frame.iloc[:, 1:5])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 9, "binary"),
        (b"PK\x03\x04 cut off", "damaged"),
        (b"PAR1\x15 cut off", "damaged"),
        (gzip.compress(b"a,b\n1,2\n" * 99, mtime=0)[:-20], "cannot be read"),
        (b"\x89PNG cut off", "not a PNG"),
    ],
)
def test_damaged_files(tmp_path, data, cause):
    (tmp_path / "t.csv").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "t.csv")


def test_limits(tmp_path, monkeypatch):
    (tmp_path / "wide.csv").write_text("1.5," * 200_001 + "\n")
    with pytest.raises(InputError, match="the limit is 200,000"):
        read(tmp_path / "wide.csv")
    with xlsxwriter.Workbook(tmp_path / "sparse.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)
    with pytest.raises(InputError, match="the limit is 50,000,000 cells"):
        read(tmp_path / "sparse.xlsx")
    monkeypatch.setattr(limits, "MOST_EXPANDED_BYTES", 2_000_000)
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(b"1,2\n" * 10**6))
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 3_000_000)
    for name in ("bomb.gz", "bomb.xlsx"):
        with pytest.raises(InputError, match="more than 2 MB"):
            read(tmp_path / name)


@pytest.mark.parametrize("note", ["short", "long" * 100, '"two,\nlines"', "気温"])
def test_blocks_within_a_slab_do_not_show(tmp_path, monkeypatch, small_slabs, note):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 60)
    monkeypatch.setattr(delimited, "_BLOCK_BYTES_A_COLUMN", 0)
    notes = [note if row % 7 == 0 else "none given" for row in range(200)]
    path = tmp_path / "notes.csv"
    path.write_bytes(("a,b,note\n" + "".join(f"{i}.5,{i % 9}.25,{own}\n" for i, own in enumerate(notes))).encode())
    table = read(path)
    assert table.values.tolist() == [[i + 0.5, i % 9 + 0.25] for i in range(200)]
    assert table.labels(2).strings().tolist() == [own.strip('"') for own in notes]
