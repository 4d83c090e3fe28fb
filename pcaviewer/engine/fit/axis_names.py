"""The names that users give to axes, and whether an axis is still the one that was named."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct, field

from pcaviewer.base.arrays import largest
from pcaviewer.base.records import replace
from pcaviewer.engine.fit.basis import Basis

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

    def position_in(self, *bases: Basis) -> tuple[Basis, int] | None:
        at = int(self.axis[2:]) - 1
        return next(((basis, at) for basis in bases if at < basis.n_axes and basis.name(at) == self.axis), None)

    def remembering(self, variables: tuple[str, ...], *bases: Basis) -> "NamedAxis":
        if self.looks or (found := self.position_in(*bases)) is None:
            return self
        values = found[0].correlations[:, found[1]]
        return replace(
            self,
            looks={variables[j]: round(float(values[j]), 4) for j in largest(np.abs(values), _REMEMBERED_VARIABLES)},
        )

    def has_changed(self, variables: tuple[str, ...], *bases: Basis) -> bool:
        now = replace(self, looks={}).remembering(variables, *bases).looks
        if not now or not self.looks or (found := self.position_in(*bases)) is None:
            return False
        current = dict(zip(variables, found[0].correlations[:, found[1]].tolist(), strict=True))
        old, new = np.array([(value, current.get(name, 0.0)) for name, value in self.looks.items()]).T
        return bool(abs(old @ new) < _RECOGNISABLE * np.linalg.norm(old) * np.linalg.norm(list(now.values())))
