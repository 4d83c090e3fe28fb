"""Starting the window."""

import os
import sys
from pathlib import Path

from pcaviewer.base.language import set_language, tr


def launch(paths: list[Path], language: str | None) -> int:
    if language:
        set_language(language)
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        print(
            tr(
                "There is no display, so the window cannot open. To analyse a file without one, use: pcaviewer fit FILE"
            ),
            file=sys.stderr,
        )
        return 1
    try:
        from pcaviewer.gui.process import run
    except ImportError as error:
        print(
            tr("Qt could not be loaded ({reason}). The README names the system libraries that it needs.", reason=error),
            file=sys.stderr,
        )
        return 1
    return run(paths, language)
