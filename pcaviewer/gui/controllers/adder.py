"""The controller for a second file: a sample sheet, more rows, or new rows to project."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pcaviewer.base.language import say, tr, tr_n
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions, Source, is_image
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.projection import project
from pcaviewer.files.reading import read_source, with_sheets
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.controllers.opener import Opener, may_be_table
from pcaviewer.project.new_rows import read_new_rows
from pcaviewer.project.second_file import MoreRows, SampleSheet, recognise


class Adder:
    def __init__(self, editor: Editor, opener: Opener) -> None:
        self._editor, self._opener, self._session = editor, opener, editor.session

    def take_drop(self, paths: list[Path]) -> None:
        """Files that belong to the open analysis wait for the user's word. Others are simply opened."""
        session, analysis, paths = self._session, self._session.analysis, [path.absolute() for path in paths]
        if not paths:
            return
        if (
            analysis is None
            or self._opener.window.closing
            or not analysis.table.rows_are_samples
            or not all(may_be_table(path) or (analysis.table.image_shape and is_image(path)) for path in paths)
            or set(paths) & set(analysis.source.source.paths)
        ):
            self._opener.open_paths(paths)
            return
        name = Source.of(paths, ImportOptions()).name
        apart = {tr("Open separately"): partial(self._opener.open_paths, paths)}

        def ask(found: MoreRows | SampleSheet | None) -> None:
            offers: dict[str, Callable[[], object]]
            if isinstance(found, MoreRows):
                text = tr_n(
                    "{name} has {n} row with the same variables.",
                    "{name} has {n} rows with the same variables.",
                    found.table.n_rows,
                    name=name,
                )
                offers = {
                    tr("Project as new rows"): partial(self._editor.set_new_rows, found.table),
                    tr("Add to the table"): partial(self.add_rows, paths),
                }
            elif isinstance(found, SampleSheet) and found.by_row_number:
                text = tr(
                    "{name} may be a sample sheet, but its column {key} matches the data only by row number.",
                    name=name,
                    key=found.key,
                )
                offers = {tr("Those are the samples’ IDs"): partial(self.add_sheets, paths, found.key)}
            elif isinstance(found, SampleSheet):
                text = tr(
                    "{name} looks like a sample sheet: its column {key} names {count} of the {n} rows.",
                    name=name,
                    key=found.key,
                    count=f"{found.matched:,}",
                    n=f"{analysis.source.n_rows:,}",
                )
                offers = {tr("Add its columns"): partial(self.add_sheets, paths)}
            else:
                self._opener.open_paths(paths)
                return
            self._opener.window.tell(text, offers | apart)

        def refused(error: BaseException) -> None:
            self._opener.window.tell(str(error.text), apart) if isinstance(error, InputError) else session.failed.emit(
                error
            )

        session.loading.submit(partial(recognise, paths, analysis), ask, refused, tr("Reading {name}…", name=name))

    def add_sheets(self, paths: list[Path], key: str | None = None) -> None:
        """A sheet that is there already may have been edited, so everything is read again."""
        table, names = self._session.document.table, [str(path.absolute()) for path in paths]
        options = table.reading_again
        if set(names) & set(options.sample_sheet):
            self._opener.reload()
        elif paths:
            self._opener.replace_table(Source.of(paths, options), lambda _: with_sheets(table, names, key))

    def add_rows(self, paths: list[Path]) -> None:
        table = self._session.document.table
        source = replace(table.source, options=table.reading_again, more=(*table.source.more, *paths))

        def read(progress: Progress) -> Table:
            if source.pasted is None and not (source.path and source.path.exists()):
                raise InputError(say("Rows can only be added while the data’s own file is there to be read again."))
            return read_source(source, progress)

        if paths:
            self._opener.replace_table(source, read)

    def project(self, paths: list[Path]) -> None:
        session, analysis = self._session, self._session.analysis
        if not paths or analysis is None:
            return

        def work(progress: Progress) -> Table:
            table = read_new_rows(paths, {}, analysis, progress)
            project(analysis.model, table)  # Refuses a file that lacks a variable.
            return table

        session.loading.submit(
            work, self._editor.set_new_rows, session.failed.emit, tr("Reading {name}…", name=paths[0].name)
        )
