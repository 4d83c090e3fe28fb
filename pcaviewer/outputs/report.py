"""What the report says."""

from dataclasses import replace
from pathlib import Path

from msgspec import structs

from pcaviewer.base.document import Page
from pcaviewer.base.language import shorten, tr
from pcaviewer.base.notices import Notice, Progress, part_of
from pcaviewer.files.atomic import write_bytes
from pcaviewer.outputs.saving import sheet_of
from pcaviewer.outputs.work import Work
from pcaviewer.project.reproduce import as_command
from pcaviewer.render.report import Block, Bullets, Grid, Heading, Paragraph, html_report, pdf_report
from pcaviewer.results.describe import methods_paragraph
from pcaviewer.results.findings import all_findings
from pcaviewer.results.glossary import cell_texts, heading
from pcaviewer.results.tables import (
    Frame,
    associations_frame,
    loadings_frame,
    scores_frame,
    variance_frame,
    varimax_frame,
)

_MOST_ROWS, _MOST_COLUMNS = 60, 9
_LEFT_OUT = ("overview", "scores3d", "axes")


def _table(title: str, frame: Frame, names: list[str] | None = None) -> list[Block]:
    wanted = [index for index, name in enumerate(frame.names) if names is None or name in names]
    shown, top = wanted[:_MOST_COLUMNS], frame.take(slice(_MOST_ROWS))
    columns = [[shorten(heading(frame, j)[0]), *cell_texts(top.columns[j])] for j in shown]
    blocks: list[Block] = [Heading(title, 3), Grid([list(row) for row in zip(*columns, strict=True)])]
    if len(frame) > len(top) or len(shown) < len(wanted):
        text = tr(
            "The first {rows} of {n} rows and {columns} of {p} columns. Export the table for the rest.",
            rows=len(top),
            n=f"{len(frame):,}",
            columns=len(shown),
            p=len(wanted),
        )
        blocks.append(Paragraph(text, "caption"))
    return blocks


def _tables(work: Work) -> list[Block]:
    analysis = work.project.analysis
    correlations = ["variable", *(f"{name} correlation" for name in analysis.model.component_names)]
    weights = ["variable", *(f"{name} weight" for name in analysis.model.component_names)]
    loadings, others = loadings_frame(analysis), associations_frame(analysis)
    return [
        *_table(tr("Variance"), variance_frame(analysis)),
        *_table(tr("Weight (unit eigenvector)"), loadings, weights),
        *_table(tr("Correlation with the scores"), loadings, correlations),
        *(_table(tr("Loadings after varimax"), varimax_frame(analysis)) if analysis.recipe.rotate else []),
        *(_table(tr("Other columns"), others) if len(others) else []),
        *(_table(tr("Scores"), scores_frame(analysis)) if analysis.table.picture is None else []),
    ]


def _figures(work: Work, progress: Progress) -> list[Block]:
    document = work.project.document
    page = Page(height_mm=112, font=document.page.font, greyscale=document.page.greyscale, notes=False)
    blocks: list[Block] = []
    names = [
        name
        for name in work.views()
        if name not in _LEFT_OUT and (name != "explain" or work.project.selection is not None)
    ]
    whole = replace(
        work,
        project=replace(
            work.project,
            document=structs.replace(document, display=structs.replace(document.display, compare_part="both")),
        ),
        zoom={},
    )
    for index, name in enumerate(names):
        progress(index / len(names))
        sheet = sheet_of(whole, name, structs.replace(page, height_mm=190) if name == "compare" else page)
        blocks += [
            sheet,
            Paragraph(
                tr("Figure {number}. {caption}", number=index + 1, caption=work.caption(name, sheet.figure)), "caption"
            ),
        ]
    return blocks


def write_report(work: Work, path: Path, progress: Progress) -> list[Notice]:
    analysis, document = work.project.analysis, work.project.document
    title = tr("Principal component analysis of {file}", file=analysis.table.name)
    advice = work.advice(part_of(progress, 0, 0.3))
    blocks: list[Block] = [
        Heading(title, 1),
        Heading(tr("Methods")),
        Paragraph(methods_paragraph(analysis)),
        Heading(tr("Data receipt")),
        Bullets([notice.message for notice in analysis.notices]),
        Heading(tr("Advice")),
        Bullets(all_findings(advice, analysis, document.display.purpose)),
        Heading(tr("Figures")),
        *_figures(work, part_of(progress, 0.3, 0.5)),
        Heading(tr("Tables")),
        *_tables(work),
        Heading(tr("To reproduce")),
        # By name alone: a report is passed on, and a full path would tell its reader about the author's disk.
        Paragraph(as_command(analysis.table.name, analysis, document.reading), "code"),
    ]
    data, notices = (pdf_report if path.suffix.lower() == ".pdf" else html_report)(
        title, blocks, part_of(progress, 0.5, 1)
    )
    write_bytes(path, data)
    return list({notice.code: notice for notice in notices}.values())
