"""The strip under the figure: what happened to the data, work in progress, and what to do with a selection."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar, QWidget

from pcaviewer.base.language import tr, tr_n
from pcaviewer.base.notices import Notice
from pcaviewer.gui.controllers.workbench import Workbench
from pcaviewer.gui.views.widgets.basics import (
    ElidedLabel,
    button,
    holder,
    icon_button,
    label,
    plain_tip,
    row,
    with_properties,
)

_ANNOUNCE_MS, _POLL_MS = 5000, 120


class StatusStrip(QWidget):
    def __init__(self, bench: Workbench, actions: dict[str, QAction]) -> None:
        super().__init__()
        with_properties(self, objectName="strip")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        session = bench.session
        self._session, self._opener, self._actions = session, bench.opener, actions
        self.receipt = button(
            "", actions["receipt"].trigger, "link", tr("Everything that happened between the file and the fit.")
        )
        self.message = ElidedLabel()
        self.remedy = button("", self._apply_remedy)
        self.next = button("", self._show_next, "link", tr("Show the next notice. The Receipt tab lists them all."))
        self._place, self._codes, self._old_codes = 0, set[str](), set[str]()
        self._work = with_properties(label(kind="muted"), minimumWidth=1)
        self._bar = with_properties(
            QProgressBar(textVisible=False), accessibleName=tr("Progress"), minimumWidth=30, maximumWidth=110
        )
        self.cancel = button(tr("Cancel"), bench.editor.cancel, "link")
        self.progress = holder(row(self._work, self._bar, self.cancel))
        self._count = label(kind="strong")
        texts = {
            "explain": tr("Explain"),
            "exclude": tr("Exclude"),
            "restore": tr("Restore"),
            "name_group": tr("Name…"),
            "export_selection": tr("Export…"),
        }
        self.buttons = {
            name: button(text, actions[name].trigger, "link", actions[name].iconText()) for name, text in texts.items()
        }
        self._selection = holder(
            row(
                self._count,
                *self.buttons.values(),
                icon_button("close", tr("Clear the selection"), session.selection.clear),
                spacing=2,
            )
        )
        layout = row(self.receipt, self.message, self.remedy, self.next, self.progress, self._selection, margins=(6, 0))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFixedHeight(max(self.fontMetrics().height() + 14, 31))
        self.progress.hide()
        self._announcing = QTimer(self, singleShot=True, interval=_ANNOUNCE_MS)
        self._announcing.timeout.connect(self._refresh)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        for lane in session.lanes:
            lane.changed.connect(self._watch)
        session.announced.connect(self._announce)
        session.changed.connect(self._refresh)
        session.selection.changed.connect(self._refresh)
        self._fitted = session.fit.document if session.fit else None
        self._refresh()
        self._watch()

    def _watch(self) -> None:
        """Work that ends before the first poll is never shown, so quick refits do not flicker."""
        if not any(lane.jobs for lane in self._session.lanes):
            self._show_progress()
        elif not self._poll.isActive():
            self._poll.start()

    def _show_progress(self) -> None:
        job = next((lane.jobs[0] for lane in self._session.lanes if lane.jobs), None)
        self._make_room(working=job is not None)
        self.setVisible(job is not None or self._session.fit is not None)
        if job is None:
            self._poll.stop()
        else:
            self._work.setText(job.label)
            self._bar.setValue(round(100 * job.share))

    def _make_room(self, working: bool) -> None:
        """Beside a selection, progress takes the place of the receipt's link: a wider strip would move the plot."""
        fitted = self._session.fit is not None and self._session.preview is None
        selected = fitted and self._session.selection.count > 0
        shown = {
            self.receipt: fitted and not (working and selected),
            self.progress: working,
            self._selection: selected,
        }
        for part in sorted(shown, key=shown.__getitem__):
            part.setVisible(shown[part])

    def _say(self, text: str, kind: str) -> None:
        self.message.setText(text)
        self.message.setToolTip(plain_tip(text[:1500]))
        self.message.setProperty("kind", kind)
        self.message.style().polish(self.message)

    def _announce(self, text: str) -> None:
        self._say(text, "strong")
        self._announcing.start()

    def _notices(self) -> list[Notice]:
        """Warnings, then changes from the last. Of each, what has a remedy comes first, and then news."""
        notices = self._session.fit.receipt if self._session.fit and not self._session.preview else ()
        warnings = [notice for notice in notices if notice.level == "warning"]
        changes = [notice for notice in reversed(notices) if notice.level == "change"]
        return sorted(
            [*warnings, *changes],
            key=lambda notice: (notice.level != "warning", notice.remedy is None, notice.code in self._old_codes),
        )

    def _notice(self) -> Notice | None:
        return notices[self._place % len(notices)] if (notices := self._notices()) else None

    def _show_next(self) -> None:
        self._place += 1
        self._announcing.stop()
        self._refresh()

    def _apply_remedy(self) -> None:
        if (notice := self._notice()) is not None and notice.remedy is not None:
            self._opener.apply_remedy(notice.remedy)

    def _refresh(self) -> None:
        fit, count = self._session.fit, self._session.selection.count
        self._make_room(working=not self.progress.isHidden())
        if fit is not None and fit.document is not self._fitted:
            self._place, self._old_codes = 0, self._codes
        self._codes = {notice.code for notice in self._notices()}
        notice, total = self._notice(), len(self._notices())
        remedy = notice.remedy if notice else None
        self.remedy.setVisible(remedy is not None and not count)
        self.remedy.setText(str(remedy.title) if remedy else "")
        self.next.setVisible(total > 1 and not count)
        self.next.setText(f"{self._place % max(total, 1) + 1} / {total}  ›")
        if self._session.preview is not None:
            self._announcing.stop()
            self._say("", "muted")
            self._show_progress()
        if fit is None or self._session.preview is not None:
            return
        self.show()
        self._count.setText(tr_n("{n} row selected", "{n} rows selected", count))
        for name in ("exclude", "restore", "explain"):
            self.buttons[name].setVisible(self._actions[name].isEnabled())
        model = fit.analysis.model
        self.receipt.setText(tr("{n} rows × {p} variables", n=f"{model.n_rows:,}", p=f"{model.n_variables:,}") + "  ›")
        if fit.document is not self._fitted or not self._announcing.isActive():
            self._fitted = fit.document
            if notice is None:
                self._say(tr("Nothing was left out, converted or filled."), "muted")
            else:
                self._say(notice.message, "warning" if notice.level == "warning" else "")
