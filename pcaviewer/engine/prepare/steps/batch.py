"""Removing batch effects by least squares, as limma's `removeBatchEffect` does (Ritchie et al. 2015)."""

import re
from typing import Annotated, Any, Self

import numpy as np

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import Text, listing, mark, say, tr
from pcaviewer.base.notices import InputError, Notice, Progress, part_of
from pcaviewer.base.options import Option
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.keys import row_numbers, text_hash
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.prepare.least_squares import Term, effects_beside, normal_equations, rank
from pcaviewer.engine.prepare.step import Learned, Step

_BATCH_NAME = re.compile(r".*(batch|plate|lane|\b(run|lot)\b|バッチ|ロット|プレート).*", re.IGNORECASE)
_MOST_LEVELS, _MOST_NUMBERED_GROUPS = 500, 8


def _other_columns(scene: Any) -> dict[str, str]:
    columns = zip(scene.analysis.source.columns, scene.analysis.roles.of_column, strict=False)
    return {"": tr("none")} | {column.name: column.name for column, role in columns if role != "variable"}


def _hashes(labels: Labels) -> Ints:
    """Names, in a form that a project can store."""
    return np.array([text_hash(level) for level in labels.levels], dtype=np.uint64).view(np.int64)


def _groups(data: Dataset, name: str) -> Labels:
    labels = data.table.labels(data.table.find(name)).take(data.rows).compact()
    if (blank := (labels.levels == "")[labels.codes]).any():
        raise InputError(
            say(
                "{name} is empty in these rows, so exclude them or fill it in: {rows}.",
                name=name,
                rows=row_numbers(data.rows[blank]),
            )
        )
    return labels


def _indicators(data: Dataset, name: str) -> Term:
    labels = _groups(data, name)
    if len(labels.levels) > min(_MOST_LEVELS, len(labels) - 1):
        raise InputError(say("{name} has too many different values to be groups of rows.", name=name))
    return lambda span: np.asarray(labels.codes[span, None] == np.arange(len(labels.levels)), dtype=float)


def _groups_or_trend(data: Dataset, name: str) -> Term:
    labels, column = _groups(data, name), data.table.columns[data.table.find(name)]
    if column.text is None and column.role != "group" and len(labels.levels) > _MOST_NUMBERED_GROUPS:
        numbers = data.table.numbers(data.table.find(name))[data.rows]
        scaled = (numbers - numbers.mean()) / numbers.std()
        return lambda span: scaled[span, None]
    return _indicators(data, name)


class RemoveBatch(Step, frozen=True):
    name = "batch"
    title = mark("Remove batch effects")
    use = mark("After a logarithm. It can protect the groups of interest")
    sentence = mark("Differences between the batches in {column} were removed by least squares.")
    row_wise = True
    reads = "columns"
    optional = 1

    column: Annotated[str, Option(mark("Batches"), choices=_other_columns)] = ""
    keep: Annotated[str, Option(mark("Protect"), mark("Differences in this column are kept."), _other_columns)] = ""
    later: tuple[str, ...] = ()
    """The columns of the batch steps that directly follow. They are fitted here too, but not yet removed."""
    also_kept: tuple[str, ...] = ()
    """What the neighbouring batch steps protect."""

    @classmethod
    def proposed(cls, data: Dataset) -> Self:
        groups = (column.name for column in data.table.columns if column.role == "group")
        return cls(next(filter(_BATCH_NAME.fullmatch, groups), ""))

    @property
    def is_ready(self) -> bool:
        return bool(self.column)

    @property
    def protected(self) -> list[str]:
        return [name for name in (self.keep, *self.also_kept) if name]

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        batches, columns = _groups(data, self.column), (self.column, *self.later)
        removed = [_indicators(data, name) for name in columns]
        terms: list[Term] = [*removed, lambda span: np.ones((span.stop - span.start, 1))]
        terms += [_groups_or_trend(data, name) for name in self.protected]
        widths = [term(slice(0, 1)).shape[1] for term in terms]
        count = sum(widths[: len(removed)])
        product, sums = normal_equations(data, terms, part_of(progress, 0, 0.5))
        # The two parts may share the constant, and no more.
        if rank(product) < rank(product[:count, :count]) + rank(product[count:, count:]) - 1:
            raise InputError(
                say(
                    "{column} and {keep} are confounded: removing the batches would remove the differences in {keep} "
                    "too.",
                    column=listing(columns),
                    keep=listing(self.protected),
                )
            )
        effects = effects_beside(data, terms, count, product, sums, part_of(progress, 0.5, 1))
        return {"batches": _hashes(batches), "effects": effects[: widths[0]]}

    def _batch_of_each(self, learned: Learned, data: Dataset) -> Ints:
        """−1 for a batch that was not fitted."""
        if (column := data.table.column_for(self.column)) is None:
            return np.full(len(data.rows), -1)
        labels, known = (
            data.table.labels(column).take(data.rows).compact(),
            {name: at for at, name in enumerate(learned["batches"].tolist())},
        )
        return np.array([known.get(name, -1) for name in _hashes(labels).tolist()], dtype=np.int32)[labels.codes]

    def apply(self, learned: Learned, data: Dataset) -> Dataset:
        effects = np.vstack([learned["effects"], np.zeros(len(data.variables))])
        return data.mapped(lambda values, batches: values - effects[batches], self._batch_of_each(learned, data))

    def methods(self, learned: Learned) -> Text:
        if len(learned["batches"]) == 1:
            return say("All rows are of one batch in {column}, so nothing was removed.", column=self.column)
        protecting = mark(
            "Differences between the batches in {column} were removed by least squares, protecting {keep}."
        )
        done = say(protecting if self.protected else self.sentence, column=self.column, keep=listing(self.protected))
        if self.later:
            return say("{done} The same fit held the batches in {others}.", done=done, others=listing(self.later))
        return done

    def receipt(self, learned: Learned, data: Dataset) -> list[Notice]:
        caution = say(
            "Protecting {keep} can part its groups by itself, so their separation in a plot is no evidence. The tests "
            "are made without that protection.",
            keep=listing(self.protected),
        )
        warns = bool(self.protected) and not self.later
        return [*super().receipt(learned, data), *[Notice("batch-caution", caution, "warning")] * warns]

    def receipt_for_others(self, learned: Learned, data: Dataset) -> list[Notice]:
        unknown = data.rows[self._batch_of_each(learned, data) < 0]
        text = say(
            "These rows are of no batch that was fitted, so they were not corrected: {rows}.", rows=row_numbers(unknown)
        )
        return [Notice("batch-unknown", text, "warning")] if len(unknown) else []
