"""Turning a table whose samples are in columns. It works on what was parsed, and reads nothing again."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from msgspec import Struct

from pcaviewer.base import storage
from pcaviewer.base.arrays import Floats, Ints, Strings
from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import Notice
from pcaviewer.base.records import replace
from pcaviewer.engine.data.plan import ReadPlan, Topic
from pcaviewer.engine.data.table import Labels
from pcaviewer.files import limits, vocabulary
from pcaviewer.files.edit.simple import SetRoles
from pcaviewer.files.formats.batches import Rows
from pcaviewer.files.parse.assemble import Header, drafted
from pcaviewer.files.parse.collect import Collected, OddCells, collect
from pcaviewer.files.parse.draft import AsideLine, Draft
from pcaviewer.files.parse.header import column_names
from pcaviewer.files.parse.text_columns import code_columns, name_columns, wordy_columns
from pcaviewer.files.parse.typed_cells import skipped_lines

_SAMPLE_COLUMN = "sample"


class Transpose(Struct, frozen=True):
    naming: list[int]
    """The columns whose cells name the rows, which become variables."""
    block: list[int]
    """The columns that become the rows."""
    block_name: str | None = None
    sample_names: list[str] | None = None
    """For a list of features. All its rows of numbers are measurements, and its corner does not head the samples."""
    stray_rows: Ints | None = None
    other_blocks: Sequence[str] = ()
    """For the import options to offer."""

    def apply(self, draft: Draft) -> Draft:
        limits.check_shape(len(self.block), draft.table.n_rows)
        draft, notices = self._without_strays(draft.sketched(self.block))
        lines = self._returning(draft)
        numbers = np.concatenate([draft.lines, np.array([line.line for line in lines], dtype=int)])
        order = np.argsort(numbers, kind="stable")
        header, left_out = self._header(draft, lines, order)
        cells = self._cells(draft, lines, order, header.names)
        if left_out:
            text = say("Left out, because they describe the variables: {names}.", names=listing(left_out, 10))
            notices.insert(0, Notice("annotations", text))
        plan = self._plan(draft, lines).noting("shape", *notices)
        turned = drafted(cells, header, plan, typed_by_hand=self.sample_names is None and not draft.all_measured)
        offers = {**draft.table.offers, "block": {name: name for name in self.other_blocks}}
        turned = turned.with_table(sketch=draft.table.sketch, offers=offers)
        if self.sample_names is None:
            return replace(turned, all_measured=draft.all_measured)
        return replace(SetRoles({0: "label"}).apply(turned), all_measured=True)

    def _without_strays(self, draft: Draft) -> tuple[Draft, list[Notice]]:
        if self.stray_rows is None or not len(self.stray_rows):
            return draft, []
        text = say_n(
            "Left out {n} row that holds no measurements: {names}.",
            "Left out {n} rows that hold no measurements: {names}.",
            len(self.stray_rows),
            names=listing([draft.table.cell_text(row, self.naming[0]) for row in self.stray_rows.tolist()]),
        )
        return draft.without_rows(self.stray_rows), [Notice("annotation-rows", text)]

    def _returning(self, draft: Draft) -> list[AsideLine]:
        """The lines outside the table that reach across it, and so say something of each sample."""
        width, skipped = len(draft.table.columns), draft.given.skip_rows or 0
        lines = [
            line
            for line in draft.aside
            if line.kind == "header"
            or (line.line > skipped and (sum(map(bool, line.cells)) > min(2, width // 3) or any(line.cells[2:])))
        ]
        if self.sample_names is None:
            return lines
        names, cells = draft.table.names(self.block), [""] * width
        cells[self.naming[0]] = _SAMPLE_COLUMN
        for index, name in zip(self.block, self.sample_names, strict=True):
            cells[index] = name

        def describes(line: AsideLine) -> bool:
            texts = [line.cells[index] for index in self.block]
            words = sum(draft.spelling.read(text).kind == "word" for text in texts)
            return 2 * words > len(texts) and len(set(texts)) > 1 and texts != names

        return [AsideLine("header", 0, cells), *filter(describes, lines)]

    def _header(self, draft: Draft, lines: list[AsideLine], order: Ints) -> tuple[Header, list[str]]:
        """Also the names of the columns that give neither names, units nor samples."""
        table = draft.table
        texts = {
            index: np.append(table.labels(index).strings(), [line.cells[index] for line in lines])[order].tolist()
            for index in self.naming
        }
        last = [cell for cell in texts[self.naming[-1]][:40] if cell] if len(self.naming) > 1 else []
        has_units = bool(last) and 2 * sum(bool(vocabulary.UNIT.fullmatch(cell)) for cell in last) >= len(last)
        units = texts.pop(self.naming[-1]) if has_units else []
        names = column_names(list(texts.values()), len(order))
        unused = [index for index, cells in texts.items() if len(texts) > 1 and cells[-1].strip() not in names[-1]]
        outside = set(range(len(table.columns))) - {*self.block, *self.naming}
        return Header(names, units=units), table.names(sorted([*outside, *unused]))

    def _cells(self, draft: Draft, lines: list[AsideLine], order: Ints, names: list[str]) -> Collected:
        table, width = draft.table, len(order)
        aside = [[line.cells[index] for index in self.block] for line in lines]
        values, odd = _numbers_with(draft, self.block, aside)
        place = np.argsort(order)
        values, odd = values.T, odd.moved(odd.slots, place[odd.rows])
        samples, typed = np.array(self.block) + 1, self._typed(draft, aside, order)
        text = wordy_columns(Collected(values[:, order], np.arange(width), {}, odd, samples, None))
        text |= {int(place[table.n_rows + at]) for at, line in enumerate(lines) if line.kind == "header"} & {0}
        if typed is not None:
            top = typed[:200].tolist()
            text |= code_columns(top, width) | name_columns(top, names)
        body = np.array([row for row in order[sorted(text)] if row < table.n_rows], dtype=int)
        rows = dict(zip(body.tolist(), ([row[j] for j in self.block] for row in draft.cells_of(body)), strict=True))
        rows |= dict(enumerate(aside, table.n_rows))
        numeric = np.delete(np.arange(width), sorted(text))
        shape = len(self.block), len(numeric)
        kept = storage.empty(shape, storage.past_budget(shape[0] * shape[1], draft.given.memory))
        kept[...] = values[:, order[numeric]]
        slot = np.full(width, -1)
        slot[numeric] = np.arange(len(numeric))
        as_typed = None if typed is None else Labels.of(typed[:, numeric].ravel())
        return Collected(
            kept,
            numeric,
            {column: Labels.of(map(str.strip, rows[order[column]])) for column in sorted(text)},
            odd.moved(odd.rows, slot[odd.slots]),
            samples,
            None if as_typed is None else Labels(as_typed.codes.reshape(shape), as_typed.levels),
        )

    def _typed(self, draft: Draft, aside: list[list[str]], order: Ints) -> Strings | None:
        """Samples × columns, where the table is small enough to have kept its cells as they were typed."""
        table = draft.table
        if table.typed is None or self.sample_names is not None:
            return None
        body = np.column_stack([table.labels(index).strings() for index in self.block])
        return np.vstack([body, np.array(aside, dtype=object).reshape(-1, len(self.block))])[order].T

    def _plan(self, draft: Draft, returning: list[AsideLine]) -> ReadPlan:
        """What was said of the old header and the old columns no longer holds."""
        outdated: set[Topic] = {"layout", "roles", "totals"} if self.sample_names is None else {"layout", "roles"}
        entries = tuple(entry.placeless for entry in draft.plan.entries if entry.topic not in outdated)
        skipped = [line for line in draft.aside if line not in returning and line.kind in ("title", "note")]
        plan = replace(
            draft.plan, options=replace(draft.plan.options, transpose=True, block=self.block_name), entries=entries
        )
        return plan.noting("file", *skipped_lines(skipped))


def _numbers_with(draft: Draft, block: list[int], aside: list[list[str]]) -> tuple[Floats, OddCells]:
    """The block above the lines that were set aside. Those, and its columns of text, were not read as numbers yet."""
    table, n = draft.table, draft.table.n_rows

    def parsed(rows: list[list[str]], width: int) -> Collected:
        batch = Rows(rows, list(range(len(rows)))).flat(width)
        return collect([batch], width, frozenset(), len(rows), draft.spelling, keep_typed=False)

    numeric = [at for at, index in enumerate(block) if index not in draft.texts]
    worded = [at for at, index in enumerate(block) if index in draft.texts]
    measured = [block[at] for at in numeric]
    values, place = np.empty((n + len(aside), len(block))), np.full(table.values.shape[1], -1)
    place[table.slots(measured)] = numeric
    values[:n, numeric] = table.top(measured, n)
    below = parsed(aside, len(block))
    values[n:] = below.values
    odd = [
        draft.odd.moved(draft.odd.rows, place[draft.odd.slots]),
        below.odd.moved(below.odd.rows + n, below.odd.slots),
    ]
    if worded:
        texts = parsed(np.column_stack([table.labels(block[at]).strings() for at in worded]).tolist(), len(worded))
        values[:n, worded] = texts.values
        odd.append(texts.odd.moved(texts.odd.rows, np.array(worded)[texts.odd.slots]))
    return values, reduce(OddCells.joined, odd)
