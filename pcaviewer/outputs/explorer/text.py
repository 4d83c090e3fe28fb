"""What the interactive page says. It is passed on, so it says only what is known to tell of nothing left out."""

import re
from collections.abc import Iterable

from pcaviewer.base.language import sentences, tr, tr_n
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.advice import Advice
from pcaviewer.engine.data.conditions import Condition
from pcaviewer.engine.data.keys import row_list
from pcaviewer.engine.data.roles import Roles
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.figures.parts.judging import judged
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Figure
from pcaviewer.outputs.folders import without_folders
from pcaviewer.project.project import Project
from pcaviewer.results.axes_in_words import axes_in_words, clusters_in_words
from pcaviewer.results.describe import methods_paragraph
from pcaviewer.results.design_in_words import design_sentence
from pcaviewer.results.findings import all_findings
from pcaviewer.results.outliers_in_words import outliers_in_words

# The entries of the fit's receipt that hold only counts, row numbers and the names of variables.
_SAFE_ENTRIES = {
    *(
        "analysed",
        "negative-eigenvalues",
        "no-rows",
        "not-positive-definite",
        "made-positive-definite",
        "components-limited",
        "dominant-variable",
        "suggest-kind",
        "suggest-log",
        "suggest-absorbance",
        "beside-spectrum",
    ),
    *("gaps-filled", "filling-unsettled", "zeros-replaced", "robust", "robust-sampled", "learned-from-sample"),
    *("variables-left-out", "constant-after-transform", "short-stretch", "even-window"),
    *("spikes", "no-spikes", "sharp-bands"),
    *("empty-variable", "constant-variable", "sparse-variable", "rows-dropped", "rows-empty"),
}


def page_words() -> dict[str, str]:
    return {
        "scores": tr("Scores"),
        "loadings": tr("Loadings"),
        "scree": tr("Scree"),
        "across": tr("Horizontal axis"),
        "up": tr("Vertical axis"),
        "colour": tr("Colour"),
        "shape": tr("Shape by"),
        "asColours": tr("the colours"),
        "none": tr("none"),
        "search": tr("Search"),
        "found": tr("Rows: {rows}. Variables: {variables}.", rows="{rows}", variables="{variables}"),
        "zoomIn": tr("Zoom in"),
        "zoomOut": tr("Zoom out"),
        "reset": tr("Show everything"),
        "close": tr("Close"),
        "row": tr("Row {row}", row="{row}"),
        "apart": tr("What sets {name} apart", name="{name}"),
        "variable": tr("Variable"),
        "value": tr("Value"),
        "distance": tr("z-score"),
        "empty": tr("(empty)"),
        "share": tr("Share (%)"),
        "cumulative": tr("Cumulative (%)"),
        "component": tr("Component"),
        "screeNote": tr("The kept components have the stronger bars. Shares are those before any rotation."),
        "prompt": tr("Click or tap a point to see what sets it apart."),
        "hint": tr("Drag to pan; scroll or pinch to zoom. Both axes have the same units."),
        "keys": tr("The arrow keys go from point to point, and pan with Shift. + and − zoom. Escape closes."),
        "legendHint": tr("Click a group to hide it or to show it again."),
        "hiddenGroup": tr("{name}: hidden", name="{name}"),
        "more": tr("Show more"),
        "saveSvg": tr("Save as SVG"),
        "savePng": tr("Save as PNG"),
        "saveCsv": tr("Save the scores as CSV"),
        "rowHeading": tr("Row"),
    }


def _left_out(analysis: Analysis, columns: list[int]) -> list[int]:
    return [j for j, role in enumerate(analysis.roles.of_column) if role != "variable" and j not in columns]


def _silent_on(analysis: Analysis, left_out: list[int]) -> Analysis:
    """Findings name rows by the label, and test every column but the variables. Cast as variables, these do neither."""
    hidden = set(left_out)
    roles = Roles(tuple("variable" if j in hidden else role for j, role in enumerate(analysis.roles.of_column)))
    return replace(analysis, roles=roles) if hidden else analysis


def plane_verdicts(
    scene: Scene, advice: Advice | None, columns: list[int], axes: list[int]
) -> list[list[dict[str, object]]]:
    """What the window says above the plot, for each axis with each earlier one."""
    told = Scene(_silent_on(scene.shown, _left_out(scene.analysis, columns)), advice=advice)
    planes = [[judged(Figure([]), told, (first, second)) for first in axes[:at]] for at, second in enumerate(axes)]
    return [[{"text": sentences(plane.verdicts), "doubtful": plane.doubtful} for plane in row] for row in planes]


def sections(project: Project, scene: Scene, advice: Advice | None, columns: list[int]) -> list[dict[str, object]]:
    left_out = _left_out(scene.analysis, columns)
    parts = {
        tr("Findings"): _findings(scene.shown, advice, left_out),
        tr("Methods"): [_methods(scene.shown, left_out)],
        tr("Data receipt"): _receipt(project),
    }
    return [{"title": title, "items": without_folders(texts, project.document)} for title, texts in parts.items()]


def _findings(analysis: Analysis, advice: Advice | None, left_out: list[int]) -> list[str]:
    clusters = [] if analysis.cluster_column in left_out else clusters_in_words(analysis)
    called = [outliers_in_words(analysis)] if advice and advice.checks else []
    if not analysis.ordination.has("scores"):
        called = all_findings(None, analysis, "look")
    return [*axes_in_words(_silent_on(analysis, left_out), advice), *clusters, *called]


def _as_words(texts: Iterable[str]) -> str:
    """A pattern. Japanese sets no spaces, so only Latin letters and digits carry a word on."""
    return rf"(?<![A-Za-z0-9_])(?:{'|'.join(map(re.escape, sorted(texts, key=len, reverse=True)))})(?![A-Za-z0-9_])"


def _names(analysis: Analysis, columns: list[int]) -> set[str]:
    from_file = [j for j in columns if j < len(analysis.source.columns)]
    return {*analysis.table.names(from_file), *analysis.table.titles(from_file)} - {""}


def _methods(analysis: Analysis, left_out: list[int]) -> str:
    names, withheld = set(analysis.table.names(left_out)), tr("(withheld)")
    where = [
        withheld if Condition.parsed(condition, analysis.table).column in names else condition
        for condition in analysis.recipe.where
    ]
    text = methods_paragraph(replace(analysis, recipe=replace(analysis.recipe, where=tuple(where))))
    for sentence in (*(str(fitted.methods) for fitted in analysis.model.pipeline.steps), design_sentence(analysis)):
        if named := [name for name in _names(analysis, left_out) if name in sentence]:
            text = text.replace(sentence, re.sub(_as_words(named), withheld, sentence))
    return text


def _receipt(project: Project) -> list[str]:
    """The reader's entries may quote any part of any file, so none of them is shown, whatever its code."""
    analysis, of_reader = project.analysis, set(project.analysis.table.notices)
    shown = []
    for notice in (notice for notice in project.notices if notice not in of_reader):
        if notice.code in _SAFE_ENTRIES:
            shown.append(notice.message)
        elif notice.code == "rows-excluded":
            rows = analysis.recipe.excluded_in(analysis.source).rows
            numbers = row_list(analysis.table, None, rows)
            shown.append(
                tr_n(
                    "You excluded {n} row (row {rows}).",
                    "You excluded {n} rows (rows {rows}).",
                    len(rows),
                    rows=numbers,
                )
            )
    count = len(project.notices) - len(shown)
    note = tr(
        "Entries withheld because they may quote what is not in this page: {count}. The report has them.", count=count
    )
    return shown + [note] * bool(count)
