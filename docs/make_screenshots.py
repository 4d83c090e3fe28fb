"""Write the manual's pictures into docs/images, by following its pages in the window.

It needs the `test` extra, and a screen of at least 1280 × 720: python docs/make_screenshots.py
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageQt
from PySide6.QtWidgets import QApplication, QCheckBox, QDialog, QWidget

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from driver import User, running_application  # noqa: E402

from pcaviewer.files.samples import SAMPLES  # noqa: E402
from pcaviewer.results.catalogue import TABLES  # noqa: E402


class Photographer(User):
    def open(self, sample: str, usual_steps: bool = False) -> None:
        self.will_answer("Discard")
        self.application.new_window().resize(1280, 720)
        self.application.windows[0].close()
        self.drop(SAMPLES[sample].path)
        self.wait(checks=True)
        if usual_steps:
            self.click("usual_steps")
            self.wait(checks=True)

    def take(self, name: str, view: str | None = None, widget: QWidget | None = None) -> None:
        if view:
            self.show(view)
        self.wait(checks=True)
        picture = ImageQt.fromqpixmap((widget or self.window).grab()).convert("RGB")
        # A palette makes the file a third of the size.
        picture.quantize(method=Image.Quantize.FASTOCTREE).save(DOCS / "images" / f"{name}.png", optimize=True)


def first_analysis(user: Photographer, suffix: str = "") -> None:
    user.open("penguins")
    user.take(f"penguins{suffix}")
    user.show("biplot")
    user.edit(ellipses="data")
    user.click("export")
    dialog = user.window.findChild(QDialog)
    user.take(f"export{suffix}", widget=dialog)
    dialog.reject()


def questionnaires(user: Photographer, suffix: str = "") -> None:
    user.open("ratings", usual_steps=True)
    user.take(f"groups{suffix}", "groups")
    user.show("overview")
    tabs = user.workspace.tables.tabs
    user.click(tabs, tabs.tabRect(list(TABLES).index("summary")).center())
    user.click("enlarge_tables")
    user.take(f"ratings-table{suffix}")
    user.click("enlarge_tables")
    user.open("survey")
    user.take(f"survey{suffix}", "biplot")


def scaling(user: Photographer, suffix: str = "") -> None:
    user.open("wine")
    user.take(f"compare{suffix}", "compare")


def omics(user: Photographer) -> None:
    user.open("counts", usual_steps=True)
    user.take("counts")
    user.add_step("Logarithms and batches", "Remove batch effects")
    user.take("steps", "steps")
    user.show("groups")
    user.edit(as_volcano=True)
    user.take("counts-volcano")


def spectroscopy(user: Photographer) -> None:
    user.open("spectra", usual_steps=True)
    user.take("spectra", "spectra")
    user.open("map", usual_steps=True)
    user.take("map", "map")


def ecology(user: Photographer) -> None:
    user.open("species", usual_steps=True)
    user.edit(ellipses="data")
    user.take("species", "biplot")
    user.click(user.workspace.prepare.steps.findChild(QCheckBox))
    user.edit(distance="bray")
    user.take("species-bray")


def time_series(user: Photographer) -> None:
    user.open("process")
    user.take("process-trend", "trend")
    user.take("process-outliers", "outliers")


def teaching_and_reference(user: Photographer) -> None:
    user.open("wine")
    user.take("overview")
    user.session.selection.select_rows(np.arange(130, 178))
    user.take("explain", "explain")
    for sample, name, view in (
        ("line", "line", "axes"),
        ("noise", "stability", "stability"),
        ("faces", "faces", "eigenimages"),
        ("sunset", "augment", "augment"),
    ):
        user.open(sample)
        user.take(name, view)


TRANSLATED = first_analysis, scaling, questionnaires

if __name__ == "__main__":
    qt, patch = QApplication([]), pytest.MonkeyPatch()
    with tempfile.TemporaryDirectory() as folder:
        for application in running_application(qt, Path(folder), patch):
            user = Photographer(application, None, patch)
            for page in (*TRANSLATED, omics, spectroscopy, ecology, time_series, teaching_and_reference):
                page(user)
            application.choose_language("ja")
            for page in TRANSLATED:
                page(user, "-ja")
