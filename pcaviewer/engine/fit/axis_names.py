"""The names that users give to axes, and whether an axis is still the one that was named."""

from itertools import count
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct, field

from pcaviewer.base.arrays import Floats, largest
from pcaviewer.base.records import replace
from pcaviewer.engine.numerics.congruence import best_pairs
from pcaviewer.engine.ordination.ordination import Ordination

AXIS = r"^[PR]C[1-9][0-9]{0,5}$"
_REMEMBERED_VARIABLES = 50
# Tucker's congruence: below this, two factors are not usually called similar.
_RECOGNISABLE = 0.85


class NamedAxis(Struct, frozen=True):
    axis: Annotated[str, Meta(pattern=AXIS)]
    """Such as PC1 or RC2."""
    name: str
    looks: dict[str, float] = field(default_factory=dict)
    """Its strongest variables when it was named, with their correlations. The next fit fills this in."""

    def position_in(self, *ordinations: Ordination) -> tuple[Ordination, int] | None:
        at = int(self.axis[2:]) - 1
        return next(
            (
                (ordination, at)
                for ordination in ordinations
                if at < ordination.n_axes and ordination.name(at) == self.axis
            ),
            None,
        )

    def remembering(self, variables: tuple[str, ...], *ordinations: Ordination) -> "NamedAxis":
        if self.looks or (found := self.position_in(*ordinations)) is None:
            return self
        values = found[0].correlations[:, found[1]]
        return replace(
            self,
            looks={variables[j]: round(float(values[j]), 4) for j in largest(np.abs(values), _REMEMBERED_VARIABLES)},
        )

    def likeness(self, variables: tuple[str, ...], correlations: Floats) -> Floats:
        """The congruence of how it looked with each of these axes, over the strongest variables of both."""
        old = np.array([self.looks.get(name, 0.0) for name in variables])
        strongest = np.sort(correlations**2, axis=0)[-_REMEMBERED_VARIABLES:]
        lengths = np.linalg.norm(list(self.looks.values())) * np.sqrt(strongest.sum(axis=0))
        return np.asarray(np.abs(old @ correlations) / np.maximum(lengths, 1e-300))

    def has_changed(self, variables: tuple[str, ...], *ordinations: Ordination) -> bool:
        if not self.looks or (found := self.position_in(*ordinations)) is None:
            return False
        return bool(self.likeness(variables, found[0].correlations[:, [found[1]]])[0] < _RECOGNISABLE)


def moved_with_axes(
    names: tuple[NamedAxis, ...], variables: tuple[str, ...], ordination: Ordination
) -> tuple[NamedAxis, ...]:
    """Rotated axes change places between fits, so each name goes to the axis that looks most like the one it was given.

    A name that fits none stays where it is, or if another has come there, waits beyond the last axis.
    """
    moving = [name for name in names if name.axis.startswith("RC") and name.looks]
    if not moving or not ordination.n_rotated:
        return names
    alike = np.array([name.likeness(variables, ordination.correlations[:, : ordination.n_rotated]) for name in moving])
    moved = {moving[row].axis: ordination.name(axis) for row, axis in best_pairs(alike).items()}
    taken = {moved.get(name.axis, name.axis) for name in names}
    spare = (axis for number in count(ordination.n_rotated + 1) if (axis := f"RC{number}") not in taken)
    return tuple(
        replace(name, axis=moved.get(name.axis) or (next(spare) if name.axis in moved.values() else name.axis))
        for name in names
    )
