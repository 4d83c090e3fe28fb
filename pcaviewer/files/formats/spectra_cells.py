"""From the spectra in a file to its cells."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Notice
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Column, Labels
from pcaviewer.files import limits
from pcaviewer.files.formats.cells import Cells, Measurements
from pcaviewer.files.formats.refusals import check_sheet
from pcaviewer.files.formats.spectra import Spectra


def by_kind(found: Iterable[Spectra]) -> dict[str, list[Spectra]]:
    """The commonest kind first."""
    kinds = defaultdict(list)
    for spectra in found:
        kinds[spectra.kind].append(spectra)
    return dict(sorted(kinds.items(), key=lambda item: (-len(item[1]), -len(item[1][0].axis))))


def cells_of(sheets: Mapping[str, list[Spectra]], kind: str, options: ImportOptions, are_stages: bool = False) -> Cells:
    """The sheet that the options name, or else the first. Earlier stages of the same measurement are no loss."""
    if not sheets:
        raise InputError(say("The table is empty: it has no rows of data."))
    chosen = options.sheet or next(iter(sheets))
    check_sheet(chosen, sheets)
    parts, first = sheets[chosen], sheets[chosen][0]
    if not all(np.allclose(part.axis, first.axis) for part in parts):
        raise InputError(say("The spectra do not share one axis. Export them with the same range and step."))
    limits.check_shape(sum(len(part.values) for part in parts), len(first.axis))
    notices = [Notice("read-as", say("Read as a file of {kind}.", kind=kind), "info")]
    if others := [name for name in sheets if name != chosen]:
        text = say("Not used from this file: {names}.", names=listing(others))
        notices.append(Notice("other-sheets", text, "change" if options.sheet or are_stages else "warning"))
    titles = [title for part in parts for title in part.titles or ()]
    matrix = Measurements(
        np.concatenate([part.values for part in parts], dtype=np.float64),
        [np.format_float_positional(place, 10, fractional=False, trim="-") for place in first.axis],
        Column("title", "label", text=Labels.of(titles)) if titles else None,
        may_transpose=False,
        unit=first.unit,
        beside=_coordinates(first),
    )
    found = replace(options, sheet=chosen if others else options.sheet, axis_unit=options.axis_unit or first.axis_unit)
    return Cells(matrix, found, notices, tuple(sheets) if others else ())


def _coordinates(spectra: Spectra) -> tuple[Column, ...]:
    """None if the stage stood still."""
    at = spectra.positions
    if at is None or not (np.ptp(at.x) or np.ptp(at.y)):
        return ()
    pair = ("x", at.x), ("y", at.y)
    return tuple(Column(name, "unused", numbers, unit=at.unit, type="coordinate") for name, numbers in pair)
