"""Every method. Data gets the first that suits it, so PCA, which suits any, comes last."""

from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.methods.categories import MixedData, MultipleCorrespondence
from pcaviewer.engine.methods.coordinates import GivenDistances
from pcaviewer.engine.methods.correspondence import Correspondence
from pcaviewer.engine.methods.covariances import CovariancePCA
from pcaviewer.engine.methods.pca import PCA
from pcaviewer.engine.methods.polychoric import Polychoric
from pcaviewer.engine.ordination.method import Method

METHODS: list[type[Method]] = [
    MultipleCorrespondence,
    MixedData,
    CovariancePCA,
    Polychoric,
    GivenDistances,
    Correspondence,
    PCA,
]


def method_suiting(data: Dataset) -> type[Method]:
    return next(method for method in METHODS if method.suits(data))


def method_named(name: str) -> type[Method]:
    return {method.name: method for method in METHODS}[name]
