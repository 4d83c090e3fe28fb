"""What the interactive page plots. `resources/explorer/data.js` declares the same shapes."""

import base64
from collections.abc import Iterable

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, largest
from pcaviewer.base.language import percent, shorten, tr
from pcaviewer.base.notices import Progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.wavelengths import Wavelengths, stretches
from pcaviewer.figures.explorer_options import Explorer
from pcaviewer.figures.parts.colouring import (
    Colours,
    Factor,
    categories,
    colour_factor,
    colour_rows,
    column_choices,
    factor_named,
    is_categorical,
    name_of,
)
from pcaviewer.figures.parts.feature_points import has_points
from pcaviewer.figures.parts.markers import Markers
from pcaviewer.figures.parts.palette import DARK, LIGHT, RAMP_STEPS, SHAPE_COUNT
from pcaviewer.figures.parts.panels import number, two_places
from pcaviewer.figures.parts.variables import KIND_TITLES, LoadingKind
from pcaviewer.figures.scene import Scene
from pcaviewer.outputs.explorer.feature_points import feature_points
from pcaviewer.outputs.folders import told_apart

Record = dict[str, object]

_USUAL_AXES, _MOST_AXES, _MOST_SCREE_BARS = 10, 20, 12
_MOST_LOADINGS = 2000
_MOST_TRAITS, _FEWEST_TRAITS, _MOST_TRAIT_CELLS = 10, 5, 500_000
_MOST_COLOURING_VARIABLES = 40
_BLOCK_CELLS = 2_000_000
_LONGEST_CELL = 200


def plotted(scene: Scene, positions: Ints, columns: list[int], progress: Progress) -> Record:
    """`positions` are among the fitted rows, in the order in which they are drawn."""
    analysis, axes = scene.analysis, axes_offered(scene)
    rows, label = analysis.preparation.rows[positions], analysis.roles.label
    return {
        "rows": _whole(rows + 1),
        "axes": _axes(scene, axes, positions),
        "plane": [axes.index(axis) for axis in scene.components()],
        "columns": [_column(scene, j, rows) for j in columns],
        "label": columns.index(label) if label is not None and label in columns else -1,
        **_looks(scene, columns, rows),
        **(_variables(scene, axes, positions, progress) if scene.ordination.has("correlations") else _none(axes)),
        **feature_points(scene, axes),
        "scree": _scree(scene),
        "palettes": {"light": LIGHT.colours, "dark": DARK.colours},
    }


def _whole(values: Ints) -> Record:
    kind = np.min_scalar_type(int(values.max(initial=0))).newbyteorder("<")
    return {"width": kind.itemsize, "bytes": base64.b64encode(values.astype(kind).tobytes()).decode()}


def _real(values: Floats) -> Record:
    """In single precision, with a unit that brings any size of number within its range."""
    unit = float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0
    return {"unit": unit, "width": 4, "bytes": base64.b64encode((values / unit).astype("<f4").tobytes()).decode()}


def _exact(values: Floats) -> Record:
    return {"unit": 1, "width": 8, "bytes": base64.b64encode(values.astype("<f8").tobytes()).decode()}


def _texts(cells: Iterable[object]) -> list[str]:
    return [shorten(cell, _LONGEST_CELL) for cell in told_apart(list(map(str, cells)))]


def axes_offered(scene: Scene) -> list[int]:
    """With enough axes a reader could rebuild the values, so a page without values has only the kept ones."""
    count = max(scene.analysis.model.k, _USUAL_AXES * scene[Explorer].explorer_values)
    return sorted({*range(min(count, _MOST_AXES, scene.ordination.n_axes)), *scene.components()})


def _axes(scene: Scene, axes: list[int], positions: Ints) -> list[Record]:
    ordination = scene.ordination
    rows = scene.analysis.fitted.of_positions(np.sort(positions))
    scores = scene.scores(rows, axes) if len(positions) else [np.empty(0)] * len(axes)
    order = positions.argsort().argsort()
    return [
        {
            "name": ordination.name(axis),
            "title": scene.axis_title(axis),
            "scores": _real(along[order]),
            "against": [_correlation_note(ordination.correlation(axis, other)) * (other != axis) for other in axes],
        }
        for axis, along in zip(axes, scores, strict=True)
    ]


def _correlation_note(r: float) -> str:
    text = tr("These axes are correlated (r = {r}), though they are drawn at right angles.", r=two_places(r))
    return text if abs(r) >= 0.005 else ""


def _scree(scene: Scene) -> list[Record]:
    model = scene.analysis.model
    shares = model.principal.shares[:_MOST_SCREE_BARS].tolist()
    return [
        {"share": share, "total": total, "kept": at < model.k, "text": f"PC{at + 1}: {percent(share)}"}
        for at, (share, total) in enumerate(zip(shares, np.cumsum(shares).tolist(), strict=True))
    ]


def _column(scene: Scene, column: int, rows: Ints) -> Record:
    table = scene.analysis.table
    labels = table.labels(column).take(rows).compact()
    return {
        "title": table.columns[column].title,
        "levels": _texts(labels.levels),
        "codes": _whole(labels.codes),
    }


def _looks(scene: Scene, columns: list[int], rows: Ints) -> Record:
    """The ways to colour and to shape the points. The first of each is to do neither."""
    analysis, with_values = scene.analysis, scene[Explorer].explorer_values
    few = with_values and len(rows) and len(analysis.model.variables) <= _MOST_COLOURING_VARIABLES
    allowed = {*columns, *(analysis.preparation.variables.tolist() if few else ())}
    titles = {
        factor: title
        for name, title in column_choices(scene).items()
        if (factor := factor_named(scene, name)) and factor.column in allowed
    }
    by_colour: list[Factor | None] = [None, *titles]
    by_shape: list[Factor | None] = [None]
    now_colour, now_shape = colour_factor(scene), factor_named(scene, scene[Markers].shape_by)
    by_shape += [factor for factor in titles if factor == now_shape or is_categorical(scene, factor)]
    colourings = [
        _colouring(scene, factor, rows) | {"title": titles[factor] if factor else tr("none")} for factor in by_colour
    ]
    colour = by_colour.index(now_colour) if now_colour in by_colour else 0
    if analysis.table.grid is not None and with_values:
        colourings.append(_pixel_colouring(scene, rows))
        colour = len(colourings) - 1 if now_colour is None and scene[Colours].colour_by is None else colour
    return {
        "colourings": colourings,
        "colouring": colour,
        "shapings": [_shaping(scene, factor, rows) | {"title": titles[factor]} for factor in by_shape if factor],
        "shaping": by_shape.index(now_shape) - 1 if now_shape in by_shape else -1,
    }


def _coloured_by(scene: Scene, name: str | None) -> Scene:
    return replace(scene, settings=scene.settings.put(replace(scene[Colours], colour_by=name)))


def _entries(names: list[str], rest: str, codes: Ints) -> list[Record]:
    texts = _texts([*names, rest])
    return [{"code": code, "text": texts[code], "count": int(n)} for code, n in enumerate(np.bincount(codes)) if n]


def _colouring(scene: Scene, factor: Factor | None, rows: Ints) -> Record:
    name = name_of(scene, factor)
    colouring, legend = colour_rows(_coloured_by(scene, name), rows)
    codes, colours = np.asarray(colouring.codes, dtype=np.intp), list(colouring.colours)
    found: Record = {"name": name, "codes": _whole(codes), "colours": colours, "shapes": [], "entries": [], "ramp": []}
    if factor is None:
        return found
    if is_categorical(scene, factor):
        groups = categories(scene, factor)
        return found | {"shapes": list(colouring.shapes or ()), "entries": _entries(groups.names, groups.rest, codes)}
    ends = [
        str(np.datetime64(int(end), "s"))[:10] if legend.dates else number(end) for end in legend.colour_range or ()
    ]
    gaps = int(np.count_nonzero(codes == RAMP_STEPS))
    return found | {"ramp": ends, "entries": [{"code": RAMP_STEPS, "text": tr("(empty)"), "count": gaps}] * bool(gaps)}


def _pixel_colouring(scene: Scene, rows: Ints) -> Record:
    colouring, _ = colour_rows(_coloured_by(scene, None), rows)
    used, codes = np.unique(colouring.codes, return_inverse=True)
    colours = ["#{:02x}{:02x}{:02x}".format(*rgb) for rgb in np.asarray(colouring.colours)[used].tolist()]
    return _colouring(scene, None, rows) | {"title": tr("pixel colour"), "codes": _whole(codes), "colours": colours}


def _shaping(scene: Scene, factor: Factor, rows: Ints) -> Record:
    """As in the window, the last shape is for the groups that have none of their own."""
    groups = categories(scene, factor, SHAPE_COUNT)
    if (groups.of(rows) == SHAPE_COUNT).any():
        groups = categories(scene, factor, SHAPE_COUNT - 1)
    codes = groups.of(rows)
    return {
        "name": name_of(scene, factor),
        "codes": _whole(codes),
        "shapes": [*range(len(groups.names)), SHAPE_COUNT - 1],
        "entries": _entries(groups.names, groups.rest, codes),
    }


def _none(axes: list[int]) -> Record:
    """For an ordination without variables."""
    loadings = [_real(np.empty(0))] * len(axes)
    return {"variables": [], "loadings": loadings, "spectrum": None, "circle": True, "loadingNotes": [], "traits": None}


def _variables(scene: Scene, axes: list[int], positions: Ints, progress: Progress) -> Record:
    """Only those are named that have a loading on the page, or that set some row apart. The former come first."""
    analysis, ordination, with_values = scene.analysis, scene.ordination, scene[Explorer].explorer_values
    p, real = len(analysis.model.variables), [axis for axis in axes if axis < ordination.n_axes]
    values = ordination.standardised_loadings if analysis.has_categories else ordination.loadings
    loadings = np.pad(values[:, real], ((0, 0), (0, len(axes) - len(real))))
    # Each axis is measured against its own strongest variable, so that the later ones keep theirs too.
    strength = np.abs(loadings) / np.maximum(np.abs(loadings).max(axis=0), np.finfo(float).tiny)
    # Variables that are points among the rows need no arrows.
    has_arrows = analysis.has_categories or not has_points(scene)
    spectrum = analysis.wavelengths if has_arrows else None
    drawn = np.sort(largest(strength.max(axis=1), p if spectrum else _MOST_LOADINGS)) if has_arrows else np.arange(0)
    variables, distances, values = _traits(scene, positions, progress)
    named = np.concatenate([drawn, np.setdiff1d(variables, drawn)])
    places = np.zeros(p, dtype=np.intp)
    places[named] = np.arange(len(named))
    pattern = [tr("The arrows are the pattern loadings.")] * ordination.is_oblique
    are_correlations = not ordination.has("loadings") or (analysis.has_categories and not ordination.is_oblique)
    pattern += [tr("The arrows are correlations with the axes.")] * are_correlations
    is_standardised = analysis.recipe.scale == "standard"
    cut = tr("The {count} strongest of {p} variables are drawn.", count=f"{len(drawn):,}", p=f"{p:,}")
    return {
        "variables": _texts(analysis.variable_titles[j] for j in named.tolist()),
        "loadings": [_real(along) for along in loadings[drawn].T],
        "spectrum": spectrum and _spectrum(spectrum, "correlations" if are_correlations else "loadings"),
        "circle": (are_correlations or is_standardised) and not ordination.is_oblique,
        "loadingNotes": [] if spectrum else pattern + [cut] * (0 < len(drawn) < p),
        "traits": {
            "count": variables.shape[1],
            "variables": _whole(places[variables]),
            "distances": _real(distances),
            "values": _exact(values) if with_values else None,
            "note": tr("The variables furthest from their means, in standard deviations of the analysed values.")
            if with_values
            else tr("Estimated from the kept components, in standard deviations. The page does not hold the values."),
        },
    }


def _spectrum(wavelengths: Wavelengths, kind: LoadingKind) -> Record:
    return {
        "title": wavelengths.title,
        "upTitle": tr(KIND_TITLES[kind]),
        "descending": wavelengths.descending,
        "positions": _exact(wavelengths.positions),
        "stretches": [[span.start, span.stop] for span in stretches(wavelengths.positions)],
    }


def _traits(scene: Scene, positions: Ints, progress: Progress) -> tuple[Ints, Floats, Floats]:
    """Each row's most unusual variables, their distances from the mean, and their values as measured.

    A few for each row keep the page small however wide the table is.
    """
    analysis, model = scene.analysis, scene.analysis.model
    p, principal, moments = len(model.variables), model.principal, analysis.problem.moments
    kept = principal.standardised_loadings[:, : model.k] / np.sqrt(principal.score_variances[: model.k])
    count = min(p, _MOST_TRAITS, max(_FEWEST_TRAITS, _MOST_TRAIT_CELLS // max(len(positions), 1)))
    deviations = np.where(moments.constant, np.inf, np.sqrt(moments.squares / principal.variance_divisor))
    variables = np.empty((len(positions), count), dtype=np.intp)
    distances, values = np.empty(variables.shape), np.empty(variables.shape)
    ascending, step = positions.argsort(), max(1, _BLOCK_CELLS // p)
    for start in range(0, len(positions), step):
        progress(start / len(positions))
        block = ascending[start : start + step]
        rows = analysis.fitted.of_positions(positions[block])
        if scene[Explorer].explorer_values:
            away = (rows.matrix.take() - moments.mean) / deviations
        else:
            away = np.column_stack(rows.scores()) @ kept.T
        furthest = np.argpartition(-np.abs(away), count - 1, axis=1)[:, :count]
        measured = analysis.measured(analysis.fitted.rows[positions[block]])
        variables[block], distances[block] = furthest, np.take_along_axis(away, furthest, axis=1)
        values[block] = np.take_along_axis(measured.matrix.take(), furthest, axis=1)
    return variables, distances, values
