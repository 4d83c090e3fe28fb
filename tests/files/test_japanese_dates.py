import pytest
import xlsxwriter

from pcaviewer.project.opening import analyse_file


@pytest.mark.parametrize("number_format", ['[$-411]ggge"年"m"月"d"日"', 31, 57])
def test_a_japanese_date_in_a_workbook_is_no_variable(tmp_path, number_format):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet, dated = book.add_worksheet(), book.add_format({"num_format": number_format})
        sheet.write_row(0, 0, ["a", "b", "c"])
        for row in range(1, 13):
            sheet.write_row(row, 0, [row * 7 % 5 + 0.5, row * 3 % 7 + 0.25])
            sheet.write_number(row, 2, 45_000 + row * 37 % 101, dated)
    assert list(analyse_file(path, {}).analysis.model.variables) == ["a", "b"]
