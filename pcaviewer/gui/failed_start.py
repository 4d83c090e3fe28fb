"""Saying why the window cannot open."""

import ctypes
import re
from pathlib import Path

from pcaviewer.base.language import tr


def no_display() -> str:
    return tr("There is no display, so the window cannot open. To analyse a file without one, use: pcaviewer fit FILE")


def not_loaded(error: ImportError | OSError) -> str:
    if (missing := re.search(r"(lib[\w.+-]+)\.so\.(\d+)(?=: cannot open)", str(error))) is None:
        return tr(
            "Qt could not be loaded ({reason}). The README names the system libraries that it needs.", reason=error
        )
    name, version = missing.groups()
    return tr(
        "The window cannot open, because the system library {library} is missing. On Debian or Ubuntu, install it "
        "with: sudo apt install {package}",
        library=missing[0],
        # Debian's rule for naming the package of a library.
        package=name.lower() + "-" * name[-1].isdigit() + version,
    )


def why_platform_failed(plugin: Path) -> str:
    """Qt does not say which library its plugin lacks, but the system's loader does."""
    try:
        ctypes.CDLL(str(plugin))
    except OSError as error:
        return not_loaded(error)
    return no_display()
