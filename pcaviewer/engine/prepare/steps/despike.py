"""Replacing the spikes that cosmic rays leave."""

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import listing, mark, say, say_n
from pcaviewer.base.notices import Notice, Place, Progress, no_progress
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.wavelengths import cuts_in
from pcaviewer.engine.numerics.spikes import without_spikes
from pcaviewer.engine.prepare.step import Learned, Step

_MOST_LISTED = 100
# Rays strike at random, so a peak that this many rows have at one place is a sharp band.
_BAND_ROWS, _BAND_SHARE = 3, 0.05


class Despike(Step, frozen=True):
    name = "despike"
    title = mark("Remove spikes")
    use = mark("For cosmic rays in Raman spectra")
    sentence = mark("Isolated spikes of one or two points were replaced from their neighbours.")
    reads = "levels"
    row_wise = keeps_unit = precedes_usual = True
    fewest_variables = 12

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        starts, count = cuts_in(data.table, data.variables), len(data.variables)
        spikes = self._spikes({"starts": starts, "bands": np.zeros(count, dtype=bool)}, data, progress)
        bands = np.bincount(spikes[:, 1], minlength=count) >= max(_BAND_ROWS, _BAND_SHARE * len(data.rows))
        return {"starts": starts, "bands": bands, "spikes": spikes[~bands[spikes[:, 1]]]}

    def compute(self, learned: Learned, values: Floats) -> Floats:
        mended = np.hstack([without_spikes(part) for part in np.split(values, learned["starts"], axis=1)])
        return np.where(learned["bands"], values, mended)

    def _spikes(self, learned: Learned, data: Dataset, progress: Progress = no_progress) -> Ints:
        """The positions of each one's row and variable."""
        found = [
            np.argwhere(np.abs(self.compute(learned, block) - block) > 0) + np.array([span.start, 0])
            for span, block in data.matrix.blocks(progress)
        ]
        return np.concatenate([np.empty((0, 2), dtype=np.intp), *found])

    def receipt(self, learned: Learned, data: Dataset) -> list[Notice]:
        replaced = _replaced(learned["spikes"], data) or [Notice("no-spikes", say("No spike was found."), "info")]
        notices = [*super().receipt(learned, data), *replaced]
        if len(bands := data.variables[learned["bands"]]):
            text = say(
                "Many rows have a narrow peak at {names}, so it was kept as a band.",
                names=listing(data.table.names(bands), 20),
            )
            notices.append(Notice("sharp-bands", text, "info", Place(columns=bands)))
        return notices

    def receipt_for_others(self, learned: Learned, data: Dataset) -> list[Notice]:
        return _replaced(self._spikes(learned, data), data)


def _replaced(spikes: Ints, data: Dataset) -> list[Notice]:
    rows, columns = data.rows[spikes[:, 0]], data.variables[spikes[:, 1]]
    places = [
        say("row {row} at {name}", row=int(row) + 1, name=name)
        for row, name in zip(rows, data.table.names(columns[:_MOST_LISTED]), strict=False)
    ]
    text = say_n(
        "{n} value was replaced as a spike: {places}.",
        "{n} values were replaced as spikes: {places}.",
        len(rows),
        places=listing(places, _MOST_LISTED, len(rows)),
    )
    return [Notice("spikes", text, place=Place(rows, columns))] if len(rows) else []
