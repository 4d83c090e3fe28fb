"""Data and shortcuts that many tests share."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd

from pcaviewer.engine.checks.remarks import remarks
from pcaviewer.engine.data.keys import keys_of
from pcaviewer.engine.data.source import ImportOptions, Source
from pcaviewer.engine.fit.fitting import analyse
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.engine.prepare.catalogue import parse_step
from pcaviewer.figures.scene import Scene
from pcaviewer.files.reading import read_in_memory, read_source, read_table
from pcaviewer.files.samples import SAMPLES
from pcaviewer.project.document import Document
from pcaviewer.project.keywords import applied

WINE = SAMPLES["wine"].path
PENGUINS = SAMPLES["penguins"].path


def factors(n=120, p=6, k=2, noise=0.4, seed=0):
    random = np.random.default_rng(seed)
    axes = np.linalg.qr(random.standard_normal((p, k)))[0].T * np.sqrt(p / k)
    return random.standard_normal((n, k)) * np.linspace(1.6, 1, k) @ axes + noise * random.standard_normal((n, p))


def lab_frame(n=30, seed=0):
    values = factors(n, 4, seed=seed) * [2, 0.3, 400, 9] + [20, 7, 4000, 0]
    frame = pd.DataFrame(values.round(2), columns=["nitrate", "pH", "conductivity", "redox"])
    frame.insert(0, "site", [("north", "south", "coast")[i % 3] for i in range(n)])
    frame.insert(0, "sample", [f"S{i + 1:02d}" for i in range(n)])
    return frame


def recipe_of(table, transforms=(), excluded=(), **recipe):
    keys = tuple(keys_of(table, None).of(excluded))
    return Recipe(steps=tuple(map(parse_step, transforms)), excluded=keys, **{"scale": table.default_scale} | recipe)


def analysis_of(data, **recipe):
    table = read_table(data, ImportOptions()) if hasattr(data, "suffix") else read_in_memory(data, ImportOptions())
    return analyse(table, recipe_of(table, **recipe))


def refitted(previous, **recipe):
    return analyse(previous.source, recipe_of(previous.source, **recipe), previous=previous)


def scene_of(analysis, **keywords):
    return Scene(analysis, applied(Document.of(analysis.source), keywords).settings)


def table_of(text, **options):
    return read_source(Source(None, ImportOptions(**options), pasted=text))


def variables_of(table):
    return pd.DataFrame({own.name: own.numbers for own in table.columns if own.role == "variable"})


def said(source, code):
    notices = [*source.notices, *(remarks(source) if hasattr(source, "model") else ())]
    return " ".join(notice.message for notice in notices if notice.code == code)


def same_up_to_sign(one, other, **tolerance):
    one, other = np.asarray(one), np.asarray(other)
    np.testing.assert_allclose(one * np.sign((one * other).sum(axis=0)), other, **({"atol": 1e-9} | tolerance))


def python(*words, **environment):
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    return subprocess.run(
        [sys.executable, *map(str, words)], env=bare | environment, capture_output=True, encoding="utf-8", timeout=100
    )


def regions():
    """Thirty named rows of three types, which differ in industry and in farming."""
    random, kind = np.random.default_rng(3), np.arange(30) % 3
    traits = np.array([[3, 0], [-2, 2.5], [-2, -2.5]])[kind] + random.normal(0, 0.5, (30, 2))
    values = traits @ [[1, 1, 1, -1, 0, 0], [0, 0, 0, 0, 1, 1]] + random.normal(0, 0.6, (30, 6))
    frame = pd.DataFrame(values + 20, columns=["wages", "rent", "density", "age", "rice", "cattle"]).round(2)
    return frame.assign(region=[f"region {chr(65 + i % 26)}{i // 26 or ''}" for i in range(30)])


def questionnaire(n=300):
    """Three correlated factors with four items each. The first differs by gender."""
    random = np.random.default_rng(5)
    gender = random.integers(1, 3, n)
    traits = random.normal(size=(n, 3)) + 0.7 * random.normal(size=(n, 1)) + np.outer(gender - 1.5, [1.2, 0, 0])
    answers = np.clip(np.round(3 + 0.8 * np.repeat(traits, 4, axis=1) + random.normal(0, 0.7, (n, 12))), 1, 5)
    names = [
        f"How satisfied are you with {topic} {i}?" for topic in ("pay", "colleagues", "hours") for i in range(1, 5)
    ]
    return pd.DataFrame(answers.astype(int), columns=names).assign(gender=gender)


def weather():
    random, season = np.random.default_rng(6), -np.cos(np.arange(365) / 365 * 2 * np.pi)
    wet = random.normal(size=365)
    values = np.outer(season, [10, 11, 2, 8, 0]) + np.outer(wet, [0, -1, -2, 9, 3]) + random.normal(0, 1.3, (365, 5))
    frame = pd.DataFrame(
        values + np.array([11, 20, 6, 60, 12]), columns=["low", "high", "sunshine", "humidity", "wind"]
    )
    return frame.round(1).assign(date=pd.date_range("2023-01-01", periods=365).strftime("%Y/%m/%d"))
