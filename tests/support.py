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
from pcaviewer.files.formats.in_memory import read_in_memory
from pcaviewer.files.reading import read_source, read_table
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
