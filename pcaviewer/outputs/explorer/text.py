"""What the interactive page says. It is passed on, so it tells nothing of folders or of the columns left out."""

import re
from collections.abc import Iterable
from pathlib import Path

from pcaviewer.base.language import encodable, shorten, tr
from pcaviewer.base.notices import Notice
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.advice import Advice
from pcaviewer.engine.data.conditions import Condition
from pcaviewer.engine.data.roles import Roles
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.figures.scene import Scene
from pcaviewer.project.project import Project
from pcaviewer.results.axes_in_words import axes_in_words, clusters_in_words
from pcaviewer.results.describe import methods_paragraph

_ROOT = r"(?:[A-Za-z]:[\\/]|\\\\|~?/(?=[\w.]))"
_FOLDER_OF_CELL = re.compile(rf"^{_ROOT}.*[\\/]")
_FOLDER_IN_TEXT = re.compile(rf"(?<![^\s“「'\"(（：、]){_ROOT}(?:[^\\/“”「」'\",、]*[^\s\\/“”「」'\",、][\\/]+)+")
_FOLDER_IN_ARCHIVE = re.compile(r"[^\s“「：、/][^“「：、/,:]*/")
_LABEL_AFTER_ROW_NUMBER = re.compile(r"(?<=\d) “.*?”(?=[,.、。)）]|$| [a-z]|\s*[^\x00-\x7f])")
# Entries, by code, that hold only counts and the names of variables.
_HARMLESS = {"analysed", "gaps-filled", "components-limited", "dominant-variable", "suggest-kind", "suggest-log"}
# These quote text that is not in the table as it stands, so a search for its cells would not find it.
_NAMING_ROWS = {
    *("excluded-rows-absent", "not-in-data", "not-in-sheet", "aggregates", "annotation-rows", "note-lines"),
    *("totals", "doubtful-total", "files-stacked", "files-left-out", "file-unreadable"),
}
_SHORTEST_TELLING_NUMBER = 4
_SHORTENED_TO = 23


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
        "distance": tr("SD"),
        "empty": tr("(empty)"),
        "share": tr("Share (%)"),
        "cumulative": tr("Cumulative (%)"),
        "component": tr("Component"),
        "screeNote": tr("The kept components have the stronger bars. Shares are those before any rotation."),
        "prompt": tr("Click or tap a point to see what sets it apart."),
        "hint": tr("Drag to pan; scroll or pinch to zoom. Both axes have the same units."),
    }


def without_folder(cell: str) -> str:
    return _FOLDER_OF_CELL.sub("", cell)


def sections(project: Project, scene: Scene, advice: Advice, columns: list[int]) -> list[dict[str, object]]:
    analysis = scene.analysis
    left_out = [j for j, role in enumerate(analysis.roles.of_column) if role != "variable" and j not in columns]
    parts = {
        tr("Findings"): _findings(scene.shown, advice, left_out),
        tr("Methods"): [_methods(scene.shown, left_out)],
        tr("Data receipt"): _receipt(project, left_out),
    }
    folders = _folders(project)
    return [{"title": title, "items": [_pathless(text, folders) for text in texts]} for title, texts in parts.items()]


def _folders(project: Project) -> list[str]:
    """Those of the data, as they were given and in full, the longest first."""
    given = [*project.document.data_files, *project.document.table.source.paths]
    folders = {own.parent for path in given for own in (path, path.absolute())}
    return sorted((encodable(str(own)) for own in folders if own != Path(own.anchor)), key=len, reverse=True)


def _pathless(text: str, folders: list[str]) -> str:
    for folder in folders:
        text = text.replace(folder + "/", "").replace(folder + "\\", "")
    return _FOLDER_IN_TEXT.sub("", text)


def _findings(analysis: Analysis, advice: Advice, left_out: list[int]) -> list[str]:
    clusters = [] if analysis.cluster_column in left_out else clusters_in_words(analysis)
    # Findings name rows by the label, and test every column but the variables. Cast as variables, these do neither.
    hidden = set(left_out)
    roles = Roles(tuple("variable" if j in hidden else role for j, role in enumerate(analysis.roles.of_column)))
    return [*axes_in_words(replace(analysis, roles=roles) if hidden else analysis, advice), *clusters]


def _as_words(texts: Iterable[str]) -> str:
    """A pattern. Japanese sets no spaces, so only Latin letters and digits carry a word on."""
    return rf"(?<![A-Za-z0-9_])(?:{'|'.join(map(re.escape, sorted(texts, key=len, reverse=True)))})(?![A-Za-z0-9_])"


def _names(analysis: Analysis, columns: list[int]) -> set[str]:
    own = [j for j in columns if j < len(analysis.source.columns)]
    return {*analysis.table.names(own), *analysis.table.titles(own)} - {""}


def _methods(analysis: Analysis, left_out: list[int]) -> str:
    names, withheld = set(analysis.table.names(left_out)), tr("(withheld)")
    where = [
        withheld if Condition.parsed(own, analysis.table).column in names else own for own in analysis.recipe.where
    ]
    text = methods_paragraph(replace(analysis, recipe=replace(analysis.recipe, where=tuple(where))))
    for sentence in (str(fitted.methods) for fitted in analysis.model.pipeline.steps):
        if named := [name for name in _names(analysis, left_out) if name in sentence]:
            text = text.replace(sentence, re.sub(_as_words(named), withheld, sentence))
    return text


def _cells_within(text: str, analysis: Analysis, columns: list[int]) -> set[str]:
    """Small numbers are passed over, since any count would look like one."""
    found = set()
    for table in {analysis.source, analysis.table}:
        for j in (j for j in columns if j < len(table.columns)):
            if table.columns[j].text is None and analysis.roles.of_column[j] == "unused":
                continue
            for cell in map(str, table.labels(j).levels):
                telling = len(cell) >= _SHORTEST_TELLING_NUMBER or any(map(str.isalpha, cell))
                if telling and (start := shorten(cell, _SHORTENED_TO + 1).removesuffix("…")) and start in text:
                    found.add(start)
    return found


def _receipt(project: Project, left_out: list[int]) -> list[str]:
    """An entry that would tell of a column left out is withheld whole, since half a sentence could mislead."""
    analysis, hidden = project.analysis, set(left_out)
    unlabelled = analysis.roles.label in hidden

    def worded(notice: Notice) -> str:
        text = _LABEL_AFTER_ROW_NUMBER.sub("", notice.message) if unlabelled else notice.message
        zipped = any(path.suffix.lower() == ".zip" for path in analysis.table.source.paths)
        return _FOLDER_IN_ARCHIVE.sub("", text) if zipped and notice.code in ("read-as", "other-sheets") else text

    texts = {notice: worded(notice) for notice in project.notices}
    whole = "\n".join(texts.values())
    secrets = {name for name in _names(analysis, left_out) if name in whole} | _cells_within(whole, analysis, left_out)
    starts = [secret for secret in secrets if len(secret) >= _SHORTENED_TO - 1]

    def tells(notice: Notice) -> bool:
        if notice.code in _HARMLESS:
            return False
        columns = notice.place.columns if notice.place else None
        return (
            (unlabelled and notice.code in _NAMING_ROWS)
            or (columns is not None and not hidden.isdisjoint(columns.tolist()))
            or any(start in texts[notice] for start in starts)
            or bool(secrets and re.search(_as_words(secrets), texts[notice]))
        )

    shown = [text for notice, text in texts.items() if not tells(notice)]
    count = len(texts) - len(shown)
    note = tr("Entries withheld because they concern columns that are not in this page: {count}.", count=count)
    return shown + [note] * bool(count)
