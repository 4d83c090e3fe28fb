"""Dividing by a reference column."""

from typing import Annotated, Any

from pcaviewer.base.language import mark
from pcaviewer.base.notices import Progress
from pcaviewer.base.options import Option
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.prepare.step import Learned, Step, divided


def _numeric_columns(scene: Any) -> dict[str, str]:
    return {"": ""} | {
        column.name: column.name for column in scene.analysis.source.columns if column.numbers is not None
    }


class PerColumn(Step, frozen=True):
    name = "per"
    title = mark("Divide by a column")
    use = mark("Such as creatinine, weight or an internal standard")
    sentence = mark("Each row was divided by its {column}.")
    failure = mark("{kind} cannot divide a row whose {column} is missing or not above 0.")
    row_wise = True

    column: Annotated[str, Option(mark("Column"), choices=_numeric_columns)] = ""

    @property
    def is_ready(self) -> bool:
        return bool(self.column)

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        kept = data.variables != data.table.find(self.column)
        self.require_variables(data, 1 + int(not kept.all()))
        return {"kept": kept}

    def apply(self, learned: Learned, data: Dataset) -> Dataset:
        if learned["kept"].all():
            return data.mapped(divided, data.table.numbers(data.table.find(self.column))[data.rows])
        at = int(learned["kept"].argmin())
        return data.mapped(lambda values: divided(values, values[:, at])).with_variables(learned["kept"])
