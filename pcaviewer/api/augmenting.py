"""Colour variants of an image in memory."""

from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, not_a_choice
from pcaviewer.engine.data.picture import Picture
from pcaviewer.engine.fit.colour_shift import (
    AugmentForm,
    ColourAxes,
    draw_strengths,
    shifted,
    usual_strength,
)

if TYPE_CHECKING:
    pass


def augment(
    image: NDArray[Any],
    *,
    strength: float | None = None,
    seed: int | np.random.Generator | None = None,
    scale: Literal["none", "standard"] = "none",
    form: AugmentForm = "deviation",
) -> NDArray[Any]:
    """A new array: the image with one random shift along its colour axes added to every pixel.

    `image` is height × width × 3 or 4, of uint8, uint16, or floats from 0 to 1. Alpha is kept. In a training loop,
    pass one `Generator` as `seed`. `strength` is 0.7 by default, or 0.1 for Krizhevsky's form.
    """
    image = np.asarray(image)
    floats = image.dtype.kind == "f"
    valid = (
        image.ndim == 3 and image.shape[2] in (3, 4) and image.size and (floats or image.dtype in (np.uint8, np.uint16))
    )
    if not valid or (floats and not 0 <= image.min() <= image.max() <= 1):
        raise InputError(say("An image must be height × width × 3 or 4, of uint8, uint16, or floats from 0 to 1."))
    if scale not in ("none", "standard"):
        raise not_a_choice("scale", scale, ["none", "standard"])
    if form not in get_args(AugmentForm):
        raise not_a_choice("form", form, get_args(AugmentForm))
    if not 0 <= (strength or 0) < np.inf:
        raise InputError(say("An option is not valid: {reason}.", reason=f"strength={strength!r}"))
    picture, result = Picture(image[..., :3], image[..., 3] if image.shape[2] == 4 else None), image.copy()
    if picture.alpha is None or picture.alpha.any():
        moves = ColourAxes.of(picture.moments.covariance, scale).moves(form, 1.0 if floats else picture.top_level)
        result[..., :3] = shifted(
            picture.pixels, draw_strengths(1, usual_strength(form) if strength is None else strength, seed)[0] @ moves
        )
    return result
