"""The words of the command line."""

import io
import math
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from pcaviewer.base import document
from pcaviewer.base.language import LANGUAGES, set_language
from pcaviewer.base.version import VERSION
from pcaviewer.files.samples import SAMPLES

if TYPE_CHECKING:
    from pcaviewer.project.keywords import Choices

COMMANDS = ("fit", "apply", "augment")
_MOST_EXCLUDED_ROWS = 10_000_000
_OVERVIEW = """commands that need no window (each takes --help):
  pcaviewer fit FILE|PROJECT    analyse, and print a summary
  pcaviewer apply PROJECT FILE  project new rows with a saved analysis
  pcaviewer augment IMAGE...    write colour variants of images"""


def start_console() -> None:
    """Output is UTF-8 whatever the locale. A windowed build has no console, so it writes to nowhere."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    set_language(next((os.environ[name] for name in ("LC_ALL", "LC_MESSAGES", "LANG") if os.environ.get(name)), "en"))


def _within(kind: type, low: float, high: float = math.inf) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        value = kind(text)
        if not (low <= value <= high and math.isfinite(value)):
            raise ArgumentTypeError(f"must be at least {low:g}" + (f" and at most {high:g}" if high < math.inf else ""))
        return value

    return number


def _rows(text: str) -> list[int]:
    runs = [[int(end) for end in run.split("-")] for run in text.split(",")]
    if (
        any(len(run) > 2 or not 1 <= run[0] <= run[-1] for run in runs)
        or sum(run[-1] - run[0] for run in runs) > _MOST_EXCLUDED_ROWS
    ):
        raise ArgumentTypeError("give rows from 1, such as 3,7,10-12")
    return [row for run in runs for row in range(run[0], run[-1] + 1)]


def _target(text: str) -> tuple[str, Path]:
    from pcaviewer.base.notices import InputError
    from pcaviewer.outputs.saving import check_target

    what, _, path = text.partition("=")
    if not path:
        raise ArgumentTypeError("write it as WHAT=PATH, such as scores=scores.csv")
    try:
        check_target(what, Path(path))
    except InputError as error:
        raise ArgumentTypeError(str(error)) from error
    return what, Path(path).expanduser()


def _transform(text: str) -> str:
    from pcaviewer.base.notices import InputError
    from pcaviewer.engine.prepare.transforms import Transform

    try:
        Transform.parse(text)
    except InputError as error:
        raise ArgumentTypeError(str(error)) from error
    return text


def _add_language(parser: ArgumentParser) -> None:
    parser.add_argument("--language", choices=LANGUAGES, help="default: the system's")


def window_arguments(words: list[str]) -> tuple[list[Path], str | None]:
    parser = ArgumentParser(
        "pcaviewer", description="Open the window.", epilog=_OVERVIEW, formatter_class=RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="a table, an image or a project")
    parser.add_argument("--sample", choices=SAMPLES, help="open a bundled data set")
    parser.add_argument("--version", action="version", version=f"pcaviewer {VERSION}")
    _add_language(parser)
    found = parser.parse_args(words)
    return [*found.files, *([SAMPLES[found.sample].path] if found.sample else [])], found.language


def _add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file (found automatically unless given)").add_argument
    add("--encoding", help="such as utf-8 or cp932")
    add(
        "--delimiter",
        type=lambda text: {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text),
        help="one character, tab or space",
    )
    add("--decimal", choices=(".", ","), metavar="MARK", help="a point or a comma")
    add("--skip-rows", type=_within(int, 0), metavar="N", help="lines above the table")
    add("--header-rows", type=_within(int, 0), metavar="N", help="0 for none")
    add("--sheet", help="the name of a workbook's sheet")
    add("--transpose", action="store_true", help="samples are in columns")
    add(
        "--na",
        action="append",
        default=[],
        metavar="CODE",
        help="one more spelling of missing, such as --na=-200; repeatable",
    )
    add("--below-limit", choices=get_args(document.BelowLimit), default="missing", help="what <5 becomes")
    add("--keep-totals", action="store_true", help="keep rows such as Total and Mean")


def _add_analysis(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the analysis").add_argument
    add("--scale", choices=get_args(document.Scale), help="default: standard, or none for an image")
    add("--convention", choices=get_args(document.Convention), help="default: r")
    add(
        "--components",
        type=_within(int, 1),
        metavar="K",
        help="default: enough for 80 %% of the variance, from 2 to 10",
    )
    add("--missing", choices=get_args(document.Missing), help="default: auto")
    add(
        "--transform",
        dest="transforms",
        action="append",
        default=[],
        type=_transform,
        metavar="NAME",
        help="log10, log1p, clr, snv, msc or savgol:11:2:1; repeatable",
    )
    add("--exclude", action="append", default=[], metavar="COLUMN", help="leave a column out; repeatable")
    add(
        "--include",
        action="append",
        default=[],
        metavar="COLUMN",
        help="analyse a column that would be left out; repeatable",
    )
    add("--group", action="append", default=[], metavar="COLUMN", help="use a column as groups; repeatable")
    add("--label", metavar="COLUMN", help="label the points by a column")
    add(
        "--exclude-rows",
        action="extend",
        default=[],
        type=_rows,
        metavar="ROWS",
        help="such as 3,7,10-12, as the data table numbers them",
    )
    add(
        "--flip",
        action="append",
        default=[],
        type=_within(int, 1),
        metavar="PC",
        help="reverse a component's sign; repeatable",
    )
    add("--rotate", choices=get_args(document.Rotation))
    add("--alpha", type=_within(float, 1e-9, 0.5), help="for the T² and Q limits; default: 0.05")
    add("--advice", action="store_true", help="also run the slower checks")
    add(
        "--purpose",
        choices=get_args(document.Purpose),
        help="look at the data, reduce dimensions, or feed a later step",
    )


def _add_output(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print JSON in place of the summary")
    add(
        "--save",
        action="append",
        default=[],
        type=_target,
        metavar="WHAT=PATH",
        help="such as scores=s.csv, biplot=b.svg, report=r.html, project=p.pcav or all=FOLDER; repeatable",
    )
    add = parser.add_argument_group("figures").add_argument
    add("--axes", nargs=2, type=_within(int, 1), metavar="PC", help="the components to plot; default: 1 2")
    add("--colour-by", metavar="COLUMN")
    add("--ellipses", choices=get_args(document.Ellipses))
    add("--biplot", choices=get_args(document.BiplotScaling), help="the biplot's scaling")
    add("--width-mm", type=_within(float, 40, 600), metavar="MM")
    add("--height-mm", type=_within(float, 30, 600), metavar="MM")
    add("--dpi", type=_within(int, 50, 1200))
    add("--point-size", type=_within(float, 4, 36), metavar="PT")
    add("--font")
    add("--title")
    add("--legend", choices=get_args(document.LegendPosition))
    add("--greyscale", action="store_true", default=None)


def command_parser() -> ArgumentParser:
    parser = ArgumentParser("pcaviewer")
    commands = parser.add_subparsers(dest="command", required=True)
    fit = commands.add_parser("fit", description="Analyse a table, an image or a project without a window.")
    source = fit.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", type=Path, metavar="FILE")
    source.add_argument("--sample", choices=SAMPLES, help="a bundled data set")
    _add_analysis(fit)
    apply = commands.add_parser("apply", description="Project new rows with a saved analysis.")
    apply.add_argument("project", type=Path, metavar="PROJECT")
    apply.add_argument("file", type=Path, metavar="FILE")
    for own in (fit, apply):
        _add_reading(own)
        _add_output(own)
    augment = commands.add_parser("augment", description="Write variants of images, shifted along their colour axes.")
    add = augment.add_argument
    add("images", nargs="+", type=Path, metavar="IMAGE", help="images, or folders of them")
    add("--out", type=Path, default=Path("augmented"), metavar="DIR", help="default: augmented")
    add("--count", type=_within(int, 1), default=10, metavar="N", help="variants of each image; default: 10")
    add("--strength", type=_within(float, 0), metavar="S", help="default: 0.7, or 0.1 for Krizhevsky's form")
    add("--seed", type=_within(int, 0), default=0, metavar="N")
    add("--scale", choices=("none", "standard"), default="none")
    add(
        "--form",
        choices=get_args(document.AugmentForm),
        default="deviation",
        help="shift by √λ, or by λ as Krizhevsky et al. do",
    )
    add("--pooled", action="store_true", help="one PCA over all the images")
    add("--format", choices=("png", "jpg"), default="png")
    add("--json", action="store_true", help="print JSON in place of the summary")
    for own in (fit, apply, augment):
        _add_language(own)
    return parser


def reading_of(found: Namespace) -> document.ImportOptions:
    given = {name: getattr(found, name) for name in document.ImportOptions.__struct_fields__ if name != "missing_codes"}
    return document.ImportOptions(**given, missing_codes=tuple(found.na))


def choices_of(found: Namespace) -> "Choices":
    from pcaviewer.project.keywords import Choices

    given: dict[str, Any] = {field.name: getattr(found, field.name) for field in fields(Choices)}
    return Choices(**{name: tuple(value) if isinstance(value, list) else value for name, value in given.items()})  # type: ignore[arg-type]
