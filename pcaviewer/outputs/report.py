"""What the report says."""

from collections.abc import Iterator
from pathlib import Path

from pcaviewer.base.language import encodable, sentences, shorten, tr
from pcaviewer.base.notices import Notice, Progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.page import Page
from pcaviewer.files.atomic import write_bytes
from pcaviewer.outputs.folders import without_folders
from pcaviewer.outputs.sheets import sheet_of
from pcaviewer.outputs.work import Work, in_full
from pcaviewer.project.keywords import keywords_of
from pcaviewer.project.project import Project
from pcaviewer.project.reproduce import as_command, is_as_read
from pcaviewer.render.paper.report import Block, Bullets, Heading, Paragraph, ReportTable, html_report, pdf_report
from pcaviewer.results.axes_in_words import axes_in_words, clusters_in_words
from pcaviewer.results.catalogue import TABLES, Results
from pcaviewer.results.describe import methods_paragraph
from pcaviewer.results.findings import Intent, all_findings
from pcaviewer.results.frame import Frame
from pcaviewer.results.glossary import cell_texts, for_people, heading
from pcaviewer.results.scales import scales_in_words

_MOST_ROWS, _MOST_COLUMNS = 60, 9
_TALLEST_MM = 240.0


def _table(title: str, frame: Frame, ending: str | tuple[str, ...]) -> list[Block]:
    wanted = [index for index, name in enumerate(frame.names) if not index or name.endswith(ending)]
    if len(wanted) == 1 < len(frame.names):
        return []
    shown, top = wanted[:_MOST_COLUMNS], frame.take(slice(_MOST_ROWS))
    columns = [[shorten(heading(frame, j)[0]), *cell_texts(top, j)] for j in shown]
    bold = frozenset((i + 1, at) for at, j in enumerate(shown) for i in range(len(top)) if top.is_bold(i, j))
    blocks: list[Block] = [Heading(title, 3), ReportTable([list(row) for row in zip(*columns, strict=True)], bold)]
    if len(frame) > len(top) or len(shown) < len(wanted):
        text = tr(
            "The first {rows} of {n} rows and {columns} of {p} columns. Export the table for the rest.",
            rows=len(top),
            n=f"{len(frame):,}",
            columns=len(shown),
            p=len(wanted),
        )
        blocks.append(Paragraph(text, "caption"))
    return blocks + [Paragraph(frame.note, "caption")] * bool(frame.note)


def _tables(results: Results) -> Iterator[Block]:
    for table in TABLES.values():
        if (
            table.applies(results)
            and table.in_report(results)
            and len(frame := for_people(table.build(results), results.analysis))
        ):
            for title, ending in (table.report_parts or {table.title: ""}).items():
                yield from _table(tr(title), frame, ending)


def _figures(work: Work, progress: Progress) -> Iterator[Block]:
    """The methods and the verdicts stand above them, so a caption adds only what is new."""
    chosen = work.project.document[Page]
    page = Page(font=chosen.font, greyscale=chosen.greyscale, grid=chosen.grid, notes=False)
    work = replace(work, project=in_full(work.project), zoom={})
    suited = (name for name in work.views() if VIEWS[name].suits(work.scene(name).analysis))
    names = [name for name in suited if VIEWS[name].in_report(work.scene(name))]
    said: set[str] = set()
    for index, name in enumerate(names):
        progress(index / len(names))
        sheet = sheet_of(work, name, page)
        yield replace(sheet, page=replace(sheet.page, height_mm=min(sheet.page.height_mm, _TALLEST_MM)))
        figure = sheet.figure
        new = [text for text in (figure.lead, *figure.notes, *figure.warnings) if text not in said]
        said.update(new)
        lead = tr("{view}: {purpose}", view=tr(VIEWS[name].title), purpose=tr(VIEWS[name].purpose))
        caption = tr("Figure {number}. {caption}", number=index + 1, caption=sentences([lead, *new]))
        yield Paragraph(caption, "caption")


def _command_by_name(project: Project) -> str:
    """A report is passed on, and a full path would tell its reader about the author's disk."""
    table, given = project.document.table, keywords_of(project.document, project.analysis)
    given |= {"sample_sheet": [Path(path).name for path in given.get("sample_sheet", ())]}
    return as_command([encodable(path.name) for path in table.source.paths] or [table.name], given)


def write_report(work: Work, path: Path, progress: Progress) -> list[Notice]:
    analysis, document = work.project.analysis, work.project.document
    title = tr(analysis.model.method.heading, file=analysis.table.name)
    advice = work.advice(part_of(progress, 0, 0.3))
    advised: list[Block] = [Heading(tr("Advice")), Bullets(all_findings(advice, analysis, document[Intent].purpose))]
    blocks: list[Block] = [
        Heading(title, 1),
        Heading(tr("Findings")),
        Bullets([*axes_in_words(analysis, advice), *scales_in_words(analysis), *clusters_in_words(analysis)]),
        Heading(tr("Methods")),
        Paragraph(methods_paragraph(analysis)),
        Heading(tr("Data receipt")),
        Bullets(without_folders((notice.message for notice in work.project.notices), document)),
        *advised,
        Heading(tr("Figures")),
        *_figures(work, part_of(progress, 0.3, 0.5)),
        Heading(tr("Tables")),
        *_tables(work.project.results),
        Heading(tr("To reproduce")),
        Paragraph(_command_by_name(work.project), "code"),
    ]
    if document.table.source.paths and not is_as_read(document.table.source):
        caution = tr("The data file may have changed since it was read. If so, this command gives other numbers.")
        blocks.append(Paragraph(caution))
    data, notices = (pdf_report if path.suffix.lower() == ".pdf" else html_report)(
        title, blocks, part_of(progress, 0.5, 1)
    )
    write_bytes(path, data)
    return list({notice.code: notice for notice in notices}.values())
