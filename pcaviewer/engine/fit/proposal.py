"""The kind of data that an analysis is of: applied, proposed, or too raw to judge."""

from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.needs import meets
from pcaviewer.engine.prepare.kinds import KINDS, KindName, recognised


def proposed_kind(analysis: Analysis) -> KindName | None:
    """Only until the user has applied or declined one, or prepared the data some other way."""
    recipe = analysis.recipe
    prepared = recipe.distance != "none" or not all(step.precedes_usual for step in recipe.active_steps)
    if recipe.kind is not None or prepared or not meets(analysis, ("samples", "plain variables")):
        return None
    kind = recognised(analysis.preparation.screened)
    return None if kind == "questionnaire" and recipe.rotate != "none" else kind


def kind_of(analysis: Analysis) -> KindName | None:
    """The one that was applied, or else the one that is proposed."""
    kind = analysis.recipe.kind
    return None if kind == "none" else kind or proposed_kind(analysis)


def raw_kind(analysis: Analysis) -> KindName | None:
    """The kind of a table on which no verdict can be right until its usual steps are applied or declined."""
    kind = proposed_kind(analysis)
    return kind if kind is not None and KINDS[kind].misleads_raw else None


def is_questionnaire(analysis: Analysis) -> bool:
    """Also one that the user has rotated without taking up the proposal."""
    if not meets(analysis, ("samples", "plain variables", "loadings")):
        return False
    return (analysis.recipe.kind or recognised(analysis.preparation.screened)) == "questionnaire"
