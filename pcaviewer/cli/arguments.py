"""The words of the commands. The flags of the analysis and its figures come from their declarations."""

from argparse import ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, get_args

from msgspec import Meta, inspect

from pcaviewer.base.language import mark, sentences, tr
from pcaviewer.base.options import Count, Index, Shape
from pcaviewer.cli.help import Help
from pcaviewer.cli.parsing import Files, Parser, add_language, add_plain_help, add_samples
from pcaviewer.engine.fit.colour_shift import AugmentForm
from pcaviewer.outputs.saving import SAVEABLE, Target, check_target
from pcaviewer.project.keyword_help import TOPICS
from pcaviewer.project.keywords import KEYWORDS, Keyword, Section

_WIDEST_PLACEHOLDER = 50
_USUAL_OF_FIT = (
    *("sample", "scale", "components", "transforms", "kind", "rotate", "exclude", "exclude_rows", "group", "label"),
    *("sheet", "advice", "save", "json", "language"),
)
_EXAMPLES_OF_FIT = (
    "pcaviewer fit --sample wine --advice",
    "pcaviewer fit data.csv --transform log10 --save biplot=figure.pdf",
    "pcaviewer fit data.csv --exclude-rows 3,7 --save scores=scores.xlsx",
)
_USUAL_OF_APPLY = ("project", "files", "sheet", "save", "json", "language")
_EXAMPLES_OF_APPLY = ("pcaviewer apply model.pcav new.csv --save scores=scores.csv",)
_COLUMNS = {"exclude", "include", "group", "label", "as_categories", "subject", "batch", "time", "weights", "key"}
_PLACEHOLDERS = {"transforms": "STEP", "exclude_rows": "ROWS", "sample_sheet": "FILE"} | dict.fromkeys(
    _COLUMNS, "COLUMN"
)


def _expected(shape: Shape) -> str:
    kinds = [repr(word) for word in shape.words] + [tr("a JSON object")] * shape.allows(inspect.DictType)
    if (number := shape.number) is not None:
        bounds = {
            mark("at least {bound}"): number.ge,
            mark("above {bound}"): number.gt,
            mark("at most {bound}"): number.le,
            mark("below {bound}"): number.lt,
        }
        limits = [tr(words, bound=f"{bound:g}") for words, bound in bounds.items() if bound is not None]
        kinds.append(tr(" and ").join(limits) or tr("a number"))
    return tr("must be {kinds}", kinds=tr(" or ").join(kinds))


def _reader(hint: Any) -> Callable[[str], Any]:
    def read(text: str) -> Any:
        try:
            return Shape(hint).parsed(text)
        except ValueError:
            raise ArgumentTypeError(_expected(Shape(hint))) from None

    return read


def _explaining(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    def read(text: str) -> Any:
        try:
            return parse(text)
        except ValueError as error:
            raise ArgumentTypeError(str(error)) from error

    return read


def _flag_settings(keyword: Keyword) -> dict[str, Any]:
    shape, option = keyword.shape, keyword.option
    text = keyword.description.replace("%", "%%")
    if shape.allows(inspect.BoolType) and option.parse:
        return {"type": _explaining(option.parse), "metavar": "TEXT", "help": text}
    if shape.allows(inspect.BoolType):
        return {"action": BooleanOptionalAction, "help": text}
    items = [hint for hint in get_args(shape.bare) if hint is not ...]
    repeats, several = shape.allows(inspect.VarTupleType), shape.allows(inspect.TupleType)
    each = Shape(items[0]) if repeats or several else shape
    names = [*map(str, each.words), *["N"] * (each.number is not None), *["JSON"] * each.allows(inspect.DictType)]
    listed = tr("Choose from {choices}.", choices=tr(", ").join(names)) * (len("|".join(names)) > _WIDEST_PLACEHOLDER)
    return {
        "choices": names if listed else None,
        "action": "store" if not repeats else "extend" if option.parse else "append",
        "nargs": len(items) if several else None,
        "type": _explaining(option.parse) if option.parse else _reader(each.hint),
        "metavar": _PLACEHOLDERS.get(keyword.name) or (keyword.name.upper() if listed else "|".join(names)) or "TEXT",
        "help": sentences([text, listed, tr("It may be repeated.") * repeats]),
    }


def _add_keywords(pages: Help, *sections: Section) -> None:
    for topic, names in TOPICS.items():
        for keyword in (KEYWORDS[name] for name in names if KEYWORDS[name].section in sections):
            add = pages.adder(topic)
            add(keyword.flag, dest=keyword.name, **_flag_settings(keyword))
            if keyword.shape.allows(inspect.BoolType) and keyword.option.parse:
                text = tr("Do not use {flag}, even where it would be guessed.", flag=keyword.flag)
                add(f"--no-{keyword.flag[2:]}", dest=keyword.name, action="store_const", const=False, help=text)


def keywords_in(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name in KEYWORDS if (value := getattr(arguments, name, None)) is not None}


def _target(text: str) -> Target:
    what, _, path = text.partition("=")
    if not path:
        raise ValueError(tr("write it as WHAT=PATH, such as scores=scores.csv"))
    check_target(what, Path(path))
    return what, Path(path).expanduser()


def _add_json(add: Callable[..., object]) -> None:
    add("--json", action="store_true", help=tr("Print JSON in place of the summary."))


def _add_output(pages: Help) -> None:
    add = pages.adder("command")
    text = tr(
        "Save a table, a figure, the report or the project, as in scores=s.csv or biplot=b.svg. It may be repeated."
    )
    add("--save", action="append", default=[], type=_explaining(_target), metavar="WHAT=PATH", help=text)
    pages.details["save"] = tr("Choose from {choices}.", choices=tr(", ").join(SAVEABLE))
    _add_json(add)
    add_language(add)


def _add_fit(parser: Parser) -> None:
    parser.usage = "%(prog)s FILE... [OPTION...]"
    parser.description = tr(
        "Analyse a table, an image or a project without a window. Several files, or a folder, make one table."
    )
    pages = Help(parser, _USUAL_OF_FIT, _EXAMPLES_OF_FIT)
    add = pages.adder("command", parser.add_mutually_exclusive_group(required=True).add_argument)
    add("files", nargs="*", default=[], action=Files, metavar="FILE", help=tr("Analyse these files or this folder."))
    add_samples(add)
    add = pages.adder("command", parser.add_mutually_exclusive_group().add_argument)
    add("--reload", action="store_true", help=tr("Fit a project’s choices to its data file as it is now."))
    add("--data", type=Path, metavar="FILE", help=tr("Fit a project’s choices to this file."))
    add = pages.adder("command")
    add("--advice", action="store_true", help=tr("Run the slower checks too, and print what they find."))
    _add_output(pages)
    _add_keywords(pages, "analysis", "reading", "figure")
    pages.add_flag()


def _add_apply(parser: Parser) -> None:
    parser.usage = "%(prog)s PROJECT FILE... [OPTION...]"
    parser.description = tr("Project new rows with a saved analysis.")
    pages = Help(parser, _USUAL_OF_APPLY, _EXAMPLES_OF_APPLY)
    add = pages.adder("command")
    add("project", type=Path, metavar="PROJECT", help=tr("Use the analysis in this project file."))
    add("files", nargs="+", action=Files, metavar="FILE", help=tr("Read new rows from these files or this folder."))
    _add_output(pages)
    _add_keywords(pages, "reading", "figure")
    pages.add_flag()


def _add_augment(parser: Parser) -> None:
    parser.usage = "%(prog)s IMAGE... [OPTION...]"
    parser.description = tr("Write variants of images, shifted along their colour axes.")
    add = parser.add_argument
    add("images", nargs="+", action=Files, metavar="IMAGE", help=tr("Read these images, or folders of them."))
    add_plain_help(add)
    add(
        "--out",
        type=Path,
        default=Path("augmented"),
        metavar="DIR",
        help=tr("Write to this folder. The default is “augmented”."),
    )
    add(
        "--count",
        type=_reader(Count),
        default=10,
        metavar="N",
        help=tr("Write this many variants of each image. The default is 10."),
    )
    add(
        "--strength",
        type=_reader(Annotated[float, Meta(ge=0, le=1e100)]),
        metavar="S",
        help=tr("Shift the colours this strongly. The default is 0.7, or 0.1 for Krizhevsky’s form."),
    )
    add("--seed", type=_reader(Index), default=0, metavar="N", help=KEYWORDS["augment_seed"].description)
    add(
        "--scale",
        choices=("none", "standard"),
        default="none",
        help=tr("Choose whether the colour channels are standardised. By default they are not."),
    )
    add("--form", choices=get_args(AugmentForm), default="deviation", help=KEYWORDS["augment_form"].description)
    add("--pooled", action="store_true", help=tr("Fit one PCA to all the images together."))
    add("--format", choices=("png", "jpg"), default="png", help=tr("Write files of this format. The default is png."))
    _add_json(add)
    add_language(add)


def command_parser() -> Parser:
    parser = Parser("pcaviewer")
    commands = parser.add_subparsers(dest="command", required=True)
    _add_fit(commands.add_parser("fit"))
    _add_apply(commands.add_parser("apply"))
    _add_augment(commands.add_parser("augment"))
    return parser
