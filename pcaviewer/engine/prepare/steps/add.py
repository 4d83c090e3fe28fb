"""A pseudocount."""

from typing import Annotated

from msgspec import Meta

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark
from pcaviewer.base.options import Option
from pcaviewer.engine.prepare.step import Learned, Step


class AddConstant(Step, frozen=True):
    name = "add"
    formula = "({x}+{amount})"
    title = mark("Add a constant")
    use = mark("A pseudocount, before a logarithm")
    sentence = mark("{amount} was added to every value.")

    amount: Annotated[float, Meta(ge=-1e15, le=1e15), Option(mark("Amount"), decimals=4)] = 1.0

    @property
    def shift(self) -> float:
        return self.amount

    def compute(self, learned: Learned, values: Floats) -> Floats:
        return values + self.amount

    def undo(self, learned: Learned, values: Floats) -> Floats:
        return values - self.amount
