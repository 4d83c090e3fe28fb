"""Everything in the window can be seen and reached on a small screen."""

import numpy as np
import pytest
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget
from support import WINE, lab_frame

from pcaviewer.figures.spec import Segments
from pcaviewer.files.samples import SAMPLES


def test_an_enlarged_table_takes_the_figure_s_place_until_a_view_is_chosen(user):
    user.drop(WINE)
    table = user.workspace.tables.view
    for view in ("overview", "scree"):
        user.click("enlarge_tables")
        assert not user.plot.isVisible() and table.viewport().height() > 20 * table.rowHeight(0)
        user.show(view)
        assert user.plot.height() > 400 and table.isVisible() and table.height() < 200


def test_the_strip_shows_each_notice_by_itself_with_its_remedy(user, tmp_path):
    frame = lab_frame().assign(depth=2.5)
    frame.loc[3, "pH"] = np.nan
    frame.to_csv(tmp_path / "lab.csv", index=False)
    user.drop(tmp_path / "lab.csv")
    user.wait(checks=True)
    strip, seen = user.window.strip, []
    notices = {
        str(notice.message): notice for notice in user.session.fit.receipt if notice.level in ("warning", "change")
    }
    assert len(notices) > 1
    for _ in notices:
        seen.append(strip.message.text())
        assert strip.remedy.isVisible() == (notices[seen[-1]].remedy is not None)
        user.click(strip.next)
    assert sorted(seen) == sorted(notices) and strip.message.text() == seen[0]


@pytest.mark.parametrize("width", [910, 1280])
def test_no_control_of_the_bar_is_clipped_or_covered(user, width):
    user.window.resize(width, 720)
    user.drop(SAMPLES["sunset"].path)
    user.show("augment")
    bar = user.workspace.stage.options.controls
    places = [part.geometry() for part in bar.children() if isinstance(part, QWidget) and part.isVisible()]
    assert len(places) > 4 and all(map(bar.rect().contains, places))
    assert not any(one.intersects(other) for at, one in enumerate(places) for other in places[:at])


def test_the_options_of_clusters_are_those_of_the_chosen_picture(user):
    user.drop(WINE)
    user.show("clusters")
    names = {"ellipses", "colour_by", "heatmap_order"}
    for picture, wanted in (
        ("Dendrogram", {"colour_by"}),
        ("Heat map", {"colour_by", "heatmap_order"}),
        ("With scores", {"ellipses"}),
    ):
        user.choose("cluster_display", picture)
        user.click("more_options")
        popup = user.find("more_options").findChild(QFrame, "popup")
        assert {name for name in names if popup.findChild(QWidget, name).isVisible()} == wanted
        popup.close()


def test_a_plain_table_gets_no_control_that_is_meant_for_other_data(user):
    user.drop(WINE)
    user.show("scores")
    shown = {box.text() for box in user.window.findChildren(QCheckBox) if box.isVisible()}
    assert shown == {"Auto"}


def test_the_start_page_names_the_formats_and_its_noise_can_be_drawn_again(user):
    user.wait()
    assert all(name in user.find("formats").text() for name in ("CSV", "Excel", "SPSS", "JCAMP-DX", "TIFF"))
    user.click("sample_noise")
    user.show("axes")
    slider = user.find("noise_draws_slider")
    slider.setFocus()
    user.press("End")
    rays = next(mark for mark in user.plot.figure.panels[2].marks if isinstance(mark, Segments))
    slopes = (rays.y1 - rays.y0) / (rays.x1 - rays.x0)
    assert len(slopes) == 200 and np.allclose(abs(slopes), 1)
    assert f"+45°: {(slopes > 0).sum()};" in user.plot.figure.lead
    user.click("turn_line")
    assert not slider.isVisible()
