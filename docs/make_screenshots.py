"""Write the manual's screenshots into docs/images. Needs the `test` extra: python docs/make_screenshots.py"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QDialog, QWidget

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from driver import User, running_application  # noqa: E402
from support import questionnaire  # noqa: E402

from pcaviewer.files.samples import SAMPLES  # noqa: E402


def take_all(user: User) -> None:
    def take(name: str, widget: QWidget | None = None) -> None:
        user.wait(checks=True)
        (widget or user.window).grab().save(str(DOCS / "images" / f"{name}.png"))

    user.drop(SAMPLES["wine"].path)
    take("overview")
    user.show("compare")
    take("compare")
    user.show("explain")
    user.session.selection.select_rows(np.arange(130, 178))
    take("explain")
    user.session.selection.clear()
    user.drop(SAMPLES["counts"].path)
    user.edit(kind="counts", transforms=["batch:batch:condition"])
    user.wait()
    user.window.editor.show_view("steps")
    take("steps")
    with tempfile.TemporaryDirectory() as folder:
        questionnaire().to_csv(Path(folder, "survey.csv"), index=False)
        user.drop(Path(folder, "survey.csv"))
    user.edit(
        group=["gender"],
        kind="questionnaire",
        name_axis=["1=pay"],
        group_names={"gender": {"1": "male", "2": "female"}},
    )
    user.wait()
    user.show("groups")
    take("groups")
    user.drop(SAMPLES["noise"].path)
    user.show("stability")
    take("stability")
    user.drop(SAMPLES["sunset"].path)
    user.show("augment")
    take("augment")
    user.drop(SAMPLES["penguins"].path)
    user.show("biplot")
    user.edit(ellipses="data")
    user.click("export")
    take("export", user.window.findChild(QDialog))
    user.window.findChild(QDialog).reject()
    user.application.choose_language("ja")
    user.window.editor.show_view("overview")
    user.window.show_receipt()
    take("japanese")


if __name__ == "__main__":
    (DOCS / "images").mkdir(exist_ok=True)
    qt, patch = QApplication([]), pytest.MonkeyPatch()
    with tempfile.TemporaryDirectory() as folder:
        for application in running_application(qt, Path(folder), patch):
            take_all(User(application, None, patch))
