"""The options that the command line and the API share, and the way to and from a document."""

from dataclasses import dataclass

from msgspec import structs

from pcaviewer.base.document import Convention, Count, Missing, Recipe, Rotation, Scale, Share
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.roles import Roles, with_role
from pcaviewer.engine.data.table import Table


@dataclass(frozen=True)
class Choices:
    """What is None or empty is left as it is. Rows and components count from 1, as the window shows them."""

    scale: Scale | None = None
    convention: Convention | None = None
    components: Count | None = None
    missing: Missing | None = None
    transforms: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    group: tuple[str, ...] = ()
    label: str | None = None
    exclude_rows: tuple[Count, ...] = ()
    flip: tuple[Count, ...] = ()
    rotate: Rotation | None = None
    alpha: Share | None = None

    def applied_to(self, table: Table, recipe: Recipe) -> Recipe:
        recipe = with_role(table, recipe, self.exclude, "unused")
        recipe = with_role(table, recipe, self.include, "variable")
        recipe = with_role(table, recipe, self.group, "group")
        recipe = with_role(table, recipe, [] if self.label is None else [self.label], "label")
        if both := set(self.exclude) & set(self.include):
            raise InputError(say("Column “{name}” is both excluded and included.", name=min(both)))
        plain = {
            name: getattr(self, name)
            for name in ("scale", "convention", "components", "missing", "transforms", "rotate", "alpha")
        }
        return structs.replace(
            recipe,
            **{name: value for name, value in plain.items() if value},
            excluded=tuple(sorted({*recipe.excluded, *(row - 1 for row in self.exclude_rows)})),
            flips=tuple(sorted(set(recipe.flips) ^ {component - 1 for component in self.flip})),
        )

    @staticmethod
    def giving(table: Table, recipe: Recipe) -> "Choices":
        """The fewest choices that give this recipe on a freshly read table."""
        usual = Recipe(scale=table.default_scale)
        changed = [
            (column.name, role)
            for column, role in zip(table.columns, Roles.resolve(table, recipe).of_column, strict=True)
            if role != column.role
        ]
        label = next((name for name, role in changed if role == "label"), None)
        return Choices(
            recipe.scale if recipe.scale != usual.scale else None,
            recipe.convention if recipe.convention != usual.convention else None,
            recipe.components,
            recipe.missing if recipe.missing != usual.missing else None,
            recipe.transforms,
            tuple(name for name, role in changed if role == "unused"),
            tuple(name for name, role in changed if role == "variable"),
            tuple(name for name, role in changed if role == "group"),
            label,
            tuple(row + 1 for row in recipe.excluded),
            tuple(component + 1 for component in recipe.flips),
            recipe.rotate,
            recipe.alpha if recipe.alpha != usual.alpha else None,
        )
