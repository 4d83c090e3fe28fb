"""A style that is kept for the next analyses: the options of figures that name no column, row or axis."""

import json
from contextlib import suppress
from typing import Any

from pcaviewer.base.notices import InputError
from pcaviewer.base.options import options_of
from pcaviewer.figures.page import Page
from pcaviewer.gui.model import settings
from pcaviewer.project.document import Document
from pcaviewer.project.keywords import KEYWORDS, checked

_NAMES = (
    *options_of(Page).keys() - {"title"},
    "marker_size",
    "opacity",
    "labels",
    "label_count",
    "stretch",
    "ellipses",
    "ellipse_level",
    "hotelling",
    "biplot",
)


def style_of(document: Document) -> dict[str, Any]:
    plain = Document(document.table)
    return {name: value for name in _NAMES if (value := KEYWORDS[name].read(document)) != KEYWORDS[name].read(plain)}


def keep(style: dict[str, Any]) -> None:
    settings.remember("style", json.dumps(style))


def kept() -> dict[str, Any]:
    # The settings file can be edited by hand.
    with suppress(ValueError, TypeError, AttributeError, InputError):
        return checked(
            {name: value for name, value in json.loads(settings.text("style", "{}")).items() if name in _NAMES}
        )
    return {}
