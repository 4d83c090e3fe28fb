"""A table as it was read: numbers in one matrix, text as codes. It is never changed afterwards."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Literal
from weakref import WeakValueDictionary

import numpy as np
from msgspec import Struct, field

from pcaviewer.base import storage
from pcaviewer.base.arrays import Floats, Ints, Mask, Numbers, Strings
from pcaviewer.base.language import listing, say, tr
from pcaviewer.base.notices import InputError, Notice, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.image_shape import ImageShape
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.data.pixel_grid import PixelGrid
from pcaviewer.engine.data.plan import ReadPlan, Topic
from pcaviewer.engine.data.sketch import Sketch
from pcaviewer.engine.data.source import ImportOptions, Source, Square

Role = Literal["variable", "group", "label", "unused"]

ColumnType = Literal[
    "number", "amount", "count", "rating", "yes or no", "category", "date", "key", "coordinate", "text", "weight"
]
"""An amount is never negative, a count is also whole, and a rating lies on a short scale of whole numbers.
A weight is one that its file declares."""
MOST_GROUPS = 24


class Labels(Struct, frozen=True, eq=False):
    """Text cells: `levels[codes[row]]`. An empty cell is the level ""."""

    codes: Ints
    levels: Strings

    @staticmethod
    def of(cells: Iterable[str]) -> "Labels":
        seen: dict[str, int] = {}
        codes = np.array([seen.setdefault(cell, len(seen)) for cell in cells], dtype=np.int32)
        return Labels(codes, np.array(list(seen), dtype=object))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return str(self.levels[self.codes[row]])

    def take(self, rows: Ints | slice) -> "Labels":
        return Labels(self.codes[rows], self.levels)

    def compact(self) -> "Labels":
        """The same cells without the levels that none of them uses."""
        used = np.bincount(self.codes, minlength=len(self.levels)) > 0
        return self if used.all() else Labels((np.cumsum(used, dtype=np.int32) - 1)[self.codes], self.levels[used])

    def strings(self) -> Strings:
        return self.levels[self.codes]


class Column(Struct, frozen=True, eq=False, weakref=True):
    """A column has numbers, text, or both (`007`). `slot` is its place in the table's matrix, if it has one."""

    name: str
    role: Role
    numbers: Numbers | None = None
    text: Labels | None = None
    slot: int | None = None
    unit: str = ""
    """As its cells or a row of units state it."""
    type: ColumnType | None = None
    """None only while the table is being read."""
    given_name: str = ""
    made_as: str = ""
    """For a column that the program made: what it is, to be translated."""

    @property
    def title(self) -> str:
        """For people. Choices, and tables for programs, go by its name."""
        return self.given_name or (tr(self.made_as) if self.made_as else self.name)


class Table(Struct, frozen=True, eq=False, dict=True, weakref=True):
    name: str
    values: Numbers
    """Rows × numeric columns; a gap is NaN."""
    columns: tuple[Column, ...]
    plan: ReadPlan = field(default_factory=ReadPlan)
    typed: Labels | None = None
    """The cells of `values` as they were typed. Large tables do without."""
    non_detects: Mapping[int, Ints] = field(default_factory=dict)
    """For each column that has any, the rows that were below a limit, and hold half of it."""
    sheets: tuple[str, ...] = ()
    grid: PixelGrid | None = None
    """Where each row lies, if the rows are the pixels of an image."""
    source: Source = field(default_factory=Source)
    offers: Mapping[str, Mapping[Any, str]] = field(default_factory=dict)
    """For the import dialog: the values that an option could take in this file, in words."""
    sketch: Sketch | None = None
    """For the import dialog too. Neither is stored."""

    @property
    def notices(self) -> tuple[Notice, ...]:
        return tuple(entry.notice for entry in self.plan.entries)

    def noting(self, topic: Topic, *notices: Notice) -> "Table":
        return replace(self, plan=self.plan.noting(topic, *notices)) if notices else self

    @property
    def reading_again(self) -> ImportOptions:
        """The options that give other data the same meaning, whatever the reader would make of it."""
        given, found = self.source.options, self.plan.options
        return replace(
            given,
            transpose=bool(found.transpose),
            block=found.block,
            pivot=found.pivot or False,
            answers=found.answers,
            earlier_decimal=found.earlier_decimal,
            estimates=found.estimates,
            dash_is_zero=found.dash_is_zero,
            magnitudes=found.magnitudes,
            flags=found.flags,
        )

    @property
    def n_rows(self) -> int:
        return len(self.values)

    @property
    def on_disk(self) -> bool:
        return storage.is_on_disk(self.values)

    @cached_property
    def every_row(self) -> Ints:
        """Shared, since for a photograph it is larger than the pixels."""
        return np.arange(self.n_rows, dtype=np.int32)

    @property
    def square(self) -> Square | None:
        """What it holds, if `values` is a whole symmetric matrix. Row i then goes with the column whose slot is i."""
        return None if self.plan.options.square == "none" else self.plan.options.square

    @property
    def holds_covariances(self) -> bool:
        """Or correlations. Its rows are then the variables again, and the cases are not there."""
        return self.square in ("correlations", "covariances")

    @property
    def rows_are_samples(self) -> bool:
        """Whether each row is a thing of its own, to be named, judged or matched. Pixels count only as a mass."""
        return self.grid is None and not self.holds_covariances

    @property
    def image_shape(self) -> ImageShape | None:
        """Where each variable lies, if each row is an image."""
        return ImageShape.of(self.plan.options.image_shape)

    @property
    def pixel_columns(self) -> list[int]:
        return self.variables[: self.image_shape.size] if self.image_shape else []

    @property
    def shares_one_unit(self) -> bool:
        """Whether that is certain, as it is of the channels of an image."""
        return self.grid is not None or self.image_shape is not None

    @property
    def default_scale(self) -> Scale:
        """Where the variables share a unit, their spread is the point."""
        return "none" if self.shares_one_unit else "standard"

    @cached_property
    def positions(self) -> dict[str, int]:
        return {column.name: index for index, column in enumerate(self.columns)}

    @cached_property
    def variables(self) -> list[int]:
        """The columns that the reader took for measurements. `Roles` has the user's choice."""
        return [index for index, column in enumerate(self.columns) if column.role == "variable"]

    @cached_property
    def holds_categories(self) -> Mask:
        """For each column: whether, as a variable, it would be one of categories."""
        return np.array([column.numbers is None for column in self.columns], dtype=bool)

    def column_for(self, name: str) -> int | None:
        """Also behind the apostrophe that an exported name gets when it looks like a formula."""
        return self.positions.get(name, self.positions.get("'" + name))

    def find(self, name: str) -> int:
        if name in self.positions:
            return self.positions[name]
        names = list(self.positions)
        near = get_close_matches(name, names, n=3)
        if near:
            raise InputError(say("There is no column “{name}”. Did you mean {names}?", name=name, names=listing(near)))
        raise InputError(say("There is no column “{name}”. The columns are {names}.", name=name, names=listing(names)))

    def names(self, columns: Iterable[int]) -> list[str]:
        return [self.columns[index].name for index in columns]

    def titles(self, columns: Iterable[int]) -> list[str]:
        return [self.columns[index].title for index in columns]

    def numbers(self, index: int) -> Floats:
        column = self.columns[index]
        if column.numbers is None:
            raise InputError(say("Column “{name}” holds no numbers, so it cannot be analysed.", name=column.name))
        return np.asarray(column.numbers, dtype=np.float64)

    def labels(self, index: int) -> Labels:
        """Any column as text, as typed where that is known."""
        column = self.columns[index]
        if column.text is not None:
            return column.text
        if self.typed is not None and column.slot is not None:
            return Labels(self.typed.codes[:, column.slot], self.typed.levels).compact()
        distinct, codes = np.unique(self.numbers(index), return_inverse=True)
        return Labels(codes, np.array([number_as_label(value) for value in distinct.tolist()], dtype=object))

    def cell_text(self, row: int, index: int) -> str:
        column = self.columns[index]
        if column.text is not None:
            return column.text[row]
        if self.typed is not None and column.slot is not None:
            return str(self.typed.levels[self.typed.codes[row, column.slot]])
        return "" if column.numbers is None else number_as_label(float(column.numbers[row]))

    def slots(self, columns: Sequence[int]) -> Ints | None:
        """Their places in `values`, unless a text column is among them."""
        found = [self.columns[index].slot for index in columns]
        return None if None in found else np.array(found, dtype=np.intp)

    def top(self, columns: Sequence[int], rows: int) -> Floats:
        """The first rows of columns that all have a slot."""
        return np.asarray(self.values[:rows][:, self.slots(columns)], dtype=np.float64)

    def matrix(self, columns: Sequence[int]) -> Matrix:
        """The numbers of these columns, or the codes of their categories. Only text among them makes it a copy."""
        if (slots := self.slots(columns)) is not None:
            return Matrix(self.values).select_columns(slots)
        if (values := _GATHERED.get((self, *columns))) is None:
            values = storage.empty((self.n_rows, len(columns)), self.on_disk)
            for target, index in zip(values.T, columns, strict=True):
                no_progress(0)
                target[:] = self.labels(index).codes if self.holds_categories[index] else self.numbers(index)
            _GATHERED[self, *columns] = values
        return Matrix(values)


_GATHERED: WeakValueDictionary[tuple[object, ...], Numbers] = WeakValueDictionary()
"""Those copies, for as long as anything uses them."""


def number_as_label(value: float) -> str:
    return "" if value != value else repr(value).removesuffix(".0")
