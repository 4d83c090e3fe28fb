"""The interactive page: its data, style and script as one HTML file that can reach nothing else."""

import base64
import hashlib
import json
from html import escape
from pathlib import Path
from string import Template

from pcaviewer.base.language import encodable, language, say, tr
from pcaviewer.base.notices import Notice, Progress, part_of
from pcaviewer.figures.explorer_options import chosen_columns
from pcaviewer.figures.scene import Scene
from pcaviewer.files.atomic import write_bytes
from pcaviewer.files.samples import RESOURCES
from pcaviewer.outputs.explorer.data import axes_offered, plotted
from pcaviewer.outputs.explorer.text import page_words, plane_verdicts, sections
from pcaviewer.outputs.work import Work

MOST_POINTS = 100_000
# They share one scope, and the last starts the page.
_SCRIPTS = (
    *("data.js", "pens.js", "plot.js", "gestures.js", "labels.js", "points.js", "loadings.js", "curves.js"),
    *("legend.js", "search.js", "panels.js", "saving.js", "memory.js", "page.js"),
)


def write_explorer(work: Work, path: Path, progress: Progress) -> list[Notice]:
    work.settle(part_of(progress, 0, 0.1))
    scene = Scene(work.project.analysis, work.project.document.settings)
    columns, n = chosen_columns(scene), scene.analysis.model.n_rows
    # They are shuffled, so the first ones are a random sample.
    positions, notices = scene.positions[:MOST_POINTS], []
    if len(positions) < n:
        text = say("The page shows a random {count} of the {n} rows.", count=f"{len(positions):,}", n=f"{n:,}")
        notices.append(Notice("explorer-sampled", text, "info"))
    if not scene.ordination.has("scores"):
        positions, columns, notices = positions[:0], [], []
    if scene.analysis.excluded is not None or work.project.new_rows is not None:
        notices.append(Notice("explorer-fitted-only", say("The page shows only the rows that were fitted."), "info"))
    advice = work.advice(part_of(progress, 0.1, 0.5))
    data = {
        "sections": sections(work.project, scene, advice, columns),
        "verdicts": plane_verdicts(scene, advice, columns, axes_offered(scene)),
        "words": page_words(),
        "notes": [notice.message for notice in notices],
        **plotted(scene, positions, columns, part_of(progress, 0.5, 0.95)),
    }
    title = tr(scene.analysis.model.method.heading, file=scene.analysis.table.name)
    write_bytes(path, encodable(_page(title, data)).encode())
    return notices


def _resource(name: str) -> str:
    return (RESOURCES / "explorer" / name).read_text("utf-8")


def _hash_of(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _page(title: str, data: dict[str, object]) -> str:
    style, script = _resource("page.css"), "\n".join(map(_resource, _SCRIPTS))
    return Template(_resource("page.html")).substitute(
        language=language(),
        policy=f"default-src 'none'; script-src {_hash_of(script)}; style-src {_hash_of(style)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
        title=escape(title),
        no_script=escape(tr("This page needs JavaScript. If this is a preview, open the file in a browser.")),
        style=style,
        # Without a “<”, no text can end the element that holds it.
        data=json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
    )
