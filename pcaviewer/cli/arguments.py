"""The words of the commands. The flags of the analysis and its figures come from their declarations."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, get_args

from msgspec import Meta, inspect

from pcaviewer.base.language import mark, sentences, tr
from pcaviewer.base.options import Count, Index, Shape
from pcaviewer.cli.parsing import Files, Formatter, add_language
from pcaviewer.engine.fit.colour_shift import AugmentForm
from pcaviewer.files.samples import SAMPLES
from pcaviewer.outputs.saving import Target, check_target
from pcaviewer.project.keywords import KEYWORDS, Keyword, Section

_SECTIONS: dict[Section, str] = {
    "analysis": mark("the analysis"),
    "reading": mark("reading the file (found automatically unless given)"),
    "figure": mark("figures"),
}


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


def _description(keyword: Keyword) -> str:
    """`Keyword.description` in the user's language."""
    option, label = keyword.option, tr(keyword.option.label)
    if keyword.shape.allows(inspect.VarTupleType) and option.choices and not callable(option.choices):
        label = tr("{name}: {message}", name=label, message=tr(", ").join(option.choices))
    return sentences([tr("{label}.", label=label), option.help and tr(option.help)])


def _flag_settings(keyword: Keyword) -> dict[str, Any]:
    shape, option = keyword.shape, keyword.option
    text = _description(keyword).replace("%", "%%")
    if shape.allows(inspect.BoolType) and option.parse:
        return {"type": _explaining(option.parse), "metavar": "TEXT", "help": text}
    if shape.allows(inspect.BoolType):
        return {"action": BooleanOptionalAction, "help": text}
    items = [hint for hint in get_args(shape.bare) if hint is not ...]
    repeats, several = shape.allows(inspect.VarTupleType), shape.allows(inspect.TupleType)
    each = Shape(items[0]) if repeats or several else shape
    names = [*map(str, each.words), *["N"] * (each.number is not None), *["JSON"] * each.allows(inspect.DictType)]
    return {
        "action": "store" if not repeats else "extend" if option.parse else "append",
        "nargs": len(items) if several else None,
        "type": _explaining(option.parse) if option.parse else _reader(each.hint),
        "metavar": "|".join(names) or "TEXT",
        "help": sentences([text, tr("Repeatable.") * repeats]),
    }


def _add_keywords(parser: ArgumentParser, *sections: Section) -> None:
    for section in sections:
        group = parser.add_argument_group(tr(_SECTIONS[section]))
        for keyword in KEYWORDS.values():
            if keyword.section == section:
                group.add_argument(keyword.flag, dest=keyword.name, **_flag_settings(keyword))
                if keyword.shape.allows(inspect.BoolType) and keyword.option.parse:
                    group.add_argument(f"--no-{keyword.flag[2:]}", dest=keyword.name, action="store_const", const=False)


def keywords_in(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name in KEYWORDS if (value := getattr(arguments, name, None)) is not None}


def _target(text: str) -> Target:
    what, _, path = text.partition("=")
    if not path:
        raise ValueError(tr("write it as WHAT=PATH, such as scores=scores.csv"))
    check_target(what, Path(path))
    return what, Path(path).expanduser()


def _add_output(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(tr("output")).add_argument
    add("--json", action="store_true", help=tr("print JSON in place of the summary"))
    add(
        "--save",
        action="append",
        default=[],
        type=_explaining(_target),
        metavar="WHAT=PATH",
        help=tr("such as scores=s.csv, biplot=b.svg, report=r.html, project=p.pcav or all=FOLDER; repeatable"),
    )


def command_parser() -> ArgumentParser:
    parser = ArgumentParser("pcaviewer", formatter_class=Formatter)
    commands = parser.add_subparsers(dest="command", required=True)
    fit = commands.add_parser(
        "fit", formatter_class=Formatter, description=tr("Analyse a table, an image or a project without a window.")
    )
    source = fit.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "files",
        nargs="*",
        default=[],
        action=Files,
        metavar="FILE",
        help=tr("several files, or a folder, make one table"),
    )
    source.add_argument("--sample", choices=SAMPLES, help=tr("a bundled data set"))
    data = fit.add_mutually_exclusive_group()
    data.add_argument("--reload", action="store_true", help=tr("fit a project's choices to its data file as it is now"))
    data.add_argument("--data", type=Path, metavar="FILE", help=tr("fit a project's choices to this file"))
    fit.add_argument("--advice", action="store_true", help=tr("also run the slower checks"))
    _add_output(fit)
    _add_keywords(fit, "analysis", "reading", "figure")
    apply = commands.add_parser(
        "apply", formatter_class=Formatter, description=tr("Project new rows with a saved analysis.")
    )
    apply.add_argument("project", type=Path, metavar="PROJECT")
    apply.add_argument("files", nargs="+", action=Files, metavar="FILE")
    _add_output(apply)
    _add_keywords(apply, "reading", "figure")
    augment = commands.add_parser(
        "augment",
        formatter_class=Formatter,
        description=tr("Write variants of images, shifted along their colour axes."),
    )
    add = augment.add_argument
    add("images", nargs="+", action=Files, metavar="IMAGE", help=tr("images, or folders of them"))
    add("--out", type=Path, default=Path("augmented"), metavar="DIR", help=tr("default: augmented"))
    add("--count", type=_reader(Count), default=10, metavar="N", help=tr("variants of each image; default: 10"))
    add(
        "--strength",
        type=_reader(Annotated[float, Meta(ge=0, le=1e100)]),
        metavar="S",
        help=tr("default: 0.7, or 0.1 for Krizhevsky's form"),
    )
    add("--seed", type=_reader(Index), default=0, metavar="N")
    add("--scale", choices=("none", "standard"), default="none")
    add(
        "--form",
        choices=get_args(AugmentForm),
        default="deviation",
        help=tr("shift by √λ, or by λ as Krizhevsky et al. do"),
    )
    add("--pooled", action="store_true", help=tr("one PCA over all the images"))
    add("--format", choices=("png", "jpg"), default="png")
    add("--json", action="store_true", help=tr("print JSON in place of the summary"))
    for command in (fit, apply, augment):
        add_language(command)
    return parser
