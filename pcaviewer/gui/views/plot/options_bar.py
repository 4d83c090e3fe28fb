"""The bar above the figure, with the options that its view declares."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QButtonGroup, QFrame, QToolButton, QWidget

from pcaviewer.base.language import mark, tr
from pcaviewer.base.options import Declared
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.scene import Plane
from pcaviewer.figures.view import each_option
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.views.plot.plot import Plot, Tool
from pcaviewer.gui.views.widgets.basics import button, column, holder, icon_button, label, row, with_properties
from pcaviewer.gui.views.widgets.controls import Binding, Combo, Switch
from pcaviewer.gui.views.widgets.forms import controls_for, form_for
from pcaviewer.gui.views.widgets.wrapping import WrappingRow

_TOOLS: dict[Tool, str] = {
    "lasso": mark("Select with a lasso. Shift adds, Ctrl subtracts."),
    "box": mark("Select with a box. Shift adds, Ctrl subtracts."),
    "pan": mark("Move the plot. The right button always does, and the wheel zooms."),
}
_MOST_IN_A_COLUMN = 13
_FLIPS = (("flip-x", mark("Flip the horizontal axis")), ("flip-y", mark("Flip the vertical axis")))


class OptionsBar(QWidget):
    def __init__(self, editor: Editor, plot: Plot, actions: dict[str, QAction]) -> None:
        super().__init__()
        with_properties(self, objectName="options")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._editor, self._session, self._plot, self._actions = editor, editor.session, plot, actions
        self._view: str | None = None
        self._groups: dict[Declared, QWidget] = {}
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
        export.setEnabled(actions["export_figure"].isEnabled())
        actions["export_figure"].enabledChanged.connect(export.setEnabled)
        self.controls = WrappingRow(holder(row(self._tools, export)), max(export.sizeHint().height(), 28))
        self.setLayout(row(self.controls, margins=(8, 0, 8, 1)))
        editor.changed.connect(self._refresh)
        plot.zoomed.connect(self._follow_plot)
        self._refresh()

    def _follow_plot(self) -> None:
        self._fit.setEnabled(bool(self._plot.zoom))
        self._tools.setVisible(any(panel.zoom for panel in self._plot.figure.panels))

    def _refresh(self) -> None:
        if self._session.view != self._view:
            self._view = self._session.view
            view = VIEWS[self._view]
            # Those that the two views share stay as they are.
            groups = {one: self._groups.get(one) or self._group_for(one) for one in each_option(view.bar)}
            self._groups = {declared: group for declared, group in groups.items() if group}
            more = [self._more_button(each_option(view.more))] if view.more else []
            self.controls.fill([*self._groups.values(), *map(self._command_button, view.commands), *more])
        for declared, group in self._groups.items():
            group.setHidden(
                self._session.fit is None or self._is_idle(declared) or not Binding(self._editor, declared).applies
            )

    def _is_idle(self, declared: Declared) -> bool:
        scene = self._editor.scene()
        return scene is not None and declared in each_option(VIEWS[self._session.view].idle(scene))

    def _group_for(self, declared: Declared) -> QWidget | None:
        widgets = controls_for(Binding(self._editor, declared), in_bar=True)
        if declared.group is Plane:
            flips = (icon_button(name, tr(tip), partial(self._flip, place)) for place, (name, tip) in enumerate(_FLIPS))
            widgets = [widget for pair in zip(widgets, flips, strict=True) for widget in pair]
        if widgets and declared.option.labelled and not isinstance(widgets[0], Switch):
            widgets.insert(0, label(tr(declared.option.label), "muted"))
        return holder(row(*widgets, spacing=4)) if widgets else None

    def _flip(self, place: int) -> None:
        self._editor.flip(self._session.scene().components()[place])

    def _command_button(self, name: str) -> QWidget:
        made = with_properties(QToolButton(), objectName=name, kind="framed")
        made.setDefaultAction(self._actions[name])
        made.setText(self._actions[name].text())
        return made

    def _more_button(self, options: list[Declared]) -> QWidget:
        """A popup frame, because a menu would take the Tab and arrow keys from the controls."""

        def show() -> None:
            # Not before, since listing thousands of columns would be felt at every change of view.
            if popup.layout() is None:
                self._fill_popup(popup, options)
            popup.adjustSize()
            room, corner = made.screen().availableGeometry(), made.mapToGlobal(made.rect().bottomLeft())
            popup.move(
                max(min(corner.x(), room.right() - popup.width()), room.left()),
                max(min(corner.y(), room.bottom() - popup.height()), room.top()),
            )
            popup.show()
            popup.focusNextChild()

        made = with_properties(button(tr("Options") + " ▾", show), objectName="more_options")
        popup = with_properties(QFrame(made, Qt.WindowType.Popup), objectName="popup")
        popup.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        return made

    def _fill_popup(self, popup: QFrame, options: list[Declared]) -> None:
        # Many options stand in two columns, so that they fit a small screen.
        half = (
            len(options)
            if len(options) < _MOST_IN_A_COLUMN
            else next(
                at for at in range(len(options) // 2, len(options)) if options[at].group is not options[at - 1].group
            )
        )
        forms = (
            column(form_for(self._editor, part, self._is_idle), None)
            for part in (options[:half], options[half:])
            if part
        )
        popup.setLayout(row(*forms, margins=(10,), spacing=18))
        for combo in popup.findChildren(Combo):
            combo.setSizeAdjustPolicy(
                Combo.SizeAdjustPolicy.AdjustToContents if combo.count() < 9 else combo.sizeAdjustPolicy()
            )
