"""One map of the rows and of the features that are points among them."""

from pcaviewer.figures.parts.category_map import category_map
from pcaviewer.figures.parts.cross_table_map import cross_table_map
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Figure


def joint_map(scene: Scene) -> Figure:
    return category_map(scene) if scene.analysis.has_categories else cross_table_map(scene)
