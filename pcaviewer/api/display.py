"""What a notebook or a prompt shows of a result."""

from collections.abc import Callable
from html import escape
from os import PathLike

import numpy as np

from pcaviewer.base.abridge import aligned_text, for_terminal
from pcaviewer.base.language import percent, sentences, tr
from pcaviewer.project.project import Project
from pcaviewer.results.describe import preprocessing
from pcaviewer.results.design_in_words import design_sentence

_MOST_COMPONENTS, _MOST_NOTICES = 10, 5


class Plot:
    """A figure, as `Result.plot` returns it. `svg` holds its text."""

    def __init__(self, view: str, svg: str, save: Callable[[str | PathLike[str]], list[str]]) -> None:
        self.view, self.svg, self._save = view, svg, save

    def __repr__(self) -> str:
        return f"<pcaviewer figure: {self.view}>"

    def _repr_svg_(self) -> str:
        return self.svg

    def save(self, path: str | PathLike[str]) -> list[str]:
        """Write it as .svg, .pdf or .png. Returns any notices."""
        return self._save(path)


def _opening(project: Project) -> str:
    return sentences([*preprocessing(project.analysis), design_sentence(project.analysis)])


def _kept_components(project: Project) -> list[list[str]]:
    model = project.analysis.model
    names, shares = model.principal.names(min(model.k, _MOST_COMPONENTS)), model.principal.shares
    rows = zip(names, shares, np.cumsum(shares), strict=False)
    return [["", tr("Share"), tr("Cumulative")], *([name, percent(one), percent(sum_)] for name, one, sum_ in rows)]


def _remarks(project: Project) -> list[str]:
    """What was changed or is in doubt, with the warnings first."""
    notices = [notice for level in ("warning", "change") for notice in project.notices if notice.level == level]
    rest = [tr("The other notices are in .notices.")] * (len(notices) > _MOST_NOTICES)
    return [*(notice.message for notice in notices[:_MOST_NOTICES]), *rest]


def summary_text(project: Project) -> str:
    lines = [_opening(project), aligned_text(_kept_components(project)), *(f"- {text}" for text in _remarks(project))]
    return for_terminal("\n".join(lines))


def summary_html(project: Project) -> str:
    def each(tag: str, texts: list[str]) -> str:
        return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)

    heads, *rows = _kept_components(project)
    table = f"<tr>{each('th', heads)}</tr>" + "".join(f"<tr>{each('td', row)}</tr>" for row in rows)
    # These classes keep a notebook from reading dollar signs in names as formulas.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore">{each("p", [_opening(project)])}<table>{table}</table>'
        f"<ul>{each('li', _remarks(project))}</ul></div>"
    )
