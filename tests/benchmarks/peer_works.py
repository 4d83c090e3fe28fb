"""What `peers.py` times. Each work makes its data and gives both sides, which return numbers that should agree."""

import numpy as np
import pandas as pd
from PIL import Image
from scipy.spatial.distance import pdist, squareform

import pcaviewer
from pcaviewer.engine.checks import whole_table
from pcaviewer.engine.checks.comparison import comparison_of
from pcaviewer.engine.data.design import Design

COMPONENTS = 10
AXES = [f"PC{j + 1}" for j in range(COMPONENTS)]


def _factors(n, p, count=5):
    random = np.random.default_rng(0)
    return random.standard_normal((n, count)) @ random.standard_normal((count, p)) + random.standard_normal((n, p))


def _counts(n):
    return np.random.default_rng(1).poisson(np.exp(1 + _factors(n, 50) / 3)).astype(float)


def _shares(scores):
    """Of the axes' variances. No convention of scaling changes them."""
    variances = np.var(np.asarray(scores), axis=0)
    return variances / variances.sum()


def _fitted(data, **options):
    return _shares(pcaviewer.fit(data, components=COMPONENTS, **options).scores[AXES])


def _scikit_learn(values):
    from sklearn.decomposition import PCA

    return _shares(PCA(COMPONENTS, random_state=0).fit_transform(values))


def mca(_, n):
    """Twenty questions of five answers each."""
    answers = ["red", "green", "blue", "white", "black"]
    codes = np.digitize(_factors(n, 20), [-2, -0.6, 0.6, 2])
    frame = pd.DataFrame({f"q{j}": pd.Categorical.from_codes(column, answers) for j, column in enumerate(codes.T)})

    def peer():
        import prince

        return _shares(prince.MCA(COMPONENTS, random_state=0).fit(frame).transform(frame))

    return {"pcaviewer": lambda: _fitted(frame), "peer": peer}


def _permanova(n, points, distances):
    """Four groups and 999 permutations. As the peer does, it gives F and p, without the tests of spread and pairs."""
    groups = np.random.default_rng(2).integers(4, size=n)

    def ours():
        placed, planned = points(), {0: comparison_of(groups, Design(n), {})}
        whole_table._single_p(whole_table._evidence(placed, planned, None, lambda _: None))
        return [whole_table.Effect.of(placed, planned[0]).f]

    def peer():
        from skbio import DistanceMatrix
        from skbio.stats.distance import permanova

        return [permanova(DistanceMatrix(distances()), groups, permutations=999, seed=0)["test statistic"]]

    return {"pcaviewer": ours, "peer": peer}


def permanova(_, n):
    """From 50 variables."""
    values = _factors(n, 50)
    return _permanova(n, lambda: whole_table.Points.of_values(values), lambda: squareform(pdist(values)))


def permanova_of_distances(_, n):
    distances = squareform(pdist(_counts(n), "braycurtis"))
    return _permanova(n, lambda: whole_table.Points.of_distances(distances), lambda: distances)


def coordinates(_, n):
    """From the counts of 50 species, by Bray–Curtis."""
    counts = _counts(n)

    def peer():
        from skbio.diversity import beta_diversity
        from skbio.stats.ordination import pcoa

        return _shares(pcoa(beta_diversity("braycurtis", counts), dimensions=COMPONENTS).samples)

    return {"pcaviewer": lambda: _fitted(counts, distance="bray"), "peer": peer}


def cube(folder, side):
    """An ENVI file of 200 bands in single precision. Both sides compute in double precision."""
    from spectral.io import envi

    header, bands = folder / f"cube-{side}.hdr", np.linspace(400, 2390, 200)
    if not header.exists():
        random = np.random.default_rng(0)
        spectra = np.exp(-(((bands - np.linspace(500, 2200, 6)[:, None]) / 200) ** 2))
        values = random.dirichlet(np.ones(6), (side, side)) @ spectra + random.normal(0.1, 0.01, (side, side, 200))
        envi.save_image(header, values, dtype=np.float32, interleave="bil", metadata={"wavelength": list(bands)})

    def peer():
        return _scikit_learn(np.asarray(envi.open(header).load(dtype=np.float64)).reshape(-1, len(bands)))

    return {"pcaviewer": lambda: _fitted(header, scale="none"), "peer": peer}


def images(folder, n):
    """Grey PNG files of 128 × 128: twenty smooth patterns under noise."""
    folder = folder / f"images-{n}"
    if not folder.exists():
        folder.mkdir(parents=True)
        random, waves = np.random.default_rng(0), np.cos(np.outer(np.arange(1, 6), np.linspace(0, np.pi, 128)))
        patterns = np.array([np.outer(down, across) for down in waves for across in waves[:4]])
        for index in range(n):
            levels = np.tensordot(random.normal(0, 30 / np.arange(1, 21)), patterns, 1) + random.normal(
                128, 4, (128, 128)
            )
            Image.fromarray(levels.clip(0, 255).astype(np.uint8)).save(folder / f"{index:05}.png")

    def peer():
        return _scikit_learn(np.array([np.ravel(Image.open(path)) for path in sorted(folder.iterdir())], dtype=float))

    return {"pcaviewer": lambda: _fitted(folder, scale="none"), "peer": peer}
