"""Saving one result by name, or all of them."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from pcaviewer.core.document import Page
from pcaviewer.core.language import listing, say, tr
from pcaviewer.core.notices import InputError, Notice, Progress, no_progress, part_of
from pcaviewer.core.results import TABLES
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.files.atomic import write_bytes
from pcaviewer.files.project import save_project
from pcaviewer.files.writing import TABLE_SUFFIXES, write_table
from pcaviewer.outputs.work import Work

if TYPE_CHECKING:
    from pcaviewer.render.page import Sheet

FIGURE_SUFFIXES = (".svg", ".pdf", ".png")


def suffixes_for(what: str) -> tuple[str, ...]:
    special = {"report": (".html", ".pdf"), "project": (".pcav",)}
    return special.get(what, ()) + TABLE_SUFFIXES * (what in TABLES) + FIGURE_SUFFIXES * (what in VIEWS)


def check_target(what: str, path: Path) -> None:
    if what == "all":
        return
    if not suffixes_for(what):
        names = listing([*dict.fromkeys([*TABLES, *VIEWS]), "report", "project", "all"], 40)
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


def protect_source(source: Path | None, path: Path) -> None:
    if source is not None and path.exists() and source.exists() and path.samefile(source):
        raise InputError(
            say("“{name}” is the data file itself, and is not overwritten. Choose another name.", name=path.name)
        )


def sheet_of(work: Work, name: str, page: Page, progress: Progress = no_progress) -> "Sheet":
    try:
        from pcaviewer.render.canvas import Marking
        from pcaviewer.render.page import Sheet
    except ImportError as error:
        raise InputError(
            say(
                "Qt could not be loaded ({reason}). The README names the system libraries that it needs.",
                reason=str(error),
            )
        ) from error
    if not VIEWS[name].applies(work.project.analysis):
        raise InputError(say("The figure “{name}” does not apply to this analysis.", name=name))
    scene = work.scene(name, progress)
    if name == "compare" and scene.display.compare_part == "both" and page.height_mm == Page().height_mm:
        page = structs.replace(page, height_mm=min(1.15 * page.width_mm, 600.0))
    marking = Marking(scene.selection, label_offsets=scene.display.label_offsets)
    figure, zoom = VIEWS[name].build(scene), work.zoom.get(name, {})
    if zoom:
        figure = replace(figure, notes=[*figure.notes, tr("Zoomed: some points may lie outside the plot.")])
    return Sheet(figure, page, marking, zoom)


def save(work: Work, what: str, path: Path, progress: Progress = no_progress) -> list[Notice]:
    check_target(what, path)
    project, suffix = work.project, path.suffix.lower()
    protect_source(project.source, path)
    if what == "all":
        return _save_all(work, path, progress)
    if what == "project":
        save_project(project, path, progress)
    elif what == "report":
        from pcaviewer.outputs.report import write_report

        return write_report(work, path, progress)
    elif suffix in TABLE_SUFFIXES:
        write_table(TABLES[what](project.analysis), path, progress)
    else:
        return write_figure(sheet_of(work, what, project.document.page, progress), path)
    return []


def write_figure(sheet: "Sheet", path: Path) -> list[Notice]:
    write_bytes(path, {".svg": sheet.svg, ".pdf": sheet.pdf, ".png": sheet.png}[path.suffix.lower()]())
    return sheet.notices


def _save_all(work: Work, folder: Path, progress: Progress) -> list[Notice]:
    analysis = work.project.analysis
    tables = [name for name in TABLES if name != "varimax" or analysis.recipe.rotate]
    views, notices, captions = work.views(), {}, []
    page = structs.replace(work.project.document.page, title="")
    work.advice(part_of(progress, 0, 0.2))
    for index, name in enumerate(views):
        progress(0.2 + 0.5 * index / len(views))
        sheet = sheet_of(work, name, page)
        captions.append(f"{name}: {work.caption(name, sheet.figure)}\n")
        for suffix in FIGURE_SUFFIXES:
            notices.update({notice.code: notice for notice in write_figure(sheet, folder / f"{name}{suffix}")})
    write_bytes(folder / "captions.txt", "\n".join(captions).encode(errors="replace"))
    for index, name in enumerate(tables):
        save(
            work,
            name,
            folder / f"{name}.csv",
            part_of(progress, 0.7 + 0.3 * index / len(tables), 0.7 + 0.3 * (index + 1) / len(tables)),
        )
    return list(notices.values())
