"""Starts pcaviewer, or a bare pyqtgraph window, and ends the process at the first paint."""

import os
import sys


def end_at_paint(kind):
    usual = kind.paintEvent

    def paint(widget, event):
        usual(widget, event)
        os._exit(0)

    kind.paintEvent = paint


if sys.argv.pop() == "bare":
    import pyqtgraph as pg

    end_at_paint(pg.PlotWidget)
    window = pg.plot()
    pg.exec()
else:
    from pcaviewer.__main__ import main
    from pcaviewer.gui.views.frame.welcome import Welcome

    end_at_paint(Welcome)
    main()
