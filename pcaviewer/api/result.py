"""What `fit` returns."""

import warnings
from functools import cached_property
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from pcaviewer.api.display import Plot, summary_html, summary_text
from pcaviewer.api.inputs import new_rows_of, table_of, width_of
from pcaviewer.api.keywords import checked_keywords, with_keywords_listed
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, not_a_choice
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.fit.projection import project
from pcaviewer.engine.fit.without_rows import refuse_without_rows
from pcaviewer.engine.ordination.ordination import Capability, Ordination
from pcaviewer.outputs.work import Work
from pcaviewer.project.opening import edited
from pcaviewer.project.project import Project
from pcaviewer.results import tables as results
from pcaviewer.results.as_json import advice_json
from pcaviewer.results.catalogue import TABLES
from pcaviewer.results.design_in_words import design_line
from pcaviewer.results.findings import Intent
from pcaviewer.results.frame import Frame

if TYPE_CHECKING:
    import pandas as pd


def _pandas(frame: Frame, index: Any = None) -> "pd.DataFrame":
    import pandas as pd

    columns = [cells.strings() if isinstance(cells, Labels) else cells for cells in frame.columns]
    return pd.DataFrame(dict(zip(frame.names, columns, strict=True)), index=index)


class Result:
    """A fitted analysis, as `fit` returns it. Tables of rows keep the index of the data."""

    def __init__(self, project: Project, index: Any = None) -> None:
        self._project, self._index = project, index
        self._analysis, self._model = project.analysis, project.analysis.model
        self._projected_files: list[Path] = []

    def __repr__(self) -> str:
        return summary_text(self._project)

    def _repr_html_(self) -> str:
        return summary_html(self._project)

    def _having(self, capability: Capability, name: str) -> Ordination:
        if not self._model.principal.has(capability):
            raise InputError(say("“{name}” does not apply to this kind of analysis.", name=name))
        return self._model.principal

    def _by_row(self, frame: Frame, index: Any) -> "pd.DataFrame":
        return _pandas(frame, frame.rows if index is None else index[frame.rows])

    def _by_variable(self, values: NDArray[np.float64], prefix: str = "PC") -> "pd.DataFrame":
        names = [f"{prefix}{j + 1}" for j in range(self._model.k)]
        return _pandas(Frame(names, list(values.T[: self._model.k])), list(self._model.variables))

    @cached_property
    def scores(self) -> "pd.DataFrame":
        """The label and group columns, then PC1…, T2 and Q, and RC1… if they were rotated."""
        refuse_without_rows(self._analysis.table)
        return self._by_row(results.scores_frame(self._analysis), self._index)

    @cached_property
    def weights(self) -> "pd.DataFrame":
        """Unit eigenvectors, variables × components."""
        return self._by_variable(self._having("loadings", "weights").directions)

    @cached_property
    def loadings(self) -> "pd.DataFrame":
        """Weights × √λ."""
        return self._by_variable(self._having("loadings", "loadings").loadings)

    @cached_property
    def correlations(self) -> "pd.DataFrame":
        """Of each variable with each score."""
        return self._by_variable(self._having("correlations", "correlations").correlations)

    @cached_property
    def rotated_loadings(self) -> "pd.DataFrame | None":
        ordination = self._analysis.ordination
        return self._by_variable(ordination.loadings, "RC") if ordination.n_rotated else None

    @cached_property
    def variance(self) -> "pd.DataFrame":
        """Eigenvalue, share, cumulative share and singular value of every component."""
        return _pandas(results.variance_frame(self._analysis)).set_index("component")

    @property
    def design(self) -> str:
        """What the verdicts assume of the rows, such as “12 patients, 2 visits each”."""
        return design_line(self._analysis)

    @property
    def notices(self) -> list[str]:
        """The data receipt."""
        return [notice.message for notice in self._project.notices]

    @cached_property
    def advice(self) -> dict[str, Any]:
        """What `--advice --json` prints under "advice". The slower checks run when it is first read."""
        found = advice_json(self._analysis, Work(self._project).advice(), self._project.document[Intent].purpose)
        # As in JSON, a number that cannot be had is None.
        return msgspec.json.decode(msgspec.json.encode(found), type=dict[str, Any])

    def transform(self, data: "str | PathLike[str] | pd.DataFrame | ArrayLike") -> "pd.DataFrame":
        """Scores PC1… of new rows. Columns are matched by name, or for an array taken in order.

        Whatever is converted, filled or left out on the way is reported as a `UserWarning`.
        """
        refuse_without_rows(self._analysis.table)
        table, index = new_rows_of(data, self._analysis)
        self._projected_files += table.source.files()
        projection = project(self._model, table)
        for notice in projection.receipt:
            if notice.level != "info":
                warnings.warn(notice.message, stacklevel=2)
        pairs = [
            pair
            for shown in results.each_ordination(self._analysis)
            for pair in results.named_scores(shown, projection)
        ]
        return self._by_row(Frame.of(pairs, projection.rows), index)

    def table(self, name: str) -> "pd.DataFrame":
        """Any table that `save` can write, such as "differences", "summary" or "descriptives"."""
        found = self._project.results
        if name not in TABLES:
            raise not_a_choice("name", name, [other for other, table in TABLES.items() if table.can_be_saved(found)])
        if not TABLES[name].can_be_saved(found):
            refuse_without_rows(self._analysis.table)
            raise InputError(say("The table “{name}” does not apply to this analysis.", name=name))
        return _pandas(TABLES[name].build(found))

    def inverse_transform(self, scores: "str | PathLike[str] | pd.DataFrame | ArrayLike") -> "pd.DataFrame":
        """Rows in original units, from columns PC1… of a table or an exported file, or from an array of scores."""
        self._having("reconstruction", "inverse_transform")
        table, index = table_of(scores, ImportOptions(), [f"PC{j + 1}" for j in range(width_of(scores))])
        count = next(j for j in range(len(table.columns) + 1) if f"PC{j + 1}" not in table.positions)
        if not 1 <= count <= self._model.n_axes:
            raise InputError(
                say("Scores need columns PC1, PC2 and so on, up to PC{rank} at most.", rank=self._model.n_axes)
            )
        if not self._model.principal.has("reconstruction"):
            raise InputError(say("This kind of analysis cannot rebuild rows from their scores."))
        values = self._model.rebuild(
            np.column_stack([table.numbers(table.positions[f"PC{j + 1}"]) for j in range(count)])
        )
        return _pandas(Frame(list(self._model.variables), list(values.T)), index)

    @with_keywords_listed
    def save(self, what: str, path: str | PathLike[str], **figure: Any) -> list[str]:
        """Write a table, a figure, the report or the project. Returns any notices, such as of a missing font.

        Parameters
        ----------
        what : str
            As in the command line's `--save WHAT=PATH`: "scores", "biplot", "report", "project", "all" and so on.
        path : path
            Its suffix chooses the format. The options below hold for this file alone.
        {options}
        """
        from pcaviewer.outputs.apart import save_sparing_qt

        work = Work(edited(self._project, checked_keywords(figure)), also_read=self._projected_files)
        return [notice.message for notice in save_sparing_qt(work, [(what, Path(path))])]

    @with_keywords_listed
    def plot(self, view: str = "overview", **figure: Any) -> Plot:
        """A figure that a notebook shows as SVG. Any notice, such as of a missing font, is a `UserWarning`.

        Parameters
        ----------
        view : str
            "scores", "biplot", "scree" and so on. The options below hold for this figure alone.
        {options}
        """
        if view not in (views := Work(self._project).views()):
            raise not_a_choice("view", view, views)

        def save(path: str | PathLike[str]) -> list[str]:
            return self.save(view, path, **figure)

        with TemporaryDirectory() as folder:
            path = Path(folder, "figure.svg")
            for message in save(path):
                warnings.warn(message, stacklevel=2)
            return Plot(view, path.read_text("utf-8"), save)
