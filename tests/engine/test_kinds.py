"""Kinds of data: when one is proposed, which columns its recipe takes, and what its steps compute."""

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import quad
from scipy.optimize import minimize
from support import analysis_of, factors, said, table_of

import pcaviewer
from pcaviewer.engine.fit.fitting import analyse
from pcaviewer.engine.fit.proposal import kind_of, proposed_kind
from pcaviewer.engine.prepare.steps.vst import StabiliseVariance, dispersion_trend
from pcaviewer.files.samples import SAMPLES
from pcaviewer.project.document import Document
from pcaviewer.project.keywords import applied

RANDOM = np.random.default_rng(3)
ELEMENTS = ["Al_ppm", "Ca_ppm", "Fe_ppm", "Zn_ppm", "rest_ppm"]


def amounts(n, p, size=0.0, level=5.0):
    return np.exp(RANDOM.normal(RANDOM.normal(level, 1, p), 0.3, (n, p)) + RANDOM.normal(0, size, (n, 1)))


def named(values, prefix="v"):
    return pd.DataFrame(values).add_prefix(prefix)


def reads(n=8, p=1500):
    means = np.exp(RANDOM.normal(3, 2, p))
    return RANDOM.poisson(RANDOM.gamma(20, means / 20, (n, p)))


def ability(n=60, p=6):
    return RANDOM.normal(size=(n, 1)) + RANDOM.normal(0, 0.4, (n, p))


DILUTED = named(amounts(24, 8, size=1))
SOIL = pd.DataFrame(amounts(40, 5), columns=ELEMENTS).assign(pH=RANDOM.normal(6, 1, 40), rain=amounts(40, 1))
SHARES = named(100 * RANDOM.dirichlet([2, 3, 4, 5], 40)).round(1).assign(rain=amounts(40, 1))
ANSWERS = named(np.clip(np.round(3.5 + factors(200, 10)), 1, 6), "Q").assign(
    education=RANDOM.integers(1, 6, 200), commute=RANDOM.integers(5, 90, 200), car=RANDOM.integers(0, 2, 200)
)
ALONG = np.linspace(0, 1, 25)[:, None] - RANDOM.random(30)
PLANTS = named(RANDOM.poisson(amounts(25, 30, level=2) * np.exp(-((ALONG / RANDOM.uniform(0.05, 0.4, 30)) ** 2))))
KNOWN_KINDS = {name: (SAMPLES[name].path, name) for name in ("counts", "metabolites", "spectra")}
KNOWN_KINDS |= {name: (SAMPLES[name].path, None) for name in ("wine", "penguins", "sunset")}
KNOWN_KINDS |= {
    "shares": (SHARES, "composition"),
    "soil": (SOIL, "composition"),
    "answers": (ANSWERS, "questionnaire"),
    "plants": (PLANTS, "species"),
    "reads": (named(reads()), "counts"),
    "normal": (factors(30, 40) + 50, None),
    "spending": (named(amounts(24, 220, level=7).round(), "item"), None),
    "rates": (named(amounts(30, 12)).add_suffix(" rate"), None),
    "letters": (pd.DataFrame(amounts(30, 5), columns=list("BCFHK")), None),
}


def fitted(data, **keywords):
    table = table_of(data.to_csv(index=False))
    return analyse(table, applied(Document.of(table), keywords).recipe)


@pytest.mark.parametrize("name", KNOWN_KINDS)
def test_a_kind_is_proposed_only_on_its_own_evidence(name):
    data, kind = KNOWN_KINDS[name]
    assert proposed_kind(analysis_of(data, components=2)) == kind


def test_a_declined_kind_changes_nothing_and_is_not_proposed_again():
    declined = fitted(SOIL, kind="none")
    assert kind_of(declined) is None and not said(declined, "suggest-kind")
    assert list(declined.model.variables) == list(SOIL) and not declined.recipe.steps


@pytest.mark.parametrize(
    ("data", "kind", "others"),
    [
        (SOIL, "composition", ["pH", "rain"]),
        (SHARES, "composition", ["rain"]),
        (DILUTED.assign(depth=np.sin(range(24)) + 2), "composition", ["depth"]),
        (ANSWERS, "questionnaire", ["education", "commute", "car"]),
    ],
)
def test_a_recipe_takes_only_its_own_columns(data, kind, others):
    analysis = fitted(data, kind=kind, include=[])
    assert list(analysis.model.variables) == [name for name in data if name not in others]
    assert others[0] in said(analysis, "columns-supplementary") and not said(analysis, "columns-excluded")
    assert others[0] in fitted(data, kind=kind, include=others[:1]).model.variables


def test_another_kind_takes_back_what_the_first_set_aside():
    document = applied(Document.of(table_of(SOIL.to_csv(index=False))), {"kind": "composition"})
    assert document.recipe.roles and not applied(document, {"kind": "metabolites"}).recipe.roles


def test_a_batch_is_removed_before_the_genes_are_chosen():
    data = named(reads(8, 40)).assign(day=list("ab") * 4)
    steps = fitted(data, kind="counts", transforms=["batch:day"], components=2).recipe.steps
    assert [step.name for step in steps] == ["size-factors", "vst", "batch", "top"]


def test_the_trend_of_dispersions_is_the_gamma_likelihoods_maximum_without_the_outliers():
    means = np.exp(RANDOM.uniform(2, 8, 400))
    dispersions = (0.05 + 2 / means) * RANDOM.gamma(4, 1 / 4, 400)

    def deviance(logarithms):
        trend = np.exp(logarithms[0]) + np.exp(logarithms[1]) / means
        return (dispersions / trend + np.log(trend)).sum()

    best = np.exp(minimize(deviance, [-2, 0], method="Nelder-Mead", options={"xatol": 1e-8}).x)
    assert dispersion_trend(np.append(means, 500), np.append(dispersions, 5)) == pytest.approx(best, rel=1e-5)


def test_vst_is_the_integral_of_one_over_the_deviation():
    a, b, counts = 0.05, 2.0, np.array([[0.0, 1, 10, 1000]])
    found = StabiliseVariance().compute({"trend": np.array([a, b])}, counts)[0]
    areas = [quad(lambda x: ((1 + b) * x + a * x * x) ** -0.5, 0, count)[0] for count in counts[0]]
    assert found - found[0] == pytest.approx(np.array(areas) * np.sqrt(a) / np.log(2))


def test_vst_gives_low_and_high_counts_a_like_spread():
    counts = reads(30)
    prepared = analysis_of(named(counts), transforms=["vst"], components=2).preparation
    spread, means = prepared.matrix.take().std(axis=0), counts.mean(axis=0)[prepared.variables]
    assert np.median(spread[(means > 2) & (means < 6)]) == pytest.approx(np.median(spread[means > 200]), rel=0.15)


@pytest.mark.parametrize("step", ["sqrt", "hellinger", "vst"])
def test_roots_take_zeros_and_refuse_negative_values(step):
    assert np.isfinite(analysis_of(PLANTS, transforms=[step], components=2).preparation.matrix.take()).all()
    with pytest.raises(pcaviewer.InputError, match="negative values in v0"):
        analysis_of(PLANTS.assign(v0=PLANTS["v0"] - 1), transforms=[step])


def test_a_variable_that_is_hardly_detected_in_the_fitted_rows_is_left_out():
    data = DILUTED[:20].assign(lead=["<0.1"] * 16 + ["0.4", "0.9", "0.3", "0.7"])
    assert "lead" in fitted(data).model.variables
    fewer = fitted(data, exclude_rows=[20])
    assert "lead" not in fewer.model.variables and "lead" in said(fewer, "undetected-variable")
    assert "lead" in fitted(data, exclude_rows=[20], keep_undetected=True).model.variables


def test_dilution_is_noticed_until_it_is_removed():
    assert said(analysis_of(DILUTED, transforms=["log10"]), "follows-row-total")
    assert not said(analysis_of(DILUTED, transforms=["pqn", "log10"]), "follows-row-total")
    assert not said(analysis_of(DILUTED, transforms=["log10"], same_unit="no"), "follows-row-total")


@pytest.mark.parametrize(
    "values",
    [
        np.clip(50 + 22 * ability(), 0, 100).round(),
        np.clip(2 + ability(p=4), 0, 4).round(),
        1.0 * (ability() > 0),
        200 + 20 * ability(),
    ],
    ids=["marks", "ratings", "yes and no", "like totals"],
)
def test_a_general_factor_is_no_dilution(values):
    assert not said(analysis_of(named(values), components=2), "follows-row-total")
