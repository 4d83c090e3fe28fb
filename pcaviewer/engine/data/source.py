"""Where a table came from and how it was read, so that it can be read again."""

import os
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from pcaviewer.base.language import encodable, mark, natural
from pcaviewer.base.options import Count, Index, Option

BelowLimit = Literal["missing", "half", "each"]
Mark = Literal[".", ","]
AxisUnit = Literal["nm", "µm", "cm-1", "ppm"]
Square = Literal["correlations", "covariances", "distances"]
Stamp = tuple[int, int]
"""A file's size, and the time of its last change in nanoseconds."""

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp", "cp1252", "gb18030", "cp1251")
CONVENTIONS = ("estimates", "dash_is_zero", "magnitudes", "flags")
"""The options that say how a file writes its cells."""
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".pgm", ".ppm")
PASTED_NAME = "clipboard"
_DELIMITER_WORDS = {"tab": "\t", "\\t": "\t", "space": " "}

_SHEET = Option(mark("Sheet"), mark("The name of a workbook’s sheet."))
_ENCODING = Option(mark("Encoding"), mark("Such as utf-8 or cp932."))
_DELIMITER = Option(
    mark("Separator"),
    mark("One character, tab or space."),
    {",": mark("comma"), ";": mark("semicolon"), "\t": mark("tab"), "|": mark("bar"), " ": mark("spaces")},
    parse=lambda text: _DELIMITER_WORDS.get(text, text),
    spell=lambda delimiter: "tab" if delimiter == "\t" else delimiter,
)
_DECIMAL = Option(mark("Decimal mark"), choices={".": mark("point"), ",": mark("comma")})
_CODES = Option(mark("Missing codes"), mark("More spellings of a gap, such as -200 or 9999."), keyword="na")
_BELOW_LIMIT = Option(
    mark("Read “<5” as"),
    mark(
        "Where a column has several limits, the highest counts for all its values, unless each cell is to keep its own."
    ),
    {"missing": mark("a gap"), "half": mark("half its limit"), "each": mark("half of each cell’s own limit")},
)
_NON_DETECTS = Option(mark("Not detected"), mark("More spellings of a value below the limit, such as n.d."))
_SAMPLE_SHEET = Option(mark("A sample sheet"), mark("Its columns are added, but never as variables."))
_KEY = Option(
    mark("The column that names the samples"), mark("For a sample sheet. It is found if not given."), keyword="key"
)


def _yes_or_no(statement: str) -> Option:
    return Option(statement, choices={True: mark("yes"), False: mark("no")})


def encoding_title(name: str) -> str:
    """Japanese users know cp932 by the name of the standard that it extends."""
    return "Shift_JIS (cp932)" if name == "cp932" else name


def _two_names(text: str) -> tuple[str, str]:
    if text.count(",") != 1:
        raise ValueError("write it as NAMES,VALUES")
    names, values = text.split(",")
    return names, values


_TRANSPOSE = Option(
    mark("Samples are in"),
    mark("Transpose the table if they are in columns."),
    {False: mark("rows"), True: mark("columns")},
)
_TABLE = Option(mark("Table"), mark("Which of several in one file, from 1."))
_BLOCK = Option(mark("Block"), mark("The part that the names of its columns share."))
_PIVOT = Option(mark("Pivot"), mark("The columns of a long table: NAMES,VALUES."), parse=_two_names, spell=",".join)
_ANSWERS = Option(mark("Order of answers"), mark("Such as low<middle<high. The word none leaves answers as text."))
_MEMORY = Option(
    mark("Memory (GB)"),
    mark("A table that needs more is kept on disk. By default, half of the free memory."),
    decimals=1,
)
_AXIS_UNIT = Option(
    mark("Unit of the axis"),
    mark("For a spectrum whose variables are named by bare numbers."),
    {"nm": "nm", "µm": "µm", "cm-1": "cm⁻¹", "ppm": "ppm"},
)
_SQUARE = Option(
    mark("A square table holds"),
    mark("It is recognised by its values, whole or as a triangle."),
    {
        "correlations": mark("correlations"),
        "covariances": mark("covariances"),
        "distances": mark("distances"),
        "none": mark("plain rows"),
    },
)
_IMAGE_SHAPE = Option(
    mark("Each row is an image of"), mark("Such as 28x28 (width first), 32x32x3 for colour, or none for a plain table.")
)
_AS_IS = Option(mark("Ask before reshaping the table"), mark("Another reading is then only suggested."))


class ImportOptions(Struct, frozen=True):
    """How to read a file. `None` leaves a choice to the reader."""

    sheet: Annotated[str | None, _SHEET] = None
    encoding: Annotated[str | None, _ENCODING] = None
    delimiter: Annotated[str | None, _DELIMITER] = None
    decimal: Annotated[Mark | None, _DECIMAL] = None
    skip_rows: Annotated[Index | None, Option(mark("Lines to skip"), mark("Those above the table."))] = None
    header_rows: Annotated[Index | None, Option(mark("Header rows"), mark("0 for none."))] = None
    missing_codes: Annotated[tuple[str, ...], _CODES] = ()
    find_codes: Annotated[bool | None, _yes_or_no(mark("An impossible code, such as -999, is a gap"))] = None
    estimates: Annotated[bool | None, _yes_or_no(mark("“(3)” is an estimate, not −3"))] = None
    dash_is_zero: Annotated[bool | None, _yes_or_no(mark("“-” is zero, not a gap"))] = None
    magnitudes: Annotated[bool | None, _yes_or_no(mark("“1.5M” is 1,500,000"))] = None
    flags: Annotated[bool | None, _yes_or_no(mark("“12.3 )” is 12.3 with a flag"))] = None
    below_limit: Annotated[BelowLimit, _BELOW_LIMIT] = "half"
    non_detects: Annotated[tuple[str, ...], _NON_DETECTS] = ()
    transpose: Annotated[bool | None, _TRANSPOSE] = None
    table: Annotated[Count | None, _TABLE] = None
    block: Annotated[str | None, _BLOCK] = None
    measurements: Annotated[tuple[str, ...], Option(mark("Measurements"), mark("Columns that join the block."))] = ()
    annotations: Annotated[tuple[str, ...], Option(mark("Annotations"), mark("Columns that leave the block."))] = ()
    pivot: Annotated[tuple[str, str] | bool | None, _PIVOT] = None
    square: Annotated[Literal[Square, "none"] | None, _SQUARE] = None
    answers: Annotated[tuple[str, ...], _ANSWERS] = ()
    spectrum: Annotated[bool, Option(mark("The variables form a spectrum"))] = False
    axis_unit: Annotated[AxisUnit | None, _AXIS_UNIT] = None
    image_shape: Annotated[str | None, _IMAGE_SHAPE] = None
    fill_down: Annotated[bool | None, Option(mark("Fill groups down over blanks"))] = None
    merge_groups: Annotated[bool | None, Option(mark("Ignore capitals in groups"))] = None
    as_is: Annotated[bool, _AS_IS] = False
    keep_totals: Annotated[bool, Option(mark("Keep rows such as Total and Mean"))] = False
    sample_sheet: Annotated[tuple[str, ...], _SAMPLE_SHEET] = ()
    sheet_key: Annotated[str | None, _KEY] = None
    memory: Annotated[Annotated[float, Meta(ge=0)] | None, _MEMORY] = None
    earlier_decimal: Mark | None = None
    """That of a related file. It settles cells such as 1.234, where nothing in this file does."""


class Source(Struct, frozen=True):
    path: Path | None = None
    options: ImportOptions = field(default_factory=ImportOptions)
    stamp: Stamp | None = None
    """Of all its files together, as they were when they were read."""
    pasted: str | None = None
    more: tuple[Path, ...] = ()
    """Files whose rows follow those of the first. Any path may be a folder."""

    @staticmethod
    def of(paths: Sequence[Path], options: ImportOptions) -> "Source":
        return Source(paths[0], options, more=tuple(paths[1:]))

    @property
    def paths(self) -> tuple[Path, ...]:
        return self.more if self.path is None else (self.path, *self.more)

    def files(self) -> list[Path]:
        """With each folder's files in its place, in the order in which people count."""
        found = (_files_in(path) if path.is_dir() else [path] for path in self.paths)
        return list(dict.fromkeys(chain.from_iterable(found)))

    def stamp_now(self) -> Stamp | None:
        try:
            stamps = [
                stamp for path in (*self.files(), *map(Path, self.options.sample_sheet)) if (stamp := stamp_of(path))
            ]
        except OSError:
            return None
        return (sum(size for size, _ in stamps), max(time for _, time in stamps)) if stamps else None

    @property
    def name(self) -> str:
        first = PASTED_NAME if self.path is None else encodable(self.path.absolute().name)
        return f"{first} +{len(self.more)}" if self.more else first


def is_image(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES


def _entries(folder: Path, depth: int) -> list[Path]:
    """Its files, and then those of its subfolders."""
    reached = (entry for entry in os.scandir(folder) if not entry.is_symlink() or Path(entry).exists())
    entries = sorted(reached, key=lambda entry: natural(entry.name))
    inner = (entry for entry in entries if depth and entry.is_dir() and not entry.name.startswith((".", "__")))
    below = (file for entry in inner if os.access(entry, os.R_OK) for file in _entries(folder / entry.name, depth - 1))
    return [*(folder / entry.name for entry in entries if _is_visible(entry)), *below]


def _files_in(folder: Path) -> list[Path]:
    """Subfolders count only in a folder of images, where they are the groups."""
    files = _entries(folder, 2)
    if 2 * sum(map(is_image, files)) > len(files):
        return files
    return [file for file in files if file.parent == folder]


def _is_visible(entry: os.DirEntry[str]) -> bool:
    name = entry.name.lower()
    return entry.is_file() and not name.startswith((".", "~$")) and name not in ("thumbs.db", "desktop.ini")


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
