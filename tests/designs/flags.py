"""Tables whose clusters, outliers and arch are known, and whether each verdict on them is right."""

import numpy as np
import pandas as pd
from calibration import factors
from support import analysis_of

from pcaviewer.engine.checks.outliers import outliers
from pcaviewer.engine.fit.arch import has_arch
from pcaviewer.engine.fit.cluster_count import cluster_count


def plain(random, n=100, p=12):
    return factors(n, p, 0.7, 0.7, 0.7)(random)


def framed(values, **columns):
    return pd.DataFrame(values).add_prefix("v").assign(**columns)


def skewed(random, n=100, p=12):
    return np.exp(0.8 * plain(random, n, p))


def long_tailed(random, n=100, p=12):
    """Student's t with 4 degrees of freedom."""
    return plain(random, n, p) / np.sqrt(random.chisquare(4, (n, 1)) / 4)


def long_tailed_cells(random):
    return factors(100, 12, 0.7, 0.7, 0.7)(random) + 0.7 * random.standard_t(4, (100, 12))


def with_a_rare_group(random):
    rare = np.arange(120) < 15
    return framed(plain(random, 120) + np.outer(rare, random.normal(0, 1.5, 12)), kind=np.where(rare, "rare", "usual"))


def in_batches(random):
    batch = np.repeat([0, 1, 2], [50, 40, 10])
    return framed(plain(random) + random.normal(0, 2, (3, 12))[batch], batch=[f"B{code}" for code in batch])


def replicated(random, subjects=30):
    subject = np.repeat(np.arange(subjects), 4)
    values = plain(random, subjects)[subject] + 0.3 * plain(random, len(subject))
    return framed(values, subject=[f"S{code}" for code in subject])


def walking(random):
    return framed(plain(random, 150).cumsum(axis=0), date=pd.date_range("2020-01-01", periods=150))


def lumps(random, count, n=120, p=10, apart=7):
    centres = np.linalg.qr(random.standard_normal((p, count)))[0].T * apart / np.sqrt(2)
    return centres[np.arange(n) % count] + random.standard_normal((n, p))


def species(random, gradients=1, n=60, p=30):
    """Each is most abundant at its own place along the gradients."""
    sites, peaks = random.uniform(0, 10, (n, 1, gradients)), random.uniform(0, 10, (p, gradients))
    return random.poisson(30 * np.exp(-((sites - peaks) ** 2).sum(axis=2) / (4.5 * gradients))).astype(float)


def habitats(random):
    return random.poisson(20 * (np.arange(60)[:, None] % 3 == np.arange(30) % 3) + 0.2).astype(float)


def with_strays(random, n=100, p=12, far=10):
    """The first three rows lie `far` deviations out, each its own way."""
    values, ways = plain(random, n, p), random.standard_normal((3, p))
    values[:3] += far * ways / np.linalg.norm(ways, axis=1, keepdims=True)
    return values


def with_a_far_cluster(random, size):
    """The first rows lie together, 8 deviations out."""
    values, way = plain(random), random.standard_normal(12)
    values[:size] = 0.3 * values[:size] + 8 * way / np.linalg.norm(way)
    return values


def any_called(make):
    return lambda random: len(outliers(analysis_of(make(random), components=3)).rows) > 0


def share_called(make, planted):
    return lambda random: np.isin(range(planted), outliers(analysis_of(make(random), components=3)).rows).mean()


def share_set_aside(size):
    def share(random):
        analysis = analysis_of(with_a_far_cluster(random, size), components=3, robust=True)
        return 1 - np.isin(range(size), analysis.fitted.rows).mean()

    return share


def clusters_right(make, truth):
    return lambda random: cluster_count(analysis_of(make(random), clusters="auto")) == truth


def arch_seen(make):
    return lambda random: has_arch(analysis_of(make(random), components=2))


CLEAN = {
    "normal": plain,
    "large": lambda random: plain(random, 2000),
    "small": lambda random: plain(random, 30),
    "wide": lambda random: plain(random, 40, 300),
    "skewed": skewed,
    "skewed and wide": lambda random: skewed(random, 40, 300),
    "long-tailed rows": long_tailed,
    "long-tailed cells": long_tailed_cells,
    "a rare group": with_a_rare_group,
    "batches": in_batches,
    "replicates": replicated,
    "random walks": walking,
}
PLANTED = {
    "three strays": (with_strays, 3),
    "three strays, skewed": (lambda random: np.exp(0.8 * with_strays(random)), 3),
    "three strays, wide": (lambda random: with_strays(random, 40, 300, 25), 3),
    "a cluster of 10 %": (lambda random: with_a_far_cluster(random, 10), 10),
    "a cluster of 20 %": (lambda random: with_a_far_cluster(random, 20), 20),
}
CLUSTERED = {
    "one, normal": (plain, 1),
    "one, skewed": (skewed, 1),
    "one, long tails": (long_tailed, 1),
    "one, replicates": (replicated, 1),
    "one, random walks": (walking, 1),
    "one, a gradient": (species, 1),
    "two": (lambda random: lumps(random, 2), 2),
    "four": (lambda random: lumps(random, 4), 4),
    "three, wide": (lambda random: lumps(random, 3, 45, 200, 12), 3),
}
RATES = {
    **{f"clean tables with an outlier, {name}": any_called(make) for name, make in CLEAN.items()},
    **{f"outliers found, {name}": share_called(*case) for name, case in PLANTED.items()},
    "outliers set aside by the robust fit, a cluster of 20 %": share_set_aside(20),
    **{f"clusters right, {name}": clusters_right(*case) for name, case in CLUSTERED.items()},
    "arch seen, one gradient": arch_seen(species),
    "arch seen, two gradients": arch_seen(lambda random: species(random, 2)),
    "arch seen, three habitats": arch_seen(habitats),
}
