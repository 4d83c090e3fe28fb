"""The commands of the window, declared as data, and the menus that hold them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QInputDialog, QMenu

from pcaviewer.base.language import LANGUAGES, language, mark, tr
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.files.samples import SAMPLES
from pcaviewer.gui.controllers import editor as edits
from pcaviewer.gui.model import settings
from pcaviewer.gui.model.session import Session
from pcaviewer.gui.views.dialogs.information import show_about, show_help
from pcaviewer.gui.views.tables.dock import TABLE_TITLES, applies
from pcaviewer.gui.views.widgets.controls import icon

if TYPE_CHECKING:
    from pcaviewer.gui.views.window import MainWindow

Key = QKeySequence.StandardKey


def _always(_: Session) -> bool:
    return True


def _open(session: Session) -> bool:
    return session.fit is not None


def _selected(session: Session) -> bool:
    return session.selection.rows is not None


def _is_table(session: Session) -> bool:
    return session.analysis is not None and session.analysis.table.picture is None


def _excluded_among_selected(session: Session) -> int:
    rows, excluded = session.selection.rows, session.document.recipe.excluded
    return len(excluded) if rows is None or not excluded else int(rows[list(excluded)].sum())


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Callable[["MainWindow"], object]
    keys: tuple[str | Key, ...] = ()
    enabled: Callable[[Session], bool] = _open


def _name_group(window: "MainWindow") -> None:
    name, accepted = QInputDialog.getText(window, tr("Name the selection"), tr("Name of the group"))
    if accepted and name.strip():
        edits.name_selection(window.session, name.strip())


def _save_variants(window: "MainWindow") -> None:
    from pcaviewer.gui.views.dialogs.variants import VariantsDialog

    if window.session.source.path is not None:
        VariantsDialog(window.session, window.session.source.path, window).open()


def _step_view(window: "MainWindow", by: int) -> None:
    names = [name for name, view in VIEWS.items() if view.applies(window.session.scene().analysis)]
    window.session.show_view(names[(names.index(window.session.view) + by) % len(names)])


COMMANDS = (
    Command("open", mark("&Open…"), lambda w: w.opener.choose_files(), (Key.Open,), _always),
    Command("paste", mark("&Paste a table"), lambda w: w.opener.paste(), (Key.Paste,), _always),
    Command("new_window", mark("&New window"), lambda w: w.application.new_window(), (Key.New,), _always),
    Command(
        "import_options", mark("&Import options…"), lambda w: w.opener.edit_import_options(), ("Ctrl+I",), _is_table
    ),
    Command("transpose", mark("Transpose the table"), lambda w: edits.transpose(w.session), (), _is_table),
    Command("new_rows", mark("Pro&ject new rows…"), lambda w: w.opener.choose_new_rows(), ("Ctrl+J",)),
    Command(
        "forget_new_rows",
        mark("Remove the new rows"),
        lambda w: w.session.set_new_rows(None),
        (),
        lambda s: s.new_table is not None,
    ),
    Command("save", mark("&Save project"), lambda w: w.exporter.save_project(), (Key.Save,)),
    Command("save_as", mark("Save project &as…"), lambda w: w.exporter.save_project(ask=True), ("Ctrl+Shift+S",)),
    Command("export_figure", mark("&Export figure…"), lambda w: w.exporter.show_dialog(), ("Ctrl+E",)),
    Command("export_report", mark("Export &report…"), lambda w: w.exporter.save_report(), ("Ctrl+R",)),
    Command("export_all", mark("Export all…"), lambda w: w.exporter.save_all(), ("Ctrl+Shift+E",)),
    Command(
        "export_selection", mark("Export the selected rows…"), lambda w: w.exporter.save_selection(), (), _selected
    ),
    Command("export_variants", mark("Save variants…"), _save_variants, (), lambda s: _open(s) and not _is_table(s)),
    Command("close", mark("&Close"), lambda w: w.close(), ("Ctrl+W",), _always),
    Command("quit", mark("&Quit"), lambda w: w.application.close_all(), ("Ctrl+Q",), _always),
    Command("undo", mark("&Undo"), lambda w: w.session.move_in_history(-1), (Key.Undo,), lambda s: s.history.can_undo),
    Command(
        "redo",
        mark("&Redo"),
        lambda w: w.session.move_in_history(1),
        ("Ctrl+Shift+Z", "Ctrl+Y"),
        lambda s: s.history.can_redo,
    ),
    Command("copy", mark("&Copy"), lambda w: w.copy(), (Key.Copy,)),
    Command("copy_figure", mark("Copy the figure"), lambda w: w.exporter.copy_figure(), ("Ctrl+Shift+C",)),
    Command("copy_command", mark("Copy as command"), lambda w: w.exporter.copy_recipe(python=False)),
    Command("copy_python", mark("Copy as Python"), lambda w: w.exporter.copy_recipe(python=True)),
    Command("find", mark("&Find a label"), lambda w: w.find_label(), (Key.Find,)),
    Command("select_all", mark("Select &all"), lambda w: w.select_all(), (Key.SelectAll,)),
    Command("select_none", mark("Select nothing"), lambda w: w.session.selection.clear(), ("Esc",)),
    Command(
        "explain",
        mark("Explain the selection"),
        lambda w: w.session.show_view("explain"),
        (),
        lambda s: _selected(s) and _is_table(s),
    ),
    Command(
        "exclude",
        mark("E&xclude the selected rows"),
        lambda w: edits.exclude_selected(w.session),
        (Key.Delete,),
        lambda s: _selected(s) and _excluded_among_selected(s) < s.selection.count,
    ),
    Command(
        "restore",
        mark("Restore excluded rows"),
        lambda w: edits.restore_rows(w.session),
        (),
        lambda s: _excluded_among_selected(s) > 0,
    ),
    Command("name_group", mark("Name the selection as a &group…"), _name_group, ("Ctrl+G",), _selected),
    Command(
        "run_checks", mark("Run the checks again"), lambda w: w.session.restart_checks(), (), lambda s: s.checks_stopped
    ),
    Command("next_view", mark("Next view"), lambda w: _step_view(w, 1), ("Ctrl+PgDown", "Ctrl+Tab")),
    Command("previous_view", mark("Previous view"), lambda w: _step_view(w, -1), ("Ctrl+PgUp", "Ctrl+Shift+Tab")),
    Command("zoom_in", mark("Zoom in"), lambda w: w.workspace.stage.plot.magnify(0, 1.3), ("Ctrl++", "Ctrl+=")),
    Command("zoom_out", mark("Zoom out"), lambda w: w.workspace.stage.plot.magnify(0, 1 / 1.3), ("Ctrl+-",)),
    Command("reset_zoom", mark("Show everything"), lambda w: w.workspace.stage.plot.reset_zoom(), ("Ctrl+0",)),
    Command(
        "reset_labels",
        mark("Put dragged labels back"),
        lambda w: w.session.edit_part("display", label_offsets={}),
        (),
        lambda s: bool(s.document.display.label_offsets),
    ),
    Command("receipt", mark("Data receipt"), lambda w: w.show_receipt(), ("Ctrl+L",)),
    Command(
        "tables",
        mark("Show or hide the tables"),
        lambda w: w.workspace.table_dock.toggleViewAction().trigger(),
        ("Ctrl+T",),
    ),
    Command(
        "panel",
        mark("Show or hide the panel"),
        lambda w: w.workspace.side_dock.toggleViewAction().trigger(),
        ("Ctrl+B",),
    ),
    Command("reset_layout", mark("Reset the layout"), lambda w: w.reset_layout()),
    Command("help", mark("How PCA works"), show_help, (Key.HelpContents,), _always),
    Command("about", mark("About pcaviewer"), show_about, (), _always),
)
_MENUS = {
    mark(
        "&File"
    ): "open >recent >samples new_window - import_options transpose new_rows forget_new_rows - save save_as - "
    "export_figure >tables export_selection export_report export_all export_variants - close quit",
    mark("&Edit"): "undo redo - copy copy_figure copy_command copy_python paste - find select_all select_none - "
    "explain exclude restore name_group - run_checks",
    mark("&View"): "next_view previous_view - zoom_in zoom_out reset_zoom reset_labels - "
    "receipt tables panel reset_layout - >theme >language",
    mark("&Help"): "help about",
}
_THEMES = {"system": mark("As the system"), "light": mark("Light"), "dark": mark("Dark")}
_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}


def make_actions(window: "MainWindow") -> dict[str, QAction]:
    actions = {}
    for command in COMMANDS:
        action = actions[command.name] = QAction(tr(command.text), window)
        action.setShortcuts(
            [
                key
                for own in command.keys
                for key in (QKeySequence.keyBindings(own) if isinstance(own, Key) else [QKeySequence(own)])
            ]
        )
        action.setMenuRole(_ROLES.get(command.name, QAction.MenuRole.NoRole))
        action.triggered.connect(lambda _=False, run=command.run: run(window))
    for name in ("open", "undo", "redo"):
        actions[name].setIcon(icon(name))
        actions[name].setIconVisibleInMenu(False)
    return actions


def refresh_actions(actions: dict[str, QAction], session: Session) -> None:
    for command in COMMANDS:
        actions[command.name].setEnabled(command.enabled(session))


def _lazy_menu(
    window: "MainWindow", title: str, entries: Callable[[], list[tuple[str, Callable[[], object]]]]
) -> QMenu:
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
    window: "MainWindow", title: str, choices: dict[str, str], current: str, choose: Callable[[str], None]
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


def table_menu(window: "MainWindow") -> QMenu:
    def entries() -> list[tuple[str, Callable[[], object]]]:
        fit, titles = window.session.fit, TABLE_TITLES | {"reconstruction": mark("Reconstruction")}
        return [
            (f"{tr(title)}…", partial(window.exporter.save_table, name))
            for name, title in titles.items()
            if fit and applies(name, fit)
        ]

    return _lazy_menu(window, tr("Export a table"), entries)


def fill_menu_bar(window: "MainWindow") -> None:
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
            lambda: [(tr(own.title), partial(open_paths, [own.path])) for own in SAMPLES.values()],
        ),
        ">tables": window.table_menu,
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
                menu.addAction(window.commands[name])
