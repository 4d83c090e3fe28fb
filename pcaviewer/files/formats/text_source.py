"""A text file as slabs of whole lines in UTF-8, whatever its encoding, line ends or compression."""

import codecs
import gzip
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import say, shorten
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.engine.data.source import ENCODINGS, encoding_title
from pcaviewer.files import limits

WHOLE_HEAD_BYTES = 1_500_000
HEAD_BYTES = 250_000
HEAD_EXTRA_LINES = 11
SLAB_BYTES = 2_000_000
_SURVEY_BYTES, _PIECE = 1 << 20, 1 << 18
_LONGEST_QUOTED_LINES = 1000
_LEAST_CONFIDENCE = 0.01


def count_byte(data: bytes, byte: bytes) -> int:
    """Several times faster than `bytes.count`, and it lets other threads run."""
    codes = np.frombuffer(data if byte in data else b"", np.uint8)
    return sum(int(np.count_nonzero(codes[at : at + _PIECE] == ord(byte))) for at in range(0, len(codes), _PIECE))


def _is_ascii(data: bytes) -> bool:
    """Likewise, for `bytes.isascii`."""
    return bool(np.frombuffer(data, np.uint8).max(initial=0) < 0x80)


def _lone_returns(data: bytes) -> int:
    """The carriage returns that no line feed follows, with which old Macs end their lines."""
    codes = np.frombuffer(data if b"\r" in data else b"", np.uint8)
    following = codes.take(np.flatnonzero(codes == ord("\r")) + 1, mode="clip")
    return int(np.count_nonzero(following != ord("\n")))


def _with_line_feeds(slab: bytes) -> bytes:
    # Dropping one byte is several times faster than replacing two.
    return slab.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if _lone_returns(slab) else slab.replace(b"\r", b"")


class TextSource(Struct, frozen=True):
    opener: Callable[[], IO[bytes]]
    encoding: str
    size: int
    most_lines: int
    sure: bool
    non_ascii: bytes
    """The first such cells, which show the encoding."""

    def preview(self, encoding: str) -> str:
        return shorten(self.non_ascii.decode(encoding, errors="replace"), 24)

    @staticmethod
    def survey(opener: Callable[[], IO[bytes]], encoding: str | None, progress: Progress) -> "TextSource":
        """One quick pass that bounds the number of lines and finds the bytes that show the encoding."""
        size, lines, since_break, non_ascii = 0, 1, 0, b""
        with opener() as raw:
            total = raw.seek(0, io.SEEK_END)
        limits.check_expansion(total, limits.MOST_TEXT_BYTES)
        with opener() as raw, _expanded(raw) as file:
            while block := file.read(_SURVEY_BYTES):
                progress(raw.tell() / total)
                breaks = count_byte(block, b"\n") + _lone_returns(block)
                size, lines, since_break = size + len(block), lines + breaks, 0 if breaks else since_break + len(block)
                if size > total:
                    limits.check_expansion(size, max(limits.MOST_EXPANDED_BYTES, limits.MOST_GZIP_RATIO * total))
                if since_break > limits.MOST_LINE_BYTES:
                    most = limits.MOST_LINE_BYTES // 10**6
                    raise InputError(
                        say("Line {line} is longer than {most} MB, which is the limit.", line=lines, most=most)
                    )
                if not non_ascii and not _is_ascii(block):
                    non_ascii = _special_cells(block + file.readline(_SURVEY_BYTES))
                    size, lines = file.tell(), lines + 1
        encoding, sure = _detect(non_ascii) if non_ascii and not encoding else (encoding or "utf-8", True)
        return TextSource(opener, encoding, size, lines, sure, non_ascii[:100])

    def slabs(self, progress: Progress) -> Iterator[tuple[bytes, Ints]]:
        """Each with the numbers of its lines. It ends in a line feed, outside any quoted cell.

        The first is the head, which is all of a small file.
        """
        with self.opener() as raw, _expanded(raw) as file:
            lines = _Lines(file, self.encoding)
            small = self.size <= WHOLE_HEAD_BYTES
            slab, numbers = lines.read(WHOLE_HEAD_BYTES if small else HEAD_BYTES, HEAD_EXTRA_LINES)
            slab = slab.removeprefix(codecs.BOM_UTF8)
            while slab:
                yield slab, numbers
                progress(file.tell() / self.size)
                slab, numbers = lines.read(SLAB_BYTES)


@contextmanager
def _expanded(raw: IO[bytes]) -> Iterator[IO[bytes]]:
    packed = raw.read(2) == b"\x1f\x8b"
    raw.seek(0)
    yield gzip.GzipFile(fileobj=raw) if packed else raw  # type: ignore[misc]


def _special_cells(block: bytes) -> bytes:
    """Digits and plain words say nothing of the encoding, and would drown the few letters that do."""
    lines = (line for line in block.splitlines() if not line.isascii())
    return b" ".join(cell for line in lines for cell in re.split(rb"[,;\t]", line) if not cell.isascii())


def _detect(data: bytes) -> tuple[str, bool]:
    """Also whether it is sure."""
    import chardet

    found = chardet.detect(data, include_encodings=ENCODINGS, prefer_superset=True)
    if found["encoding"] is None:
        raise InputError(
            say("This is a binary file, not a table. If it is text, name its encoding in the import options.")
        )
    return codecs.lookup(found["encoding"]).name, found["confidence"] >= _LEAST_CONFIDENCE


class _Lines:
    """Reads on to the end of a line. UTF-8 with line feeds passes through untouched."""

    def __init__(self, file: IO[bytes], encoding: str) -> None:
        start = file.read(HEAD_BYTES)
        file.seek(0)
        self._file, self._encoding, self._line = file, encoding, 1
        direct = encoding in ("utf-8", "utf-8-sig") and (b"\n" in start or b"\r" not in start)
        self._text = None if direct else io.TextIOWrapper(file, encoding, errors="surrogateescape")

    def _next(self, size: int = 0) -> bytes:
        """This much, and the rest of the line."""
        file = self._file
        if self._text is not None:
            return (self._text.read(size) + self._text.readline()).encode(errors="surrogateescape")
        if not size or not isinstance(file, io.BufferedReader):
            return file.read(size) + file.readline()
        # In a plain file, looking ahead for the line's end saves copying the slab to join that on.
        start = file.tell()
        file.seek(start + size)
        size += len(file.readline())
        file.seek(start)
        return file.read(size)

    def read(self, size: int, more_lines: int = 0) -> tuple[bytes, Ints]:
        try:
            parts = [self._next(size), *(self._next() for _ in range(more_lines))]
            quotes = sum(count_byte(part, b'"') for part in parts)
            while quotes % 2 and parts[-1] and len(parts) < _LONGEST_QUOTED_LINES:
                parts.append(self._next())
                quotes += parts[-1].count(b'"')
            slab = b"".join(parts)
            slab = _with_line_feeds(slab) if b"\r" in slab else slab
            if not _is_ascii(slab):
                slab.decode()
        except UnicodeError as error:
            before = error.object[: error.start].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0
            raise InputError(
                say(
                    "Line {line} is not {encoding} text. Choose the encoding in the import options.",
                    line=self._line + before,
                    encoding=encoding_title(self._encoding),
                )
            ) from error
        if slab and not slab.endswith(b"\n"):
            slab = slab.removesuffix(b"\x1a") + b"\n"
        first, self._line = self._line, self._line + count_byte(slab, b"\n")
        return slab, np.arange(first, self._line)
