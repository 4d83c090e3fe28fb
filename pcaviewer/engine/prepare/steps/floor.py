"""Replacing zeros by a small value."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from pcaviewer.base.arrays import Floats, Mask, largest
from pcaviewer.base.language import Text, listing, mark, say, say_n
from pcaviewer.base.notices import Notice, Place, Progress
from pcaviewer.base.options import Option
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.prepare.step import Learned, Step, spelled


class Floor(Step, frozen=True):
    name = "floor"
    formula = "IF({x}=0,{floor},{x})"
    title = mark("Replace zeros")
    use = mark("With a fraction of the smallest value, before a logarithm")
    sentence = mark("Zeros were replaced by {share} times the least positive value of their variable.")
    optional = 1

    share: Annotated[
        float, Meta(gt=0, le=1), Option(mark("Fraction of the smallest value"), span=lambda _: (0.01, 1), decimals=2)
    ] = 0.5
    blanks: Annotated[
        bool, Option(mark("Replace blanks too"), mark("Where an empty cell means that nothing was detected."))
    ] = False

    def _replaced(self, values: Floats) -> Mask:
        return np.asarray((values == 0) | (np.isnan(values) & self.blanks))

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        least = np.min(
            [block.min(axis=0, where=block > 0, initial=np.inf) for _, block in data.matrix.blocks(progress)], axis=0
        )
        usable = least < np.inf
        zeros, blanks = data.summed(lambda block: block == 0), data.survey().column_gaps
        found = np.array([zeros[usable].any(), self.blanks and blanks[usable].any()])
        return {"floors": np.where(usable, self.share * least, 0.0), "found": found}

    def compute(self, learned: Learned, values: Floats) -> Floats:
        return np.where(self._replaced(values), learned["floors"], values)

    def formula_numbers(self, learned: Learned, variable: int) -> dict[str, object]:
        return {"floor": learned["floors"][variable]}

    def _sentence(self, zeros: bool, blanks: bool) -> Text:
        both = mark("Zeros and blanks were replaced by {share} times the least positive value of their variable.")
        only_blanks = mark("Blanks were replaced by {share} times the least positive value of their variable.")
        sentence = both if zeros and blanks else only_blanks if blanks else self.sentence
        return say(sentence, share=spelled(self.share)) if zeros or blanks else Text({})

    def methods(self, learned: Learned) -> Text:
        """Format 2 did not store what was found."""
        return self._sentence(*learned.get("found", (True, self.blanks)))

    def receipt_for_others(self, learned: Learned, data: Dataset) -> list[Notice]:
        count = int(data.summed(self._replaced)[learned["floors"] > 0].sum())
        text = say_n(
            "In the new rows, {step} replaced {n} cell.",
            "In the new rows, {step} replaced {n} cells.",
            count,
            step=self.text,
        )
        return [Notice("new-zeros-replaced", text)] if count else []

    def receipt(self, learned: Learned, data: Dataset) -> list[Notice]:
        counts = data.summed(self._replaced) * (learned["floors"] > 0)
        if not counts.any():
            return [Notice("zeros-replaced", say("There was no zero to replace."), "info")]
        shown = largest(counts.astype(float), min(int(np.count_nonzero(counts)), 8))
        where = listing([f"{data.names[j]} ({counts[j]:,})" for j in shown], total=int(np.count_nonzero(counts)))
        text = say_n(
            "{done} That changed {n} cell: {where}.",
            "{done} That changed {n} cells: {where}.",
            int(counts.sum()),
            done=self.methods(learned),
            where=where,
        )
        return [Notice("zeros-replaced", text, place=Place(columns=data.variables[counts > 0]))]
