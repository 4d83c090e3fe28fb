"""The choices that turn a table into an analysis."""

from collections.abc import Mapping
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import force_setattr

from pcaviewer.base.language import mark, tr
from pcaviewer.base.options import Count, Index, Option, Share
from pcaviewer.engine.data.design_columns import Part
from pcaviewer.engine.data.keys import Located, locate
from pcaviewer.engine.data.moments import Convention, Scale
from pcaviewer.engine.data.roles import NamedRows, with_named_groups
from pcaviewer.engine.data.table import Role, Table
from pcaviewer.engine.fit.axis_names import NamedAxis
from pcaviewer.engine.numerics.clusters import MOST_CLUSTERS
from pcaviewer.engine.numerics.distances import Distance
from pcaviewer.engine.prepare.kinds import KindChoice, holds_occurrences
from pcaviewer.engine.prepare.order import batches_first
from pcaviewer.engine.prepare.screening import Missing
from pcaviewer.engine.prepare.step import Step

Components = Count | Literal["real", "auto", "variance", "parallel"]
Clusters = Count | Literal["none", "auto", "silhouette"]
DistanceChoice = Literal["none", Distance]
Correlation = Literal["pearson", "polychoric"]
Cases = Annotated[int, Meta(ge=3, le=10**9)]
SameUnit = Literal["unknown", "yes", "no"]
Rotation = Literal["none", "varimax", "promax", "oblimin"]

_MISSING = Option(
    mark("Gaps"),
    mark(
        "Automatic leaves out variables that are more than half empty. It then drops incomplete rows if that "
        "loses at most 10 % of them, and otherwise fills the gaps."
    ),
    {
        "auto": mark("Automatic"),
        "drop": mark("Drop the rows"),
        "mean": mark("Fill with the mean"),
        "iterative": mark("Fill by iterative PCA"),
    },
    applies=lambda scene: not scene.analysis.table.holds_covariances,
)
_DISTANCE = Option(
    mark("Distance"),
    mark(
        "Map the rows by their distances after the steps (principal coordinates). Bray–Curtis compares amounts, "
        "and Jaccard only what is present. The variables are then not scaled."
    ),
    {
        "none": mark("none (PCA)"),
        "bray": mark("Bray–Curtis"),
        "jaccard": mark("Jaccard (presence)"),
        "euclidean": mark("Euclidean"),
    },
    applies=lambda scene: (
        scene.analysis.recipe.distance != "none"
        or scene.analysis.recipe.kind == "species"
        or holds_occurrences(scene.analysis.preparation.screened)
    ),
)
_CASES = Option(
    mark("Number of cases"),
    mark("The sample size behind a matrix of correlations or covariances."),
    applies=lambda scene: scene.analysis.table.holds_covariances,
    unset=mark("unknown"),
)
_CORRELATION = Option(
    mark("Correlations"),
    mark("Polychoric correlations take ratings as steps on a normal scale, so few or skewed answers weaken them less."),
    {"pearson": mark("Pearson"), "polychoric": mark("Polychoric")},
    applies=lambda scene: (
        scene.analysis.recipe.correlation != "pearson"
        or scene.analysis.recipe.kind == "questionnaire"
        or all(scene.analysis.table.columns[j].type in ("rating", "yes or no") for j in scene.analysis.variable_columns)
    ),
)
_SCALE = Option(
    mark("Scaling"),
    mark(
        "Standardising gives every variable the same weight (correlation matrix). Centring only keeps their real "
        "spread (covariance matrix). Pareto lies between the two."
    ),
    {"standard": mark("Standardise"), "none": mark("Centre only"), "pareto": mark("Pareto"), "range": mark("Range")},
    {
        "standard": mark("Variables were centred and scaled to unit variance (correlation matrix)."),
        "none": mark("Variables were centred but not scaled (covariance matrix)."),
        "pareto": mark(
            "Variables were centred and divided by the square root of their standard deviation (Pareto scaling)."
        ),
        "range": mark("Variables were centred and divided by their range."),
    },
    applies=lambda scene: scene.analysis.model.method.takes_scaling,
)
_COMPONENTS = Option(
    mark("Components"),
    mark("How many components to keep, for the exports, the outlier limits and the reconstruction."),
    {
        "real": mark("The components that are shown to be real, from 2 to 10."),
        "variance": mark("The fewest components that reach 80 % of the variance, from 2 to 10."),
        "parallel": mark("The components that classical parallel analysis keeps, and at least 2."),
    },
    in_effect=lambda scene: scene.analysis.model.k,
    span=lambda scene: (1, scene.analysis.model.rank),
    slider_to=30,
)
_ROTATE = Option(
    mark("Rotation"),
    mark("Turns the kept axes so that each variable loads mainly on one. Promax and oblimin let them correlate."),
    {"none": mark("none"), "varimax": mark("Varimax"), "promax": mark("Promax"), "oblimin": mark("Oblimin")},
    {
        "varimax": mark("The kept components were rotated by varimax with Kaiser normalisation."),
        "promax": mark("The kept components were rotated by promax (power 4)."),
        "oblimin": mark(
            "The kept components were rotated by direct oblimin (δ = 0) with Kaiser normalisation (Jennrich and "
            "Sampson 1966)."
        ),
    },
    applies=lambda scene: scene.analysis.model.principal.has("loadings"),
)
_CLUSTERS = Option(
    mark("Clusters"),
    mark("Ward’s clusters of the kept scores become a group column."),
    lambda scene: (
        {"none": tr("none"), "auto": tr("Automatic"), "silhouette": tr("Best silhouette")}
        | {count: str(count) for count in range(2, min(scene.analysis.model.n_rows, MOST_CLUSTERS) + 1)}
    ),
)
_COLUMN_NAMES = Option(mark("Names of columns"), mark("For each column, the name that figures and reports give it."))
_GROUP_NAMES = Option(mark("Names of groups"), mark("For each column, the name of each of its values."))
_CONVENTION = Option(
    mark("Convention"),
    mark("Whether variances are divided by n − 1 or by n. Choose the program whose numbers you want to match."),
    {"r": "R (prcomp)", "sklearn": "scikit-learn", "factominer": "FactoMineR"},
    {
        "r": mark("Standard deviations and eigenvalues use the divisor n − 1."),
        "sklearn": mark("Standard deviations use the divisor n, and eigenvalues n − 1."),
        "factominer": mark("Standard deviations and eigenvalues use the divisor n."),
    },
    applies=lambda scene: scene.analysis.model.method.takes_convention,
)
_ALPHA = Option(
    "α",
    mark("The share of ordinary rows that may pass each limit by chance."),
    span=lambda _: (0.001, 0.5),
    decimals=1,
    unit="%",
)
_ROBUST = Option(mark("Robust fit"), mark("Fit without the outliers, so that even a cluster of them cannot hide."))
_KEEP_UNDETECTED = Option(
    mark("Keep rarely detected variables"),
    mark("Those with over 80 % of their values below the limit are otherwise left out."),
    applies=lambda scene: bool(scene.analysis.table.non_detects),
)
_SAME_UNIT = Option(
    mark("Units"),
    mark("Whether all variables are measured in one unit. The advice on scaling follows this."),
    {"unknown": mark("Judge from the data"), "yes": mark("All share one unit"), "no": mark("They differ")},
)


class Recipe(Struct, frozen=True):
    """The fields without an `Option` name rows, columns or steps, so `project.keywords` spells them out."""

    roles: dict[str, Role] = field(default_factory=dict)
    """Only the columns whose role differs from the one that the reader suggests."""
    key: str | None = None
    """The column that the keys of rows come from; without one, they are hashes of the cells."""
    excluded: tuple[str, ...] = ()
    named_groups: tuple[NamedRows, ...] = ()
    where: tuple[str, ...] = ()
    """Conditions. The rows that fail them are neither fitted nor drawn."""
    steps: tuple[Step, ...] = ()
    kind: KindChoice | None = None
    """The kind of data whose usual steps were applied. None until one is applied or declined."""
    foreign: tuple[str, ...] = ()
    """The columns that were made supplementary because they are not of that kind."""
    as_categories: tuple[str, ...] = ()
    """The columns whose numbers name categories."""
    subject: str = "auto"
    batch: str = "auto"
    time: str = "auto"
    weights: str = "auto"
    """These four are a column, “none”, or “auto” to find one."""
    flips: tuple[Index, ...] = ()
    rotated_flips: tuple[Index, ...] = ()
    named_axes: tuple[NamedAxis, ...] = ()
    missing: Annotated[Missing, _MISSING] = "auto"
    keep_undetected: Annotated[bool, _KEEP_UNDETECTED] = False
    distance: Annotated[DistanceChoice, _DISTANCE] = "none"
    cases: Annotated[Cases | None, _CASES] = None
    correlation: Annotated[Correlation, _CORRELATION] = "pearson"
    scale: Annotated[Scale, _SCALE] = "standard"
    components: Annotated[Components, _COMPONENTS] = "real"
    rotate: Annotated[Rotation, _ROTATE] = "none"
    convention: Annotated[Convention, _CONVENTION] = "r"
    alpha: Annotated[Share, _ALPHA] = 0.05
    robust: Annotated[bool, _ROBUST] = False
    same_unit: Annotated[SameUnit, _SAME_UNIT] = "unknown"
    clusters: Annotated[Clusters, _CLUSTERS] = "none"
    column_names: Annotated[dict[str, str], _COLUMN_NAMES] = field(default_factory=dict)
    group_names: Annotated[dict[str, dict[str, str]], _GROUP_NAMES] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Two words for one choice would make equal recipes differ.
        if self.components == "auto":
            force_setattr(self, "components", "real")
        force_setattr(self, "steps", batches_first(self.steps))

    def with_design(self, columns: Mapping[Part, str]) -> "Recipe":
        return msgspec.structs.replace(self, **{str(part): name for part, name in columns.items()})

    def excluded_in(self, source: Table) -> Located:
        return locate(source, self.key, self.excluded)

    def with_named_groups(self, source: Table) -> Table:
        return with_named_groups(source, self.key, self.named_groups)

    @property
    def is_cross_table(self) -> bool:
        """A distance that is chosen later takes the counts as they are."""
        return self.kind == "crosstab" and self.distance == "none"

    @property
    def active_steps(self) -> list[Step]:
        return [step for step in self.steps if step.enabled and step.is_ready]

    @property
    def fixed_components(self) -> int | None:
        return self.components if isinstance(self.components, int) else None
