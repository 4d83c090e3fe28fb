"""From the plain reading of a file to what it means, one kind of evidence after another."""

from collections.abc import Callable, Iterable

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Notice, Place, Remedy
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Table
from pcaviewer.files.interpret.annotations import with_annotations
from pcaviewer.files.interpret.blocks import by_hand, chosen_block, named_blocks
from pcaviewer.files.interpret.derived_rows import second_header, subtotals
from pcaviewer.files.interpret.doubts import aggregates, square_matrix, suspect_codes
from pcaviewer.files.interpret.edits import measuring, noted, recast
from pcaviewer.files.interpret.finding import decided
from pcaviewer.files.interpret.groups import case_slips, typed_once, with_one_form
from pcaviewer.files.interpret.long_tables import long_table
from pcaviewer.files.interpret.orientation import samples_in_columns

Read = Callable[[ImportOptions], Table]
_ABOUT_ROWS = {
    "samples-in-columns",
    "pivoted",
    "transpose-suggested",
    "long-table",
    "other-tables",
    "subtotals",
    "subtotals-kept",
    "second-header",
    "second-header-kept",
}


def interpreted(read: Read, options: ImportOptions) -> Table:
    may_act = not options.as_is
    table = _oriented(read, options)
    if not table.read_as.transpose:
        table = decided(table, second_header(table), may_act=may_act and options.header_rows is None)
        joining, leaving = by_hand(table, options)
        table = _outside(recast(table, joining, "variable"), leaving)
        table = with_annotations(table, frozenset(joining))
        table = replace(table, sketch=measuring(table, table.variables))
    table = with_one_form(table)
    table = decided(table, case_slips(table), options.merge_groups)
    table = decided(table, typed_once(table), options.fill_down)
    long = long_table(table, options.pivot if isinstance(options.pivot, tuple) else None)
    table = decided(table, long, None if options.pivot is None else bool(options.pivot), may_act)
    if long is not None:
        pair = tuple(long.do.keywords["pivot"])
        table = replace(table, offers={**table.offers, "pivot": {pair: ", ".join(pair)}})
    if not options.keep_totals and not table.read_as.transpose:
        table = decided(table, subtotals(table), may_act=may_act)
    return noted(table, *square_matrix(table), *suspect_codes(table), *aggregates(table))


def as_told(table: Table, options: ImportOptions) -> Table:
    """For data that a program hands over, whose rows and columns change only on request."""
    if options.block and any(options.block in name for name in table.positions):
        table = _outside(table, set(table.variables) - set(chosen_block(table, options.block).columns))
    joining, leaving = by_hand(table, options)
    table = _outside(recast(table, joining, "variable"), leaving)
    table = decided(table, case_slips(table), True) if options.merge_groups else table
    table = decided(table, typed_once(table), True) if options.fill_down else table
    # New rows for a pivoted table may come ready-made.
    if isinstance(options.pivot, tuple) and not set(options.pivot).isdisjoint(table.positions):
        table = decided(table, long_table(table, options.pivot), True)
    return table


def with_doubts(table: Table, options: ImportOptions) -> Table:
    """What the reader would have done to a file of this data, or asked about it, as warnings."""
    findings = [] if options.transpose else [samples_in_columns(table, None, lambda: table), second_header(table)]
    findings += [] if options.merge_groups is not None else [case_slips(table)]
    findings += [] if options.fill_down is not None else [typed_once(table)]
    findings += [] if options.pivot is not None else [long_table(table, None)]
    findings += [] if options.keep_totals else [subtotals(table)]
    for finding in findings:
        table = decided(table, finding, may_act=False)
    judged = with_annotations(table, frozenset(by_hand(table, options)[0]), may_act=False)
    return noted(judged, *square_matrix(table), *suspect_codes(table), *aggregates(table))


def needed(options: ImportOptions, table: Table) -> ImportOptions:
    """Without the refusals of what the reader would not have done anyway, so that a copied command stays short."""
    codes = {notice.code for notice in table.notices}
    return replace(
        options,
        transpose=options.transpose or (options.transpose if "transpose-suggested" in codes else None),
        pivot=options.pivot or (options.pivot if "long-table" in codes else None),
        as_is=options.as_is and bool(codes & _ABOUT_ROWS),
    )


def _oriented(read: Read, options: ImportOptions) -> Table:
    def transposed() -> Table:
        return read(replace(options, transpose=True))

    try:
        plain = read(replace(options, transpose=False))
    except InputError:
        if not options.transpose:
            raise
        return transposed()
    block = chosen_block(plain, options.block) if options.block else None
    finding = samples_in_columns(plain, block, transposed)
    if finding is None and options.transpose:
        return replace(transposed(), sketch=measuring(plain, plain.variables))
    table = decided(plain, finding, options.transpose, not options.as_is)
    if not table.read_as.transpose:
        return table if block is None else _outside(table, set(table.variables) - set(block.columns))
    blocks = tuple(named_blocks(plain))
    if len(blocks) > 1 and table.read_as.block:
        others = [name for name in blocks if name != table.read_as.block]
        text = say(
            "The block “{block}” is analysed. The import options offer the others: {names}.",
            block=table.read_as.block,
            names=listing(others),
        )
        remedy = Remedy(say("Use “{name}”", name=others[0]), {"block": others[0]})
        table = noted(table, Notice("other-blocks", text, "change" if block else "warning", remedy=remedy))
    return replace(table, offers={**table.offers, "block": {name: name for name in blocks}})


def _outside(table: Table, columns: Iterable[int]) -> Table:
    if not (outside := sorted(index for index in columns if table.columns[index].role == "variable")):
        return table
    text = say("Not analysed, because it is outside the block: {names}.", names=listing(table.names(outside), 20))
    return noted(recast(table, outside, "unused"), Notice("outside-block", text, place=Place.of_columns(*outside)))
