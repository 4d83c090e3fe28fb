"""Saving one result by name, or all of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Notice, Progress, no_progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.fit.without_rows import refuse_without_rows
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.page import Page
from pcaviewer.files.atomic import check_targets, together, write_bytes
from pcaviewer.files.writing import TABLE_SUFFIXES, write_table, write_workbook
from pcaviewer.outputs.sheets import sheet_of
from pcaviewer.outputs.work import Work
from pcaviewer.outputs.workbook import write_every_table
from pcaviewer.project.stored.archive import save_project
from pcaviewer.project.stored.reference import reference_notices
from pcaviewer.results.catalogue import TABLES
from pcaviewer.results.glossary import for_people

if TYPE_CHECKING:
    from pcaviewer.render.paper.page import PaperPage

FIGURE_SUFFIXES = (".svg", ".pdf", ".png")
_WHOLES = {"report": (".html", ".pdf"), "explorer": (".html",), "workbook": (".xlsx",), "project": (".pcav",)}
SAVEABLE = (*dict.fromkeys([*TABLES, *VIEWS]), *_WHOLES, "all")
_LIMITED = (".xlsx", ".html")
_CAPTIONS, _REPORT = "captions.txt", "report.html"

Target = tuple[str, Path]
"""What to save, and where."""


def suffixes_for(what: str) -> tuple[str, ...]:
    return _WHOLES.get(what, ()) + TABLE_SUFFIXES * (what in TABLES) + FIGURE_SUFFIXES * (what in VIEWS)


def check_target(what: str, path: Path) -> None:
    if what == "all":
        return
    if not suffixes_for(what):
        names = listing(SAVEABLE, len(SAVEABLE))
        raise InputError(say("“{what}” cannot be saved. Choose from {names}.", what=what, names=names))
    if path.suffix.lower() not in suffixes_for(what):
        raise InputError(
            say(
                "{what} is saved as {suffixes}, not as “{name}”.",
                what=what,
                suffixes=listing(suffixes_for(what)),
                name=path.name,
            )
        )


def save(work: Work, targets: Sequence[Target], progress: Progress = no_progress) -> list[Notice]:
    """All targets are written, or none."""
    work.settle(part_of(progress, 0, 0))
    files = dict.fromkeys(file for target in targets for file in _files_of(work, *target))
    check_targets([path for _, path in files], [*work.project.document.data_files, *work.also_read])
    notices = {}
    # The formats that limit a table's size go first, so that a refusal is quick.
    ordered = sorted(targets, key=lambda target: not (target[0] in TABLES and target[1].suffix.lower() in _LIMITED))
    with together():
        for index, (what, path) in enumerate(ordered):
            share = part_of(progress, index / len(targets), (index + 1) / len(targets))
            notices.update({notice.code: notice for notice in _write(work, what, path, share)})
    return list(notices.values())


def _files_of(work: Work, what: str, path: Path) -> list[Target]:
    check_target(what, path)
    if what == "all":
        figures = [(name, path / f"{name}{suffix}") for name in work.views() for suffix in FIGURE_SUFFIXES]
        return [
            *figures,
            (what, path / _CAPTIONS),
            ("report", path / _REPORT),
            *((name, path / f"{name}.csv") for name in _tables_of(work)),
        ]
    if what in VIEWS and path.suffix.lower() in FIGURE_SUFFIXES and what not in work.views():
        refuse_without_rows(work.project.analysis.table)
        raise InputError(say("The figure “{name}” does not apply to this analysis.", name=what))
    if what in TABLES and path.suffix.lower() in TABLE_SUFFIXES and not work.can_save_table(what):
        refuse_without_rows(work.project.analysis.table)
        raise InputError(say("The table “{name}” does not apply to this analysis.", name=what))
    return [(what, path)]


def _tables_of(work: Work) -> list[str]:
    return [name for name, table in TABLES.items() if table.in_all and work.can_save_table(name)]


def _write(work: Work, what: str, path: Path, progress: Progress) -> list[Notice]:
    project = work.project
    if what == "all":
        return _save_all(work, path, progress)
    if what == "project":
        save_project(project, path, progress)
        return [notice for table in project.document.tables for notice in reference_notices(table)]
    if what == "report":
        from pcaviewer.outputs.report import write_report

        return write_report(work, path, progress)
    if what == "workbook":
        return write_every_table(work, path, progress)
    if what == "explorer":
        from pcaviewer.outputs.explorer.page import write_explorer

        return write_explorer(work, path, progress)
    if path.suffix.lower() == ".xlsx" and (sheets := TABLES[what].sheets):
        write_workbook(sheets(project.results), path, progress)
    elif path.suffix.lower() in TABLE_SUFFIXES:
        frame = work.frame(what)
        write_table(for_people(frame, project.analysis) if path.suffix.lower() == ".html" else frame, path, progress)
    else:
        return write_figure(sheet_of(work, what, project.document[Page], progress), path)
    return []


def write_figure(sheet: "PaperPage", path: Path) -> list[Notice]:
    write_bytes(path, {".svg": sheet.svg, ".pdf": sheet.pdf, ".png": sheet.png}[path.suffix.lower()]())
    return sheet.notices


def _save_all(work: Work, folder: Path, progress: Progress) -> list[Notice]:
    views, tables, notices, captions = work.views(), _tables_of(work), [], []
    page = replace(work.project.document[Page], title="")
    work.advice(part_of(progress, 0, 0.2))
    for index, name in enumerate(views):
        progress(0.2 + 0.4 * index / len(views))
        sheet = sheet_of(work, name, page)
        captions.append(f"{name}: {work.caption(name, sheet.figure)}\n")
        for suffix in FIGURE_SUFFIXES:
            notices += write_figure(sheet, folder / f"{name}{suffix}")
    write_bytes(folder / _CAPTIONS, "\n".join(captions).encode(errors="replace"))
    notices += _write(work, "report", folder / _REPORT, part_of(progress, 0.6, 0.7))
    for index, name in enumerate(tables):
        table_progress = part_of(progress, 0.7 + 0.3 * index / len(tables), 0.7 + 0.3 * (index + 1) / len(tables))
        write_table(TABLES[name].build(work.project.results), folder / f"{name}.csv", table_progress)
    return notices
