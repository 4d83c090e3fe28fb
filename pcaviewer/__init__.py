"""Principal component analysis that you can trust, understand and publish.

The public API is `fit`, `Result`, `augment`, `InputError` and the estimator `PCA`, which alone needs scikit-learn.
Importing the package loads neither Qt nor pandas.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pcaviewer.base.version import VERSION as __version__

if TYPE_CHECKING:
    from pcaviewer.api.augmenting import augment
    from pcaviewer.api.estimator import PCA as PCA
    from pcaviewer.api.fitting import fit
    from pcaviewer.api.result import Result
    from pcaviewer.base.notices import InputError

# Without PCA, so that `import *` and `help` work where scikit-learn is not installed.
__all__ = ["InputError", "Result", "__version__", "augment", "fit"]
_MODULES = {
    "InputError": "base.notices",
    "PCA": "api.estimator",
    "Result": "api.result",
    "augment": "api.augmenting",
    "fit": "api.fitting",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'pcaviewer' has no attribute {name!r}")
    return getattr(import_module(f"pcaviewer.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
