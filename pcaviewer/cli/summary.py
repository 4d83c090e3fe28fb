"""What the commands print: a summary to read, or JSON."""

import unicodedata

import numpy as np
from msgspec.structs import asdict

from pcaviewer.base.abridge import columns_of
from pcaviewer.base.arrays import Floats, largest
from pcaviewer.base.language import percent, sentences, shorten, tr
from pcaviewer.base.notices import Notice
from pcaviewer.engine.checks.advice import Advice
from pcaviewer.engine.checks.associations import association_tests, associations
from pcaviewer.engine.checks.permutation import PValue
from pcaviewer.engine.checks.suitability import Suitability, suitability
from pcaviewer.engine.checks.whole_table import Effect, group_tests
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.arch import has_arch
from pcaviewer.engine.fit.cluster_count import cluster_count
from pcaviewer.engine.fit.model import component_name
from pcaviewer.engine.fit.proposal import kind_of
from pcaviewer.project.reproduce import flag_words
from pcaviewer.results.axes_in_words import axes_in_words, clusters_in_words
from pcaviewer.results.describe import preprocessing
from pcaviewer.results.design_in_words import assumed_columns, design_line, design_sentence
from pcaviewer.results.findings import Purpose, all_findings, recommend, rule_counts, wobble_degrees
from pcaviewer.results.frame import Frame
from pcaviewer.results.glossary import cell_texts, for_people, heading
from pcaviewer.results.outliers_in_words import outlier_numbers
from pcaviewer.results.scales import scales_in_words
from pcaviewer.results.tables import varimax_frame
from pcaviewer.results.verdicts import stated_count, verdict_code

_MOST_LINES = 20


def for_terminal(text: str) -> str:
    """Control characters in a file must not steer the terminal."""
    return "".join(char if char == "\n" or unicodedata.category(char) != "Cc" else "\ufffd" for char in text)


def aligned_text(rows: list[list[str]]) -> str:
    widths = [max(map(columns_of, column)) for column in zip(*rows, strict=True)]
    pads = [[" " * (width - columns_of(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows]
    return "\n".join(
        "  ".join(
            pad + cell if index else cell + pad for index, (cell, pad) in enumerate(zip(row, row_pads, strict=True))
        ).rstrip()
        for row, row_pads in zip(rows, pads, strict=True)
    )


def frame_text(frame: Frame) -> str:
    top = frame.take(slice(_MOST_LINES))
    columns = [cell_texts(top, j) for j in range(len(top.names))]
    rest = ["\n" + tr("… and {count} more rows", count=f"{len(frame) - len(top):,}")] if len(frame) > len(top) else []
    return "".join(
        [
            aligned_text(
                [[shorten(heading(frame, j)[0]) for j in range(len(columns))], *map(list, zip(*columns, strict=True))]
            ),
            *rest,
        ]
    )


def _strongest(analysis: Analysis, title: str, values: Floats) -> list[str]:
    kept = values[:, : min(analysis.model.k, 10)]
    shown = np.sort(largest(np.abs(kept).max(axis=1), _MOST_LINES))
    rows = [["", *analysis.model.principal.names(kept.shape[1])]] + [
        [shorten(analysis.variable_titles[j]), *(f"{value:.3f}" for value in kept[j])] for j in shown
    ]
    cut = tr("The {shown} strongest of {total} variables are shown.", shown=len(shown), total=f"{len(kept):,}")
    return [f"{title}\n{aligned_text(rows)}", *[cut] * (len(shown) < len(kept))]


def summary(analysis: Analysis, advice: Advice | None, purpose: Purpose) -> str:
    model = analysis.model
    running = np.cumsum(model.principal.shares)
    variance = [["", tr("Eigenvalue"), tr("Share"), tr("Cumulative"), ""]] + [
        [
            component_name(j),
            f"{model.principal.eigenvalues[j]:.5g}",
            percent(model.principal.shares[j]),
            percent(running[j]),
            tr("kept") * (j < model.k),
        ]
        for j in range(min(model.rank, max(model.k + 1, 10)))
    ]
    parts = [f"{sentences(preprocessing(analysis))}\n{design_sentence(analysis)}", aligned_text(variance)]
    if model.principal.has("loadings"):
        parts += _strongest(analysis, tr("Weight (unit eigenvector)"), model.principal.directions)
    elif model.principal.has("correlations"):
        parts += _strongest(analysis, tr("Correlation with the scores"), model.principal.correlations)
    if analysis.recipe.rotate != "none":
        parts.append(f"{tr('Rotated loadings')}\n{frame_text(for_people(varimax_frame(analysis), analysis))}")
    if analysis.cluster_column is not None:
        parts.append("\n".join(clusters_in_words(analysis)))
    if advice is not None or analysis.table.holds_covariances:
        found = [*axes_in_words(analysis, advice), *scales_in_words(analysis)]
        parts.append("\n".join([tr("Findings"), *(f"- {words}" for words in found)]))
        parts.append(
            "\n".join([tr("Advice"), *(f"- {finding}" for finding in all_findings(advice, analysis, purpose))])
        )
    return "\n\n".join(parts)


def notices_json(notices: list[Notice]) -> list[dict[str, object]]:
    return [
        {
            "code": notice.code,
            "level": notice.level,
            "message": notice.message,
            "remedies": [list(flag_words(remedy.keywords)) for remedy in notice.remedies],
        }
        for notice in notices
    ]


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
        dominant, accuracy = analysis.dominant_variable, advice.accuracy
        suited = (
            suitability(analysis.preparation.data)
            if advice.checks or analysis.recipe.correlation != "pearson"
            else None
        )
        found["advice"] = {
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
    return found
