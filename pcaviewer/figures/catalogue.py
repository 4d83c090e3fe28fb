"""Every view that the window, the command line and the report can show."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pcaviewer.base.language import mark
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.figures.check.compare import compare_figure
from pcaviewer.figures.check.outliers import outliers_figure
from pcaviewer.figures.check.scree import scree_figure
from pcaviewer.figures.check.stability import stability_figure
from pcaviewer.figures.result.image import augment_figure, image_figure
from pcaviewer.figures.result.loadings import loadings_figure, varimax_figure
from pcaviewer.figures.result.overview import overview_figure
from pcaviewer.figures.result.scores import biplot_figure, scores_3d_figure, scores_figure
from pcaviewer.figures.result.spectra import spectra_figure
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Figure
from pcaviewer.figures.understand.axes import axes_figure
from pcaviewer.figures.understand.explain import explain_figure
from pcaviewer.figures.understand.reconstruction import reconstruction_figure

Section = Literal["result", "check", "understand"]


@dataclass(frozen=True)
class View:
    name: str
    title: str
    section: Section
    build: Callable[[Scene], Figure]
    purpose: str
    applies: Callable[[Analysis], bool] = lambda _: True
    advice: Literal["ignored", "shown", "needed"] = "ignored"
    follows_selection: bool = False


def _is_picture(analysis: Analysis) -> bool:
    return analysis.table.picture is not None


def _has_two_variables(analysis: Analysis) -> bool:
    return len(analysis.model.variables) > 1


VIEWS = {
    view.name: view
    for view in (
        View(
            "overview",
            mark("Overview"),
            "result",
            overview_figure,
            mark("Scores, loadings and variance at a glance."),
            advice="shown",
        ),
        View(
            "image",
            mark("Image"),
            "result",
            image_figure,
            mark("The picture’s colours and their components."),
            _is_picture,
        ),
        View(
            "augment", mark("Augment"), "result", augment_figure, mark("Colour variants of the picture."), _is_picture
        ),
        View(
            "scores",
            mark("Scores"),
            "result",
            scores_figure,
            mark("Where each sample lies on two components."),
            advice="shown",
        ),
        View(
            "biplot", mark("Biplot"), "result", biplot_figure, mark("Samples and variables together."), advice="shown"
        ),
        View("loadings", mark("Loadings"), "result", loadings_figure, mark("Which variables drive each axis.")),
        View(
            "varimax",
            mark("Varimax"),
            "result",
            varimax_figure,
            mark("The loadings, rotated to be easier to read."),
            lambda analysis: analysis.recipe.rotate is not None,
            "shown",
        ),
        View(
            "spectra",
            mark("Spectra"),
            "result",
            spectra_figure,
            mark("Rows and loadings as curves."),
            lambda analysis: analysis.wavelengths is not None,
            follows_selection=True,
        ),
        View(
            "scores3d",
            mark("3D"),
            "result",
            scores_3d_figure,
            mark("Scores on three components."),
            lambda analysis: analysis.model.rank > 2,
        ),
        View(
            "scree",
            mark("Scree"),
            "check",
            scree_figure,
            mark("Each component’s share of the variance, and how many to keep."),
            advice="needed",
        ),
        View(
            "compare",
            mark("Compare"),
            "check",
            compare_figure,
            mark("Centred beside standardised."),
            _has_two_variables,
            "needed",
        ),
        View(
            "stability",
            mark("Stability"),
            "check",
            stability_figure,
            mark("How far the axes move when the rows are resampled."),
            _has_two_variables,
            "needed",
        ),
        View(
            "outliers",
            mark("Outliers"),
            "check",
            outliers_figure,
            mark("Rows that are extreme, or that the model does not fit."),
            follows_selection=True,
        ),
        View(
            "explain",
            mark("Explain"),
            "understand",
            explain_figure,
            mark("What sets a selection apart, and what else goes with each axis."),
            lambda analysis: not _is_picture(analysis),
            follows_selection=True,
        ),
        View(
            "axes",
            mark("Axes"),
            "understand",
            axes_figure,
            mark("Two variables and their principal axes."),
            _has_two_variables,
        ),
        View(
            "reconstruction",
            mark("Reconstruction"),
            "understand",
            reconstruction_figure,
            mark("Original values against those rebuilt from the kept components."),
        ),
    )
}
