"""A fit apart from its values: all that is needed to take a row of a table to its scores, and back."""

from collections.abc import Collection

from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.records import replace
from pcaviewer.engine.ordination.method import Method
from pcaviewer.engine.ordination.ordination import Ordination
from pcaviewer.engine.ordination.problem import Features
from pcaviewer.engine.prepare.pipeline import Pipeline


def component_name(component: int) -> str:
    return f"PC{component + 1}"


class Model(Struct, frozen=True, eq=False):
    """Of the `rank` components, the first `k` are kept."""

    pipeline: Pipeline
    features: Features
    method: Method
    principal: Ordination
    """With the user's flips, and before any rotation."""
    rows: Ints
    """The table's rows that were fitted."""
    k: int

    @property
    def n_rows(self) -> int:
        return len(self.rows)

    @property
    def variables(self) -> tuple[str, ...]:
        """The names of the features, which users know as the variables."""
        return self.features.names

    @property
    def n_variables(self) -> int:
        """A column of categories counts once."""
        return len(set(self.features.variables.tolist()))

    @property
    def rank(self) -> int:
        return self.principal.rank

    @property
    def n_axes(self) -> int:
        return self.principal.n_axes

    def flipped(self, axes: Collection[int]) -> "Model":
        return replace(self, principal=self.principal.flipped(axes)) if axes else self

    def rebuild(self, scores: Floats) -> Floats:
        """Rows in original units, from their scores on the leading components."""
        return self.pipeline.undo(self.principal.rebuild(scores))
