"""Starting the window."""

import os
import sys
from pathlib import Path

from pcaviewer.base.language import set_language
from pcaviewer.gui.failed_start import no_display, not_loaded


def launch(paths: list[Path], language: str | None) -> int:
    if language:
        set_language(language)
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        print(no_display(), file=sys.stderr)
        return 1
    try:
        from pcaviewer.gui.process import run
    except ImportError as error:
        print(not_loaded(error), file=sys.stderr)
        return 1
    return run(paths, language)
