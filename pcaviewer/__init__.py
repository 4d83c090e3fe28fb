"""Principal component analysis that you can trust, understand and publish.

These names are the whole public API. Importing them loads neither Qt nor pandas.
"""

from typing import TYPE_CHECKING

from pcaviewer.base.version import VERSION as __version__

if TYPE_CHECKING:
    from pcaviewer.api import InputError, Result, augment, fit

__all__ = ["InputError", "Result", "__version__", "augment", "fit"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'pcaviewer' has no attribute {name!r}")
    from pcaviewer import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
