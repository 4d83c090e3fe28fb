"""Reversing and naming axes."""

import re
from collections.abc import Iterable

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError
from pcaviewer.base.records import replace
from pcaviewer.engine.fit.axis_names import AXIS, NamedAxis
from pcaviewer.project.document import Document


def flip(document: Document, axes: Iterable[int | str]) -> Document:
    """A number is that of a principal component."""
    recipe, names = document.recipe, {f"PC{axis}" if isinstance(axis, int) else axis for axis in axes}
    principal, rotated = (
        tuple(sorted(set(flips) ^ {int(name[2:]) - 1 for name in names if name.startswith(prefix)}))
        for prefix, flips in (("PC", recipe.flips), ("RC", recipe.rotated_flips))
    )
    return document.put(replace(recipe, flips=principal, rotated_flips=rotated))


def name_axes(document: Document, texts: Iterable[str]) -> Document:
    """A number is that of the axis on show. An empty name removes one."""
    recipe = document.recipe
    named = {entry.axis: entry for entry in recipe.named_axes}
    for text in texts:
        axis, sign, name = (part.strip() for part in text.partition("="))
        axis = ("PC" if recipe.rotate == "none" else "RC") * axis.isdigit() + axis.upper()
        if not sign or not re.match(AXIS, axis):
            raise InputError(say("“{text}” names no axis. Write it as 1=size or RC2=mood.", text=text))
        named[axis] = NamedAxis(axis, name)
    return document.put(replace(recipe, named_axes=tuple(entry for entry in named.values() if entry.name)))
