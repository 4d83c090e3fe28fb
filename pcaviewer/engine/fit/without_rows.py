"""What a matrix of correlations or covariances cannot give, and why."""

from pcaviewer.base.language import Text, say
from pcaviewer.base.notices import InputError, Notice
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.engine.ordination.ordination import Ordination


def why_no_rows(table: Table) -> Text:
    return say(
        "A {matrix} does not hold the cases themselves, so there are no scores, outliers, clusters, tests of groups "
        "or new rows.",
        matrix=say("correlation matrix") if table.square == "correlations" else say("covariance matrix"),
    )


def refuse_without_rows(table: Table) -> None:
    if table.holds_covariances:
        raise InputError(why_no_rows(table))


def refuse_choices_of_rows(table: Table, recipe: Recipe, variables: list[int]) -> None:
    if not table.holds_covariances:
        return
    if table.slots(variables) is None:
        raise InputError(say("Only the columns of the matrix itself can be variables."))
    on_rows = recipe.active_steps or recipe.where or recipe.excluded or recipe.robust or recipe.scale == "range"
    if on_rows or (recipe.clusters, recipe.distance, recipe.correlation) != ("none", "none", "pearson"):
        outcome = say("This choice needs them. To drop a variable, leave out its column.")
        raise InputError(say("{evidence} {outcome}", evidence=why_no_rows(table), outcome=outcome))


def unused_cases(table: Table, recipe: Recipe) -> list[Notice]:
    text = say("The number of cases was not used: it is only for a matrix of correlations or covariances.")
    return [Notice("cases-unused", text)] * (recipe.cases is not None and not table.holds_covariances)


def matrix_notices(table: Table, recipe: Recipe, principal: Ordination) -> list[Notice]:
    p, notices = len(principal.squares), [Notice("no-rows", why_no_rows(table), "info")]
    if recipe.cases is None:
        text = say("How many cases are behind this matrix? Enter the number under Prepare, or with --cases.")
        notices.append(Notice("cases-unknown", text, "warning"))
    if principal.rank < p:
        text = say(
            "The matrix is not positive definite: only {rank} of its {p} eigenvalues are above zero. Rounding can "
            "cause that, as can a variable that is a sum of others. The positive components are shown.",
            rank=principal.rank,
            p=p,
        )
        notices.append(Notice("not-positive-definite", text, "warning"))
    text = say("Analysed a matrix of {p} variables.", p=f"{p:,}")
    return [*notices, Notice("analysed", text, "info")]
