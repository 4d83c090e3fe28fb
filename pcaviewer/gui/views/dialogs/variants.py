"""Saving colour variants of the open picture, or of a folder of pictures."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFileDialog, QFormLayout, QSpinBox, QWidget

from pcaviewer.base.language import tr
from pcaviewer.base.notices import Notice, Progress
from pcaviewer.gui.model.session import Session
from pcaviewer.gui.views.widgets.controls import button, column, having, label, row
from pcaviewer.outputs.augmenting import MOST_VARIANTS, AugmentJob, augment_files


class VariantsDialog(QDialog):
    def __init__(self, session: Session, picture: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Save variants"))
        self._session, self._picture = session, picture
        self.count = QSpinBox(minimum=1, maximum=MOST_VARIANTS, value=10)
        self.sources, self.scale, self.format = QComboBox(), QComboBox(), QComboBox()
        self.sources.addItems(
            [tr("This picture"), tr("Every picture in its folder"), tr("Every picture in another folder…")]
        )
        self.scale.addItems([tr("Centred"), tr("Standardised")])
        self.format.addItems(["PNG", "JPEG"])
        self.pooled = having(QCheckBox(tr("One PCA over all the pictures")), enabled=False)
        self.sources.currentIndexChanged.connect(lambda index: self.pooled.setEnabled(index > 0))
        form = QFormLayout()
        for name, widget in (
            (tr("Pictures"), self.sources),
            ("", self.pooled),
            (tr("Variants of each"), self.count),
            (tr("Scaling"), self.scale),
            (tr("Format"), self.format),
        ):
            form.addRow(name, widget)
        self.save = button(tr("Choose a folder and save…"), self._save, "primary")
        self.save.setDefault(True)
        note = label(
            tr("Strength and seed are those of the preview. Sources are never overwritten."), "muted", wrap=True
        )
        self.setLayout(
            column(form, note, row(None, button(tr("Cancel"), self.reject), self.save), margins=(14,), spacing=12)
        )
        self.finished.connect(self.deleteLater)

    def _save(self) -> None:
        start = str(self._picture.parent)
        source = [str(self._picture), start, ""][self.sources.currentIndex()] or QFileDialog.getExistingDirectory(
            self, tr("Folder of pictures"), start
        )
        folder = source and QFileDialog.getExistingDirectory(self, tr("Folder for the variants"), start)
        if not folder:
            return
        display = self._session.document.display
        job = AugmentJob(
            (Path(source),),
            Path(folder),
            self.count.value(),
            display.augment_strength,
            display.augment_seed,
            "standard" if self.scale.currentIndex() else "none",
            display.augment_form,
            self.pooled.isEnabled() and self.pooled.isChecked(),
            ".jpg" if self.format.currentIndex() else ".png",
        )

        def work(progress: Progress) -> list[Notice]:
            return [notice for notice in augment_files(job, progress).notices if notice.level == "warning"]

        self._session.write(tr("Writing variants…"), work, tr("Saved {name}.", name=folder))
        self.accept()
