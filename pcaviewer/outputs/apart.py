"""Saving figures in a process of its own, for a program that has no Qt application of ours.

A process holds one Qt application, from one binding. Making ours in the caller's would break their plot windows.
"""

import sys
from collections.abc import Sequence
from functools import partial

from pcaviewer.base.language import language, say, set_language
from pcaviewer.base.notices import InputError, Notice, Progress, no_progress
from pcaviewer.base.process import run_in_process
from pcaviewer.files.leftovers import clean_up_on
from pcaviewer.files.writing import TABLE_SUFFIXES
from pcaviewer.outputs.saving import Target, save
from pcaviewer.outputs.work import Work


def save_sparing_qt(work: Work, targets: Sequence[Target]) -> list[Notice]:
    paints = any(
        what == "all" or what == "report" or path.suffix.lower() not in (*TABLE_SUFFIXES, ".pcav")
        for what, path in targets
    )
    # A table on disk would have to pass through memory on its way to the child.
    if not paints or _can_paint_here() or work.project.document.table.on_disk:
        return save(work, targets)
    return run_in_process(partial(_save, work, targets, language()), _not_drawn, no_progress)


def _can_paint_here() -> bool:
    gui = sys.modules.get("PySide6.QtGui")
    return gui is not None and isinstance(gui.QGuiApplication.instance(), gui.QGuiApplication)


def _save(work: Work, targets: Sequence[Target], language_code: str, _progress: Progress) -> list[Notice]:
    clean_up_on("SIGTERM", "SIGHUP")
    set_language(language_code)
    return save(work, targets)


def _not_drawn(reason: str) -> InputError:
    return InputError(say("The figure could not be drawn ({reason}).", reason=reason))
