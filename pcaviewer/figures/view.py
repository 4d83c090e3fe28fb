"""What a view declares about itself."""

from collections.abc import Callable, Mapping
from typing import Literal

from msgspec import Struct, field

from pcaviewer.base.language import listing, tr
from pcaviewer.base.options import Declared, options_of
from pcaviewer.base.records import replace
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.needs import Need, meets
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Arrows, Boxes, Figure

Section = Literal["result", "check", "understand"]
Options = tuple[type | Declared, ...]
"""Whole groups, or single options of a group."""

COMPONENTS, ALPHA, ROBUST, CLUSTERS = (
    options_of(Recipe)[name] for name in ("components", "alpha", "robust", "clusters")
)


class View(Struct, frozen=True):
    name: str
    title: str
    section: Section
    build: Callable[[Scene], Figure]
    purpose: str
    bar: Options = ()
    more: Options = ()
    """The rarer options, which wait behind a button."""
    idle: Callable[[Scene], Options] = lambda _: ()
    """Those of its options that do nothing in the picture on show. Their controls are hidden."""
    commands: tuple[str, ...] = ()
    """Those of the window's commands that get a button in the bar."""
    needs: tuple[Need, ...] = ()
    only_if: Callable[[Analysis], bool] = lambda _: True
    """A further condition, which no other view shares."""
    listed: Callable[[Analysis], bool] = lambda _: True
    """Whether the data calls for it. If not, it is only in the menu."""
    names_variables: bool = False
    """Whether it goes through the variables by name. Of pixels that says nothing, so it then gives way."""
    advice: Literal["ignored", "shown", "needed"] = "ignored"
    follows_selection: bool = False
    has_preview: bool = False
    """Whether a sample of the rows gives nearly the same picture, and so can stand in while they are fitted."""
    in_report: Callable[[Scene], bool] = lambda _: True
    in_full: Mapping[str, object] = field(default_factory=dict)
    """The options under which it shows all that it has, for the report."""

    def applies(self, analysis: Analysis) -> bool:
        return meets(analysis, self.needs) and self.only_if(analysis)

    def suits(self, analysis: Analysis) -> bool:
        """Whether it may be shown unasked, in the list of views or in the report."""
        return self.applies(analysis) and not (self.names_variables and analysis.table.image_shape)

    def figure(self, scene: Scene) -> Figure:
        figure, dropped = self.build(scene), scene.abridged[1]
        named = any(
            isinstance(mark, Arrows | Boxes) and mark.variables is not None
            for panel in figure.panels
            for mark in panel.marks
        )
        note = tr("Left out of long names: {parts}.", parts=listing([tr("“{text}”", text=part) for part in dropped], 4))
        return replace(figure, notes=[*figure.notes, note]) if dropped and named else figure


def each_option(options: Options) -> list[Declared]:
    return [one for item in options for one in ([item] if isinstance(item, Declared) else options_of(item).values())]
