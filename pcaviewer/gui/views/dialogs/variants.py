"""Saving colour variants of the open picture, or of a folder of pictures."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFileDialog, QFormLayout, QSpinBox, QWidget

from pcaviewer.base.language import tr
from pcaviewer.figures.result.augment import ShiftForm, Variants
from pcaviewer.gui.controllers.workbench import Workbench
from pcaviewer.gui.views.widgets.basics import button, column, label, row, with_properties
from pcaviewer.outputs.augmenting import MOST_VARIANTS, AugmentJob


class VariantsDialog(QDialog):
    def __init__(self, bench: Workbench, picture: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Save variants"))
        self._bench, self._picture = bench, picture
        self.count = QSpinBox(minimum=1, maximum=MOST_VARIANTS, value=10)
        self.sources, self.scale, self.format = QComboBox(), QComboBox(), QComboBox()
        self.sources.addItems(
            [tr("This picture"), tr("Every picture in its folder"), tr("Every picture in another folder…")]
        )
        self.scale.addItems([tr("Centred"), tr("Standardised")])
        self.format.addItems(["PNG", "JPEG"])
        self.pooled = with_properties(QCheckBox(tr("One PCA over all the pictures")), enabled=False)
        self.sources.currentIndexChanged.connect(lambda index: self.pooled.setEnabled(index > 0))
        form = QFormLayout()
        for name, widget in (
            (tr("Pictures"), self.sources),
            ("", self.pooled),
            (tr("Variants per picture"), self.count),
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
        document = self._bench.session.document
        job = AugmentJob(
            (Path(source),),
            Path(folder),
            self.count.value(),
            document[Variants].augment_strength,
            document[Variants].augment_seed,
            "standard" if self.scale.currentIndex() else "none",
            document[ShiftForm].augment_form,
            self.pooled.isEnabled() and self.pooled.isChecked(),
            ".jpg" if self.format.currentIndex() else ".png",
        )
        self._bench.exporter.save_variants(job)
        self.accept()
