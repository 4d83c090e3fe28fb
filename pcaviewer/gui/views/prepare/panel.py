"""The Prepare tab: what is recommended, then the steps, then the choices of the fit, in the order that they act."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QScrollArea, QWidget

from pcaviewer.base.language import sentences, tr
from pcaviewer.base.notices import Remedy
from pcaviewer.base.options import options_of
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.remarks import Suggestions
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.engine.fit.without_rows import why_no_rows
from pcaviewer.engine.prepare.kinds import KINDS
from pcaviewer.figures.view import ALPHA, CLUSTERS, ROBUST
from pcaviewer.gui.controllers.workbench import Workbench
from pcaviewer.gui.views.prepare.columns import SAME_UNIT
from pcaviewer.gui.views.prepare.conditions import ConditionList
from pcaviewer.gui.views.prepare.design_line import DesignLine
from pcaviewer.gui.views.prepare.step_list import StepList
from pcaviewer.gui.views.widgets.basics import button, column, holder, label, row, with_properties
from pcaviewer.gui.views.widgets.controls import Binding, Choice
from pcaviewer.gui.views.widgets.forms import form_for
from pcaviewer.results.findings import Intent, recommend, recommendation_title
from pcaviewer.results.suitability import suitability_sentences
from pcaviewer.results.verdicts import count_sentences, is_counted_matrix


class _Card(QWidget):
    """One thing to do: the usual steps for this kind of data, or else the scaling that suits it."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        editor = bench.editor
        with_properties(self, objectName="recommendation")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._session, self._opener = editor.session, bench.opener
        self._scale: Scale = "standard"
        self._title, self._reason = label(kind="strong", wrap=True), label(wrap=True)
        self._apply = button(tr("Apply"), lambda: editor.put(replace(editor[Recipe], scale=self._scale)), "primary")
        self._apply.setObjectName("apply_recommendation")
        self._skewed = label(tr("The values are strongly skewed."), wrap=True)
        self._usual_steps = button("", lambda: self._accept(self._suggestions.usual_steps), "primary")
        self._usual_steps.setObjectName("usual_steps")
        self._decline = button(tr("No, thanks"), lambda: editor.put(replace(editor[Recipe], kind="none")), "link")
        self._decline.setObjectName("decline_kind")
        self._logarithms = button("", lambda: self._accept(self._suggestions.logarithms), "")
        self._logarithms.setObjectName("take_logarithms")
        self._transmittance = label(tr("The values look like transmittance."), wrap=True)
        self._absorbance = button("", lambda: self._accept(self._suggestions.absorbance), "")
        self._absorbance.setObjectName("to_absorbance")
        choices = row(self._apply, self._usual_steps, None)
        buttons = choices, row(self._decline, None), self._skewed, row(self._logarithms, None)
        conversion = self._transmittance, row(self._absorbance, None)
        self.setLayout(column(self._title, self._reason, *buttons, *conversion, margins=(9, 7), spacing=3))
        editor.changed.connect(self._refresh)
        self._refresh()

    @property
    def _suggestions(self) -> Suggestions:
        return self._session.fit.suggestions if self._session.fit else Suggestions()

    def _accept(self, remedy: Remedy | None) -> None:
        if remedy is not None:
            self._opener.apply_remedy(remedy)

    def _refresh(self) -> None:
        session, suggested = self._session, self._suggestions
        for offer, remedy in (
            (self._usual_steps, suggested.usual_steps),
            (self._logarithms, suggested.logarithms),
            (self._absorbance, suggested.absorbance),
        ):
            offer.setVisible(remedy is not None)
            offer.setText(str(remedy.title) if remedy else "")
        self._skewed.setVisible(suggested.logarithms is not None)
        self._transmittance.setVisible(suggested.absorbance is not None)
        self._apply.setVisible(suggested.kind is None)
        self._decline.setVisible(suggested.kind is not None)
        if suggested.kind is not None:
            kind = KINDS[suggested.kind]
            self._title.setText(tr(kind.title))
            self._reason.setText(tr(kind.reason))
        elif (shown := session.analysis) and (words := shown.model.method.introduction(shown.preparation.data)):
            self._apply.hide()
            self._title.setText(words[0])
            self._reason.setText(words[1])
        elif session.analysis is not None:
            self._scale, reason = recommend(session.analysis, session.document[Intent].purpose, session.advice)
            in_use = session.document.recipe.scale == self._scale
            self._title.setText(recommendation_title(self._scale))
            self._reason.setText(reason)
            # The button stays, so that the controls below do not jump when the scaling changes.
            self._apply.setText("✓ " + tr("In use") if in_use else tr("Apply"))
            self._apply.setEnabled(not in_use)


class PreparePanel(QScrollArea):
    def __init__(self, bench: Workbench, actions: dict[str, QAction]) -> None:
        super().__init__(widgetResizable=True)
        editor = bench.editor
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        purpose = options_of(Intent)["purpose"]
        self.conditions, self.steps = ConditionList(editor), StepList(editor, actions)
        self.advice = holder(
            column(label(tr(purpose.option.label), "strong"), Choice(Binding(editor, purpose)), _Card(bench))
        )
        # These are set in the views that show their effect, and the units with the columns.
        elsewhere = ALPHA, ROBUST, SAME_UNIT, CLUSTERS
        form = form_for(editor, (option for option in options_of(Recipe).values() if option not in elsewhere))
        self.design = DesignLine(editor)
        steps = column(self.conditions, self.steps, spacing=4)
        self._session, self._of_rows = (
            editor.session,
            holder(column(column(self.design, self.advice), steps, spacing=12)),
        )
        self._about_matrix = with_properties(label(wrap=True), objectName="about_matrix")
        self.setWidget(holder(column(self._of_rows, form, self._about_matrix, None, margins=(10,), spacing=12)))
        editor.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        """A matrix has no rows to prepare, so what it can tell stands in their place."""
        analysis = self._session.analysis
        is_matrix = analysis is not None and analysis.table.holds_covariances
        self._of_rows.setVisible(not is_matrix)
        self._about_matrix.setVisible(is_matrix)
        if analysis is not None and is_matrix:
            counted = count_sentences(analysis)[:1] if is_counted_matrix(analysis) else []
            parts = sentences(suitability_sentences(analysis)), *counted, str(why_no_rows(analysis.table))
            self._about_matrix.setText("\n\n".join(parts))
