"""The derivation of PCA, with the numbers of the two variables in Axes."""

from html import escape

import numpy as np
from PySide6.QtWidgets import QDialog, QWidget
from shiboken6 import isValid

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark, tr
from pcaviewer.engine.checks.suitability import correlations, covariances
from pcaviewer.engine.numerics.decompose import signs
from pcaviewer.figures.parts.panels import number
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.understand.axes import chosen_pair
from pcaviewer.gui.model.session import Session
from pcaviewer.gui.views.dialogs.information import show_page

_PARTS = (
    (
        mark("1. The variance along a direction"),
        mark(
            "Let Z hold the centred data, with n rows. Its covariance matrix is S. Projected on a direction w, the "
            "rows have the scores Zw, and their variance is wᵀSw."
        ),
        "S = ZᵀZ / (n − 1)",
    ),
    (
        mark("2. A constraint"),
        mark(
            "A longer w would always give more variance, so its length is fixed at 1. PC1 is the w that makes the "
            "variance as large as it can be."
        ),
        "max wᵀSw,   wᵀw = 1",
    ),
    (
        mark("3. The Lagrange multiplier"),
        mark("Subtract the constraint, times a multiplier λ. At the maximum, the gradient of this function is zero."),
        "L = wᵀSw − λ(wᵀw − 1),   ∂L/∂w = 2Sw − 2λw = 0",
    ),
    (
        mark("4. An eigenvector"),
        mark(
            "So w is an eigenvector of S. Multiplying by wᵀ shows that λ is the variance itself, so PC1 has the "
            "largest eigenvalue. PC2 is the best direction at right angles to it, and has the next."
        ),
        "Sw = λw,   wᵀSw = λwᵀw = λ",
    ),
    (
        mark("5. The singular value decomposition"),
        mark(
            "Any Z can be written as UΣVᵀ, where the columns of U and of V are orthonormal, and Σ is diagonal with "
            "the singular values σ. In S, UᵀU cancels. So the columns of V are the eigenvectors, and each eigenvalue "
            "is σ² / (n − 1)."
        ),
        "S = VΣUᵀUΣVᵀ / (n − 1) = V (Σ² / (n − 1)) Vᵀ",
    ),
)


def _vector(values: Floats) -> str:
    return f"({', '.join(number(value, 4) for value in values.tolist())})"


def worked_example(scene: Scene) -> list[str]:
    """One line for each part."""
    analysis = scene.analysis
    pair, n = np.array([analysis.model.variables.index(name) for name in chosen_pair(scene)]), analysis.model.n_rows
    standard = analysis.recipe.scale == "standard"
    matrix = (correlations if standard else covariances)(analysis.preparation.data, pair)
    values, vectors = np.linalg.eigh(matrix)
    w, variance = (vectors * signs(vectors))[:, 1], float(values[1])
    names = {"first": analysis.variable_titles[pair[0]], "second": analysis.variable_titles[pair[1]]}
    given = (
        tr("For {first} and {second}, standardised:", **names)
        if standard
        else tr("For {first} and {second}, centred:", **names)
    )
    sigma = float(np.sqrt(max(variance, 0) * (n - 1)))
    return [
        f"{given}  n = {n:,},  S = ({_vector(matrix[0])}, {_vector(matrix[1])})",
        f"w = {_vector(w)},  wᵀw = {number(w @ w, 4)},  wᵀSw = {number(w @ matrix @ w, 4)}",
        f"Sw = {_vector(matrix @ w)},  λw = {_vector(variance * w)}",
        f"λ₁ = {number(variance, 4)},  λ₂ = {number(max(values[0], 0), 4)}",
        f"σ₁ = {number(sigma, 4)},  σ₁² / (n − 1) = {number(sigma**2, 4)} / {n - 1:,} = {number(variance, 4)}",
    ]


def _html(examples: list[str]) -> str:
    parts = (
        f'<h3>{escape(tr(title))}</h3><p style="line-height:125%">{escape(tr(text))}</p>'
        f'<p style="white-space:pre-wrap;margin-left:24px;font-size:large"><b>{escape(formula)}</b></p>'
        + f'<p style="white-space:pre-wrap;margin-left:24px"><i>{escape(example)}</i></p>'
        * bool(example)
        for (title, text, formula), example in zip(_PARTS, examples, strict=True)
    )
    return "".join(parts)


def show_derivation(parent: QWidget, session: Session) -> QDialog:
    dialog, page = show_page(parent, tr("The derivation"), _html([""] * len(_PARTS)))
    if session.analysis is not None and len(session.analysis.model.variables) > 1:
        scene = session.scene()
        session.writing.submit(
            lambda _: _html(worked_example(scene)),
            lambda text: page.setHtml(text) if isValid(page) else None,
            session.failed.emit,
        )
    return dialog
