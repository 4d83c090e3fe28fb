import struct
import zipfile

import pytest
import xlsxwriter
import xlwt

from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files.reading import read_table


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def ods(path, row, column):
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    content = (
        f'<office:document-content><table:table table:name="a"><table:table-row>{cell}</table:table-row>'
        f'<table:table-row table:number-rows-repeated="{row - 2}"><table:table-cell/></table:table-row>'
        f'<table:table-row><table:table-cell table:number-columns-repeated="{column - 1}"/>{cell}</table:table-row>'
        "</table:table></office:document-content>"
    )
    zipped(path, {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def xlsx(path, row, column):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, 1)
        sheet.write(row - 1, column - 1, 1)


def xlsb(path, row, column):
    records = struct.pack("<BBI", 0, 4, row - 1) + struct.pack("<BBIId", 5, 16, column - 1, 0, 1.0)
    zipped(path, {"[Content_Types].xml": "", "xl/worksheets/sheet1.bin": records})


def xls(path, row, column):
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    for line in range(4):
        for place in range(3):
            sheet.write(line, place, (line + 1.5) ** place if line else "abc"[place])
    sheet.write(row - 1, column - 1, 1)
    book.save(path)


@pytest.mark.parametrize("write", [ods, xlsx, xlsb])
def test_a_sheet_past_the_limit_is_refused_unloaded(tmp_path, write):
    write(tmp_path / "book", 90_000, 1000)
    with pytest.raises(InputError, match="90,000 rows of 1,000 columns; the limit is 50,000,000"):
        read_table(tmp_path / "book", ImportOptions())


@pytest.mark.parametrize("write", [ods, xlsx, xlsb, xls])
def test_a_stray_cell_is_named(tmp_path, write):
    write(tmp_path / "book", 65_000, 250)
    with pytest.raises(InputError, match="row 65,000 and column 250"):
        read_table(tmp_path / "book", ImportOptions())


def test_an_ordinary_xls_file_is_read(tmp_path):
    xls(tmp_path / "book.xls", 5, 3)
    assert read_table(tmp_path / "book.xls", ImportOptions()).values[0].tolist() == [1, 2.5, 6.25]
