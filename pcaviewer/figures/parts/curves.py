"""Curves along a spectrum, which break where it is cut."""

from collections.abc import Sequence

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import tr
from pcaviewer.base.records import replace
from pcaviewer.engine.data.signal import signal_title
from pcaviewer.engine.data.wavelengths import Wavelengths, stretches
from pcaviewer.figures.parts.colouring import colour_rows
from pcaviewer.figures.parts.panels import spanning
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Line, Panel

_MOST_CURVES, _MOST_VERTICES = 100, 60_000


def spectral_panel(wavelengths: Wavelengths, lines: list[Line], title: str, *reach: float, unit: str = "") -> Panel:
    """Each line has a value for every wavelength."""
    spans = stretches(wavelengths.positions)
    marks = [replace(line, x=line.x[span], y=line.y[span]) for line in lines for span in spans]
    x = spanning(wavelengths.positions, title=wavelengths.title, margin=0.005)
    y = spanning(np.concatenate([line.y for line in lines]), reach, title=signal_title(unit))
    return Panel(replace(x, descending=wavelengths.descending), y, marks, title, spectral=True)


def rows_to_draw(scene: Scene, vertices: int, of_note: Sequence[Ints] = ()) -> tuple[Ints, list[str]]:
    """Places in `scene.rows`. Up to half are selected rows, so that a selection always shows, or else rows of note."""
    count, n = min(_MOST_CURVES, max(_MOST_VERTICES // vertices, 10)), len(scene.rows)
    if n <= count:
        return np.arange(n), []
    wanted = [scene.selection[scene.rows]] if scene.selection is not None else []
    wanted += [np.isin(scene.rows, rows) for rows in of_note]
    selected = np.concatenate([np.arange(0), *map(np.flatnonzero, wanted)])[: count // 2]
    order = np.union1d(selected, np.arange(count - len(selected)))
    return order, [tr("{shown} of the {total} rows are drawn.", shown=len(order), total=f"{n:,}")]


def spectra_panel(
    scene: Scene, wavelengths: Wavelengths, rows: Ints, values: Floats, title: str, unit: str = ""
) -> Panel:
    colouring = colour_rows(scene, rows)[0]
    lines = [
        Line(wavelengths.positions, curve, str(colouring.colours[code]), 0.8, opacity=0.55, row=row)
        for curve, code, row in zip(values, colouring.codes.tolist(), rows.tolist(), strict=True)
    ]
    return spectral_panel(wavelengths, lines, title, unit=unit)
