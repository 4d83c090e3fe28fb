"""Every choice that the user makes, in one frozen value. Project files store it, so fields keep their meaning."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Role = Literal["variable", "group", "label", "unused"]
Scale = Literal["standard", "none", "pareto", "range"]
Convention = Literal["r", "sklearn", "factominer"]
Missing = Literal["auto", "drop", "mean", "iterative"]
BelowLimit = Literal["missing", "half"]
Rotation = Literal["varimax"]
Purpose = Literal["look", "reduce", "feed"]
Ellipses = Literal["none", "data", "mean"]
BiplotScaling = Literal["distance", "correlation", "symmetric"]
LoadingKind = Literal["correlations", "loadings", "weights"]
AugmentForm = Literal["deviation", "krizhevsky"]
LegendPosition = Literal["right", "top", "bottom", "none"]

Index = Annotated[int, Meta(ge=0)]
Count = Annotated[int, Meta(ge=1)]
Share = Annotated[float, Meta(gt=0, lt=1)]
Colour = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")]


class ImportOptions(Struct, frozen=True):
    """How to read a file. `None` leaves a choice to the reader."""

    encoding: str | None = None
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None
    skip_rows: Index | None = None
    header_rows: Index | None = None
    sheet: str | None = None
    transpose: bool = False
    missing_codes: tuple[str, ...] = ()
    below_limit: BelowLimit = "missing"
    keep_totals: bool = False


class NamedRows(Struct, frozen=True):
    name: str
    rows: tuple[Index, ...]


class Recipe(Struct, frozen=True):
    """What turns a table into an analysis. Rows and components count from 0."""

    roles: dict[str, Role] = {}
    """Only the columns whose role differs from the one that the reader suggests."""
    excluded: tuple[Index, ...] = ()
    named_groups: tuple[NamedRows, ...] = ()
    transforms: tuple[str, ...] = ()
    missing: Missing = "auto"
    scale: Scale = "standard"
    convention: Convention = "r"
    components: Count | None = None
    flips: tuple[Index, ...] = ()
    rotate: Rotation | None = None
    alpha: Share = 0.05


class Display(Struct, frozen=True):
    """What the views show. Nothing here changes a number of the fit."""

    x: Index = 0
    y: Index = 1
    z: Index = 2
    colour_by: str | None = None
    """A column's name; `None` takes the first group column, and "" is one colour for all."""
    labels: bool = True
    ellipses: Ellipses = "none"
    ellipse_level: Share = 0.95
    hotelling: bool = False
    biplot: BiplotScaling = "distance"
    supplementary: bool = False
    loading_kind: LoadingKind = "correlations"
    bar_component: Index = 0
    first_variable: str | None = None
    second_variable: str | None = None
    free_aspect: bool = False
    turn_line: bool = False
    line_degrees: float = 100.0
    purpose: Purpose = "look"
    compare_part: Literal["results", "spread", "both"] = "results"
    probe: bool = False
    yaw_degrees: float = -30.0
    pitch_degrees: float = 20.0
    augment_strength: Annotated[float, Meta(ge=0)] = 0.7
    augment_seed: Index = 107
    """One whose five previews move both ways along each axis."""
    augment_form: AugmentForm = "deviation"
    group_colours: dict[str, dict[str, Colour]] = {}
    """Column, then category."""
    label_offsets: dict[str, tuple[float, float]] = {}
    """Labels that were dragged: their centre's distance from the point, in figure units."""


class Page(Struct, frozen=True):
    """The size and style of exported figures."""

    width_mm: Annotated[float, Meta(ge=40, le=600)] = 180.0
    height_mm: Annotated[float, Meta(ge=30, le=600)] = 130.0
    dpi: Annotated[int, Meta(ge=50, le=1200)] = 300
    font: str = ""
    point_size: Annotated[float, Meta(ge=4, le=36)] = 8.0
    title: str = ""
    legend: LegendPosition = "right"
    greyscale: bool = False
    notes: bool = True


class Document(Struct, frozen=True):
    reading: ImportOptions = ImportOptions()
    recipe: Recipe = Recipe()
    display: Display = Display()
    page: Page = Page()
