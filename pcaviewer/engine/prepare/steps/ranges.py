"""Keeping or cutting a range of wavelengths."""

import re
from typing import Annotated, Self

import numpy as np

from pcaviewer.base.arrays import Mask
from pcaviewer.base.language import Text, mark, say
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.base.options import Option
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.wavelengths import places_of, positions_in
from pcaviewer.engine.prepare.step import Learned, Selecting, spelled

_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"


class Range(Selecting, frozen=True):
    precedes_usual = True

    low: Annotated[float, Option(mark("From"), decimals=2)] = 0.0
    high: Annotated[float, Option(mark("To"), decimals=2)] = 0.0

    @property
    def text(self) -> str:
        return f"{self.name}:{spelled(self.low)}-{spelled(self.high)}"

    @classmethod
    def form(cls) -> str:
        return f"{cls.name}:A-B"

    @classmethod
    def parsed(cls, text: str) -> Self:
        if (ends := re.fullmatch(f"({_NUMBER})[-–]({_NUMBER})", text)) is None:
            raise ValueError(text)
        return cls(*sorted(map(float, ends.groups())))

    @property
    def is_ready(self) -> bool:
        return self.low < self.high or self.low == self.high != 0

    def within(self, data: Dataset) -> Mask:
        places = places_of(data.table, data.variables) if data.table.plan.options.spectrum else positions_in(data.names)
        if np.isnan(places).all():
            raise InputError(
                say("{step} needs wavelengths, but the names of the variables are not numbers.", step=self.text)
            )
        return np.asarray((places >= self.low) & (places <= self.high))


class KeepRange(Range, frozen=True):
    name = "range"
    title = mark("Keep a range")
    use = mark("Of a spectrum. You can also drag across one")
    sentence = mark("The range from {low} to {high} was kept.")

    def keeps(self, data: Dataset, progress: Progress) -> Mask:
        return self.within(data)


class CutRange(Range, frozen=True):
    name = "cut"
    title = mark("Cut a range")
    use = KeepRange.use
    sentence = mark("The range from {low} to {high} was removed.")

    def keeps(self, data: Dataset, progress: Progress) -> Mask:
        return ~self.within(data)

    def methods(self, learned: Learned) -> Text:
        return Text({}) if learned["kept"].all() else super().methods(learned)

    def receipt(self, learned: Learned, data: Dataset) -> list[Notice]:
        if learned["kept"].all():
            return [
                Notice(
                    "nothing-cut",
                    say("No point of the spectrum lies in {step}, so nothing was cut.", step=self.text),
                    "warning",
                )
            ]
        return super().receipt(learned, data)
