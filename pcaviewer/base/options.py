"""Options, each declared once: a field of a frozen struct, annotated with its limits and an `Option`.

Its control, flag, keyword, stored field and words in captions all come from that declaration.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Meta, Struct, field, inspect

from pcaviewer.base.language import mark, tr

Index = Annotated[int, Meta(ge=0)]
Count = Annotated[int, Meta(ge=1)]
Share = Annotated[float, Meta(gt=0, lt=1)]


Group = Struct
"""A frozen struct whose fields all have defaults."""
SomeGroup = TypeVar("SomeGroup", bound=Group)


class Option(Struct, frozen=True, eq=False):
    """How an option meets the user. Its functions take the `Scene`, for what depends on the data."""

    label: str
    help: str = ""
    choices: Mapping[Any, str] | Callable[[Any], Mapping[Any, str]] | None = None
    """Each value in words. A function returns them already translated."""
    captions: Mapping[Any, str] = field(default_factory=dict)
    """What a caption says, for the values that deserve a sentence."""
    in_effect: Callable[[Any], Any] | None = None
    """The value that is used, where the stored one may be automatic or out of range."""
    span: Callable[[Any], tuple[float, float]] | None = None
    """The range of its control, where that is narrower than the type's."""
    applies: Callable[[Any], bool] | None = None
    """Its control shows only where this holds."""
    unset: str = mark("Automatic")
    """What the control of a number reads while it has none."""
    slider_to: float | None = None
    decimals: int = 0
    unit: str = ""
    """With %, a share is shown as a percentage."""
    labelled: bool = True
    """Whether its control needs the label beside it in a bar."""
    keyword: str = ""
    flag: str = ""
    """These two, where they are not the field's name."""
    parse: Callable[[str], Any] | None = None
    spell: Callable[[Any], str] | None = None
    """From and to the text of its flag, where that is not simply the value."""


class Shape(Struct, frozen=True, dict=True):
    """What a type allows, in the terms that controls and flags are chosen by."""

    hint: Any

    @cached_property
    def _members(self) -> tuple[inspect.Type, ...]:
        info = inspect.type_info(self.hint)
        return info.types if isinstance(info, inspect.UnionType) else (info,)

    @property
    def bare(self) -> Any:
        """The type without its annotations."""
        return get_args(self.hint)[0] if get_origin(self.hint) is Annotated else self.hint

    def allows(self, *kinds: type[inspect.Type]) -> bool:
        return any(isinstance(member, kinds) for member in self._members)

    @property
    def words(self) -> list[Any]:
        return [word for member in self._members if isinstance(member, inspect.LiteralType) for word in member.values]

    @property
    def number(self) -> inspect.IntType | inspect.FloatType | None:
        return next(
            (member for member in self._members if isinstance(member, inspect.IntType | inspect.FloatType)), None
        )

    def checked(self, value: object) -> Any:
        """Raises `msgspec.ValidationError`."""
        return msgspec.convert(value, self.hint)

    def parsed(self, text: str) -> Any:
        """The first meaning of the text that the type allows. Raises `ValueError`."""
        for meaning in (str, int, float, json.loads):
            with suppress(ValueError, msgspec.ValidationError):
                return self.checked(meaning(text))
        raise ValueError(text)


class Declared(Struct, frozen=True, eq=False):
    group: type
    name: str
    shape: Shape
    option: Option

    def put(self, group: SomeGroup, value: object) -> SomeGroup:
        return msgspec.structs.replace(group, **{self.name: self.shape.checked(value)})


@cache
def types_of(group: type[Group]) -> dict[str, Any]:
    hints = get_type_hints(group, include_extras=True)
    return {name: hints[name] for name in group.__struct_fields__}


_DECLARED: dict[type, dict[str, Declared]] = {}


def options_of(group: type) -> dict[str, Declared]:
    if group not in _DECLARED:
        notes = (
            (name, hint, note) for name, hint in types_of(group).items() for note in getattr(hint, "__metadata__", ())
        )
        _DECLARED[group] = {
            name: Declared(group, name, Shape(hint), note) for name, hint, note in notes if isinstance(note, Option)
        }
    return _DECLARED[group]


def captions(group: Group, *names: str, **values: object) -> list[str]:
    """What a caption says of these options, or of all the group's. `values` fill the sentences."""
    options = options_of(type(group))
    templates = (options[name].option.captions.get(getattr(group, name)) for name in names or options)
    return [tr(template, **values) for template in templates if template]


class Settings(Struct, frozen=True):
    """One value of each group of options. A group that was never set has its defaults."""

    _changed: Mapping[type, Any] = field(default_factory=dict)

    def __getitem__(self, group: type[SomeGroup]) -> SomeGroup:
        value: SomeGroup = self._changed.get(group) or group()
        return value

    def put(self, *groups: Group) -> "Settings":
        merged = {**self._changed, **{type(group): group for group in groups}}
        return Settings({kind: group for kind, group in merged.items() if group != kind()})
