"""Reading a picture as a table of pixels, and writing pictures."""

import struct
import warnings
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from pcaviewer.base.arrays import Numbers
from pcaviewer.base.language import say, say_n
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.engine.data.image_shape import ImageShape
from pcaviewer.engine.data.picture import Picture
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Column, Table
from pcaviewer.files import limits
from pcaviewer.files.atomic import replacing
from pcaviewer.files.formats.cells import Cells

_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "PPM")
_GREY_MODES = ("L", "LA", "1")
_EIGHT_BIT_MODES = ("RGB", "RGBA", "RGBa", "RGBX", "P", "PA", "L", "LA", "1", "YCbCr")
_ORIENTATION, _BITS_PER_SAMPLE = 274, 258


def _too_large() -> InputError:
    most = limits.MOST_PIXELS // 10**6
    return InputError(say("The image has more than {most} megapixels, which is the limit.", most=most))


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            with Image.open(path, formats=_FORMATS) as image:
                if image.width * image.height > limits.MOST_PIXELS:
                    raise _too_large()
                yield image
    except Image.DecompressionBombError as error:
        raise _too_large() from error
    except UnidentifiedImageError as error:
        raise InputError(say("“{name}” is not a PNG, JPEG or TIFF image that can be read.", name=path.name)) from error
    except InputError:
        raise
    except (SyntaxError, ValueError, struct.error) as error:
        raise InputError(say("“{name}” cannot be read: {reason}.", name=path.name, reason=str(error))) from error


def read_picture(path: Path) -> tuple[Picture, list[Notice]]:
    with _opened(path) as image:
        return _decode(image)


def read_shape(path: Path) -> ImageShape:
    """From its header alone. A TIFF states its upright size there, and a JPEG the size as it is stored."""
    with _opened(path) as image:
        turned = image.format != "TIFF" and "exif" in image.info and image.getexif().get(_ORIENTATION, 1) in range(5, 9)
        width, height = image.size[::-1] if turned else image.size
        return ImageShape(width, height, 1 if image.mode in _GREY_MODES or image.mode.startswith("I;16") else 3)


def _has_deep_colour(image: Image.Image) -> bool:
    """Pillow would cut such an image to 8 bits without a word."""
    bits = getattr(image, "tag_v2", {}).get(_BITS_PER_SAMPLE, (8,))
    return max(bits) > 8 or any(";16" in str(tile.args) for tile in getattr(image, "tile", []))


def _decode(image: Image.Image) -> tuple[Picture, list[Notice]]:
    deep_grey = image.mode.startswith("I;16")
    if not deep_grey and (image.mode not in _EIGHT_BIT_MODES or _has_deep_colour(image)):
        kind = (
            say("16-bit colour")
            if image.mode in _EIGHT_BIT_MODES
            else {"I": "32-bit", "F": "32-bit"}.get(image.mode, image.mode)
        )
        raise InputError(say("{kind} images are not supported. Save this one as 8-bit RGB.", kind=kind))
    notices = []
    if getattr(image, "n_frames", 1) > 1:
        notices.append(Notice("first-frame", say("The file holds several images; only the first was read.")))
    if turned := image.getexif().get(_ORIENTATION, 1) != 1:
        notices.append(Notice("image-turned", say("Turned upright, as its EXIF orientation asks."), "info"))
    grey = deep_grey or image.mode in _GREY_MODES
    if grey:
        notices.append(Notice("grey-image", say("The image is grey: R, G and B are equal, so it has one component.")))
    elif image.mode in ("P", "PA"):
        notices.append(Notice("palette-image", say("Converted the palette to R, G and B."), "info"))
    profile = None if grey else image.info.get("icc_profile")
    if turned:
        ImageOps.exif_transpose(image, in_place=True)
    if deep_grey:
        levels = np.asarray(image).astype(np.uint16)
        clear = image.info.get("transparency")
        alpha = None if clear is None else np.where(levels == clear, 0, 65535).astype(np.uint16)
        return Picture(np.repeat(levels[..., None], 3, axis=2), alpha), notices
    if not image.has_transparency_data:
        return Picture(np.asarray(image if image.mode == "RGB" else image.convert("RGB")), None, profile), notices
    levels = np.asarray(image.convert("RGBA"))
    if not levels[..., 3].any():
        raise InputError(say("The image is fully transparent, so it has no colours to analyse."))
    if hidden := int((levels[..., 3] == 0).sum()):
        notices.append(
            Notice(
                "transparent-pixels",
                say_n("Left out {n} transparent pixel.", "Left out {n} transparent pixels.", hidden),
            )
        )
    return Picture(levels[..., :3].copy(), levels[..., 3].copy(), profile), notices


def read_image(path: Path, options: ImportOptions, _progress: Progress) -> Generator[Cells, None, None]:
    picture, notices = read_picture(path)
    height, width = picture.pixels.shape[:2]
    text = say(
        "Read as an image of {width} × {height} pixels: one row of R, G and B for each.", width=width, height=height
    )
    values = picture.visible_pixels()
    columns = tuple(
        Column(name, "variable", values[:, slot], slot=slot, type="amount") for slot, name in enumerate("RGB")
    )
    table = Table(path.name, values, columns, grid=picture.grid)
    yield Cells(table, options, [Notice("read-as", text, "info"), *notices])


def write_picture(path: Path, pixels: Numbers, like: Picture) -> None:
    """With the transparency and colour profile of the picture that it was made from."""
    options: dict[str, object] = {"icc_profile": like.colour_profile}
    if pixels.dtype == np.uint16:
        image = Image.fromarray(np.ascontiguousarray(pixels[..., 0]))
    else:
        image = Image.fromarray(pixels if like.alpha is None else np.dstack([pixels, like.alpha]))
    options |= {"quality": 95, "subsampling": 0} if path.suffix == ".jpg" else {"compress_level": 3}
    with replacing(path) as file:
        image.save(file, "JPEG" if path.suffix == ".jpg" else "PNG", **options)
