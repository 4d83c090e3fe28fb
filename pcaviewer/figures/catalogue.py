"""Every view that the window, the command line and the report can show."""

from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.figures import plate
from pcaviewer.figures.check import compare, correlations, outliers, scree, stability, steps
from pcaviewer.figures.result import (
    augment,
    biplot,
    eigenimages,
    image,
    loadings,
    overview,
    score_map,
    scores,
    scores3d,
    spectra,
)
from pcaviewer.figures.understand import (
    axes,
    clusters,
    dendrogram,
    explain,
    groups,
    heatmap,
    ranking,
    reconstruction,
    trend,
    volcano,
)
from pcaviewer.figures.view import each_option

VIEWS = {
    view.name: view
    for view in (
        overview.VIEW,
        image.VIEW,
        augment.VIEW,
        score_map.VIEW,
        scores.VIEW,
        eigenimages.VIEW,
        biplot.VIEW,
        loadings.VIEW,
        loadings.PATTERN_VIEW,
        spectra.VIEW,
        scores3d.VIEW,
        plate.VIEW,
        steps.VIEW,
        scree.VIEW,
        compare.VIEW,
        stability.VIEW,
        outliers.VIEW,
        correlations.VIEW,
        explain.VIEW,
        ranking.VIEW,
        groups.VIEW,
        volcano.VIEW,
        clusters.VIEW,
        dendrogram.VIEW,
        heatmap.VIEW,
        trend.VIEW,
        axes.VIEW,
        reconstruction.VIEW,
    )
}
plate.OFFERED.update({name: view for name, view in VIEWS.items() if view is not plate.VIEW})

DISPLAY_GROUPS = tuple(
    dict.fromkeys(
        one.group for view in VIEWS.values() for one in each_option(view.bar + view.more) if one.group is not Recipe
    )
)
