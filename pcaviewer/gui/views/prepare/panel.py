"""The Prepare tab: what is recommended, then the steps, then the choices of the fit, in the order that they act."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from pcaviewer.base.language import tr
from pcaviewer.base.options import options_of
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.figures.view import ALPHA
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.views.prepare.step_list import StepList
from pcaviewer.gui.views.widgets.basics import button, column, holder, label, row, with_properties
from pcaviewer.gui.views.widgets.controls import Binding, Choice, form_for
from pcaviewer.results.findings import Intent, recommend


class _Recommendation(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        with_properties(self, objectName="recommendation")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._session = editor.session
        self._scale: Scale = "standard"
        self._title, self._reason = label(kind="strong", wrap=True), label(wrap=True)
        self._apply = button(tr("Apply"), lambda: editor.put(replace(editor[Recipe], scale=self._scale)), "primary")
        self._apply.setObjectName("apply_recommendation")
        self.setLayout(column(self._title, self._reason, row(self._apply, None), margins=(9, 7), spacing=3))
        editor.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        if session.analysis is not None:
            self._scale, reason = recommend(session.analysis, session.document[Intent].purpose, session.advice)
            in_use = session.document.recipe.scale == self._scale
            title = tr("Recommended: standardise.") if self._scale == "standard" else tr("Recommended: centre only.")
            self._title.setText(title)
            self._reason.setText(reason)
            # The button stays, so that the controls below do not jump when the scaling changes.
            self._apply.setText("✓ " + tr("In use") if in_use else tr("Apply"))
            self._apply.setEnabled(not in_use)


class PreparePanel(QScrollArea):
    def __init__(self, editor: Editor) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        purpose = options_of(Intent)["purpose"]
        self.steps = StepList(editor)
        card = column(
            label(tr(purpose.option.label), "strong"), Choice(Binding(editor, purpose)), _Recommendation(editor)
        )
        # α is set beside the limits that it moves.
        form = form_for(editor, (option for option in options_of(Recipe).values() if option is not ALPHA))
        self.setWidget(holder(column(card, self.steps, form, None, margins=(10,), spacing=12)))
