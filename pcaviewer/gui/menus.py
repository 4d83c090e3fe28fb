"""The menus, and the actions that stand for the commands."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from pcaviewer.base.language import LANGUAGES, language, mark, tr
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.files.samples import SAMPLES
from pcaviewer.gui.commands import COMMANDS, Command, Key
from pcaviewer.gui.model import settings
from pcaviewer.gui.views.widgets.basics import icon, with_properties
from pcaviewer.gui.views.window import MainWindow
from pcaviewer.results.catalogue import TABLES

_MENUS = {
    mark("&File"): "open open_folder >recent >samples new_window - reload replace_data import_options transpose "
    "- sample_sheet more_rows new_rows forget_new_rows - save save_as - "
    "export_figure >tables export_selection export_report "
    "export_explorer export_all export_variants - close quit",
    mark("&Edit"): "undo redo - copy copy_figure copy_command copy_python paste - find select_all select_none - "
    "explain exclude restore name_group label_selection filter - name_x name_y - pin run_checks",
    mark("&View"): ">views next_view previous_view - zoom_in zoom_out reset_zoom reset_labels - "
    "receipt tables panel reset_layout - >theme >language",
    mark("&Help"): "help derivation about",
}
_THEMES = {"system": mark("Follow the system"), "light": mark("Light"), "dark": mark("Dark")}
_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}
# Qt's Ctrl is ⌘ there, and ⌘Tab is the system's; its Meta is the control key. The key marked "delete" is Backspace.
_ON_MACOS: dict[str | Key, tuple[str | Key, ...]] = {
    "Ctrl+Tab": ("Meta+Tab",),
    "Ctrl+Shift+Tab": ("Meta+Shift+Tab",),
    Key.Delete: ("Backspace", Key.Delete),
}


class _Actions(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._session = window.session
        self.by_name = {command.name: _action_for(command, window) for command in COMMANDS}
        window.session.changed.connect(self._refresh)
        window.session.selection.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        for command in COMMANDS:
            self.by_name[command.name].setEnabled(command.is_offered(self._session))
            if command.checked is not None:
                self.by_name[command.name].setChecked(command.checked(self._session))


def _action_for(command: Command, window: MainWindow) -> QAction:
    action = QAction(tr(command.text), window, checkable=command.checked is not None)
    replaced = _ON_MACOS if sys.platform == "darwin" else {}
    wanted = (shortcut for key in command.keys for shortcut in replaced.get(key, (key,)))
    bound = (QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)] for key in wanted)
    action.setShortcuts([key for keys in bound for key in keys])
    action.setMenuRole(_ROLES.get(command.name, QAction.MenuRole.NoRole))
    action.triggered.connect(lambda: command.carry_out(window))
    if command.name in ("open", "undo", "redo"):
        action.setIcon(icon(command.name))
        action.setIconVisibleInMenu(False)
    return action


def _lazy_menu(window: MainWindow, title: str, entries: Callable[[], list[tuple[str, Callable[[], object]]]]) -> QMenu:
    menu = QMenu(title, window)

    def fill() -> None:
        menu.clear()
        for text, run in entries():
            menu.addAction(text.replace("&", "&&"), run)
        if menu.isEmpty():
            menu.addAction(tr("none")).setEnabled(False)

    menu.aboutToShow.connect(fill)
    return menu


def _choice_menu(
    window: MainWindow, title: str, choices: dict[str, str], current: str, choose: Callable[[str], None]
) -> QMenu:
    menu = QMenu(title, window)
    group = QActionGroup(menu)
    for value, text in choices.items():
        action = menu.addAction(text, partial(choose, value))
        action.setObjectName(f"choose_{value}")
        action.setCheckable(True)
        action.setChecked(value == current)
        group.addAction(action)
    return menu


def _table_menu(window: MainWindow) -> QMenu:
    def entries() -> list[tuple[str, Callable[[], object]]]:
        is_shown = window.session.fit is not None and window.session.preview is None
        tables = [table for table in TABLES.values() if is_shown and table.applies(window.session.results())]
        each = [(f"{tr(table.title)}…", partial(window.exporter.save_table, table.name)) for table in tables]
        return [(tr("All, as one workbook…"), window.exporter.save_workbook), *each] if each else []

    return with_properties(_lazy_menu(window, tr("Export a table"), entries), objectName="table_menu")


def install_commands(window: MainWindow) -> dict[str, QAction]:
    actions = _Actions(window).by_name
    open_paths, application = window.opener.open_paths, window.application
    submenus = {
        ">recent": _lazy_menu(
            window,
            tr("Recent files"),
            lambda: [(path.name, partial(open_paths, [path])) for path in settings.recent_files()],
        ),
        ">samples": _lazy_menu(
            window,
            tr("Samples"),
            lambda: [(tr(sample.title), partial(open_paths, [sample.path])) for sample in SAMPLES.values()],
        ),
        ">views": _lazy_menu(
            window,
            tr("All views"),
            lambda: [
                (tr(view.title), partial(window.editor.show_view, name))
                for name, view in VIEWS.items()
                if window.session.analysis and view.applies(window.session.analysis)
            ],
        ),
        ">tables": _table_menu(window),
        ">theme": _choice_menu(
            window,
            tr("Theme"),
            {key: tr(text) for key, text in _THEMES.items()},
            settings.text("theme", "system"),
            application.choose_theme,
        ),
        ">language": _choice_menu(window, "Language / 言語", LANGUAGES, language(), application.choose_language),
    }
    for title, names in _MENUS.items():
        menu = window.menuBar().addMenu(tr(title))
        for name in names.split():
            if name == "-":
                menu.addSeparator()
            elif name in submenus:
                menu.addMenu(submenus[name])
            else:
                menu.addAction(actions[name])
    return actions
