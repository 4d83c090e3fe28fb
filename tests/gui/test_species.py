"""A species table, from the drop to an exported map of its distances."""

from support import WINE

from pcaviewer.files.samples import SAMPLES
from pcaviewer.gui.views.dialogs.export import ExportDialog


def test_a_distance_is_offered_for_species_and_can_be_undone(user, tmp_path):
    user.drop(SAMPLES["species"].path)
    user.choose("distance", "Bray–Curtis")
    user.wait(checks=True)
    assert user.session.analysis.model.method.name == "pcoa"
    assert not user.find("scale").isVisible()
    assert not user.find("apply_recommendation").isVisible()
    user.show("groups")
    assert "the groups of grazing differ" in user.plot.figure.lead
    user.show("biplot")
    user.click("export")
    user.will_pick(tmp_path / "figure")
    user.click(user.window.findChild(ExportDialog).save_buttons[".svg"])
    assert "PC1 (28.7 %)" in (tmp_path / "figure.svg").read_text("utf-8")
    user.press("Ctrl+Z")
    assert user.session.analysis.model.method.name == "pca"


def test_a_plain_table_is_offered_no_distance(user):
    user.drop(WINE)
    assert not user.find("distance").isVisible()
