"""Writing result tables: CSV, xlsx, Parquet, and text for the clipboard."""

import codecs
import csv
import io
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from functools import cache
from html import escape
from itertools import starmap
from pathlib import Path
from typing import IO, Any

import numpy as np

from pcaviewer.base.language import say, shorten
from pcaviewer.base.notices import InputError, Progress, no_progress, part_of
from pcaviewer.engine.data.table import Labels
from pcaviewer.files.atomic import replacing
from pcaviewer.files.leftovers import temporary
from pcaviewer.results.frame import Cells, Frame
from pcaviewer.results.glossary import cell_text, heading

TABLE_SUFFIXES = (".csv", ".xlsx", ".parquet", ".html")
MOST_HTML_CELLS = 200_000
SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384
LONGEST_SHEET_TEXT = 32_767
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?( %)?")


def as_text_cell(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would run it as a formula."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def write_table(frame: Frame, path: Path, progress: Progress = no_progress) -> None:
    writer = {".csv": _write_csv, ".xlsx": _write_xlsx, ".parquet": _write_parquet, ".html": _write_html}[
        path.suffix.lower()
    ]
    with replacing(path) as file:
        writer(frame, file, progress)


def write_workbook(sheets: Mapping[str, Frame], path: Path, progress: Progress = no_progress) -> None:
    with replacing(path) as file:
        _write_sheets(sheets, file, progress)


def shown_lines(frame: Frame) -> list[list[str]]:
    """With the headings first."""
    columns = range(len(frame.names))
    return [
        [heading(frame, j)[0] for j in columns],
        *([cell_text(frame, i, j) for j in columns] for i in range(len(frame))),
    ]


def clipboard_text(lines: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [as_text_cell(cell) for cell in line] for line in lines
    )
    return text.getvalue()


def html_table(lines: list[list[str]], frame: Frame) -> str:
    """Styled cell by cell, since word processors drop style sheets. Spreadsheets paste it too, so text is guarded."""

    def row(at: int, line: list[str]) -> str:
        tag, style = "td" if at else "th", "padding:2px 10px"
        style += ";border-top:1px solid" * (at in (0, 1) or at - 1 in frame.rules) + ";border-bottom:1px solid" * (
            at == len(lines) - 1
        )
        sides = ("left" if isinstance(cells, Labels) else "right" for cells in frame.columns)
        weights = ("bold" if at and frame.is_bold(at - 1, j) else "normal" for j in range(len(line)))
        cells = (
            f'<{tag} style="{style};font-weight:{weight};text-align:{side}">{escape(as_text_cell(cell))}</{tag}>'
            for cell, weight, side in zip(line, weights, sides, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>\n"

    table = f'<table style="border-collapse:collapse">\n{"".join(starmap(row, enumerate(lines)))}</table>'
    return f'<!DOCTYPE html>\n<meta charset="utf-8">\n{table}\n' + f"<p>{escape(frame.note)}</p>\n" * bool(frame.note)


def _write_html(frame: Frame, file: IO[bytes], progress: Progress) -> None:
    if len(frame) * len(frame.names) > MOST_HTML_CELLS:
        raise InputError(say("This table is too large for a page. Save it as CSV or Parquet."))
    file.write(html_table(shown_lines(frame), frame).encode(errors="replace"))


def _parts(frame: Frame, progress: Progress, cells: int = 200_000) -> Iterator[Frame]:
    step = max(cells // len(frame.names), 200)
    for start in range(0, max(len(frame), 1), step):
        progress(start / max(len(frame), 1))
        yield frame.take(slice(start, start + step))


def _arrow(frame: Frame, guarded: bool) -> Any:
    import pyarrow as pa

    def array(cells: Cells) -> Any:
        if isinstance(cells, Labels):
            return pa.array(map(as_text_cell, cells.strings()) if guarded else cells.strings(), pa.string())
        return pa.array(np.ascontiguousarray(cells), from_pandas=True)

    return pa.table(
        [array(cells) for cells in frame.columns], list(map(as_text_cell, frame.names)) if guarded else frame.names
    )


def _write_csv(frame: Frame, file: IO[bytes], progress: Progress) -> None:
    import pyarrow.csv as arrow_csv

    file.write(codecs.BOM_UTF8)
    for index, part in enumerate(_parts(frame, progress)):
        arrow_csv.write_csv(_arrow(part, guarded=True), file, arrow_csv.WriteOptions(include_header=index == 0))


def _write_parquet(frame: Frame, file: IO[bytes], progress: Progress) -> None:
    import pyarrow.parquet as parquet

    with parquet.ParquetWriter(file, _arrow(frame.take(slice(0)), guarded=False).schema) as writer:
        for part in _parts(frame, progress, 2_000_000):
            writer.write_table(_arrow(part, guarded=False))


def _write_xlsx(frame: Frame, file: IO[bytes], progress: Progress) -> None:
    _write_sheets({"Sheet1": frame}, file, progress)


def _write_sheets(sheets: Mapping[str, Frame], file: IO[bytes], progress: Progress) -> None:
    import xlsxwriter

    for frame in sheets.values():
        check_fits_a_sheet(frame)
    # The library leaves its temporary files behind when it fails, so they get a folder that goes either way.
    scratch = Path(tempfile.gettempdir(), f"pcaviewer-{os.urandom(8).hex()}")
    with temporary(scratch, lambda new: new.mkdir(0o700)):
        packed = Path(scratch, "book.xlsx")
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": str(scratch)})
        for index, (name, frame) in enumerate(sheets.items()):
            _fill_sheet(book, name, frame, part_of(progress, index / len(sheets), (index + 1) / len(sheets)))
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        with packed.open("rb") as finished:
            shutil.copyfileobj(finished, file)


def check_fits_a_sheet(frame: Frame) -> None:
    if len(frame) >= SHEET_ROWS or len(frame.names) > SHEET_COLUMNS:
        raise InputError(say("This table is larger than a worksheet can be. Save it as CSV or Parquet."))
    _check_text_lengths(frame)


def _check_text_lengths(frame: Frame) -> None:
    """The library would cut a text that is too long. Excel counts in UTF-16, where an emoji takes two places."""
    for name, cells in zip(frame.names, frame.columns, strict=True):
        texts = [name, *map(str, cells.compact().levels if isinstance(cells, Labels) else ())]
        if any(len(text.encode("utf-16-le", "replace")) > 2 * LONGEST_SHEET_TEXT for text in texts):
            raise InputError(
                say(
                    "Column “{name}” has a text longer than the {most} characters that a worksheet’s cell can hold. "
                    "Save the table as CSV or Parquet.",
                    name=shorten(name),
                    most=f"{LONGEST_SHEET_TEXT:,}",
                )
            )


def _fill_sheet(book: Any, title: str, frame: Frame, progress: Progress) -> None:
    sheet, line = book.add_worksheet(title), 0
    usual = "General" if frame.decimals is None else "0." + "0" * frame.decimals

    @cache
    def style(is_bold: bool, is_fraction: bool = False) -> Any:
        return book.add_format({"bold": is_bold, "num_format": "#.00" if is_fraction else usual})

    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(frame.names) - 1, 14)
    for column, cells in enumerate(frame.columns):
        if isinstance(cells, Labels):
            longest = max((len(str(text).encode(errors="replace")) for text in cells.levels[:1000]), default=0)
            sheet.set_column(column, column, min(max(longest + 1, 14), 60))
    for column, name in enumerate(frame.names):
        sheet.write_string(0, column, name, style(True))
    for part in _parts(frame, progress, 20_000):
        lists = [(cells.strings() if isinstance(cells, Labels) else cells).tolist() for cells in part.columns]
        for row in zip(*lists, strict=True):
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(line + 1, column, cell)
                elif column in frame.formulas:
                    sheet.write_formula(line + 1, column, frame.formulas[column](line), None, cell)
                elif np.isfinite(cell):
                    look = style(frame.is_bold(line, column), frame.is_fraction(line, column))
                    sheet.write_number(line + 1, column, cell, look)
            line += 1
    if frame.note:
        sheet.write_string(line + 2, 0, frame.note)
