import time

import numpy as np
import psutil
import pytest
import xlsxwriter

from pcaviewer.base.notices import Cancelled, InputError, no_progress
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files.formats.workbooks import workbook, xlsx_pieces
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


@pytest.mark.parametrize("size", [1000, 7001, 30_000])
def test_a_sheet_in_pieces_is_the_sheet(path, monkeypatch, size):
    whole, cut, counts = read(path), xlsx_pieces._cut_between_rows, []

    def counted(file, _size):
        pieces = list(cut(file, size))
        counts.append(len(pieces))
        return pieces

    monkeypatch.setattr(xlsx_pieces, "PIECE_BYTES", size)
    monkeypatch.setattr(xlsx_pieces, "_cut_between_rows", counted)
    assert read(path) == whole
    assert counts[-1] > 1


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
