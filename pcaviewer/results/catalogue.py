"""Every table that the window, the command line and the report can show."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from msgspec import Struct, field

from pcaviewer.base.language import mark
from pcaviewer.engine.checks.by_group import Grouping, has_numbers
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.needs import Need, meets
from pcaviewer.engine.fit.projection import Projection
from pcaviewer.results import by_group, formula, plane_fit, ranks, scales, significance, suitability, tables
from pcaviewer.results.frame import Frame
from pcaviewer.results.paper import Paper, summary_frame


class Results(NamedTuple):
    """What tables are built from."""

    analysis: Analysis
    new_rows: Projection | None = None
    group: int | None = None
    """The column whose groups are compared."""
    paper: Paper = Paper()
    plane: tuple[int, ...] = (0, 1)
    """The axes on show."""
    group_order: tuple[str, ...] = ()

    @property
    def grouping(self) -> Grouping:
        assert self.group is not None
        return Grouping(self.group, self.group_order)


class ResultTable(Struct, frozen=True):
    name: str
    title: str
    build: Callable[[Results], Frame]
    only_if: Callable[[Results], bool] = lambda _: True
    """A condition beside its needs."""
    needs: tuple[Need, ...] = ()
    tab: Literal["always", "on request"] = "always"
    in_all: bool = True
    """Whether “Export all” writes it."""
    in_report: Callable[[Results], bool] = lambda _: False
    report_parts: Mapping[str, str | tuple[str, ...]] = field(default_factory=dict)
    """For a table too wide for a page: the title of each part, and how the names of its columns end."""
    always_saved: bool = False
    """Whether it can be saved even where that condition fails."""
    sheets: Callable[[Results], dict[str, Frame]] | None = None
    """For a table whose workbook holds more than itself."""

    def applies(self, results: Results) -> bool:
        return meets(results.analysis, self.needs) and self.only_if(results)

    def can_be_saved(self, results: Results) -> bool:
        return meets(results.analysis, self.needs) and (self.always_saved or self.only_if(results))


def _always(_: Results) -> bool:
    return True


def _has_other_columns(results: Results) -> bool:
    return any(role != "variable" for role in results.analysis.roles.of_column)


TABLES = {
    table.name: table
    for table in (
        ResultTable(
            "data", mark("Data"), lambda r: tables.data_frame(r.analysis.table, r.analysis.roles), in_all=False
        ),
        ResultTable(
            "prepared",
            mark("Prepared"),
            lambda r: tables.prepared_frame(r.analysis),
            lambda r: bool(r.analysis.recipe.active_steps) or r.analysis.preparation.measured_shares() is not None,
            in_all=False,
            always_saved=True,
            needs=("scores",),
        ),
        ResultTable(
            "summary",
            mark("For a paper"),
            lambda r: summary_frame(r.analysis, r.paper),
            in_report=_always,
            needs=("loadings",),
        ),
        ResultTable(
            "scores",
            mark("Scores"),
            lambda r: tables.scores_frame(r.analysis),
            in_report=lambda r: r.analysis.table.rows_are_samples,
            needs=("scores",),
        ),
        ResultTable(
            "loadings",
            mark("Loadings"),
            lambda r: tables.loadings_frame(r.analysis),
            in_report=_always,
            report_parts={
                mark("Weight (unit eigenvector)"): " weight",
                mark("Correlation with the scores"): " correlation",
            },
            needs=("correlations",),
        ),
        ResultTable(
            "categories",
            mark("Categories"),
            lambda r: tables.categories_frame(r.analysis),
            in_report=_always,
            needs=("categories",),
        ),
        ResultTable(
            "variance", mark("Eigenvalues and shares"), lambda r: tables.variance_frame(r.analysis), in_report=_always
        ),
        ResultTable(
            "contributions",
            mark("Contributions"),
            lambda r: tables.contributions_frame(r.analysis),
            tab="on request",
            needs=("projection",),
        ),
        ResultTable(
            "associations",
            mark("Other columns"),
            lambda r: tables.associations_frame(r.analysis),
            _has_other_columns,
            in_report=_always,
            report_parts={mark("Other columns"): ("measure", "chance", *"0123456789"), mark("Adjusted p-values"): " p"},
            always_saved=True,
            needs=("scores",),
        ),
        ResultTable(
            "plane_fit",
            mark("Other columns on the plane"),
            lambda r: plane_fit.plane_fit_frame(r.analysis, r.plane),
            _has_other_columns,
            tab="on request",
            in_report=_always,
            always_saved=True,
            needs=("scores",),
        ),
        ResultTable(
            "group_tests",
            mark("Tests of groups"),
            lambda r: significance.group_tests_frame(r.analysis),
            lambda r: bool(r.analysis.roles.columns("group")),
            tab="on request",
            in_report=_always,
            always_saved=True,
            needs=("scores",),
        ),
        ResultTable(
            "tests",
            mark("Tests of variables"),
            lambda r: by_group.tests_frame(r.analysis, r.grouping),
            lambda r: r.group is not None and has_numbers(r.analysis),
            tab="on request",
            in_report=_always,
            needs=("scores", "correlations", "samples"),
        ),
        ResultTable(
            "group_scores",
            mark("Scores by group"),
            lambda r: by_group.group_scores_frame(r.analysis, r.grouping),
            lambda r: r.group is not None,
            tab="on request",
            in_report=_always,
            needs=("scores", "samples"),
        ),
        ResultTable(
            "varimax",
            mark("Rotated loadings"),
            lambda r: tables.varimax_frame(r.analysis),
            tab="on request",
            needs=("rotation", "loadings"),
        ),
        ResultTable(
            "differences",
            mark("Differences between groups"),
            lambda r: tables.differences_frame(r.analysis, r.group),
            lambda r: r.group is not None,
            tab="on request",
            needs=("scores", "correlations"),
        ),
        ResultTable(
            "descriptives",
            mark("Descriptive statistics"),
            lambda r: suitability.descriptives_frame(r.analysis),
            tab="on request",
            needs=("plain variables", "scores", "loadings"),
        ),
        ResultTable(
            "correlations",
            mark("Correlations"),
            lambda r: suitability.correlations_frame(r.analysis),
            tab="on request",
            in_all=False,
            needs=("plain variables", "loadings"),
        ),
        ResultTable(
            "covariances",
            mark("Covariances"),
            lambda r: suitability.covariances_frame(r.analysis),
            tab="on request",
            in_all=False,
            needs=("plain variables", "loadings"),
        ),
        ResultTable(
            "suitability",
            mark("KMO and Bartlett’s test"),
            lambda r: suitability.suitability_frame(r.analysis),
            tab="on request",
            needs=("plain variables", "loadings"),
        ),
        ResultTable(
            "reliability",
            mark("Scales and α"),
            lambda r: scales.reliability_frame(r.analysis),
            tab="on request",
            in_report=lambda r: scales.has_scales(r.analysis),
            needs=("plain variables", "loadings"),
        ),
        ResultTable(
            "items",
            mark("Items of the scales"),
            lambda r: scales.items_frame(r.analysis),
            tab="on request",
            in_report=lambda r: scales.has_scales(r.analysis),
            needs=("plain variables", "loadings"),
        ),
        ResultTable(
            "scale_scores",
            mark("Scale scores"),
            lambda r: scales.scale_scores_frame(r.analysis),
            tab="on request",
            in_all=False,
            needs=("plain variables", "loadings", "scores", "samples"),
        ),
        ResultTable(
            "ranks",
            mark("Ranks and T-scores"),
            lambda r: ranks.ranks_frame(r.analysis),
            tab="on request",
            in_all=False,
            needs=("scores", "samples"),
        ),
        ResultTable(
            "formula",
            mark("Formula of the scores"),
            lambda r: formula.formula_frame(r.analysis),
            lambda r: not formula.steps_without_formula(r.analysis),
            tab="on request",
            in_all=False,
            always_saved=True,
            needs=("plain variables", "projection"),
            sheets=lambda r: formula.formula_sheets(r.analysis),
        ),
        ResultTable(
            "combined",
            mark("Data with scores"),
            lambda r: tables.selection_frame(r.analysis),
            tab="on request",
            in_all=False,
            needs=("scores",),
        ),
        ResultTable(
            "new_rows",
            mark("New rows"),
            lambda r: tables.scores_frame(r.analysis, r.new_rows),
            lambda r: r.new_rows is not None,
            in_all=False,
            needs=("projection",),
        ),
        ResultTable(
            "excluded",
            mark("Excluded"),
            lambda r: tables.scores_frame(r.analysis, r.analysis.excluded),
            lambda r: r.analysis.excluded is not None,
            needs=("projection",),
        ),
        ResultTable(
            "reconstruction",
            mark("Reconstruction"),
            lambda r: tables.reconstruction_frame(r.analysis),
            tab="on request",
            needs=("reconstruction",),
        ),
    )
}
