"""The menus of the plot: for a group, an axis, or a range of wavelengths."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QColorDialog, QMenu

from pcaviewer.base.language import tr
from pcaviewer.engine.prepare.steps.ranges import CutRange, KeepRange
from pcaviewer.figures.parts.colouring import Factor, colour_factor, name_of
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.views.plot.plot import Plot
from pcaviewer.gui.views.widgets.basics import ask_name, pop_up

_COMMANDS = (
    "exclude",
    "restore",
    "name_group",
    "label_selection",
    "copy_figure",
    "export_figure",
    "reset_zoom",
    "reset_labels",
)


def ask_axis_name(editor: Editor, parent: Plot, axis: int) -> None:
    ordination = editor.session.scene().ordination
    name = ordination.name(axis)
    ask_name(
        parent,
        tr("A name for {axis}", axis=name),
        ordination.given_names.get(name, ""),
        partial(editor.name_axis, name),
    )


class PlotMenus(QObject):
    def __init__(self, editor: Editor, plot: Plot, actions: dict[str, QAction]) -> None:
        super().__init__(plot)
        self._editor, self._plot, self._actions = editor, plot, actions
        plot.menu_wanted.connect(self._show)
        plot.range_marked.connect(self._offer_range)

    def _show(self, where: QPoint, entry: int | None, axis: int | None) -> None:
        menu, scene = QMenu(self._plot), self._editor.session.scene()
        if entry is not None:
            for text, act in self._for_group(entry).items():
                menu.addAction(text, act)
        else:
            shown = [side.component for panel in self._plot.figure.panels for side in (panel.x, panel.y)]
            for component in dict.fromkeys(shown if axis is None else [axis]):
                if component is not None and component < scene.ordination.n_axes:
                    menu.addAction(
                        tr("Name {axis}…", axis=scene.ordination.name(component)),
                        partial(ask_axis_name, self._editor, self._plot, component),
                    )
        menu.addSeparator()
        menu.addActions([self._actions[name] for name in _COMMANDS if self._actions[name].isEnabled()])
        pop_up(menu, where)

    def _for_group(self, index: int) -> dict[str, Callable[[], object]]:
        editor, scene, entries = self._editor, self._editor.session.scene(), self._plot.figure.legend.entries
        analysis, group = scene.analysis, entries[index].category
        factor = (
            colour_factor(scene)
            if editor.session.view != "clusters"
            else analysis.cluster_column and Factor(analysis.cluster_column)
        )
        if not factor or not group:
            return {}
        column, offers = name_of(scene, factor), dict[str, Callable[[], object]]()
        if not factor.part:
            offers[tr("Only this group")] = partial(editor.only_group, column, group)
            offers[tr("Rename this group…")] = partial(
                ask_name, self._plot, tr("Name of the group"), group, partial(editor.rename_group, column, group)
            )
        offers[tr("Choose this group’s colour…")] = partial(self._choose_colour, column, group, entries[index].colour)
        order = [entry.category for entry in entries if entry.category]
        for text, to in ((tr("Move it up"), index - 1), (tr("Move it down"), index + 1)):
            if 0 <= to < len(order):
                others = [other for other in order if other != group]
                offers[text] = partial(editor.order_groups, column, [*others[:to], group, *others[to:]])
        return offers

    def _choose_colour(self, column: str, group: str, now: str) -> None:
        if (colour := QColorDialog.getColor(QColor(self._plot.theme[now]), self._plot)).isValid():
            self._editor.set_group_colour(column, group, colour.name())

    def _offer_range(self, where: QPoint, low: float, high: float) -> None:
        """Rounded to a hundredth of its width, which is as well as a hand can say it."""
        digits = 2 - math.ceil(math.log10(high - low or 1.0))
        low, high, menu = round(low, digits), round(high, digits), QMenu(self._plot)
        menu.addAction(
            tr("Cut {low} to {high}", low=f"{low:g}", high=f"{high:g}"),
            partial(self._editor.add_range, CutRange(low, high)),
        )
        menu.addAction(tr("Keep only this range"), partial(self._editor.add_range, KeepRange(low, high)))
        pop_up(menu, where)
