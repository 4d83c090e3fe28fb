"""Exporting a figure, with a live preview of the page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFormLayout,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSizePolicy,
    QWidget,
)

from pcaviewer.base.document import Page
from pcaviewer.base.language import mark, sentences, tr
from pcaviewer.base.notices import Progress
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.gui.model.session import Session
from pcaviewer.gui.views.widgets.controls import (
    Choice,
    Field,
    Number,
    Options,
    Switch,
    button,
    column,
    having,
    holder,
    label,
    resize_within_screen,
    row,
)
from pcaviewer.outputs.saving import sheet_of
from pcaviewer.outputs.work import Work
from pcaviewer.render.fonts import families
from pcaviewer.render.page import MM_PER_INCH

_SIZES = {
    (85.0, 80.0, 7.0): mark("Single column (85 mm)"),
    (Page().width_mm, Page().height_mm, Page().point_size): mark("Double column (180 mm)"),
    (254.0, 143.0, 12.0): mark("Slide (16:9)"),
}
_LEGENDS = {"right": mark("Automatic"), "top": mark("Top"), "bottom": mark("Bottom"), "none": mark("none")}


class _SizeChoice(Choice):
    def choose(self, value: object) -> None:
        assert isinstance(value, tuple)
        self._field.session.edit_part(
            "page", None, **dict(zip(("width_mm", "height_mm", "point_size"), value, strict=True))
        )


class ExportDialog(QDialog):
    def __init__(
        self,
        session: Session,
        work: Callable[[], Work],
        actions: dict[str, QAction],
        save: Callable[[str], bool],
        tables: QMenu,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Export: {view}", view=tr(VIEWS[session.view].title)))
        resize_within_screen(self, 1020, 620)
        self._session, self._work, self._save = session, work, save
        self.lane = Lane("preview", "latest", self)
        self.preview = having(
            QLabel(alignment=Qt.AlignmentFlag.AlignCenter), objectName="sheet", accessibleName=tr("Preview")
        )
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.caption = having(QPlainTextEdit(readOnly=True, tabChangesFocus=True), accessibleName=tr("Caption"))
        self.caption.setFixedHeight(4 * self.fontMetrics().height() + 12)
        self._warning = label(kind="warning", wrap=True)
        copy_caption = button(tr("Copy"), lambda: QApplication.clipboard().setText(self.caption.toPlainText()), "link")
        right = column(self.preview, row(label(tr("Caption"), "muted"), None, copy_caption), self.caption, spacing=3)
        right.setStretch(0, 1)
        settings = holder(column(self._form(), self._warning, None))
        settings.setFixedWidth(290)
        table_button = button(tr("Tables"), lambda: None, "menu")
        table_button.setMenu(tables)
        others = [
            button(text, actions[name].trigger)
            for name, text in (("export_report", tr("Report…")), ("export_all", tr("Export all…")))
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
        session.announced.connect(self._warning.setText)
        self.finished.connect(self.lane.close)
        self.finished.connect(self.deleteLater)

    def _form(self) -> QFormLayout:
        session = self._session

        def page(name: str) -> Field:
            return Field(session, "page", name)

        def size() -> tuple[float, float, float]:
            return session.document.page.width_mm, session.document.page.height_mm, session.document.page.point_size

        def sizes() -> Options:
            return [
                *((key, tr(text)) for key, text in _SIZES.items()),
                *([] if size() in _SIZES else [(size(), tr("Custom"))]),
            ]

        title = having(QLineEdit(session.document.page.title), objectName="title")
        title.textEdited.connect(lambda text: page("title").set(text, continuing=True))
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(tr("Size"), _SizeChoice(Field(session, "page", "size", size), sizes, tr("Size"), letters=8))
        form.addRow(tr("Width"), Number(page("width_mm"), tr("Width"), 40, 600, 1, suffix=" mm"))
        form.addRow(tr("Height"), Number(page("height_mm"), tr("Height"), 30, 600, 1, suffix=" mm"))
        form.addRow(tr("Resolution"), Number(page("dpi"), tr("Resolution"), 50, 1200, suffix=" dpi"))
        form.addRow(
            tr("Font"),
            Choice(
                page("font"),
                lambda: [("", tr("Automatic")), *((name, name) for name in families())],
                tr("Font"),
                letters=8,
            ),
        )
        form.addRow(tr("Text size"), Number(page("point_size"), tr("Text size"), 4, 36, 1, suffix=" pt"))
        form.addRow(tr("Title"), title)
        form.addRow(tr("Legend"), Choice(page("legend"), _LEGENDS, tr("Legend"), letters=8))
        form.addRow(
            Switch(
                page("greyscale"), tr("Greyscale"), tr("Groups differ by shape and shade, for print without colour.")
            )
        )
        form.addRow(
            Switch(page("notes"), tr("Notes and warnings on the figure"), tr("The caption has them either way."))
        )
        return form

    def _finish(self, suffix: str) -> None:
        if self._save(suffix):
            self.accept()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._draw()

    def _draw(self) -> None:
        work, name, page, ratio = (
            self._work(),
            self._session.view,
            self._session.document.page,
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
