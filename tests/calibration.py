"""How often the verdicts are right, on tables whose truth is known. The tests draw few; the benchmark draws many."""

import numpy as np
import pandas as pd
from support import analysis_of

from pcaviewer.engine.checks.associations import association_tests
from pcaviewer.engine.checks.bootstrap import bootstrap, draw_resamples
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.fit.projection import project
from pcaviewer.engine.methods.pca import PCA
from pcaviewer.files.reading import read_in_memory
from pcaviewer.results.verdicts import STEADY_DEGREES, count_of


def pattern(p, strengths):
    """Each variable belongs to one factor, in turn. One row for each factor."""
    return np.array([strength * (np.arange(p) % len(strengths) == j) for j, strength in enumerate(strengths)]).reshape(
        -1, p
    )


def sample(random, n, loadings):
    """Variables of unit variance."""
    own = np.sqrt(1 - (loadings**2).sum(axis=0)) * random.standard_normal((n, loadings.shape[1]))
    return random.standard_normal((n, len(loadings))) @ loadings + own


def factors(n, p, *strengths):
    return lambda random: sample(random, n, pattern(p, strengths))


def changed(make, change):
    return lambda random: change(random, make(random))


def long_tails(random, values):
    return values * np.sqrt(5 / random.chisquare(5, (len(values), 1)))


def holes(random, values):
    return np.where(random.random(values.shape) < 0.15, np.nan, values)


def ratings(spread):
    return lambda random, values: np.clip(np.round(3 + values + spread * random.uniform(-1, 1, values.shape[1])), 1, 5)


def behind_size(random):
    return sample(random, 250, np.vstack([np.full(15, 0.8), pattern(15, (0.35, 0.35, 0))[:2]]))


def spectra(bands):
    def make(random):
        at = np.linspace(0, 1, 120)
        shapes = np.exp(-(((at - np.array([[0.2], [0.55], [0.8]])) / 0.09) ** 2))[:bands]
        noise = np.array([np.convolve(row, np.ones(5), "valid") for row in random.normal(0, 0.02, (40, 124))])
        values = random.standard_normal((40, bands)) * [2, 1, 0.5][:bands] @ shapes + noise
        return pd.DataFrame(values, columns=[f"{400 + 3 * j} nm" for j in range(120)])

    return make


CENTRED, LOG_RATIOS = {"scale": "none"}, {"scale": "none", "transforms": ["clr"]}
SCENARIOS = {
    "noise, 100 × 10": (factors(100, 10), 0, {}),
    "noise, 15 × 6": (factors(15, 6), 0, {}),
    "noise, 25 × 250": (factors(25, 250), 0, {}),
    "noise, long tails": (changed(factors(150, 15), long_tails), 0, {}),
    "noise, skewed": (changed(factors(100, 12), lambda _, values: np.exp(values)), 0, {}),
    "noise, gaps": (changed(factors(100, 10), holes), 0, {}),
    "noise, log-ratios": (changed(factors(100, 10), lambda _, values: np.exp(values)), 0, LOG_RATIOS),
    "noise, smooth spectra": (spectra(0), 0, CENTRED),
    "three factors": (factors(200, 12, 0.8, 0.7, 0.6), 3, {}),
    "three weak factors": (factors(200, 15, 0.5, 0.45, 0.45), 3, {}),
    "two factors, 40 rows": (factors(40, 10, 0.75, 0.7), 2, {}),
    "three factors, 30 × 240": (factors(30, 240, 0.7, 0.6, 0.5), 3, {}),
    "two behind a size factor": (behind_size, 3, {}),
    "unequal spreads, centred": (
        changed(factors(200, 12, 0.8, 0.7), lambda _, values: values * np.linspace(1, 2, 12)),
        2,
        CENTRED,
    ),
    "three factors, long tails": (changed(factors(200, 15, 0.8, 0.7, 0.7), long_tails), 3, {}),
    "three factors, gaps": (changed(factors(150, 12, 0.8, 0.7, 0.7), holes), 3, {}),
    "two factors, log-ratios": (
        changed(factors(150, 12, 0.8, 0.7, 0), lambda _, values: np.exp(values)),
        2,
        LOG_RATIOS,
    ),
    "ratings": (changed(factors(300, 16, 0.7, 0.7, 0.6, 0.6), ratings(0.5)), 4, {}),
    "skewed ratings": (changed(factors(300, 12, 0.8), ratings(2)), 1, {}),
    "three bands in spectra": (spectra(3), 3, CENTRED),
}


def generators(tables, seed):
    return (np.random.default_rng([seed, index]) for index in range(tables))


def count_right(name, tables, seed=0):
    make, truth, recipe = SCENARIOS[name]
    return np.mean([count_of(analysis_of(make(random), **recipe)).real == truth for random in generators(tables, seed)])


def new_rows_flagged(n, p, tables, seed=0, gaps=False):
    def flagged(random):
        values = factors(n + 200, p, 0.8, 0.7, 0.6)(random)
        analysis = analysis_of(holes(random, values[:n]) if gaps else values[:n], components=3)
        return np.mean(analysis.past_limits(project(analysis.model, read_in_memory(values[n:], ImportOptions()))) > 0)

    return np.mean([flagged(random) for random in generators(tables, seed)])


def _batch(random, kind, n, p):
    values = factors(n, p, 0.8, 0.7, 0.6)(random)
    if kind == "triplicates":
        values = np.repeat(values[: n // 3], 3, axis=0) + random.normal(0, 0.3, (n, p))
    if kind == "series":
        for row in range(1, n):
            values[row] = 0.7 * values[row - 1] + 0.71 * values[row]
    frame = pd.DataFrame(np.exp(values) if kind == "skewed" else values).add_prefix("v")
    if kind == "triplicates":
        return frame.assign(subject=[f"s{row // 3}" for row in range(n)])
    return frame.assign(date=pd.date_range("2020-01-01", periods=n)) if kind == "series" else frame


def shift_called(kind, n, p, tables, seed=0, shift=0.0, moved_rows=30):
    """Of batches of 30 new rows, of which some are moved by `shift` standard deviations in a third of the variables."""

    def called(random):
        frame = _batch(random, kind, n + 30, p)
        columns = [f"v{j}" for j in range(0, p, 3)]
        frame.loc[n + 30 - moved_rows :, columns] += shift * frame[columns].std()
        analysis = analysis_of(frame[:n], components=3)
        new = project(analysis.model, read_in_memory(frame[n:].reset_index(drop=True), ImportOptions()))
        return analysis.shift_in_words(new) is not None

    return np.mean([called(random) for random in generators(tables, seed)])


def with_a_cluster(random, size=12):
    values = factors(120, 12, 0.8, 0.7, 0.7)(random)
    values[:size] = 0.3 * values[:size] + 2.4 * random.choice([-1, 1], 12)
    return values


def cluster_flagged(tables, seed=0, **recipe):
    """The shares of the cluster, and of the other rows."""
    fits = [analysis_of(with_a_cluster(random), components=3, **recipe) for random in generators(tables, seed)]
    flags = np.array([analysis.past_limits(analysis.scored) > 0 for analysis in fits])
    return flags[:, :12].mean(), flags[:, 12:].mean()


def called_associated(shift, tables, seed=0):
    """The share of tables in which any of six columns is. `shift` is how far the first one's groups lie apart."""

    def called(random):
        groups = {f"g{size}": random.permutation(np.arange(48) % size) for size in (2, 3, 6)}
        values = factors(48, 12, 0.8, 0.7, 0.7)(random) + shift * np.outer(groups["g2"], pattern(12, (1, 0, 0))[0])
        others = {f"x{j}": random.standard_normal(48) for j in range(3)}
        frame = pd.DataFrame(values).add_prefix("v").assign(**others, **groups)
        analysis = analysis_of(
            frame, components=3, roles=dict.fromkeys(groups, "group") | dict.fromkeys(others, "unused")
        )
        return min(p.min() for p in association_tests(analysis).p.values()) <= 0.05

    return np.mean([called(random) for random in generators(tables, seed)])


def truth_covered(n, p, tables, seed=0):
    """The steady axes; how often the true one lies within the angle, and a true correlation within its interval."""
    loadings = pattern(p, (0.9, 0.65, 0.4))
    covariance = loadings.T @ loadings
    np.fill_diagonal(covariance, 1)
    variances, axes = (part[..., :-3:-1] for part in np.linalg.eigh(covariance))
    angles, intervals, resamples = [], [], draw_resamples(Design(n))
    for random in generators(tables, seed):
        values = sample(random, n, loadings)
        resampled, ordination = bootstrap(values, resamples, PCA(), 2), analysis_of(values).ordination
        for j in np.flatnonzero(resampled.angles <= STEADY_DEGREES):
            cosine = ordination.weights[:, j] @ axes[:, j]
            scores = [(values - values.mean(axis=0)) @ axis for axis in (ordination.weights[:, j], axes[:, j])]
            judged = np.corrcoef(scores)[0, 1] if p > n else cosine
            angles.append(np.degrees(np.arccos(abs(judged))) <= resampled.angles[j])
            errors = np.abs(np.sign(cosine) * ordination.correlations[:, j] - axes[:, j] * np.sqrt(variances[j]))
            intervals.append(np.mean(errors <= resampled.margins["correlations"][:, j]))
    return len(angles), np.mean(angles), np.mean(intervals)
