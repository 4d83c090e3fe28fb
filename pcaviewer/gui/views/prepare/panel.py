"""The Prepare tab: what is recommended, then the steps, then the choices of the fit, in the order that they act."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from pcaviewer.base.language import tr
from pcaviewer.base.notices import Notice
from pcaviewer.base.options import options_of
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.figures.view import ALPHA, ROBUST
from pcaviewer.gui.controllers.workbench import Workbench
from pcaviewer.gui.views.prepare.columns import SAME_UNIT
from pcaviewer.gui.views.prepare.step_list import StepList
from pcaviewer.gui.views.widgets.basics import button, column, holder, label, plain_tip, row, with_properties
from pcaviewer.gui.views.widgets.controls import Binding, Choice, form_for
from pcaviewer.results.findings import Intent, recommend, recommendation_title


class _Recommendation(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        editor = bench.editor
        with_properties(self, objectName="recommendation")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._session = editor.session
        self._scale: Scale = "standard"
        self._title, self._reason = label(kind="strong", wrap=True), label(wrap=True)
        self._apply = button(tr("Apply"), lambda: editor.put(replace(editor[Recipe], scale=self._scale)), "primary")
        self._apply.setObjectName("apply_recommendation")
        self._opener, self._skewed = bench.opener, label(tr("The values are strongly skewed."), wrap=True)
        self._logarithms = with_properties(button("", self._take_logarithms), objectName="take_logarithms")
        buttons = row(self._apply, None), self._skewed, row(self._logarithms, None)
        self.setLayout(column(self._title, self._reason, *buttons, margins=(9, 7), spacing=3))
        editor.changed.connect(self._refresh)
        self._refresh()

    def _suggestion(self) -> Notice | None:
        return next(
            (
                notice
                for notice in (self._session.fit.notices if self._session.fit else ())
                if notice.code == "suggest-log"
            ),
            None,
        )

    def _take_logarithms(self) -> None:
        if (notice := self._suggestion()) is not None and notice.remedy is not None:
            self._opener.apply_remedy(notice.remedy)

    def _refresh(self) -> None:
        session, notice = self._session, self._suggestion()
        for widget in (self._skewed, self._logarithms):
            widget.setVisible(notice is not None)
        if notice is not None and notice.remedy is not None:
            self._logarithms.setText(str(notice.remedy.title))
            self._logarithms.setToolTip(plain_tip(notice.message))
        if session.analysis is not None:
            self._scale, reason = recommend(session.analysis, session.document[Intent].purpose, session.advice)
            in_use = session.document.recipe.scale == self._scale
            self._title.setText(recommendation_title(self._scale))
            self._reason.setText(reason)
            # The button stays, so that the controls below do not jump when the scaling changes.
            self._apply.setText("✓ " + tr("In use") if in_use else tr("Apply"))
            self._apply.setEnabled(not in_use)


class PreparePanel(QScrollArea):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(widgetResizable=True)
        editor = bench.editor
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        purpose = options_of(Intent)["purpose"]
        self.steps = StepList(editor)
        card = column(
            label(tr(purpose.option.label), "strong"), Choice(Binding(editor, purpose)), _Recommendation(bench)
        )
        # α and the robust fit are set in Outliers, and the units with the columns.
        form = form_for(
            editor, (option for option in options_of(Recipe).values() if option not in (ALPHA, ROBUST, SAME_UNIT))
        )
        self.setWidget(holder(column(card, self.steps, form, None, margins=(10,), spacing=12)))
