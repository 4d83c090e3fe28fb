"""The strip under the figure: what happened to the data, work in progress, and what to do with a selection."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar, QWidget

from pcaviewer.base.language import sentences, tr, tr_n
from pcaviewer.base.notices import Notice
from pcaviewer.gui.controllers.editor import REMEDIES
from pcaviewer.gui.model.session import Session
from pcaviewer.gui.views.widgets.controls import ElidedLabel, button, having, holder, icon_button, label, plain_tip, row

_ANNOUNCE_MS, _POLL_MS = 5000, 120


class Strip(QWidget):
    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__()
        having(self, objectName="strip")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._session, self._actions = session, actions
        self.receipt = button(
            "", actions["receipt"].trigger, "link", tr("Everything that happened between the file and the fit.")
        )
        self.message = ElidedLabel()
        self.remedy = button("", self._apply_remedy)
        self._work, self._bar = (
            label(kind="muted"),
            having(QProgressBar(textVisible=False), accessibleName=tr("Progress")),
        )
        self._bar.setFixedWidth(110)
        self.cancel = button(tr("Cancel"), session.cancel, "link")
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
                icon_button("close", tr("Select nothing"), session.selection.clear),
                spacing=2,
            )
        )
        layout = row(self.receipt, self.message, self.remedy, self.progress, self._selection, margins=(6, 0))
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
        self._shown_fit = session.fit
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
        self.progress.setVisible(job is not None)
        self.setVisible(job is not None or self._session.fit is not None)
        if job is None:
            self._poll.stop()
        else:
            self._work.setText(job.label)
            self._bar.setValue(round(100 * job.share))

    def _say(self, text: str, kind: str) -> None:
        self.message.setText(text)
        self.message.setToolTip(plain_tip(text[:1500]))
        self.message.setProperty("kind", kind)
        self.message.style().polish(self.message)

    def _announce(self, text: str) -> None:
        self._say(text, "strong")
        self._announcing.start()

    def _remediable(self) -> Notice | None:
        notices = self._session.fit.notices if self._session.fit else ()
        return next((notice for code in REMEDIES for notice in notices if notice.code == code), None)

    def _apply_remedy(self) -> None:
        if (notice := self._remediable()) is not None:
            REMEDIES[notice.code][1](self._session, notice)

    def _refresh(self) -> None:
        fit, count = self._session.fit, self._session.selection.count
        self.receipt.setVisible(fit is not None)
        self._selection.setVisible(count > 0)
        remediable = self._remediable()
        self.remedy.setVisible(remediable is not None and not count)
        self.remedy.setText(tr(REMEDIES[remediable.code][0]) if remediable else "")
        if fit is None:
            return
        self.show()
        self._count.setText(tr_n("{n} row selected", "{n} rows selected", count))
        for name in ("exclude", "restore", "explain"):
            self.buttons[name].setVisible(self._actions[name].isEnabled())
        model = fit.analysis.model
        self.receipt.setText(
            tr("{n} rows × {p} variables", n=f"{model.n_rows:,}", p=f"{len(model.variables):,}") + "  ›"
        )
        if fit is not self._shown_fit or not self._announcing.isActive():
            self._shown_fit = fit
            warnings = [
                notice.message
                for notice in sorted(fit.notices, key=lambda own: own is not remediable)
                if notice.level == "warning"
            ]
            changes = [notice.message for notice in reversed(fit.notices) if notice.level == "change"]
            text = sentences([*warnings, *changes]) or tr("Nothing was left out, converted or filled.")
            self._say(text, "warning" if warnings else "" if changes else "muted")
