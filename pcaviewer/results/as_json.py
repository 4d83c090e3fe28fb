"""An analysis and its advice as plain values, for programs."""

import numpy as np
from msgspec.structs import asdict

from pcaviewer.engine.checks.advice import Advice
from pcaviewer.engine.checks.associations import association_tests, associations
from pcaviewer.engine.checks.permutation import PValue
from pcaviewer.engine.checks.suitability import Suitability, suitability
from pcaviewer.engine.checks.whole_table import Effect, group_tests
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.arch import has_arch
from pcaviewer.engine.fit.cluster_count import cluster_count
from pcaviewer.engine.fit.proposal import kind_of
from pcaviewer.results.axes_in_words import axes_in_words
from pcaviewer.results.design_in_words import assumed_columns, design_line
from pcaviewer.results.findings import Purpose, all_findings, recommend, rule_counts, wobble_degrees
from pcaviewer.results.outliers_in_words import outlier_numbers
from pcaviewer.results.verdicts import stated_count, verdict_code


def _associations_json(analysis: Analysis) -> list[dict[str, object]]:
    """For each column: the component with the least p, and of those the strongest. Components count from 1."""
    measured, tested, rows = associations(analysis), association_tests(analysis).p, list[dict[str, object]]()
    for at, column in enumerate(measured.columns.tolist()):
        if (p := tested.get(column)) is not None:
            axis = int(np.lexsort((-np.abs(measured.values[at, : len(p)]), p))[0])
            strength = {
                "measure": measured.measures[at],
                "value": float(measured.values[at, axis]),
                "chance": float(measured.chance[at]),
            }
            rows.append(
                {"column": analysis.table.columns[column].name, "component": axis + 1, "p": float(p[axis]), **strength}
            )
    return rows


def _group_tests_json(analysis: Analysis) -> list[dict[str, object]]:
    def figures(effect: Effect, p: PValue | None) -> dict[str, object]:
        return {**asdict(effect), "p": p and p.value, "p_is_bound": bool(p and p.is_bound)}

    return [
        {
            "column": analysis.table.columns[column].name,
            **figures(test.effect, test.p),
            "spread_p": test.spread_p and test.spread_p.value,
            "pairs": [{"groups": list(pair.groups), **figures(pair.effect, pair.p)} for pair in test.pairs],
        }
        for column, test in group_tests(analysis).of_column.items()
    ]


def _matrix_advice_json(analysis: Analysis, purpose: Purpose) -> dict[str, object]:
    suited, real = suitability(analysis.preparation.data), stated_count(analysis)
    return {
        "kmo": suited.kmo if isinstance(suited, Suitability) else None,
        "bartlett_chi2": suited.chi2 if isinstance(suited, Suitability) else None,
        "axes": axes_in_words(analysis, None),
        "components": {"real": real, **rule_counts(analysis, None)},
        "findings": all_findings(None, analysis, purpose),
    }


def advice_json(analysis: Analysis, advice: Advice | None, purpose: Purpose) -> dict[str, object]:
    """A matrix has no rows to check, and so no `advice`."""
    if advice is None:
        return _matrix_advice_json(analysis, purpose)
    model = analysis.model
    dominant, accuracy = analysis.dominant_variable, advice.accuracy
    suited = (
        suitability(analysis.preparation.data) if advice.checks or analysis.recipe.correlation != "pearson" else None
    )
    return {
        "kmo": suited.kmo if isinstance(suited, Suitability) else None,
        "bartlett_chi2": suited.chi2 if isinstance(suited, Suitability) else None,
        "axes": axes_in_words(analysis, advice),
        "components": {"real": stated_count(analysis), **rule_counts(analysis, advice)},
        "verdicts": [verdict_code(advice, analysis, axis) for axis in range(model.rank)],
        "associations": _associations_json(analysis),
        "group_tests": _group_tests_json(analysis),
        "outliers": outlier_numbers(analysis) if advice.checks else None,
        "clusters": None if analysis.cluster_column is None else cluster_count(analysis),
        "arch": has_arch(analysis),
        **wobble_degrees(advice, analysis),
        "dominant_variable": None if dominant is None else model.variables[dominant],
        "recommended_scale": recommend(analysis, purpose, advice)[0] if advice.checks else None,
        "accuracy": accuracy
        and {
            "none": float(accuracy.centred[model.k - 1]),
            "standard": float(accuracy.standardised[model.k - 1]),
            "largest_group": accuracy.largest_group,
        },
        "findings": all_findings(advice, analysis, purpose),
    }


def analysis_json(analysis: Analysis, advice: Advice | None, purpose: Purpose) -> dict[str, object]:
    model, principal = analysis.model, analysis.model.principal
    found: dict[str, object] = {
        "method": model.method.name,
        "kind": kind_of(analysis),
        "design": dict[str, object](assumed_columns(analysis).items(), text=design_line(analysis)),
        "n_rows": model.n_rows,
        "variables": analysis.table.names(np.unique(analysis.variable_columns)),
        "features": list(model.variables),
        "eigenvalues": principal.eigenvalues.tolist(),
        "explained_variance_ratio": principal.shares.tolist(),
        "singular_values": principal.singular_values.tolist(),
    }
    if principal.has("loadings"):
        found["components"] = principal.directions[:, : model.k].T.tolist()
    if principal.has("correlations"):
        found["correlations"] = principal.correlations[:, : model.k].T.tolist()
    if analysis.table.holds_covariances:
        found |= {"n_rows": analysis.recipe.cases, "advice": _matrix_advice_json(analysis, purpose)}
    if not principal.has("loadings"):
        found["negative_eigenvalues"] = (principal.negative_squares / principal.variance_divisor).tolist()
    if principal.has("projection"):
        found |= {
            "mean": principal.mean.tolist(),
            "scale": principal.scale.tolist(),
            "t2_limit": analysis.limits.t2,
            "q_limit": analysis.limits.q,
            "new_t2_limit": analysis.limits_for_new_rows().t2,
            "new_q_limit": analysis.limits_for_new_rows().q,
        }
    if k := analysis.ordination.n_rotated:
        found["rotated_loadings"] = analysis.ordination.loadings[:, :k].T.tolist()
    if analysis.recipe.rotate in ("promax", "oblimin"):
        found["component_correlations"] = analysis.ordination.between.tolist()
    if advice is not None:
        found["advice"] = advice_json(analysis, advice, purpose)
    return found
