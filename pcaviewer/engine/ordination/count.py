"""How many axes are real."""

from typing import Literal

from msgspec import Struct

Basis = Literal["rows", "subjects", "within subjects", "changes"]


class RealCount(Struct, frozen=True):
    real: int
    noise_levels: tuple[float, ...]
    """For each component that was tested: the variance that it had to beat, as a multiple of its own."""
    basis: Basis = "rows"
    """What the components were counted on."""

    @property
    def reached_noise(self) -> bool:
        """Otherwise the test could not go on, and says nothing of the later components."""
        return len(self.noise_levels) > self.real

    @property
    def to_keep(self) -> int:
        """A plot needs two."""
        return max(self.real, 2)
