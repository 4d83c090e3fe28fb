"""Reading delimited text."""

import codecs
import io
import re
from collections.abc import Callable, Generator, Iterator
from itertools import islice
from pathlib import Path
from typing import IO

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Notice, Progress, no_progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.base.threads import map_ahead
from pcaviewer.engine.data.source import ENCODINGS, ImportOptions, Mark, encoding_title
from pcaviewer.files.formats.batches import Batch, Rows
from pcaviewer.files.formats.cells import Cells, Lines, TypedCells
from pcaviewer.files.formats.delimited import WIDE_SPACES, Splitter, find_delimiter, is_quoted_whole, unquoted
from pcaviewer.files.formats.text_source import TextSource


def read_text_file(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    yield read_text(lambda: path.open("rb"), options, progress)


def pasted_cells(text: str, options: ImportOptions, progress: Progress) -> Cells:
    return read_text(lambda: io.BytesIO(text.encode(errors="replace")), replace(options, encoding="utf-8"), progress)


def read_text(opener: Callable[[], IO[bytes]], options: ImportOptions, progress: Progress) -> Cells:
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

    def lines(decimal: Mark) -> Lines:
        def rest(width: int, as_text: frozenset[int]) -> Iterator[Rows | Batch]:
            def split(numbered: tuple[bytes, Ints]) -> Rows | Batch:
                slab, numbers = numbered
                slab = unquoted(slab) if quoted else slab
                regular = splitter.regular(slab, numbers, width, as_text, decimal) if width else None
                return regular or splitter.rows(slab, int(numbers[0]))

            return map_ahead(split, islice(source.slabs(part_of(progress, 0.1, 0.95)), 1, None))

        return Lines(rows, rest, source.most_lines)

    previews = {
        name: f"{encoding_title(name)}: {source.preview(name)}" if source.non_ascii else encoding_title(name)
        for name in ENCODINGS
    }
    options = replace(options, encoding=source.encoding, delimiter=delimiter)
    return Cells(TypedCells(rows.cells, lines), options, notices, offers={"encoding": previews})


def _known_encoding(name: str | None) -> str | None:
    if name is None:
        return None
    try:
        "".encode(name)  # Refuses codecs that are not for text, such as base64.
        return codecs.lookup(name).name
    except LookupError as error:
        raise InputError(say("“{name}” is not a known encoding.", name=name)) from error
