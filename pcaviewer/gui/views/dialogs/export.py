"""Exporting a figure, with a live preview of the page."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QLabel,
    QMenu,
    QPlainTextEdit,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from pcaviewer.base.language import mark, sentences, tr
from pcaviewer.base.notices import Progress
from pcaviewer.base.options import options_of
from pcaviewer.base.records import replace
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.page import Page
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.controllers.workbench import Workbench
from pcaviewer.gui.model import style
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.gui.views.widgets.basics import button, column, holder, label, resize_within_screen, row, with_properties
from pcaviewer.gui.views.widgets.controls import Combo
from pcaviewer.gui.views.widgets.forms import form_for
from pcaviewer.outputs.sheets import sheet_of
from pcaviewer.render.fonts import families
from pcaviewer.render.paper.page import MM_PER_INCH

_SIZES: dict[tuple[float, float | None, float], str] = {
    (85.0, None, 7.0): mark("Single column (85 mm)"),
    (Page().width_mm, None, Page().point_size): mark("Double column (180 mm)"),
    (254.0, 143.0, 12.0): mark("Slide (16:9)"),
}


class _SizeChoice(Combo):
    """Sets the width, the height and the size of text together."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        with_properties(self, objectName="size", accessibleName=tr("Size"))
        self._editor = editor
        self.activated.connect(self._choose)
        editor.changed.connect(self._refresh)
        self._refresh()

    def _choose(self, index: int) -> None:
        width, height, points = self.values[index]
        self._editor.put(
            replace(
                self._editor[Page],
                width_mm=width,
                height_mm=height or Page().height_mm,
                fit_height=None if height is None else False,
                point_size=points,
            )
        )

    def _refresh(self) -> None:
        page = self._editor[Page]
        size = page.width_mm, None if page.is_fitted else page.height_mm, page.point_size
        self.offer({key: tr(text) for key, text in _SIZES.items()} | ({} if size in _SIZES else {size: tr("Custom")}))
        self.setCurrentIndex(self.values.index(size))


class ExportDialog(QDialog):
    def __init__(self, bench: Workbench, actions: dict[str, QAction], parent: QWidget) -> None:
        super().__init__(parent)
        session = bench.session
        self.setWindowTitle(tr("Export: {view}", view=tr(VIEWS[session.view].title)))
        resize_within_screen(self, 1020, 620)
        self._session, self._exporter = session, bench.exporter
        self.lane = Lane("preview", "latest", self)
        self.preview = with_properties(
            QLabel(alignment=Qt.AlignmentFlag.AlignCenter), objectName="sheet", accessibleName=tr("Preview")
        )
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.caption = with_properties(
            QPlainTextEdit(readOnly=True, tabChangesFocus=True), accessibleName=tr("Caption")
        )
        self.caption.setFixedHeight(4 * self.fontMetrics().height() + 12)
        self._warning = label(kind="warning", wrap=True)
        copy_caption = button(tr("Copy"), lambda: QApplication.clipboard().setText(self.caption.toPlainText()), "link")
        right = column(self.preview, row(label(tr("Caption"), "muted"), None, copy_caption), self.caption, spacing=3)
        right.setStretch(0, 1)
        fonts = {"": tr("Automatic")} | {name: name for name in families()}
        form = form_for(bench.editor, options_of(Page).values(), font=lambda: fonts)
        form.insertRow(0, tr("Size"), _SizeChoice(bench.editor))
        self.keep_style = with_properties(QCheckBox(tr("Keep this style for new analyses")), checked=bool(style.kept()))
        self.keep_style.clicked.connect(self._keep_style)
        several = button(tr("Several views on one page…"), lambda: self._compose(bench.editor), "link")
        settings = QScrollArea(widgetResizable=True)
        settings.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        settings.setWidget(holder(column(form, self.keep_style, several, self._warning, None, margins=(0, 0, 4, 0))))
        settings.setFixedWidth(310)
        table_button = button(tr("Tables"), lambda: None, "menu")
        table_button.setMenu(parent.findChildren(QMenu, "table_menu")[0])
        others = [
            button(text, actions[name].trigger)
            for name, text in (
                ("export_report", tr("Report…")),
                ("export_explorer", tr("Interactive page…")),
                ("export_all", tr("Export all…")),
            )
        ]
        self.save_buttons = {
            suffix: button(
                tr("Save {format}…", format=suffix[1:].upper()),
                partial(self._finish, suffix),
                "primary" if suffix == ".svg" else "",
            )
            for suffix in (".png", ".pdf", ".svg")
        }
        self.save_buttons[".svg"].setDefault(True)
        buttons = row(
            table_button,
            *others,
            None,
            button(tr("Close"), self.reject),
            button(tr("Copy"), actions["copy_figure"].trigger),
            *self.save_buttons.values(),
        )
        body = row(settings, right, spacing=16)
        body.setStretch(1, 1)
        self.setLayout(column(body, buttons, margins=(14,), spacing=12))
        session.changed.connect(self._draw)
        session.changed.connect(self._follow_style)
        session.announced.connect(self._warning.setText)
        self.finished.connect(self.lane.close)
        self.finished.connect(self.deleteLater)

    def _keep_style(self) -> None:
        style.keep(style.style_of(self._session.document) if self.keep_style.isChecked() else {})

    def _follow_style(self) -> None:
        if self.keep_style.isChecked():
            self._keep_style()

    def _compose(self, editor: Editor) -> None:
        editor.show_view("plate")
        self.reject()

    def _finish(self, suffix: str) -> None:
        if self._exporter.save_figure(suffix):
            self.accept()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._draw()

    def _draw(self) -> None:
        work, name, page, ratio = (
            self._exporter.work(),
            self._session.view,
            self._session.document[Page],
            self.devicePixelRatioF(),
        )
        width, height = max(self.preview.width() - 24, 50) * ratio, max(self.preview.height() - 24, 50) * ratio

        def draw(progress: Progress) -> tuple[QImage, str, str]:
            sheet = sheet_of(work, name, page, progress)
            image = sheet.image(MM_PER_INCH * min(width / sheet.page.width_mm, height / sheet.page.height_mm))
            return image, work.caption(name, sheet.figure), sentences(notice.message for notice in sheet.notices)

        def show(drawn: tuple[QImage, str, str]) -> None:
            drawn[0].setDevicePixelRatio(ratio)
            self.preview.setPixmap(QPixmap.fromImage(drawn[0]))
            self.caption.setPlainText(drawn[1])
            self._warning.setText(drawn[2])

        self.lane.submit(draw, show, lambda error: self._warning.setText(str(error)))
