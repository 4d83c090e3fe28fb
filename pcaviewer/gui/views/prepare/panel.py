"""The preprocessing panel: the purpose and the scaling that it suggests, the other choices, and the columns."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QScrollArea, QToolButton, QWidget

from pcaviewer.base.document import Scale
from pcaviewer.base.language import mark, tr
from pcaviewer.gui.model.session import Session
from pcaviewer.gui.views.plot.options_bar import components_field, rank_of
from pcaviewer.gui.views.prepare.columns import ColumnList
from pcaviewer.gui.views.prepare.step_list import TransformList
from pcaviewer.gui.views.widgets.controls import (
    Choice,
    Field,
    Number,
    Switch,
    button,
    column,
    having,
    holder,
    icon,
    label,
    row,
)
from pcaviewer.results.findings import recommend

_PURPOSES = {
    "look": mark("To look at the data"),
    "reduce": mark("To reduce dimensions"),
    "feed": mark("To feed a later step"),
}
_SCALES = {
    "standard": mark("Standardise"),
    "none": mark("Centre only"),
    "pareto": mark("Pareto"),
    "range": mark("Range"),
}
_MISSING = {
    "auto": mark("Automatic"),
    "drop": mark("Drop the rows"),
    "mean": mark("Fill with the mean"),
    "iterative": mark("Fill by iterative PCA"),
}
_CONVENTIONS = {"r": "R (prcomp)", "sklearn": "scikit-learn", "factominer": "FactoMineR"}


class _Recommendation(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        having(self, objectName="recommendation")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._session = session
        self._scale: Scale = "standard"
        self._title, self._reason = label(kind="strong", wrap=True), label(wrap=True)
        self._apply = button(tr("Apply"), lambda: session.edit_part("recipe", scale=self._scale), "primary")
        self._apply.setObjectName("apply_recommendation")
        self.setLayout(column(self._title, self._reason, row(self._apply, None), margins=(9, 7), spacing=3))
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        if session.analysis is not None:
            self._scale, reason = recommend(session.analysis, session.document.display.purpose, session.advice)
            in_use = session.document.recipe.scale == self._scale
            title = tr("Recommended: standardise.") if self._scale == "standard" else tr("Recommended: centre only.")
            self._title.setText(title)
            self._reason.setText(reason)
            # The button stays, so that the controls below do not jump when the scaling changes.
            self._apply.setText("✓ " + tr("In use") if in_use else tr("Apply"))
            self._apply.setEnabled(not in_use)


class _AutomaticCount(Switch):
    def __init__(self, session: Session) -> None:
        tip = tr("The fewest components that reach 80 % of the variance, from 2 to 10.")
        super().__init__(Field(session, "recipe", "components"), tr("Auto"), tip, on=None)
        self.setObjectName("automatic_components")
        self.clicked.disconnect()
        self.clicked.connect(
            lambda checked: session.edit_part("recipe", components=None if checked else components_field(session).get())
        )


class PreprocessingPanel(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._session = session

        def recipe(name: str) -> Field:
            return Field(session, "recipe", name)

        form = QFormLayout(verticalSpacing=6, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setContentsMargins(0, 2, 0, 0)
        purpose = Choice(Field(session, "display", "purpose"), _PURPOSES, tr("What is the PCA for?"), letters=8)
        recommendation = _Recommendation(session)
        tip = tr(
            "Standardising gives every variable the same weight (correlation matrix). Centring only keeps their real "
            "spread (covariance matrix). Pareto lies between the two."
        )
        form.addRow(tr("Scaling"), Choice(recipe("scale"), _SCALES, tr("Scaling"), tip, 8))
        tip = tr(
            "Automatic leaves out variables that are more than half empty. It then drops incomplete rows if that "
            "loses at most 10 % of them, and otherwise fills the gaps."
        )
        form.addRow(tr("Gaps"), Choice(recipe("missing"), _MISSING, tr("Gaps"), tip, 8))
        count = Number(
            components_field(session),
            tr("Components"),
            1,
            lambda: rank_of(session),
            tip=tr("How many components to keep, for the exports, the outlier limits and the reconstruction."),
        )
        form.addRow(tr("Components"), row(count, _AutomaticCount(session)))
        tip = tr("Whether variances are divided by n − 1 or by n. Choose the program whose numbers you want to match.")
        form.addRow(
            tr("Convention"), Choice(recipe("convention"), lambda: list(_CONVENTIONS.items()), tr("Convention"), tip, 8)
        )

        self.disclosure = having(
            QToolButton(), text=tr("Transforms and rotation"), checkable=True, objectName="disclosure"
        )
        self.disclosure.setProperty("kind", "disclosure")
        self.disclosure.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.transforms = TransformList(session)
        tip = tr(
            "Turns the kept loadings so that each variable loads mainly on one component. The scores stay unrotated."
        )
        self._more = holder(
            column(self.transforms, Switch(recipe("rotate"), tr("Varimax rotation"), tip, "varimax", None))
        )
        self.disclosure.toggled.connect(self._disclose)
        self._disclose(False)
        self.columns = ColumnList(session)
        layout = column(
            label(tr("What is the PCA for?"), "strong"),
            purpose,
            recommendation,
            form,
            self.disclosure,
            self._more,
            self.columns,
            margins=(10,),
        )
        layout.setStretch(6, 1)
        self.setWidget(holder(layout))
        session.changed.connect(self._reveal)
        self._reveal()

    def _disclose(self, shown: bool) -> None:
        self._more.setVisible(shown)
        self.disclosure.setIcon(icon("down" if shown else "right"))

    def _reveal(self) -> None:
        """What changes the numbers is never hidden."""
        recipe = self._session.document.recipe
        if recipe.transforms or recipe.rotate:
            self.disclosure.setChecked(True)
