"""The Python face of the analysis."""

import inspect
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError
from pcaviewer.base.options import Count
from pcaviewer.engine.data.moments import Convention, Scale
from pcaviewer.engine.data.picture import Picture
from pcaviewer.engine.data.source import AxisUnit, BelowLimit, ImportOptions, Source, Square
from pcaviewer.engine.data.table import Labels, Table
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.colour_shift import (
    AugmentForm,
    ColourAxes,
    draw_strengths,
    shifted,
    usual_strength,
)
from pcaviewer.engine.fit.projection import project
from pcaviewer.engine.fit.recipe import Clusters, Components, Correlation, DistanceChoice, Rotation, SameUnit
from pcaviewer.engine.fit.without_rows import refuse_without_rows
from pcaviewer.engine.ordination.ordination import Capability, Ordination
from pcaviewer.engine.prepare.kinds import KindChoice
from pcaviewer.engine.prepare.screening import Missing
from pcaviewer.files.reading import Fitted, read_in_memory, read_source
from pcaviewer.project.keywords import KEYWORDS, Keyword, checked, reading_with
from pcaviewer.project.new_rows import read_new_rows, reading_for_new_rows
from pcaviewer.project.opening import analyse_file, analyse_table, edited
from pcaviewer.project.project import Project
from pcaviewer.results import tables as results
from pcaviewer.results.catalogue import TABLES
from pcaviewer.results.design_in_words import design_line
from pcaviewer.results.findings import Purpose
from pcaviewer.results.frame import Frame

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["InputError", "Result", "augment", "fit"]

Function = TypeVar("Function", bound=Callable[..., Any])


def _with_keywords_listed(function: Function) -> Function:
    """Spells out `**figure` in the signature, and describes in the docstring each option that it has."""
    signature = inspect.signature(function)
    named = [parameter for parameter in signature.parameters.values() if parameter.kind != parameter.VAR_KEYWORD]
    figure = [name for name, keyword in KEYWORDS.items() if keyword.section == "figure"]
    added = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in figure]
    function.__signature__ = signature.replace(parameters=[*named, *added])  # type: ignore[attr-defined]
    entries = [_entry(KEYWORDS[parameter.name]) for parameter in (*named, *added) if parameter.name in KEYWORDS]
    function.__doc__ = inspect.cleandoc(function.__doc__ or "").replace("{options}", "\n".join(entries))
    return function


def _entry(keyword: Keyword) -> str:
    kind = re.sub(r"typing\.|Annotated\[|, msgspec\.Meta\(.*?\)\]|<class '|'>", "", str(keyword.shape.bare))
    return f"{keyword.name} : {kind}\n    {keyword.description}"


def _given(values: dict[str, Any]) -> dict[str, Any]:
    """Lists may come as one name or as any iterable, and columns of a data frame may be numbers."""
    for name, value in values.items():
        hint = KEYWORDS[name].shape.bare if name in KEYWORDS and value is not None else None
        if hint == tuple[str, ...]:
            values[name] = [str(value)] if isinstance(value, str | PathLike) else [str(item) for item in value]
        elif hint == tuple[Count, ...] or (hint and name == "flip"):
            items = [value] if isinstance(value, str) else value
            values[name] = [item if isinstance(item, str) and not item.isdigit() else int(item) for item in items]
    return checked(values)


def _pandas(frame: Frame, index: Any = None) -> "pd.DataFrame":
    import pandas as pd

    columns = [cells.strings() if isinstance(cells, Labels) else cells for cells in frame.columns]
    return pd.DataFrame(dict(zip(frame.names, columns, strict=True)), index=index)


def _width(data: Any) -> int:
    return int(np.shape(data)[-1]) if np.ndim(data) else 0


def _index_of(data: object, reading: ImportOptions) -> Any:
    return (
        getattr(data, "index", None) if hasattr(data, "columns") and not (reading.transpose or reading.pivot) else None
    )


def _paths_in(data: object) -> list[Path]:
    listed = list(data) if isinstance(data, list | tuple) else [data]
    return (
        [Path(path) for path in listed if isinstance(path, str | PathLike)]
        if all(isinstance(path, str | PathLike) for path in listed)
        else []
    )


def _table_of(data: object, reading: ImportOptions, names: Sequence[str] | None = None) -> tuple[Table, Any]:
    """Also the index that results should carry, if the data has one."""
    if paths := _paths_in(data):
        return read_source(Source.of(paths, reading)), None
    return read_in_memory(data, reading, names), _index_of(data, reading)


def _new_rows(data: object, analysis: Analysis) -> tuple[Table, Any]:
    if paths := _paths_in(data):
        return read_new_rows(paths, {}, analysis), None
    reading, columns = reading_for_new_rows(analysis, {}), list(analysis.source.positions)
    names = columns if _width(data) == len(columns) else analysis.model.pipeline.inputs
    return read_in_memory(data, reading, names, Fitted(analysis.source, ())), _index_of(data, reading)


class Result:
    """A fitted analysis, as `fit` returns it. Tables of rows keep the index of the data."""

    def __init__(self, project: Project, index: Any = None) -> None:
        self._project, self._analysis, self._model, self._index = (
            project,
            project.analysis,
            project.analysis.model,
            index,
        )
        self._projected_files: list[Path] = []

    def __repr__(self) -> str:
        return f"<pcaviewer.Result: n={self._model.n_rows}, p={self._model.n_variables}, k={self._model.k}>"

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

    def transform(self, data: "str | PathLike[str] | pd.DataFrame | ArrayLike") -> "pd.DataFrame":
        """Scores PC1… of new rows. Columns are matched by name, or for an array taken in order.

        Whatever is converted, filled or left out on the way is reported as a `UserWarning`.
        """
        refuse_without_rows(self._analysis.table)
        table, index = _new_rows(data, self._analysis)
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
        if name not in TABLES or not TABLES[name].can_be_saved(found):
            refuse_without_rows(self._analysis.table)
            raise InputError(say("The table “{name}” does not apply to this analysis.", name=name))
        return _pandas(TABLES[name].build(found))

    def inverse_transform(self, scores: "str | PathLike[str] | pd.DataFrame | ArrayLike") -> "pd.DataFrame":
        """Rows in original units, from columns PC1… of a table or an exported file, or from an array of scores."""
        self._having("reconstruction", "inverse_transform")
        table, index = _table_of(scores, ImportOptions(), [f"PC{j + 1}" for j in range(_width(scores))])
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

    @_with_keywords_listed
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
        from pcaviewer.outputs.work import Work

        work = Work(edited(self._project, _given(figure)), also_read=self._projected_files)
        return [notice.message for notice in save_sparing_qt(work, [(what, Path(path))])]


@_with_keywords_listed
def fit(
    data: "str | PathLike[str] | pd.DataFrame | ArrayLike",
    *,
    scale: Scale | None = None,
    convention: Convention | None = None,
    components: Components | None = None,
    missing: Missing | None = None,
    transforms: Sequence[str] = (),
    exclude: Sequence[str] = (),
    include: Sequence[str] = (),
    as_categories: Sequence[str] = (),
    group: Sequence[str] = (),
    label: str | None = None,
    exclude_rows: Sequence[int] = (),
    flip: Sequence[int | str] = (),
    rotate: Rotation | None = None,
    distance: DistanceChoice | None = None,
    cases: int | None = None,
    correlation: Correlation | None = None,
    alpha: float | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal[".", ","] | None = None,
    skip_rows: int | None = None,
    header_rows: int | None = None,
    sheet: str | None = None,
    transpose: bool | None = None,
    na: Sequence[str] = (),
    find_codes: bool | None = None,
    estimates: bool | None = None,
    dash_is_zero: bool | None = None,
    magnitudes: bool | None = None,
    flags: bool | None = None,
    below_limit: BelowLimit | None = None,
    keep_totals: bool | None = None,
    table: int | None = None,
    block: str | None = None,
    measurements: Sequence[str] = (),
    annotations: Sequence[str] = (),
    pivot: tuple[str, str] | bool | None = None,
    square: Literal[Square, "none"] | None = None,
    answers: Sequence[str] = (),
    spectrum: bool | None = None,
    axis_unit: AxisUnit | None = None,
    image_shape: str | None = None,
    fill_down: bool | None = None,
    merge_groups: bool | None = None,
    as_is: bool | None = None,
    omit: Sequence[str] = (),
    reload: bool = False,
    replace_data: "str | PathLike[str] | pd.DataFrame | ArrayLike | None" = None,
    robust: bool | None = None,
    same_unit: SameUnit | None = None,
    named_groups: Mapping[str, Sequence[int]] | None = None,
    purpose: Purpose | None = None,
    non_detects: Sequence[str] = (),
    sample_sheet: "str | PathLike[str] | Sequence[str | PathLike[str]]" = (),
    key: str | None = None,
    where: Sequence[str] = (),
    kind: KindChoice | None = None,
    keep_undetected: bool = False,
    subject: str | None = None,
    batch: str | None = None,
    time: str | None = None,
    weights: str | None = None,
    clusters: Clusters | None = None,
    name_axis: Sequence[str] = (),
    column_names: Mapping[str, str] | None = None,
    group_names: Mapping[str, Mapping[str, str]] | None = None,
    memory: float | None = None,
    **figure: Any,
) -> Result:
    """Fit a principal component analysis. Input that cannot be used raises `InputError`.

    An option that is not given has its default, or the value that a project holds. `transforms="none"`,
    `rotate="none"` and `components="real"` clear a project's. Rows and components count from 1.

    Parameters
    ----------
    data : path, data frame, or array of shape (n_rows, n_variables)
        A path is that of a table, an image or a project. A folder, or a list of paths, makes one table.
    reload : bool
        Fit a project's choices to its data file as it is now.
    replace_data : path, data frame or array
        Fit a project's choices to this data.
    {options}
    """
    given = _given({name: value for name, value in locals().items() if name in KEYWORDS} | figure)
    if replace_data is not None and isinstance(data, str | PathLike):
        opened = analyse_file(
            Path(data), given, other_data=lambda source, _: _table_of(replace_data, source.options)[0]
        )
        return Result(opened, _index_of(replace_data, opened.document.reading))
    if paths := _paths_in(data):
        return Result(analyse_file(paths[0], given, other_data=read_source if reload else None, more=paths[1:]))
    if reload or replace_data is not None:
        raise InputError(say("“{name}” is not a project, so it has no data to reload or replace.", name="data"))
    read, index = _table_of(data, reading_with(ImportOptions(), given))
    return Result(analyse_table(read, given), index)


def augment(
    image: NDArray[Any],
    *,
    strength: float | None = None,
    seed: int | np.random.Generator | None = None,
    scale: Literal["none", "standard"] = "none",
    form: AugmentForm = "deviation",
) -> NDArray[Any]:
    """A new array: the image with one random shift along its colour axes added to every pixel.

    `image` is height × width × 3 or 4, of uint8, uint16, or floats from 0 to 1. Alpha is kept. In a training loop,
    pass one `Generator` as `seed`. `strength` is 0.7 by default, or 0.1 for Krizhevsky's form.
    """
    image = np.asarray(image)
    floats = image.dtype.kind == "f"
    valid = (
        image.ndim == 3 and image.shape[2] in (3, 4) and image.size and (floats or image.dtype in (np.uint8, np.uint16))
    )
    if not valid or (floats and not 0 <= image.min() <= image.max() <= 1):
        raise InputError(say("An image must be height × width × 3 or 4, of uint8, uint16, or floats from 0 to 1."))
    if (
        scale not in ("none", "standard")
        or form not in ("deviation", "krizhevsky")
        or not 0 <= (strength or 0) < np.inf
    ):
        raise InputError(
            say("An option is not valid: {reason}.", reason=f"scale={scale!r}, form={form!r}, strength={strength!r}")
        )
    picture, result = Picture(image[..., :3], image[..., 3] if image.shape[2] == 4 else None), image.copy()
    if picture.alpha is None or picture.alpha.any():
        moves = ColourAxes.of(picture.moments.covariance, scale).moves(form, 1.0 if floats else picture.top_level)
        result[..., :3] = shifted(
            picture.pixels, draw_strengths(1, usual_strength(form) if strength is None else strength, seed)[0] @ moves
        )
    return result
