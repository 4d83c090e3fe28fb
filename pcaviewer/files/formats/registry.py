"""The formats that are read. A file's first bytes, and not its name, say which it has."""

from collections.abc import Callable, Generator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from msgspec import Struct

from pcaviewer.base.language import mark, say
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files.formats.envi_files import header_beside, is_header

if TYPE_CHECKING:
    from pcaviewer.files.formats.cells import Cells, SampledCells

Matches = Callable[[Path, bytes], bool]
Read = Callable[[Path, ImportOptions, Progress], Generator["Cells", None, None]]
"""Yields the tables that the file holds, the likeliest first. Later ones are read only if they are asked for."""

_FIRST_BYTES = 32
_TABLES, _SPECTRA, _IMAGES = mark("Tables"), mark("Spectra"), mark("Images")


class Format(Struct, frozen=True):
    matches: Matches
    read: Read
    has_options: bool = True
    """Whether other import options might mend a reading that failed."""
    names: tuple[str, ...] = ()
    """What users call it."""
    holds: str = _TABLES
    sample: Callable[[Path, ImportOptions], "SampledCells | None"] | None = None
    """For a format in which rows can be found without reading all that comes before them."""


def _starting(*starts: bytes) -> Matches:
    return lambda _, start: start.startswith(starts)


def _in_module(module: str, function: str) -> Callable[..., Any]:
    """Imported when first needed, since together the readers take longer to load than a window to open."""
    return lambda *given: getattr(import_module(f"{__package__}.{module}"), function)(*given)


def _refused(reason: str) -> Read:
    def refuse(*_: object) -> NoReturn:
        raise InputError(say(reason))

    return refuse


def _named(name: str, matches: Matches) -> Format:
    def refuse(*_: object) -> NoReturn:
        text = say(
            "This is a file in the {name} format, which is not read. Open it in the program that made it, and export "
            "the table as CSV.",
            name=name,
        )
        raise InputError(text)

    return Format(matches, refuse, has_options=False)


def _ending(*suffixes: str) -> Matches:
    return lambda path, _: path.name.lower().removesuffix(".gz").endswith(suffixes)


def _is_spc(path: Path, start: bytes) -> bool:
    """Its second byte is all the signature that it has."""
    return path.suffix.lower() == ".spc" and start[1:2] in (b"K", b"L", b"M")


def _is_zip_of_tables(path: Path, start: bytes) -> bool:
    return start.startswith(b"PK\x03\x04") and bool(import_module(f"{__package__}.zipped").tables_in(path))


FORMATS = (
    Format(lambda _, start: not start, _refused(mark("The file is empty.")), has_options=False),
    Format(
        lambda path, start: is_header(start) or bool(header_beside(path)),
        _in_module("envi", "read_envi"),
        names=("ENVI",),
        holds=_SPECTRA,
    ),
    Format(_starting(b"\x93NUMPY"), _in_module("numpy_files", "read_npy"), names=("NumPy",)),
    Format(_ending(".npz"), _in_module("numpy_files", "read_npz"), names=("NumPy",)),
    Format(
        _starting(b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"),
        _in_module("images", "read_image"),
        names=("PNG", "JPEG", "TIFF"),
        holds=_IMAGES,
        has_options=False,
    ),
    Format(_ending(".rds", ".rda", ".rdata"), _in_module("r_files", "read_r"), names=("R",)),
    Format(
        _starting(b"\x0a\x0a\xfe\xfe"), _in_module("instruments.reading", "read_opus"), names=("OPUS",), holds=_SPECTRA
    ),
    Format(
        _starting(b"WDF1"),
        _in_module("instruments.reading", "read_wdf"),
        names=("WDF",),
        holds=_SPECTRA,
        has_options=False,
    ),
    Format(
        _starting(b"Spectral Data File"),
        _in_module("instruments.reading", "read_omnic"),
        names=("OMNIC",),
        holds=_SPECTRA,
        has_options=False,
    ),
    Format(_is_spc, _in_module("instruments.reading", "read_spc"), names=("SPC",), holds=_SPECTRA),
    Format(_ending(".sas7bdat"), _in_module("spss_stata", "read_sas"), names=("SAS",)),
    Format(_starting(b"HEADER RECORD*******LIB"), _in_module("spss_stata", "read_sas_transport"), names=("SAS",)),
    Format(
        _starting(b"PAR1\x15"),
        _in_module("parquet", "read_parquet"),
        names=("Parquet",),
        has_options=False,
        sample=_in_module("parquet", "sample_parquet"),
    ),
    Format(_starting(b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT"), _in_module("matlab", "read_matlab"), names=("MATLAB",)),
    Format(_starting(b"$FL2", b"$FL3"), _in_module("spss_stata", "read_spss"), names=("SPSS",)),
    Format(
        lambda path, start: start.startswith(b"<stata_dta>") or path.suffix.lower() == ".dta",
        _in_module("spss_stata", "read_stata"),
        names=("Stata",),
    ),
    Format(
        lambda _, start: start.lstrip(b"\xef\xbb\xbf \t\r\n").upper().startswith(b"##TITLE"),
        _in_module("jcamp_dx", "read_jcamp"),
        names=("JCAMP-DX",),
        holds=_SPECTRA,
    ),
    _named("VCF", lambda path, start: start.startswith(b"##fileformat=VCF") or _ending(".vcf")(path, start)),
    _named("HDF5", _starting(b"\x89HDF")),
    _named("netCDF", _starting(b"CDF\x01", b"CDF\x02")),
    _named("Arrow", _starting(b"ARROW1", b"FEA1")),
    _named("SQLite", _starting(b"SQLite format")),
    _named("PDF", _starting(b"%PDF-")),
    _named("Matrix Market", _starting(b"%%MatrixMarket")),
    _named("JSON", _ending(".json", ".jsonl", ".biom")),
    _named("SAS CPORT", _starting(b"**COMPRESSED**")),
    _named("JMP", _ending(".jmp")),
    _named("Apple Numbers", _ending(".numbers")),
    _named("Word", _ending(".docx", ".doc")),
    _named("OMNIC Series", _starting(b"Spectral Exte File")),
    Format(_is_zip_of_tables, _in_module("zipped", "read_zipped"), names=("ZIP",)),
    Format(
        _starting(b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),
        _in_module("workbooks.workbook", "read_workbook"),
        names=("Excel",),
    ),
    Format(
        lambda *_: True,
        _in_module("text", "read_text_file"),
        names=("CSV", "TSV"),
        sample=_in_module("text_sample", "sample_text"),
    ),
)


def names_of_formats() -> dict[str, list[str]]:
    """By what they hold. The commonest, which are tried last, come first."""
    return {
        kind: list(dict.fromkeys(name for format_ in FORMATS[::-1] if format_.holds == kind for name in format_.names))
        for kind in (_TABLES, _SPECTRA, _IMAGES)
    }


def format_of(path: Path) -> Format:
    with path.open("rb") as file:
        start = file.read(_FIRST_BYTES)
    return next(format_ for format_ in FORMATS if format_.matches(path, start))


def options_may_help(path: Path) -> bool:
    try:
        return format_of(path).has_options
    except OSError:
        return False
