"""The heat map, the dendrogram and the workbook, from the window."""

from PySide6.QtWidgets import QMenu
from support import WINE


def test_clusters_offers_the_heat_map_and_the_dendrogram(user):
    user.drop(WINE)
    user.show("clusters")
    user.choose(user.find("cluster_display"), "Heat map")
    assert user.plot.figure.panels[0].scale.title == "z-score"
    user.choose(user.find("cluster_display"), "Dendrogram")
    assert len(user.plot.figure.panels[0].y.ticks) == 178
    user.press("Ctrl+Z")
    assert user.plot.figure.panels[0].scale.title == "z-score"


def test_the_menu_of_tables_saves_them_all(user, tmp_path):
    user.drop(WINE)
    user.will_pick(tmp_path / "all.xlsx")
    menu = user.window.findChild(QMenu, "table_menu")
    menu.popup(user.window.pos())
    user.pick("All, as one workbook", menu=menu)
    assert (tmp_path / "all.xlsx").read_bytes().startswith(b"PK")
