"""Removing batch effects by least squares, as limma's `removeBatchEffect` does (Ritchie et al. 2015)."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Self

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import Text, mark, say, tr
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.base.options import Option
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.keys import text_hash
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.prepare.screening import row_numbers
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


class RemoveBatch(Step, frozen=True):
    name = "batch"
    title = mark("Remove batch effects")
    use = mark("After a logarithm. It can protect the groups of interest")
    sentence = mark("Differences between the batches in {column} were removed by least squares.")
    row_wise = True
    reads = "complete"
    optional = 1

    column: Annotated[str, Option(mark("Batches"), choices=_other_columns)] = ""
    keep: Annotated[str, Option(mark("Protect"), mark("Differences in this column are kept."), _other_columns)] = ""

    @classmethod
    def proposed(cls, data: Dataset) -> Self:
        groups = [column.name for column in data.table.columns if column.role == "group"]
        batches = [name for name in groups if _BATCH_NAME.fullmatch(name)]
        return cls(batches[0], next((name for name in groups if name not in batches), "")) if batches else cls()

    @property
    def is_ready(self) -> bool:
        return bool(self.column)

    def _protected(self, data: Dataset) -> Callable[[slice], Floats]:
        """Gives some rows of the design's columns, with its intercept."""
        if not self.keep:
            return lambda span: np.ones((span.stop - span.start, 1))
        labels, column = _groups(data, self.keep), data.table.columns[data.table.find(self.keep)]
        if column.text is None and column.role != "group" and len(labels.levels) > _MOST_NUMBERED_GROUPS:
            numbers = data.table.numbers(data.table.find(self.keep))[data.rows]
            scaled = (numbers - numbers.mean()) / numbers.std()
            return lambda span: np.vander(scaled[span], 2)
        return self._indicators(labels, self.keep)

    @staticmethod
    def _indicators(labels: Labels, name: str) -> Callable[[slice], Floats]:
        if len(labels.levels) > min(_MOST_LEVELS, len(labels) - 1):
            raise InputError(say("{name} has too many different values to be groups of rows.", name=name))
        return lambda span: np.asarray(labels.codes[span, None] == np.arange(len(labels.levels)), dtype=float)

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        batches = _groups(data, self.column)
        members, protected, free = (
            self._indicators(batches, self.column),
            self._protected(data),
            len(batches.levels) - 1,
        )
        contrasts, means = np.vstack([np.eye(free), -np.ones(free)]), data.means(progress)
        product, sums = np.zeros((1, 1)), np.zeros((1, 1))
        for span, block in data.matrix.blocks(progress):
            design = np.hstack([members(span) @ contrasts, protected(span)])
            product, sums = product + design.T @ design, sums + design.T @ (block - means)
        if np.linalg.matrix_rank(product, rtol=1e-10) < len(product):
            raise InputError(
                say(
                    "{column} and {keep} are confounded: removing the batches would remove the differences in {keep} "
                    "too.",
                    **self.options,
                )
            )
        return {
            "batches": _hashes(batches),
            "effects": contrasts @ np.linalg.solve(product, sums)[: contrasts.shape[1]],
        }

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
        protecting = mark(
            "Differences between the batches in {column} were removed by least squares, protecting {keep}."
        )
        return say(protecting if self.keep else self.sentence, **self.options)

    def receipt(self, learned: Learned, data: Dataset) -> list[Notice]:
        caution = say(
            "Protecting {keep} can part its groups by itself, so their separation in a plot is no evidence. The tests "
            "are made without that protection.",
            keep=self.keep,
        )
        return [*super().receipt(learned, data), *[Notice("batch-caution", caution, "warning")] * bool(self.keep)]

    def receipt_for_others(self, learned: Learned, data: Dataset) -> list[Notice]:
        unknown = data.rows[self._batch_of_each(learned, data) < 0]
        text = say(
            "These rows are of no batch that was fitted, so they were not corrected: {rows}.", rows=row_numbers(unknown)
        )
        return [Notice("batch-unknown", text, "warning")] if len(unknown) else []
