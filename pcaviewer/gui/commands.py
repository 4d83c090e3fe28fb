"""The commands of the window, declared as data."""

from collections.abc import Callable

from msgspec import Struct
from PySide6.QtGui import QKeySequence

from pcaviewer.base.language import mark, tr
from pcaviewer.base.records import replace
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.check.compare import Comparison
from pcaviewer.figures.parts.cloud import PointLabels
from pcaviewer.figures.result.augment import Variants
from pcaviewer.gui.model.session import Session
from pcaviewer.gui.views.dialogs.derivation import show_derivation
from pcaviewer.gui.views.dialogs.information import show_about, show_help
from pcaviewer.gui.views.widgets.basics import ask_name
from pcaviewer.gui.views.window import MainWindow

Key = QKeySequence.StandardKey


def _always(_: Session) -> bool:
    return True


def _open(session: Session) -> bool:
    return session.fit is not None


def _selected(session: Session) -> bool:
    return session.selection.rows is not None


def _is_table(session: Session) -> bool:
    return session.analysis is not None and session.analysis.table.rows_are_samples


def _is_picture(session: Session) -> bool:
    return session.analysis is not None and session.analysis.table.grid is not None


def _projects(session: Session) -> bool:
    return session.analysis is not None and session.analysis.model.principal.has("projection")


def _excluded_among_selected(session: Session) -> int:
    rows, analysis = session.selection.rows, session.analysis
    if analysis is None or rows is None:
        return len(session.document.recipe.excluded)
    return int(rows[analysis.excluded_rows].sum())


class Command(Struct, frozen=True):
    name: str
    text: str
    run: Callable[[MainWindow], object]
    keys: tuple[str | Key, ...] = ()
    enabled: Callable[[Session], bool] = _open
    checked: Callable[[Session], bool] | None = None
    uses_selection: bool = False
    during_refit: bool = False
    """Whether it is also offered while the preview of a change is on show."""

    def is_offered(self, session: Session) -> bool:
        """A preview hides the result that a command would act on."""
        hidden = session.opening or (session.preview is not None and not self.during_refit)
        return self.enabled is _always or (not hidden and self.enabled(session))

    def carry_out(self, window: MainWindow) -> None:
        def run() -> None:
            if self.is_offered(window.session):
                self.run(window)

        window.session.selection.in_turn(run) if self.uses_selection else self.run(window)


def _name_group(window: MainWindow) -> None:
    ask_name(window, tr("Name of the group"), "", lambda name: window.editor.name_selection(name) if name else None)


def _name_axis(window: MainWindow, place: int) -> None:
    from pcaviewer.gui.views.plot.menus import ask_axis_name

    ask_axis_name(window.editor, window.workspace.stage.plot, window.session.scene().components()[place])


def _save_variants(window: MainWindow) -> None:
    from pcaviewer.gui.views.dialogs.variants import VariantsDialog

    if (path := window.session.document.table.source.path) is not None:
        VariantsDialog(window.bench, path, window).open()


def _export(window: MainWindow) -> None:
    from pcaviewer.gui.views.dialogs.export import ExportDialog

    ExportDialog(window.bench, window.commands, window).open()


def _export_explorer(window: MainWindow) -> None:
    from pcaviewer.gui.views.dialogs.explorer import ExplorerDialog

    ExplorerDialog(window.bench, window).open()


def _filter(window: MainWindow) -> None:
    from pcaviewer.gui.views.prepare.conditions import ConditionDialog

    ConditionDialog(window.editor, window).open()


def _transpose(window: MainWindow) -> None:
    document = window.session.document
    window.opener.read_again(replace(document.reading, transpose=not document.table.plan.options.transpose))


def _shuffle(window: MainWindow) -> None:
    variants = window.editor[Variants]
    window.editor.put(replace(variants, augment_seed=(variants.augment_seed + 1) % 100_000))


def _step_view(window: MainWindow, by: int) -> None:
    names = [name for name in VIEWS if window.session.lists(name)]
    window.editor.show_view(names[(names.index(window.session.view) + by) % len(names)])


COMMANDS = (
    Command("open", mark("&Open…"), lambda w: w.opener.choose_files(), (Key.Open,), _always),
    Command("paste", mark("&Paste a table"), lambda w: w.opener.paste(), (Key.Paste,), _always),
    Command("new_window", mark("&New window"), lambda w: w.application.new_window(), (Key.New,), _always),
    Command(
        "import_options", mark("&Import options…"), lambda w: w.opener.edit_import_options(), ("Ctrl+I",), _is_table
    ),
    Command(
        "reload",
        mark("Re&load the data"),
        lambda w: w.opener.reload(),
        ("F5",),
        lambda s: s.document.table.source.path is not None,
    ),
    Command("replace_data", mark("Replace the data…"), lambda w: w.opener.choose_other_data(), (), _is_table),
    Command("transpose", mark("Transpose the table"), _transpose, (), _is_table),
    Command(
        "new_rows",
        mark("Pro&ject new rows…"),
        lambda w: w.bench.adder.project(w.opener.choose_tables(tr("Project new rows"))),
        ("Ctrl+J",),
        _projects,
    ),
    Command("open_folder", mark("Open a folder…"), lambda w: w.opener.choose_folder(), (), _always),
    Command(
        "sample_sheet",
        mark("Add a sample sheet…"),
        lambda w: w.bench.adder.add_sheets(w.opener.choose_tables(tr("A sample sheet"))),
        (),
        _is_table,
    ),
    Command(
        "more_rows",
        mark("Add more rows…"),
        lambda w: w.bench.adder.add_rows(w.opener.choose_tables(tr("Add to the table"))),
        (),
        _is_table,
    ),
    Command(
        "label_selection",
        mark("Label only the selected rows"),
        lambda w: w.editor.label_selected(),
        (),
        lambda s: _selected(s) and s.analysis is not None and s.analysis.roles.label is not None,
        uses_selection=True,
    ),
    Command("name_x", mark("Name the horizontal axis…"), lambda w: _name_axis(w, 0)),
    Command("name_y", mark("Name the vertical axis…"), lambda w: _name_axis(w, 1)),
    Command("derivation", mark("The derivation"), lambda w: show_derivation(w, w.session), (), _always),
    Command("filter", mark("Filter the rows…"), _filter, (), _is_table),
    Command(
        "pin",
        mark("Keep these settings to compare"),
        lambda w: w.editor.toggle_pin(),
        (),
        _is_table,
        lambda s: bool(s.document[Comparison].pinned),
    ),
    Command(
        "forget_new_rows",
        mark("Remove the new rows"),
        lambda w: w.editor.set_new_rows(None),
        (),
        lambda s: s.document.new_rows is not None,
    ),
    Command("save", mark("&Save project"), lambda w: w.exporter.save_project(), (Key.Save,)),
    Command("save_as", mark("Save project &as…"), lambda w: w.exporter.save_project(ask=True), ("Ctrl+Shift+S",)),
    Command("export_figure", mark("&Export figure…"), _export, ("Ctrl+E",)),
    Command("export_report", mark("Export &report…"), lambda w: w.exporter.save_report(), ("Ctrl+R",)),
    Command("export_explorer", mark("Export an interactive page…"), _export_explorer),
    Command("export_all", mark("Export all…"), lambda w: w.exporter.save_all(), ("Ctrl+Shift+E",)),
    Command(
        "export_selection",
        mark("Export the selected rows…"),
        lambda w: w.exporter.save_selection(),
        (),
        _selected,
        uses_selection=True,
    ),
    Command("export_variants", mark("Save variants…"), _save_variants, (), _is_picture),
    Command("close", mark("&Close"), lambda w: w.close(), ("Ctrl+W",), _always),
    Command("quit", mark("&Quit"), lambda w: w.application.close_all(), ("Ctrl+Q",), _always),
    Command(
        "undo", mark("&Undo"), lambda w: w.editor.undo(), (Key.Undo,), lambda s: s.history.can_undo, during_refit=True
    ),
    Command(
        "redo",
        mark("&Redo"),
        lambda w: w.editor.redo(),
        ("Ctrl+Shift+Z", "Ctrl+Y"),
        lambda s: s.history.can_redo,
        during_refit=True,
    ),
    Command("copy", mark("&Copy"), lambda w: w.copy(), (Key.Copy,), uses_selection=True),
    Command("copy_figure", mark("Copy the figure"), lambda w: w.exporter.copy_figure(), ("Ctrl+Shift+C",)),
    Command("copy_command", mark("Copy as command"), lambda w: w.exporter.copy_recipe(python=False)),
    Command("copy_python", mark("Copy as Python"), lambda w: w.exporter.copy_recipe(python=True)),
    Command("find", mark("&Find a label"), lambda w: w.find_label(), (Key.Find,)),
    Command("select_all", mark("Select &all"), lambda w: w.select_all(), (Key.SelectAll,)),
    Command("select_none", mark("Clear the selection"), lambda w: w.session.selection.clear(), ("Esc",)),
    Command(
        "explain",
        mark("Explain the selection"),
        lambda w: w.editor.show_view("explain"),
        (),
        lambda s: _selected(s) and _is_table(s),
        uses_selection=True,
    ),
    Command(
        "exclude",
        mark("E&xclude the selected rows"),
        lambda w: w.editor.exclude_selected(),
        (Key.Delete,),
        lambda s: _selected(s) and _excluded_among_selected(s) < s.selection.count,
        uses_selection=True,
    ),
    Command(
        "restore",
        mark("Restore excluded rows"),
        lambda w: w.editor.restore_rows(),
        (),
        lambda s: _excluded_among_selected(s) > 0,
        uses_selection=True,
    ),
    Command(
        "name_group", mark("Name the selection as a &group…"), _name_group, ("Ctrl+G",), _selected, uses_selection=True
    ),
    Command(
        "run_checks", mark("Run the checks again"), lambda w: w.editor.restart_checks(), (), lambda s: s.checks_stopped
    ),
    Command(
        "play",
        mark("Play"),
        lambda w: w.editor.toggle_playing(),
        (),
        lambda s: s.view == "stability",
        lambda s: s.playing,
    ),
    Command("shuffle", mark("Shuffle"), _shuffle, (), lambda s: s.view == "augment"),
    Command("next_view", mark("Next view"), lambda w: _step_view(w, 1), ("Ctrl+PgDown", "Ctrl+Tab"), during_refit=True),
    Command(
        "previous_view",
        mark("Previous view"),
        lambda w: _step_view(w, -1),
        ("Ctrl+PgUp", "Ctrl+Shift+Tab"),
        during_refit=True,
    ),
    Command("zoom_in", mark("Zoom in"), lambda w: w.workspace.stage.plot.magnify(0, 1.3), ("Ctrl++", "Ctrl+=")),
    Command("zoom_out", mark("Zoom out"), lambda w: w.workspace.stage.plot.magnify(0, 1 / 1.3), ("Ctrl+-",)),
    Command("reset_zoom", mark("Show everything"), lambda w: w.workspace.stage.plot.reset_zoom(), ("Ctrl+0",)),
    Command(
        "reset_labels",
        mark("Put dragged labels back"),
        lambda w: w.editor.reset_labels(),
        (),
        lambda s: bool(s.document[PointLabels].label_offsets),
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
