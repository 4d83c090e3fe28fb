"""The verdicts on axes, worded the same in every view, caption, report and JSON."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from pcaviewer.base.language import listing, mark, sentences, tr, tr_n
from pcaviewer.engine.checks.advice import Advice
from pcaviewer.engine.checks.associations import association_tests
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.arch import has_arch
from pcaviewer.engine.fit.proposal import is_questionnaire, raw_kind
from pcaviewer.engine.ordination.count import RealCount

Code = Literal["real", "mixed", "uncertain", "noise", "untested"]

STEADY_DEGREES = 30.0
CLEAR = 0.01
_WHY_NO_COUNT = {
    "counts": mark("No component is judged: in raw counts, each sample’s depth makes one by itself."),
    "composition": mark("No component is judged: parts of a whole correlate just because they add up."),
}
_COUNTED_ON = {
    "subjects": mark("Components were counted on each subject’s mean."),
    "within subjects": mark("Components were counted on the differences within subjects."),
    "changes": mark("Components were counted on the changes from one time to the next."),
}


class Verdict(NamedTuple):
    code: Code
    text: str


def count_of(analysis: Analysis, scale: Scale | None = None) -> RealCount:
    """Nothing is tested in a table whose components may be of its own making."""
    if raw_kind(analysis) or analysis.model.method.why_unjudged or not analysis.model.principal.has("loadings"):
        return RealCount(0, ())
    if analysis.design.position is not None:
        return RealCount(0, ())
    return analysis.preparation.real_count(scale or analysis.recipe.scale)


def stated_count(analysis: Analysis) -> int | None:
    count = count_of(analysis)
    return count.real if count.noise_levels else None


def is_counted_matrix(analysis: Analysis) -> bool:
    """A matrix gets no advice, so its count is known as soon as it is made."""
    is_counted = analysis.table.holds_covariances and analysis.preparation.is_counted(analysis.recipe.scale)
    return is_counted and stated_count(analysis) is not None


def _nearest(advice: Advice, analysis: Analysis, axis: int) -> int:
    shares = np.maximum(advice.checks[analysis.recipe.scale].shares, 1e-300)
    beside = [other for other in (axis - 1, axis + 1) if 0 <= other < len(shares)]
    return min(beside, key=lambda other: abs(np.log(shares[other] / shares[axis])), default=len(shares))


def verdict_code(advice: Advice, analysis: Analysis, axis: int) -> Code:
    if analysis.has_frequencies:
        count = count_of(analysis)
        return "real" if axis < count.real else "noise" if count.reached_noise else "untested"
    if not advice.checks:
        return "untested"
    count, angles = count_of(analysis), advice.checks[analysis.recipe.scale].bootstrap.angles
    if axis >= min(count.real, len(angles)):
        return "noise" if count.reached_noise else "untested"
    if angles[axis] <= STEADY_DEGREES:
        return "real"
    return "mixed" if _nearest(advice, analysis, axis) < count.real else "uncertain"


def _clause(advice: Advice, analysis: Analysis, axis: int, shown: Sequence[int]) -> tuple[str, str]:
    """The kind of thing to say of an axis, and what it names. Axes for which both are the same share a clause."""
    code = verdict_code(advice, analysis, axis)
    if axis == 1 and has_arch(analysis):
        return "arch", ""
    if code == "mixed":
        other = _nearest(advice, analysis, axis)
        is_pair = other in shown and verdict_code(advice, analysis, other) == "mixed"
        if is_pair and _nearest(advice, analysis, other) == axis and not (1 in (axis, other) and has_arch(analysis)):
            return "pair", str(min(axis, other))
        return code, analysis.ordination.name(other)
    if code == "noise" and (groups := _groups_along(analysis, axis)):
        return "groups", str(listing(groups, 3))
    return code, ""


def _worded(kind: str, other: str, names: list[str]) -> str:
    n, axes = len(names), names[-1]
    if n > 1:
        axes = tr("{first} and {last}", first=listing(names[:-1], n), last=names[-1])
    match kind:
        case "real":
            return tr_n("{axes} shows a real pattern", "{axes} show real patterns", n, axes=axes)
        case "pair":
            return tr("{axes} are real and similar in strength, so read them together, not each alone", axes=axes)
        case "mixed":
            return tr_n(
                "{axes} is real, but partly mixed with {other}",
                "{axes} are real, but partly mixed with {other}",
                n,
                axes=axes,
                other=other,
            )
        case "uncertain":
            return tr_n(
                "{axes} is real, but its direction is uncertain",
                "{axes} are real, but their directions are uncertain",
                n,
                axes=axes,
            )
        case "arch":
            return tr("{axes} is only an arch, so read the order of the rows along the curve", axes=axes)
        case "groups":
            return tr_n(
                "{axes} goes with {columns}, though it may rest on a single variable",
                "{axes} go with {columns}, though each may rest on a single variable",
                n,
                axes=axes,
                columns=other,
            )
        case "noise":
            return tr_n("{axes} may be only noise", "{axes} may be only noise", n, axes=axes)
    return tr_n("{axes} was not checked against noise", "{axes} were not checked against noise", n, axes=axes)


def _sentence(advice: Advice, analysis: Analysis, axes: Sequence[int]) -> str:
    alike: dict[tuple[str, str], list[str]] = {}
    for axis in axes:
        alike.setdefault(_clause(advice, analysis, axis, axes), []).append(analysis.ordination.name(axis))
    clauses = (_worded(kind, other, names) for (kind, other), names in alike.items())
    return tr("{clauses}.", clauses=reduce(lambda a, b: tr("{clause}; {next}", clause=a, next=b), clauses))


def verdict(advice: Advice, analysis: Analysis, axis: int) -> Verdict:
    """Of a principal axis."""
    return Verdict(verdict_code(advice, analysis.unrotated, axis), _sentence(advice, analysis.unrotated, [axis]))


def principal_verdict(advice: Advice, analysis: Analysis, axes: Iterable[int]) -> list[Verdict]:
    """One sentence for these principal axes, with the code of the strongest; none if the fit has no such axis."""
    analysis = analysis.unrotated
    if not (found := sorted({axis for axis in axes if axis < analysis.model.rank})):
        return []
    return [Verdict(verdict_code(advice, analysis, found[0]), _sentence(advice, analysis, found))]


def axis_verdicts(advice: Advice, analysis: Analysis, axes: Iterable[int]) -> list[Verdict]:
    """Of the axes on show. Rotation mixes the kept components, so they stand or fall together."""
    axes, k, count = list(axes), analysis.ordination.n_rotated, count_of(analysis)
    principal = principal_verdict(advice, analysis, (axis for axis in axes if axis >= k))
    if min(axes, default=k) >= k:
        return principal
    if count.real >= k:
        return [Verdict("real", tr("The {k} components that were rotated are all real.", k=k)), *principal]
    if not count.reached_noise:
        return [
            Verdict("untested", tr("Not all of the {k} components that were rotated could be tested.", k=k)),
            *principal,
        ]
    text = tr("{k} components are rotated. Rotating more than the real ones splits real factors.", k=k)
    return [Verdict("uncertain", sentences([*count_sentences(analysis), text])), *principal]


def needs_action(advice: Advice, analysis: Analysis, axes: Sequence[int]) -> bool:
    """Whether all that is on show may be noise, or more components were rotated than are real."""
    k, count = analysis.ordination.n_rotated, count_of(analysis)
    if any(axis < k for axis in axes):
        return count.real < k and count.reached_noise
    return all(is_noise(advice, analysis, axis) for axis in axes)


def angles_in_words(advice: Advice, analysis: Analysis, axes: Iterable[int]) -> list[str]:
    """How well the directions of the real ones among these principal axes are known."""
    if not advice.checks:
        return []
    analysis, checks = analysis.unrotated, advice.checks[analysis.recipe.scale]
    real = [axis for axis in sorted(set(axes)) if axis < min(count_of(analysis).real, len(checks.bootstrap.angles))]
    angles = [f"{analysis.ordination.name(axis)} ±{max(checks.bootstrap.angles[axis], 1):.0f}°" for axis in real]
    small = [analysis.ordination.name(axis) for axis in real if axis >= checks.parallel]
    return [
        *([tr("Uncertainty of direction: {angles}.", angles=listing(angles, 10))] if angles else []),
        *([tr("Real, but small: {axes}.", axes=listing(small, 10))] if small else []),
    ]


def is_noise(advice: Advice, analysis: Analysis, axis: int) -> bool:
    judged = 0 if axis < analysis.ordination.n_rotated else axis
    return verdict_code(advice, analysis, judged) == "noise" and not _groups_along(analysis, axis)


def _groups_along(analysis: Analysis, axis: int) -> list[str]:
    """The count looks only at shared variance, and one variable alone can still separate groups."""
    tested = association_tests(analysis).p.items()
    return analysis.table.titles(
        j for j, p in tested if analysis.roles.of_column[j] == "group" and axis < len(p) and p[axis] <= CLEAR
    )


def count_sentences(analysis: Analysis) -> list[str]:
    if analysis.design.position is not None:
        return [tr("No component is judged: neighbouring pixels are not independent. Look at each in the Map view.")]
    if kind := raw_kind(analysis):
        return [tr(_WHY_NO_COUNT[kind]), tr("Apply the usual steps, or decline them, to see how many are real.")]
    method, count = analysis.model.method, count_of(analysis)
    if method.why_unjudged:
        return [tr(method.why_unjudged)]
    if worded := method.count_in_words(analysis.preparation.data, count):
        return worded
    if analysis.design.weights is not None and not (analysis.design.subject is None and analysis.design.time is None):
        return [tr("No component is judged: the count cannot take weights together with subjects or time.")]
    if not count.noise_levels:
        return [tr("The table is too small to test which components are real.")]
    if not count.real:
        found = [tr("No component is shown to be more than noise.")]
    elif count.reached_noise or count.real >= analysis.model.rank:
        found = [tr_n("{n} component is real.", "{n} components are real.", count.real)]
    else:
        found = [
            tr_n(
                "{n} component is real; the test cannot go further.",
                "{n} components are real; the test cannot go further.",
                count.real,
            )
        ]
    if (most := method.most_counted_rows) and analysis.model.n_rows > most:
        found.append(tr("Components were counted on {n} random rows.", n=f"{most:,}"))
    if count.basis != "rows":
        found.append(tr(_COUNTED_ON[count.basis]))
    if (
        method.takes_scaling
        and analysis.recipe.scale != "standard"
        and (more := count_of(analysis, "standard").real) > count.real
    ):
        found.append(tr("Standardised, the count is {count}: here, wide variables may hide the others.", count=more))
    return found


def which_to_report(analysis: Analysis, advice: Advice | None) -> list[str]:
    """One sentence, where parallel analysis and the count disagree."""
    checks = advice.checks.get(analysis.recipe.scale) if advice else None
    if checks is None or not (count := count_of(analysis)).noise_levels:
        return []
    real, parallel = count.real, min(checks.parallel, analysis.model.rank)
    if parallel > real and count.reached_noise:
        text = mark("Report {real}, not the {parallel} of parallel analysis: no more are shown to be real.")
    elif 0 < parallel < real and is_questionnaire(analysis):
        text = mark(
            "For a questionnaire, report the {parallel} of parallel analysis: the rest of the {real} are real, but "
            "too small to make scales."
        )
    elif parallel < real:
        text = mark("Report {real}, not the {parallel} of parallel analysis, which misses small components.")
    else:
        return []
    return [tr(text, real=real, parallel=parallel)]
