"""Format 1, as it was released. Nothing here ever changes."""

from typing import Annotated, Literal

from msgspec import Meta

from pcaviewer.base.language import Text
from pcaviewer.project.stored.shared import ArrayName, Stored, StoredColumn, StoredLabels, StoredPicture

Level = Literal["info", "change", "warning"]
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


class ImportOptions(Stored):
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


class NamedRows(Stored):
    name: str
    rows: tuple[Index, ...]


class Recipe(Stored):
    roles: dict[str, Role] = {}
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


class Display(Stored):
    x: Index = 0
    y: Index = 1
    z: Index = 2
    colour_by: str | None = None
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
    augment_form: AugmentForm = "deviation"
    group_colours: dict[str, dict[str, Colour]] = {}
    label_offsets: dict[str, tuple[float, float]] = {}


class Page(Stored):
    width_mm: Annotated[float, Meta(ge=40, le=600)] = 180.0
    height_mm: Annotated[float, Meta(ge=30, le=600)] = 130.0
    dpi: Annotated[int, Meta(ge=50, le=1200)] = 300
    font: str = ""
    point_size: Annotated[float, Meta(ge=4, le=36)] = 8.0
    title: str = ""
    legend: LegendPosition = "right"
    greyscale: bool = False
    notes: bool = True


class Document(Stored):
    reading: ImportOptions
    recipe: Recipe
    display: Display
    page: Page


class StoredNotice(Stored):
    code: str
    text: Text
    level: Level
    rows: ArrayName | None = None
    columns: ArrayName | None = None


class StoredTable(Stored):
    name: str
    columns: list[StoredColumn]
    notices: list[StoredNotice]
    read_as: ImportOptions
    sheets: list[str]
    values: ArrayName | None = None
    typed: StoredLabels | None = None
    picture: StoredPicture | None = None


class StoredModel(Stored):
    variables: list[str]
    transforms: list[str]
    references: list[ArrayName | None]
    fill_values: ArrayName
    mean: ArrayName
    scale: ArrayName
    squares: ArrayName
    singular_values: ArrayName
    weights: ArrayName
    n_rows: Index
    convention: Convention
    k: Index


class StoredProject(Stored):
    format: str
    version: int
    written_by: str
    document: Document
    table: StoredTable
    model: StoredModel
    source: str | None = None
    new_rows: StoredTable | None = None
    selection: ArrayName | None = None
    view: str = "overview"
