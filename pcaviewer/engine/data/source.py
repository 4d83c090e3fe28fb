"""Where a table came from and how it was read, so that it can be read again."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from pcaviewer.base.language import encodable, mark
from pcaviewer.base.options import Index, Option

BelowLimit = Literal["missing", "half"]
Stamp = tuple[int, int]
"""A file's size, and the time of its last change in nanoseconds."""

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp", "cp1252", "gb18030", "cp1251")
PASTED_NAME = "clipboard"
_DELIMITER_WORDS = {"tab": "\t", "\\t": "\t", "space": " "}

_SHEET = Option(mark("Sheet"), mark("The name of a workbook’s sheet."))
_ENCODING = Option(
    mark("Encoding"), mark("Such as utf-8 or cp932."), {name: name for name in (*ENCODINGS, "utf-16-le")}
)
_DELIMITER = Option(
    mark("Separator"),
    mark("One character, tab or space."),
    {",": mark("comma"), ";": mark("semicolon"), "\t": mark("tab"), "|": mark("bar"), " ": mark("spaces")},
    parse=lambda text: _DELIMITER_WORDS.get(text, text),
    spell=lambda delimiter: "tab" if delimiter == "\t" else delimiter,
)
_DECIMAL = Option(mark("Decimal mark"), choices={".": mark("point"), ",": mark("comma")})
_CODES = Option(mark("Missing codes"), mark("More spellings of a gap, such as -200 or 9999."), keyword="na")
_BELOW_LIMIT = Option(mark("Read “<5” as"), choices={"missing": mark("a gap"), "half": mark("half its limit")})


@dataclass(frozen=True)
class ImportOptions:
    """How to read a file. `None` leaves a choice to the reader."""

    sheet: Annotated[str | None, _SHEET] = None
    encoding: Annotated[str | None, _ENCODING] = None
    delimiter: Annotated[str | None, _DELIMITER] = None
    decimal: Annotated[Literal[".", ","] | None, _DECIMAL] = None
    skip_rows: Annotated[Index | None, Option(mark("Lines to skip"), mark("Those above the table."))] = None
    header_rows: Annotated[Index | None, Option(mark("Header rows"), mark("0 for none."))] = None
    missing_codes: Annotated[tuple[str, ...], _CODES] = ()
    below_limit: Annotated[BelowLimit, _BELOW_LIMIT] = "missing"
    transpose: Annotated[bool, Option(mark("Samples are in columns (transpose)"))] = False
    keep_totals: Annotated[bool, Option(mark("Keep rows such as Total and Mean"))] = False


@dataclass(frozen=True)
class Source:
    path: Path | None = None
    options: ImportOptions = field(default_factory=ImportOptions)
    stamp: Stamp | None = None
    """The file as it was when it was read."""
    pasted: str | None = None

    @property
    def name(self) -> str:
        return PASTED_NAME if self.path is None else encodable(self.path.name)


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
