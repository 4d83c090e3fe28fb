"""The block of columns that holds the measurements, found by the parts that their names share."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Place
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Table
from pcaviewer.files import vocabulary
from pcaviewer.files.detect.finding import Finding
from pcaviewer.files.edit.simple import SetRoles
from pcaviewer.files.parse.draft import Draft

_FEWEST = 3


class Block(Struct, frozen=True):
    columns: list[int]
    name: str | None = None
    """The part that the columns' names share."""

    def corrected(self, table: Table, options: ImportOptions) -> "Block":
        """With the columns that the user put in, and without those taken out."""
        joining, leaving = _moved_by_user(table, options)
        return replace(self, columns=sorted({*self.columns, *joining} - {*leaving}))


def _moved_by_user(table: Table, options: ImportOptions) -> tuple[list[int], list[int]]:
    """The columns that the user calls measurements, and annotations. Other data may lack some."""
    joining, leaving = (
        [table.positions[name] for name in names if name in table.positions]
        for names in (options.measurements, options.annotations)
    )
    for index in joining:
        if table.columns[index].slot is None:
            raise InputError(
                say("Column “{name}” holds no numbers, so it cannot be analysed.", name=table.columns[index].name)
            )
    return joining, leaving


def measurements_by_hand(draft: Draft) -> Iterator[Finding]:
    table = draft.table
    if joining := [index for index in _moved_by_user(table, draft.given)[0] if table.columns[index].role != "variable"]:
        text = say("Included in the analysis, by your choice: {names}.", names=listing(table.names(joining), 20))
        edit = SetRoles(dict.fromkeys(joining, "variable"))
        yield Finding("roles", "inside-block", text, edit, place=Place.of_columns(*joining), option="measurements")


def outside_the_block(draft: Draft) -> Iterator[Finding]:
    table, block = draft.table, given_block(draft)
    inside = (block or Block(table.variables)).corrected(table, draft.given)
    if outside := sorted(set(table.variables) - set(inside.columns)):
        text = say("Not analysed, because it is outside the block: {names}.", names=listing(table.names(outside), 20))
        edit = SetRoles(dict.fromkeys(outside, "unused"))
        yield Finding("roles", "outside-block", text, edit, place=Place.of_columns(*outside))


def given_block(draft: Draft) -> Block | None:
    """A data frame of new rows may come ready-made, without the block's words."""
    text = draft.given.block
    if not text or (draft.plan.use == "frame" and not any(text in name for name in draft.table.positions)):
        return None
    return _block_named(draft.table, text)


def named_blocks(table: Table) -> dict[str, list[int]]:
    """The best first."""
    blocks = defaultdict(list)
    for index in table.variables:
        name = table.columns[index].name
        if found := vocabulary.QUANTITY_FIRST.fullmatch(name) or vocabulary.QUANTITY_LAST.fullmatch(name):
            blocks[found[1]].append(index)

    def rank(name: str) -> tuple[int, int]:
        kinds = (re.search(f"({words})$", name, re.IGNORECASE) for words in vocabulary.QUANTITIES)
        return next(place for place, kind in enumerate(kinds) if kind), -len(blocks[name])

    return {name: blocks[name] for name in sorted(blocks, key=rank) if len(blocks[name]) >= _FEWEST}


def _block_named(table: Table, text: str) -> Block:
    blocks = named_blocks(table)
    holding = [index for index in table.variables if text.casefold() in table.columns[index].name.casefold()]
    if len(columns := blocks.get(text, holding)) < 2:
        raise InputError(
            say(
                "Fewer than two columns of numbers have “{text}” in their names. The columns are {names}.",
                text=text,
                names=listing(list(table.positions)),
            )
        )
    return Block(columns, text)


def likely_block(table: Table) -> Block:
    """The columns that would be the samples, if the rows were features."""
    if blocks := named_blocks(table):
        best = next(iter(blocks))
        return Block(blocks[best], best)
    variables = table.variables
    files = [index for index in variables if vocabulary.DATA_FILE.fullmatch(table.columns[index].name)]
    if len(files) >= _FEWEST:
        return Block(files)
    rest = [index for index in variables if not vocabulary.FEATURE_PROPERTY.fullmatch(table.columns[index].name)]
    runs = np.split(np.array(rest, dtype=int), np.flatnonzero(np.diff(rest) > 1) + 1)
    return Block(max(runs, key=len).tolist())
