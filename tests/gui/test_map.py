"""The Map view, in the window."""

import numpy as np

from pcaviewer.files.samples import SAMPLES
from pcaviewer.results.verdicts import stated_count


def test_a_click_shows_a_spectrum_and_a_lasso_selects_pixels(user):
    user.drop(SAMPLES["map"].path)
    user.show("map")
    analysis = user.session.analysis
    table, row = analysis.table, 10 * 32 + 4
    user.click_plot(user.spot(20, 50))
    user.wait()
    spectrum = user.plot.figure.panels[-1]
    assert spectrum.title == "X (µm) = 20, Y (µm) = 50"
    np.testing.assert_array_equal(spectrum.marks[-1].y, table.values[row, 2:])
    user.drag([user.spot(x, y, 3) for x, y in ((7.5, 7.5), (32.5, 7.5), (32.5, 22.5), (7.5, 22.5))])
    assert list(user.selected) == [32 * line + column for line in (2, 3, 4) for column in range(2, 7)]
    assert stated_count(analysis) is None
