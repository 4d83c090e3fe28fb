"""The correlations among the variables, and whether they are enough for a PCA."""

from pcaviewer.base.language import mark, sentences, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.suitability import Suitability, suitability
from pcaviewer.figures.parts.panels import MOST_HEAT_MAP_VARIABLES, heat_map, two_places
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Figure
from pcaviewer.figures.view import View
from pcaviewer.results.suitability import analysed_correlations, by_loading, communalities, suitability_sentences


def correlations_figure(scene: Scene) -> Figure:
    analysis, data = scene.shown, scene.analysis.preparation.data
    shown = by_loading(analysis, scene.strongest(communalities(analysis), MOST_HEAT_MAP_VARIABLES))
    names, values = [scene.variable_labels[j] for j in shown], analysed_correlations(analysis, shown)
    texts = [two_places(value).replace("0.", ".").replace("1.00", "1") for value in values.ravel().tolist()]
    panel = heat_map(values, names, names, "", 1.0, data.variables[shown], texts)
    notes = [
        tr("Variables are ordered by the axis that they load on most."),
        *scene.strongest_note(len(shown)),
    ]
    if isinstance(suited := suitability(data), Suitability):
        panel = replace(
            panel, y=replace(panel.y, values=tuple(f"KMO {value:.2f}" for value in suited.by_variable[shown]))
        )
    return Figure([panel], notes=notes, lead=sentences(suitability_sentences(analysis)))


VIEW = View(
    "correlations",
    mark("Correlations"),
    "check",
    correlations_figure,
    mark("Which variables go together, with KMO and Bartlett’s test."),
    listed=lambda analysis: analysis.wavelengths is None,
    in_report=lambda scene: scene.analysis.wavelengths is None,
    needs=("two variables", "plain variables", "loadings"),
    only_if=lambda analysis: analysis.table.grid is None,
    names_variables=True,
)
