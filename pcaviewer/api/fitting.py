"""`fit`, whose keywords are the options of the command line."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from numpy.typing import ArrayLike

from pcaviewer.api.inputs import index_of, paths_in, table_of
from pcaviewer.api.keywords import checked_keywords, with_keywords_listed
from pcaviewer.api.result import Result
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.moments import Convention, Scale
from pcaviewer.engine.data.source import AxisUnit, BelowLimit, ImportOptions, Square
from pcaviewer.engine.fit.recipe import Clusters, Components, Correlation, DistanceChoice, Rotation, SameUnit
from pcaviewer.engine.prepare.kinds import KindChoice
from pcaviewer.engine.prepare.screening import Missing
from pcaviewer.files.reading import read_source
from pcaviewer.project.keywords import KEYWORDS, reading_with
from pcaviewer.project.opening import analyse_file, analyse_table
from pcaviewer.results.findings import Purpose

if TYPE_CHECKING:
    import pandas as pd


@with_keywords_listed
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
    given = checked_keywords({name: value for name, value in locals().items() if name in KEYWORDS} | figure)
    if replace_data is not None and isinstance(data, str | PathLike):
        opened = analyse_file(Path(data), given, other_data=lambda source, _: table_of(replace_data, source.options)[0])
        return Result(opened, index_of(replace_data, opened.document.reading))
    if paths := paths_in(data):
        return Result(analyse_file(paths[0], given, other_data=read_source if reload else None, more=paths[1:]))
    if reload or replace_data is not None:
        raise InputError(say("“{name}” is not a project, so it has no data to reload or replace.", name="data"))
    read, index = table_of(data, reading_with(ImportOptions(), given))
    return Result(analyse_table(read, given), index)
