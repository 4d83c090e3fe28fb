"""The controller for edits of the document, and for what is on show."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import SignalInstance

from pcaviewer.base.arrays import Mask
from pcaviewer.base.language import tr
from pcaviewer.base.options import Group, SomeGroup
from pcaviewer.base.records import replace
from pcaviewer.engine.data.design_columns import Part
from pcaviewer.engine.data.table import Role, Table
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.engine.prepare.step import Step
from pcaviewer.engine.prepare.steps.ranges import Range
from pcaviewer.figures.check.compare import Comparison, pin_of
from pcaviewer.figures.check.steps import ShownStep
from pcaviewer.figures.parts.cloud import MOST_LABELS, PointLabels
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.figures.scene import Scene
from pcaviewer.gui.model.scheduler import Scheduler
from pcaviewer.gui.model.session import Session
from pcaviewer.project import axis_edits, column_edits, row_edits
from pcaviewer.project.document import Document
from pcaviewer.project.preview import Preview, preview_of_change


class Editor:
    def __init__(self, session: Session, scheduler: Scheduler) -> None:
        self.session, self._scheduler = session, scheduler
        self.cancel: Callable[[], None] = scheduler.cancel
        self.restart_checks: Callable[[], None] = scheduler.restart_checks

    @property
    def changed(self) -> SignalInstance:
        return self.session.changed

    def __getitem__(self, group: type[SomeGroup]) -> SomeGroup:
        return self.session.document[group]

    def scene(self) -> Scene | None:
        return None if self.session.fit is None else self.session.scene()

    def edit(self, document: Document, gesture: str | None = None) -> None:
        if self.session.fit is not None and document != self.session.document:
            self.session.history.push(document, gesture)
            self._scheduler.follow()

    def put(self, group: Group, gesture: str | None = None) -> None:
        document = self.session.document.put(group)
        if self[Recipe].clusters == "none" != document.recipe.clusters:
            # New clusters colour the points, as a new group column does.
            document = document.put(replace(document[Colours], colour_by=None))
        self.edit(document, gesture)

    def end_gesture(self) -> None:
        self.session.history.end_gesture()

    def undo(self) -> None:
        self.session.history.move(-1)
        self._scheduler.follow()

    def redo(self) -> None:
        self.session.history.move(1)
        self._scheduler.follow()

    def show_view(self, name: str) -> None:
        self.session.chosen_view, self.session.playing = name, False
        self.session.changed.emit()

    def toggle_playing(self) -> None:
        self.session.playing = not self.session.playing
        self.session.changed.emit()

    def _set_steps(self, steps: list[Step]) -> None:
        self.put(replace(self[Recipe], steps=tuple(steps)))

    def add_step(self, kind: type[Step]) -> None:
        if (analysis := self.session.analysis) is not None:
            self._set_steps([*self[Recipe].steps, kind.proposed(analysis.preparation.data)])

    def add_range(self, step: Range) -> None:
        """Before the other steps, so that a noisy band plays no part in them."""
        steps = list(self[Recipe].steps)
        steps.insert(next((at for at, present in enumerate(steps) if not isinstance(present, Range)), len(steps)), step)
        self._set_steps(steps)

    def show_step(self, index: int) -> None:
        steps = self[Recipe].steps
        if steps[index].enabled and steps[index].is_ready:
            self.put(ShownStep(sum(step.enabled and step.is_ready for step in steps[: index + 1])), "shown step")
            self.show_view("steps")

    def toggle_pin(self) -> None:
        comparison = self[Comparison]
        self.put(replace(comparison, pinned={} if comparison.pinned else pin_of(self[Recipe])))
        self.show_view("compare")

    def set_conditions(self, texts: list[str]) -> None:
        self.edit(row_edits.set_conditions(self.session.document, texts))

    def only_group(self, column: str, group: str) -> None:
        analysis = self.session.analysis
        if analysis is not None and analysis.table.positions.get(column, -1) == analysis.cluster_column:
            labels, name = analysis.table.labels(-1), f"{tr('cluster')} {group}"
            self.edit_in_background(
                lambda document: row_edits.only_rows(document, name, np.flatnonzero(labels.strings() == group).tolist())
            )
        else:
            self.edit_in_background(lambda document: row_edits.only_group(document, column, group))
        self.session.selection.clear()

    def change_step(self, index: int, step: Step) -> None:
        self._set_steps([step if at == index else old for at, old in enumerate(self[Recipe].steps)])

    def remove_step(self, index: int) -> None:
        self._set_steps([step for at, step in enumerate(self[Recipe].steps) if at != index])

    def move_step(self, index: int, to: int) -> None:
        steps = list(self[Recipe].steps)
        steps.insert(max(to, 0), steps.pop(index))
        self._set_steps(steps)

    def flip(self, component: int) -> None:
        if self.session.analysis is not None and component < self.session.analysis.model.rank:
            self.edit(axis_edits.flip(self.session.document, [self.session.scene().ordination.name(component)]))

    def name_axis(self, axis: str, name: str) -> None:
        self.edit(axis_edits.name_axes(self.session.document, [f"{axis}={name}"]))

    def rename_column(self, column: str, name: str) -> None:
        self.edit(column_edits.rename_column(self.session.document, column, name))

    def rename_group(self, column: str, group: str, name: str) -> None:
        self.edit(column_edits.rename_group(self.session.document, column, group, name))

    def order_groups(self, column: str, groups: list[str]) -> None:
        self.put(replace(self[Colours], group_order=self[Colours].group_order | {column: tuple(groups)}))

    def edit_in_background(self, change: Callable[[Document], Document], excluding: Mask | None = None) -> None:
        """For edits that name rows or columns of the table on show. Finding the keys of many rows takes time.

        `excluding` has the rows that the change excludes, so that its preview need not wait for their keys.
        """
        session, document, shown = self.session, self.session.document, self.session.fit
        # For a moment after an undo, the table on show is not the document's.
        if shown is None or shown.document.table is not document.table:
            return

        def preview() -> Preview | None:
            return None if excluding is None else preview_of_change(shown.analysis, document, excluding=excluding)

        def done(changed: Document) -> None:
            if session.document == document:
                self.edit(changed)
            elif session.document.table is document.table:
                self.edit_in_background(change, excluding)

        session.editing.submit_with_preview(
            preview, lambda *_: change(document), done, session.failed.emit, tr("Fitting…")
        )

    def _edit_selected(self, change: Callable[[Document, list[int]], Document], excludes: bool = False) -> None:
        rows = self.session.selection.rows
        self.edit_in_background(
            lambda document: change(document, [] if rows is None else np.flatnonzero(rows).tolist()),
            rows if excludes else None,
        )

    def exclude_selected(self) -> None:
        self._edit_selected(row_edits.exclude_rows, excludes=True)
        self.session.selection.clear()

    def restore_rows(self) -> None:
        """The selected rows, or with no selection all of them."""
        self._edit_selected(row_edits.restore_rows)

    def name_selection(self, name: str) -> None:
        def named(document: Document, rows: list[int]) -> Document:
            document = row_edits.name_rows(document, name, rows)
            column = document.recipe.with_named_groups(document.table).columns[-1]
            return document.put(replace(document[Colours], colour_by=column.name))

        self._edit_selected(named)
        self.session.selection.clear()

    def set_role(self, names: list[str], role: Role) -> None:
        self.edit_in_background(lambda document: column_edits.give_role(role, document, names))

    def take_as_categories(self, names: list[str]) -> None:
        self.edit_in_background(lambda document: column_edits.take_as_categories(document, names))

    def set_design(self, part: Part, name: str) -> None:
        self.edit_in_background(lambda document: column_edits.set_design(part, document, name))

    def set_group_colour(self, column: str, category: str, colour: str) -> None:
        chosen = self[Colours].group_colours
        self.put(replace(self[Colours], group_colours=chosen | {column: chosen.get(column, {}) | {category: colour}}))

    def drag_label(self, key: str, offset: tuple[float, float]) -> None:
        self.put(replace(self[PointLabels], label_offsets=self[PointLabels].label_offsets | {key: offset}), "label")

    def label_selected(self) -> None:
        analysis, rows = self.session.analysis, self.session.selection.rows
        if analysis is not None and rows is not None:
            names = tuple(analysis.row_name(row) for row in np.flatnonzero(rows)[:MOST_LABELS].tolist())
            self.put(replace(self[PointLabels], labels=True, label_rows=names))
            self.session.selection.clear()

    def reset_labels(self) -> None:
        self.put(replace(self[PointLabels], label_offsets={}))

    def set_new_rows(self, table: Table | None) -> None:
        self.edit(replace(self.session.document, new_rows=table))
