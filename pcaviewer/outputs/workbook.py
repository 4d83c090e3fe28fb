"""Every table in one workbook, a sheet each, after a sheet that lists them."""

from pathlib import Path

from pcaviewer.base.language import listing, say, tr
from pcaviewer.base.notices import InputError, Notice, Progress, part_of
from pcaviewer.engine.data.table import Labels
from pcaviewer.files.writing import check_fits_a_sheet, write_workbook
from pcaviewer.outputs.work import Work
from pcaviewer.results.catalogue import TABLES
from pcaviewer.results.frame import Frame

MOST_SHEET_CELLS = 1_000_000
"""Each million takes several seconds to write."""
_AS_LARGE_AS_THE_DATA = ("data", "prepared", "combined", "reconstruction")


def _check_size(cells: int) -> None:
    if cells > MOST_SHEET_CELLS:
        raise InputError(say("It has more than {most} cells. Save it by itself.", most=f"{MOST_SHEET_CELLS:,}"))


def _sheet(work: Work, name: str) -> Frame:
    analysis = work.project.analysis
    if name in _AS_LARGE_AS_THE_DATA:
        _check_size(analysis.model.n_rows * analysis.model.n_variables)
    frame = work.frame(name)
    _check_size(len(frame) * len(frame.names))
    check_fits_a_sheet(frame)
    return frame


def write_every_table(work: Work, path: Path, progress: Progress) -> list[Notice]:
    names = [name for name, table in TABLES.items() if table.applies(work.project.results)]
    sheets, reasons = dict[str, Frame](), dict[str, str]()
    for at, name in enumerate(names):
        progress(0.3 * at / len(names))
        try:
            sheets[name] = _sheet(work, name)
        except InputError as error:
            reasons[name] = tr("Left out. {reason}", reason=str(error))
    columns = names, [tr(TABLES[name].title) for name in names], [reasons.get(name, "") for name in names]
    contents = Frame([tr("sheet"), tr("table"), tr("remark")], [Labels.of(column) for column in columns])
    write_workbook({"contents": contents, **sheets}, path, part_of(progress, 0.3, 1))
    text = say("Left out of the workbook, whose first sheet says why: {names}.", names=listing(list(reasons), 20))
    return [Notice("sheets-left-out", text, "warning")] * bool(reasons)
