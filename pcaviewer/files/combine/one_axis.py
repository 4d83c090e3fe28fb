"""Bringing spectra onto one axis."""

from collections import Counter

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Notice
from pcaviewer.base.records import replace
from pcaviewer.engine.data.wavelengths import FEWEST, Wavelengths
from pcaviewer.files.combine.part import Part


def _interpolated(values: Floats, axis: Floats, onto: Floats) -> Floats:
    order = np.argsort(axis)
    return np.array([np.interp(onto, axis[order], row[order]) for row in values])


def _within(onto: Floats, axes: list[Floats]) -> Floats:
    """An end that is missed by a hundredth of a step is not missed."""
    slack = 0.01 * np.abs(np.diff(onto)).min()
    return np.asarray((onto >= max(map(np.min, axes)) - slack) & (onto <= min(map(np.max, axes)) + slack))


def on_one_axis(parts: list[Part], fitted: tuple[list[str], Wavelengths] | None) -> tuple[list[Part], list[Notice]]:
    """That of the `fitted` variables, or else the commonest, as far as every spectrum reaches.

    All parts are spectra.
    """
    spectra = [(part, part.axis) for part in parts if part.axis is not None]
    if len(units := {axis.unit for _, axis in spectra} - {""}) > 1:
        raise InputError(say("The spectra have different units: {units}.", units=listing(sorted(units))))
    if fitted is None:
        commonest = Counter(axis.positions.tobytes() for _, axis in spectra).most_common(1)[0][0]
        names, target = next((part.names, axis) for part, axis in spectra if axis.positions.tobytes() == commonest)
        names = names or [f"{place:.10g} {target.unit}".rstrip() for place in target.positions.tolist()]
    else:
        names, target = fitted
    shared = np.flatnonzero(_within(target.positions, [axis.positions for _, axis in spectra]))
    if len(shared) < min(FEWEST, len(names)):
        reaches = dict.fromkeys(
            f"{axis.positions.min():g}–{axis.positions.max():g}" for axis in (target, *(axis for _, axis in spectra))
        )
        raise InputError(say("The spectra share no range: {ranges}.", ranges=listing(list(reaches))))
    onto, names = target.positions[shared], [names[at] for at in shared.tolist()]
    moved = {part: axis for part, axis in spectra if not np.array_equal(axis.positions, onto)}
    text = say(
        "The axes differ, so these spectra were interpolated onto the shared range, {low} to {high}: {names}.",
        low=f"{onto.min():g}",
        high=f"{onto.max():g}",
        names=listing([part.name for part in moved]),
    )
    return [
        replace(
            part,
            names=names,
            table=replace(part.table, non_detects={}) if part in moved else part.table,
            values=_interpolated(part.values, moved[part].positions, onto) if part in moved else part.values,
        )
        for part in parts
    ], [Notice("interpolated", text)] if moved else []
