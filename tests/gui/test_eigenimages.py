"""A folder of images in the window."""

import shutil

from pcaviewer.figures.spec import Thumbnails
from pcaviewer.files.samples import SAMPLES
from pcaviewer.gui.views.dialogs.export import ExportDialog
from pcaviewer.project.opening import analyse_file

FACES = SAMPLES["faces"].path


def has_thumbnails(user):
    return any(isinstance(mark, Thumbnails) for mark in user.plot.figure.panels[0].marks)


def test_from_a_dropped_folder_to_an_exported_picture_and_a_project(user, tmp_path):
    user.drop(FACES)
    assert user.plot.figure.legend.title == "folder"
    user.show("scores")
    assert has_thumbnails(user)
    user.click("thumbnails")
    assert not has_thumbnails(user)
    user.drop(shutil.copy(FACES / "sad" / "01.png", tmp_path))
    user.accept("Project as new rows")
    assert user.session.document.new_rows.n_rows == 1
    user.show("eigenimages")
    user.click("export")
    user.will_pick(tmp_path / "figure")
    user.click(user.window.findChild(ExportDialog).save_buttons[".svg"])
    assert (tmp_path / "figure.svg").read_text("utf-8").count("<image") == 18
    user.will_pick(tmp_path / "faces.pcav")
    user.press("Ctrl+S")
    assert analyse_file(tmp_path / "faces.pcav", {}).analysis.table.image_shape.spelled == "40x48"


def test_many_dropped_images_make_one_table(user):
    user.drop(*sorted((FACES / "sad").iterdir())[:5])
    assert user.session.document.table.n_rows == 5
