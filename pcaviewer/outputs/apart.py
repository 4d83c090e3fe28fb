"""Saving figures in a process of its own, for a program that has no Qt application of ours.

A process holds one Qt application, from one binding. Making ours in the caller's would break their plot windows.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence

from pcaviewer.base.language import Text, language, say, set_language
from pcaviewer.base.notices import InputError, Notice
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
    child = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps((work, targets, language()), pickle.HIGHEST_PROTOCOL),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
    )
    if child.returncode:
        reason = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(say("The figure could not be drawn ({reason}).", reason=reason))
    outcome: list[Notice] | Text = pickle.loads(child.stdout)
    if isinstance(outcome, Text):
        raise InputError(outcome)
    return outcome


def _can_paint_here() -> bool:
    gui = sys.modules.get("PySide6.QtGui")
    return gui is not None and isinstance(gui.QGuiApplication.instance(), gui.QGuiApplication)


def _serve() -> None:
    clean_up_on("SIGTERM", "SIGHUP")
    work, targets, code = pickle.load(sys.stdin.buffer)
    set_language(code)
    try:
        pickle.dump(save(work, targets), sys.stdout.buffer)
    except InputError as error:
        pickle.dump(error.text, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
