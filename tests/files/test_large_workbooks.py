import datetime
import re
import time
import zipfile

import numpy as np
import psutil
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook
from xlsxwriter.utility import xl_rowcol_to_cell

from pcaviewer.base.notices import Cancelled, InputError, no_progress
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files.formats import cells
from pcaviewer.files.formats.workbooks import extents, workbook, xlsx_numbers, xlsx_pieces
from pcaviewer.files.formats.workbooks.book import Book
from pcaviewer.files.formats.workbooks.sheet_parts import sheet_parts
from pcaviewer.files.reading import read_table

VALUES = np.random.default_rng(0).normal(size=(300, 4)).round(5)
SITES = ["北", "south", "east"]


@pytest.fixture
def path(tmp_path):
    """Below a title and beside an empty column, with each site merged over its hundred rows."""
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Measured in spring")
        sheet = book.add_worksheet("Data")
        sheet.write(0, 1, "Soil survey")
        sheet.write_row(2, 1, ["site", "a", "b", "c", "d"])
        for at, site in enumerate(SITES):
            sheet.merge_range(3 + 100 * at, 1, 102 + 100 * at, 1, site)
        for line, row in enumerate(VALUES, 3):
            sheet.write_row(line, 2, row)
    return tmp_path / "book.xlsx"


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setattr(workbook, "_SMALL_BYTES", 0)


def read(path, progress=no_progress):
    table = read_table(path, ImportOptions(), progress)
    np.testing.assert_array_equal(table.values, VALUES)
    assert list(table.columns[0].text.levels[table.columns[0].text.codes]) == list(np.repeat(SITES, 100))
    return [notice.message for notice in table.notices]


@pytest.mark.parametrize("size", [1000, 3001, 7000])
def test_a_sheet_in_pieces_is_the_sheet(path, monkeypatch, size):
    whole, cut, counts = read(path), xlsx_pieces._cut_between_rows, []

    def counted(file, _size):
        pieces = list(cut(file, size))
        counts.append(len(pieces))
        return pieces

    monkeypatch.setattr(xlsx_pieces, "PIECE_BYTES", size)
    monkeypatch.setattr(xlsx_numbers, "_STRETCH_BYTES", size)
    monkeypatch.setattr(xlsx_pieces, "_cut_between_rows", counted)
    assert read(path) == whole
    assert counts[-1] > 1


def test_a_sheet_whose_tags_have_a_prefix_is_cut_too(path, monkeypatch):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(prefixed := path.with_name("x.xlsx"), "w") as new:
        for name in old.namelist():
            xml = old.read(name)
            new.writestr(name, re.sub(rb"(</?)(?=\w)", rb"\1x:", xml) if name.endswith("sheet2.xml") else xml)
    whole = read(path)
    monkeypatch.setattr(xlsx_pieces, "PIECE_BYTES", 3000)
    monkeypatch.setattr(xlsx_numbers, "_STRETCH_BYTES", 500)
    assert read(prefixed) == whole
    assert len(Book(prefixed).cells("Data", no_progress).blocks) > 1


def test_a_process_reads_the_same_and_then_ends(path, monkeypatch):
    here, before = read(path), psutil.Process().children()
    monkeypatch.setattr(workbook, "_SMALL_BYTES", 0)
    assert read(path) == here
    assert psutil.Process().children() == before


@pytest.mark.parametrize("crash", [False, True])
def test_a_cancelled_or_crashed_process_is_gone(path, in_process, crash):
    before = psutil.Process().children()

    def progress(_share):
        for child in set(psutil.Process().children()) - set(before):
            if not crash:
                raise Cancelled
            child.kill()
            time.sleep(0.01)

    with pytest.raises(InputError if crash else Cancelled):
        read(path, progress)
    assert psutil.Process().children() == before


@pytest.mark.parametrize("decimal", [".", ","])
def test_numbers_in_arrays_are_read_as_their_text_is(tmp_path, monkeypatch, decimal):
    random = np.random.default_rng(1)
    odd = ["<0.5", "n.d.", f"2{decimal}5", "NA", None, True, "=1/0", datetime.date(2020, 1, 2), 1e-7, -0.0, 1e22]
    with xlsxwriter.Workbook(tmp_path / "odd.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(1, 0, ["sample", "site", "late", "a", "b", "c"])
        for line, row in enumerate(VALUES, 2):
            late = row[0] if line < 50 else f"word {line}"
            sheet.write_row(line, 0, [line / 2 if line % 7 == 0 else f"S{line}", None, late, *row[1:]])
            if line % 4 == 0:
                sheet.write(line, random.integers(3, 6), odd[random.integers(len(odd))])
        for at, site in enumerate([*SITES[:2], 2.5]):
            sheet.merge_range(2 + 100 * at, 1, 101 + 100 * at, 1, site)
    monkeypatch.setattr(cells, "_BATCH_CELLS", 240)
    as_text = read_table(tmp_path / "odd.xlsx", ImportOptions(decimal=decimal))
    monkeypatch.setattr(workbook, "MOST_TYPED_CELLS", 0)
    monkeypatch.setattr(xlsx_pieces, "PIECE_BYTES", 5000)
    monkeypatch.setattr(xlsx_numbers, "_STRETCH_BYTES", 2000)
    as_arrays = read_table(tmp_path / "odd.xlsx", ImportOptions(decimal=decimal))

    def words(table):
        texts = [(one.name, one.text and list(one.text.strings())) for one in table.columns]
        return texts, [notice.message for notice in table.notices]

    assert as_arrays.typed is None and as_text.typed is not None
    assert as_arrays.values.tobytes() == as_text.values.tobytes()
    assert words(as_arrays) == words(as_text)


def test_the_quick_search_for_a_sheets_extent_agrees_with_the_general_one():
    random = np.random.default_rng(2)
    ends = [b"><v>1</v></c>", b' s="2"/>', b"/>", b' t="str"><f t="shared"/><v>a c b</v></c>']
    for _ in range(50):
        places = zip(
            random.integers(10 ** random.integers(1, 7), size=20), random.integers(16384, size=20), strict=True
        )
        xml = b"".join(b'<c r="%b"%b' % (xl_rowcol_to_cell(*at).encode(), ends[random.integers(4)]) for at in places)
        assert extents._usual_extent(xml) == extents._any_extent(xml)
    for unusual in (b"<c r='B2'>", b'<c s="1" r="B2">', b'<x:c r="B2">', b'<c\nr="B2">', b'<c r="B1234567890">'):
        assert extents._usual_extent(xml + unusual) is None


@pytest.mark.parametrize(
    "oddity",
    [
        "",
        "<c><v>7</v></c>",
        '<c r="H{row}"><v>seven</v></c>',
        '<c r="ZZ{row}"><v>7</v></c>',
        '<c r="B{row}"><v>7</v></c><c r="C{row}" t="str"><v>again</v></c>',
        '<!-- </row><c r="H{row}"><v>7</v></c> -->',
    ],
)
def test_numbers_taken_from_the_xml_are_those_that_calamine_reads(tmp_path, monkeypatch, oddity):
    with xlsxwriter.Workbook(tmp_path / "styles.xlsx") as book:
        sheet = book.add_worksheet()
        for column, style in enumerate(["0.00", "yyyy-mm-dd", "[h]:mm"]):
            sheet.write(0, column, 1, book.add_format({"num_format": style}))
    attributes = ["", "", ' t="n"', ' s="1"', ' s="1" t="n"', ' s="2"', ' s="3"', ' s="99"', ' t="str"']
    random, rows = np.random.default_rng(3), []
    for row in range(2, 150):
        contents = [f"<v>{random.normal() * 1000!r}</v>"] * 5 + ["<v>1E-3</v>", "<v>-0</v>", "<f>1</f><v>1</v>", ""]
        typed = (f'<c r="{at}{row}"{random.choice(attributes)}>{random.choice(contents)}</c>' for at in "BCDEFG")
        rows.append(f'<row r="{row}">{"".join(typed)}{oddity.format(row=row) * (row == 70)}</row>')
    with zipfile.ZipFile(tmp_path / "styles.xlsx") as old, zipfile.ZipFile(path := tmp_path / "new.xlsx", "w") as new:
        for name in old.namelist():
            xml = f"<worksheet><sheetData>{''.join(rows)}</sheetData></worksheet>"
            new.writestr(name, xml if name.endswith("sheet1.xml") else old.read(name))
    monkeypatch.setattr(xlsx_pieces, "PIECE_BYTES", 5000)
    monkeypatch.setattr(xlsx_numbers, "_STRETCH_BYTES", 2000)
    found = Book(path).cells("Sheet1", no_progress)
    (part,) = sheet_parts(found)
    read = np.where(np.isnan(part.numbers), part.others, part.numbers).tolist()
    assert any(block.others is None for block in found.blocks)
    sheet = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False)
    assert repr(read[1:]) == repr(sheet.to_python())
