"""The bar above the figure. Each view lists its options; the rarer ones wait behind a button."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QButtonGroup, QFormLayout, QFrame, QScrollArea, QWidget

from pcaviewer.base.document import Role
from pcaviewer.base.language import mark, tr
from pcaviewer.engine.fit.colour_shift import DEFAULT_STRENGTH, KRIZHEVSKY_STRENGTH
from pcaviewer.engine.fit.model import component_name
from pcaviewer.figures.parts.colouring import colour_column
from pcaviewer.figures.result.loadings import KIND_TITLES
from pcaviewer.gui.controllers import editor as edits
from pcaviewer.gui.model.session import Session
from pcaviewer.gui.views.plot.plot import Plot, Tool
from pcaviewer.gui.views.widgets.controls import (
    Choice,
    Field,
    Number,
    Options,
    Slide,
    Switch,
    button,
    having,
    holder,
    icon_button,
    label,
    row,
)

_OPTIONS = {
    "overview": ("plane colour", "labels ellipses level"),
    "image": ("", ""),
    "augment": ("strength seed variants", "form"),
    "scores": ("plane colour", "labels ellipses level hotelling probe"),
    "biplot": ("plane colour", "biplot labels ellipses level hotelling supplementary"),
    "loadings": ("plane bars", "kind supplementary"),
    "varimax": ("k", ""),
    "spectra": ("colour", ""),
    "scores3d": ("space colour", "labels"),
    "scree": ("k", ""),
    "compare": ("part plane", "colour ellipses"),
    "stability": ("plane bars play", ""),
    "outliers": ("k colour", "labels alpha"),
    "explain": ("plane colour", "labels"),
    "axes": ("pair free turn", "colour"),
    "reconstruction": ("k variable", "colour"),
}
_TOOLS: dict[Tool, str] = {
    "lasso": mark("Select with a lasso. Shift adds, Ctrl subtracts."),
    "box": mark("Select with a box. Shift adds, Ctrl subtracts."),
    "pan": mark("Move the plot. The right button always does, and the wheel zooms."),
}
_COLOURING_ORDER: tuple[Role, ...] = ("group", "unused", "label", "variable")

Option = tuple[str, list[QWidget]]
"""A caption and its controls."""


class _AxisChoice(Choice):
    """Choosing the component that another axis shows swaps the two."""

    def __init__(self, session: Session, place: int, count: int, options: Callable[[], Options], name: str) -> None:
        self._session, self._place, self._count = session, place, count
        super().__init__(
            Field(session, "display", "xyz"[place], lambda: session.scene().components(count)[place]),
            options,
            name,
            letters=2,
        )

    def choose(self, value: object) -> None:
        shown = self._session.scene().components(self._count)
        swapped = [
            value if i == self._place else shown[self._place] if own == value else own for i, own in enumerate(shown)
        ]
        self._session.edit_part("display", None, **dict(zip("xyz", swapped, strict=False)))


class _FormChoice(Choice):
    def choose(self, value: object) -> None:
        strength = KRIZHEVSKY_STRENGTH if value == "krizhevsky" else DEFAULT_STRENGTH
        self._field.session.edit_part("display", augment_form=value, augment_strength=strength)


def components_field(session: Session) -> Field:
    def shown() -> int:
        model = session.scene().analysis.model
        return min(session.document.recipe.components or model.k, model.rank)

    return Field(session, "recipe", "components", shown)


def rank_of(session: Session) -> int:
    return session.scene().analysis.model.rank


class _Options:
    """One method for each name in the table above."""

    def __init__(self, session: Session, actions: dict[str, QAction], play: Callable[[bool], None]) -> None:
        self._session, self._actions, self._play = session, actions, play

    def _display(self, name: str, shown: Callable[[], object] | None = None) -> Field:
        return Field(self._session, "display", name, shown)

    def _components(self) -> Options:
        return [(j, component_name(j)) for j in range(self._session.scene().analysis.model.n_axes)]

    def _variable(self, place: int, name: str) -> Choice:
        def names() -> tuple[str, ...]:
            return self._session.scene().analysis.model.variables

        field = self._display(
            ("first_variable", "second_variable")[place], lambda: names()[self._session.scene().variable_pair()[place]]
        )
        return Choice(field, lambda: [(own, own) for own in names()], name, letters=9)

    def plane(self) -> Option:
        session, widgets = self._session, list[QWidget]()
        for place, name in enumerate((tr("Horizontal axis"), tr("Vertical axis"))):

            def flip(place: int = place) -> None:
                edits.flip(session, session.scene().components()[place])

            flipper = icon_button(
                f"flip-{'xy'[place]}", (tr("Flip the horizontal axis"), tr("Flip the vertical axis"))[place], flip
            )
            widgets += [_AxisChoice(session, place, 2, self._components, name), flipper]
        return "", widgets

    def space(self) -> Option:
        return "", [
            _AxisChoice(self._session, place, 3, self._components, tr("Axis {number}", number=place + 1))
            for place in range(3)
        ]

    def colour(self) -> Option:
        def options() -> Options:
            analysis = self._session.scene().analysis
            names = analysis.table.names(j for role in _COLOURING_ORDER for j in analysis.roles.columns(role))
            return [
                *([(None, tr("pixel colour"))] if analysis.table.picture else []),
                ("", tr("none")),
                *zip(names, names, strict=True),
            ]

        def shown() -> str | None:
            scene = self._session.scene()
            index, table = colour_column(scene), scene.analysis.table
            return (
                table.columns[index].name
                if index is not None
                else None
                if table.picture and scene.display.colour_by is None
                else ""
            )

        return tr("Colour"), [
            Choice(self._display("colour_by", shown), options, tr("Colour the points by a column"), letters=8)
        ]

    def labels(self) -> Option:
        return "", [
            Switch(
                self._display("labels"),
                tr("Label the points"),
                tr("Needs a column with the role “label”. Drag a label to move it."),
            )
        ]

    def ellipses(self) -> Option:
        kinds = {"none": mark("none"), "data": mark("of each group’s data"), "mean": mark("of each group’s mean")}
        tip = tr(
            "An ellipse of the data holds that share of the points. An ellipse of the mean shows how well the group’s "
            "centre is known."
        )
        return tr("Ellipses"), [Choice(self._display("ellipses"), kinds, tr("Ellipses"), tip)]

    def level(self) -> Option:
        return tr("Level"), [Number(self._display("ellipse_level"), tr("Level"), 50, 99.9, 1, 100, " %")]

    def alpha(self) -> Option:
        tip = tr("The share of ordinary rows that may pass each limit by chance.")
        return "α", [Number(Field(self._session, "recipe", "alpha"), "α", 0.1, 50, 1, 100, " %", tip)]

    def hotelling(self) -> Option:
        return "", [
            Switch(
                self._display("hotelling"),
                tr("Hotelling’s ellipse"),
                tr("Points outside it are unusually far from the centre in this plane."),
            )
        ]

    def probe(self) -> Option:
        return "", [Switch(self._display("probe"), tr("Show what a sample at the pointer would measure"))]

    def supplementary(self) -> Option:
        return "", [Switch(self._display("supplementary"), tr("Draw unused numeric columns as arrows"))]

    def biplot(self) -> Option:
        kinds = {
            "distance": mark("distances between samples"),
            "correlation": mark("correlations between variables"),
            "symmetric": mark("a compromise (symmetric)"),
        }
        return tr("Scaled to show"), [Choice(self._display("biplot"), kinds, tr("Scaled to show"))]

    def kind(self) -> Option:
        return tr("Show"), [Choice(self._display("loading_kind"), dict(KIND_TITLES), tr("Show"))]

    def bars(self) -> Option:
        return tr("Bars"), [
            Choice(self._display("bar_component"), self._components, tr("The component that the bars show"), letters=2)
        ]

    def k(self) -> Option:
        field, name = components_field(self._session), tr("Components")
        return name, [
            Slide(field, name, 1, lambda: min(rank_of(self._session), max(30, field.get()))),
            Number(field, name, 1, lambda: rank_of(self._session)),
        ]

    def variable(self) -> Option:
        return tr("Variable"), [self._variable(0, tr("Variable"))]

    def pair(self) -> Option:
        return "", [self._variable(0, tr("Horizontal axis")), self._variable(1, tr("Vertical axis"))]

    def free(self) -> Option:
        return "", [
            Switch(
                self._display("free_aspect"),
                tr("Free aspect"),
                tr("Stretch each axis to fill the plot, as most programs do, and see the right angle bend."),
            )
        ]

    def turn(self) -> Option:
        return "", [
            Switch(
                self._display("turn_line"),
                tr("Turn a line"),
                tr("Find PC1 by hand: turn a line until the points projected on it spread the most."),
            )
        ]

    def part(self) -> Option:
        parts = {"results": mark("Results"), "spread": mark("Spread and matrices"), "both": mark("Both")}
        return "", [Choice(self._display("compare_part"), parts, tr("Show"))]

    def play(self) -> Option:
        made = button(tr("Play"), lambda: self._play(made.isChecked()), tip=tr("Step through the resamples."))
        made.setObjectName("play")
        made.setCheckable(True)
        return "", [made]

    def strength(self) -> Option:
        field, name = self._display("augment_strength"), tr("Strength")
        number = Number(field, name, 0, 10, 2)
        number.setSingleStep(0.05)
        slider = Slide(field, name, 0, lambda: max(150, round(100 * field.get())), 100)
        slider.setFixedWidth(90)
        number.setFixedWidth(66)
        return name, [slider, number]

    def seed(self) -> Option:
        field = self._display("augment_seed")
        number = Number(field, tr("Seed"), 0, 99_999)
        number.setFixedWidth(72)
        return tr("Seed"), [number, button(tr("Shuffle"), lambda: field.set((field.get() + 1) % 100_000))]

    def form(self) -> Option:
        forms = {"deviation": mark("√λ (standard deviations)"), "krizhevsky": mark("λ (Krizhevsky et al. 2012)")}
        return tr("Shift by"), [_FormChoice(self._display("augment_form"), forms, tr("Shift by"))]

    def variants(self) -> Option:
        return "", [button(tr("Save variants…"), self._actions["export_variants"].trigger)]


class OptionsBar(QWidget):
    def __init__(self, session: Session, plot: Plot, actions: dict[str, QAction], play: Callable[[bool], None]) -> None:
        super().__init__()
        having(self, objectName="options")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._session, self._plot, self._options = session, plot, _Options(session, actions, play)
        self._view: str | None = None
        # In a narrow window the controls scroll, and do not force it wider.
        self._controls = having(QScrollArea(widgetResizable=True), objectName="controls")
        self._controls.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._controls.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        tools = QButtonGroup(self)
        for name, tip in _TOOLS.items():
            tool = icon_button(name, tr(tip), partial(setattr, plot, "tool", name))
            tool.setObjectName(f"tool_{name}")
            tool.setCheckable(True)
            tool.setChecked(name == plot.tool)
            tools.addButton(tool)
        self._fit = icon_button("fit", tr("Show everything"), plot.reset_zoom)
        self._tools = holder(row(*tools.buttons(), self._fit, spacing=0))
        export = button(
            tr("Export…"), actions["export_figure"].trigger, "primary", tr("Save this figure, the tables or a report.")
        )
        export.setObjectName("export")
        self.setLayout(row(self._controls, self._tools, export, margins=(8, 0, 8, 1)))
        self.setFixedHeight(max(export.sizeHint().height(), 28) + 12)
        session.changed.connect(self._refresh)
        plot.zoomed.connect(self._follow_plot)
        self._refresh()

    def _follow_plot(self) -> None:
        self._fit.setEnabled(bool(self._plot.zoom))
        self._tools.setVisible(any(panel.zoom for panel in self._plot.figure.panels))

    def _refresh(self) -> None:
        if self._session.view == self._view:
            return
        self._view = self._session.view
        shown, more = ([getattr(self._options, name)() for name in names.split()] for names in _OPTIONS[self._view])
        groups = [
            row(*([label(caption, "muted")] if caption else []), *widgets, spacing=4) for caption, widgets in shown
        ]
        if (old := self._controls.takeWidget()) is not None:
            old.setParent(None)
            old.deleteLater()
        self._controls.setWidget(
            holder(row(*groups, *([self._more_button(more)] if more else []), None, spacing=10), "controls")
        )

    def _more_button(self, options: list[Option]) -> QWidget:
        """A popup frame, because a menu would take the Tab and arrow keys from the controls."""

        def show() -> None:
            popup.move(made.mapToGlobal(made.rect().bottomLeft()))
            popup.show()
            options[0][1][0].setFocus()

        made = having(button(tr("Options") + " ▾", show), objectName="more_options")
        popup = having(QFrame(made, Qt.WindowType.Popup), objectName="popup")
        popup.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        form = QFormLayout(popup)
        for caption, widgets in options:
            form.addRow(caption, widgets[0]) if caption else form.addRow(widgets[0])
        return made
