"""Every method. A request gets the first that suits it, so PCA, which suits any, comes last."""

from pcaviewer.engine.methods.categories import MixedData, MultipleCorrespondence
from pcaviewer.engine.methods.coordinates import GivenDistances, RowDistances
from pcaviewer.engine.methods.correspondence import Correspondence
from pcaviewer.engine.methods.covariances import CovariancePCA
from pcaviewer.engine.methods.pca import PCA
from pcaviewer.engine.methods.polychoric import Polychoric
from pcaviewer.engine.ordination.method import Method
from pcaviewer.engine.ordination.request import Request

METHODS: list[type[Method]] = [
    MultipleCorrespondence,
    MixedData,
    RowDistances,
    Correspondence,
    CovariancePCA,
    GivenDistances,
    Polychoric,
    PCA,
]


def method_suiting(request: Request) -> type[Method]:
    return next(method for method in METHODS if method.suits(request))


def method_named(name: str, request: Request) -> type[Method]:
    """Of those that share a name, the one that suits."""
    return {method.name: method for method in sorted(METHODS, key=lambda method: method.suits(request))}[name]
