"""Reading delimited text."""

import codecs
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import IO

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import mark, say
from pcaviewer.base.notices import InputError, Notice, Progress, no_progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.base.threads import map_ahead
from pcaviewer.engine.data.source import ENCODINGS, ImportOptions, encoding_title
from pcaviewer.engine.data.table import Table
from pcaviewer.files.cells.batches import Batch, Rows
from pcaviewer.files.cells.spelling import Spelling
from pcaviewer.files.formats.delimited import SPACES, WIDE_SPACES, Splitter, find_delimiter, is_quoted_whole, unquoted
from pcaviewer.files.formats.text_source import TextSource
from pcaviewer.files.layout.grid import Grid, read_grid, settle_decimal

_DELIMITER_NAMES = {
    ",": mark("commas"),
    ";": mark("semicolons"),
    "\t": mark("tabs"),
    "|": mark("bars"),
    SPACES: mark("spaces"),
    WIDE_SPACES: mark("spaces"),
}


def read_text(name: str, opener: Callable[[], IO[bytes]], options: ImportOptions, progress: Progress) -> Table:
    source = TextSource.survey(opener, _known_encoding(options.encoding), part_of(progress, 0, 0.1))
    head = next((slab for slab, _ in source.slabs(no_progress)), b"")
    if (zero := head.find(b"\0")) >= 0:
        text = say(
            "Line {line} holds a zero byte: the file is binary or damaged, or its encoding is wrong.",
            line=head.count(b"\n", 0, zero) + 1,
        )
        raise InputError(text)
    if re.match(rb"\s*<(\?xml|!doctype|html|table)", head, re.IGNORECASE):
        raise InputError(
            say("This is a web page or XML, not a table. Open it in a spreadsheet, and save it as xlsx or CSV.")
        )
    notices: list[Notice] = []
    if not source.sure:
        text = say(
            "The encoding is a guess, which gives “{text}”. If that is garbled, choose another in the import options.",
            text=source.preview(source.encoding),
        )
        notices.append(Notice("encoding-unsure", text, "warning"))
    if quoted := is_quoted_whole(head):
        head = unquoted(head)
        notices.append(Notice("quoted-lines", say("Every line was in quotes, which were removed."), "info"))
    delimiter = options.delimiter or find_delimiter(head.decode())
    if delimiter != WIDE_SPACES and (len(delimiter.encode()) != 1 or delimiter in '"\r\n'):
        raise InputError(say("“{delimiter}” cannot separate cells. Use one plain character.", delimiter=delimiter))
    if re.match(rb"#1\.[23]\s+\d+\t\d+", head) and options.skip_rows is options.header_rows is None:
        # GCT: a version, a shape and one header. Any further rows of words describe the samples.
        options = replace(options, skip_rows=2, header_rows=1)
    splitter = Splitter(delimiter)
    rows = splitter.rows(head, 1)
    options = settle_decimal(rows.cells, replace(options, encoding=source.encoding, delimiter=delimiter), notices)
    text = say(
        "Read as {encoding} text, separated by {delimiter}, with a decimal {mark}.",
        encoding=encoding_title(source.encoding),
        delimiter=say(_DELIMITER_NAMES[delimiter]) if delimiter in _DELIMITER_NAMES else f"“{delimiter}”",
        mark=say("comma") if options.decimal == "," else say("point"),
    )

    def rest(width: int, as_text: frozenset[int], spelling: Spelling) -> Iterator[Rows | Batch]:
        def split(numbered: tuple[bytes, Ints]) -> Rows | Batch:
            slab, lines = numbered
            slab = unquoted(slab) if quoted else slab
            return splitter.regular(slab, lines, width, as_text, spelling.decimal) or splitter.rows(slab, int(lines[0]))

        return map_ahead(split, islice(source.slabs(part_of(progress, 0.1, 0.95)), 1, None))

    table = read_grid(name, Grid(rows, rest, source.most_lines), options, [Notice("read-as", text, "info"), *notices])
    previews = {
        own: f"{encoding_title(own)}: {source.preview(own)}" if source.telling else encoding_title(own)
        for own in ENCODINGS
    }
    return replace(table, offers={**table.offers, "encoding": previews})


def _known_encoding(name: str | None) -> str | None:
    if name is None:
        return None
    try:
        "".encode(name)  # Refuses codecs that are not for text, such as base64.
        return codecs.lookup(name).name
    except LookupError as error:
        raise InputError(say("“{name}” is not a known encoding.", name=name)) from error
