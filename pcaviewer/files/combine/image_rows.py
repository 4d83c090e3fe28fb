"""Many images as one table: a row for each image, and a variable for each pixel and channel."""

import os
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from pcaviewer.base import storage
from pcaviewer.base.arrays import Numbers
from pcaviewer.base.language import Text, encodable, listing, mark, say, say_n
from pcaviewer.base.notices import InputError, Notice, Progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.image_shape import ImageShape
from pcaviewer.engine.data.picture import Picture
from pcaviewer.engine.data.plan import ReadPlan
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Column, Labels, Table
from pcaviewer.files import limits
from pcaviewer.files.formats.images import read_picture, read_shape
from pcaviewer.files.formats.refusals import readable

_LUMINANCE = np.array([0.299, 0.587, 0.114])
_MOST_NAMED = 20
_CHANGES = {
    "first-frame": mark("Only the first image of each of these files was read: {names}."),
    "image-turned": mark("Turned upright, as their EXIF orientation asks: {names}."),
    "on-white": mark("Transparent parts were laid on white: {names}."),
    "to-grey": mark("Converted from colour to grey: {names}."),
    "to-colour": mark("Grey images among coloured ones have equal R, G and B: {names}."),
    "to-8-bits": mark("16-bit images among 8-bit ones were scaled to 0–255: {names}."),
}


class _Stack:
    """The images so far, and what there is to tell of them."""

    def __init__(self, files: list[Path]) -> None:
        root = os.path.commonpath([path.absolute().parent for path in files])
        self.names = {path: encodable(path.absolute().relative_to(root).as_posix()) for path in files}
        self.unreadable: list[Text] = []
        self.other_sizes: list[str] = []
        self.changed: defaultdict[str, list[str]] = defaultdict(list)

    def refuse(self, path: Path, error: InputError) -> None:
        self.unreadable.append(say("{name}: {message}", name=self.names[path], message=error.text))

    def shapes(self, progress: Progress) -> dict[Path, ImageShape]:
        found = {}
        for index, path in enumerate(self.names):
            progress(index / len(self.names))
            try:
                with readable(path):
                    found[path] = read_shape(path)
            except InputError as error:
                self.refuse(path, error)
        return found

    def fits(self, path: Path, width: int, height: int, shape: ImageShape) -> bool:
        if not (same := (width, height) == (shape.width, shape.height)):
            self.other_sizes.append(f"{self.names[path]} ({width} × {height})")
        return same

    def read(self, path: Path, channels: int, shape: ImageShape) -> Numbers | None:
        try:
            with readable(path):
                picture, notices = read_picture(path)
        except InputError as error:
            self.refuse(path, error)
            return None
        if not self.fits(path, picture.grid.width, picture.grid.height, shape):
            return None
        changes = [notice.code for notice in notices if notice.code in _CHANGES]
        changes += ["on-white"] * bool(picture.alpha is not None and picture.alpha.min() < picture.top_level)
        changes += ["to-grey" if channels == 3 else "to-colour"] * (channels != shape.channels)
        for change in changes:
            self.changed[change].append(self.names[path])
        return _levels(picture, channels, shape)

    def notices(self, shape: ImageShape | None) -> list[Notice]:
        told = [
            Notice(code, say(_CHANGES[code], names=listing(names, _MOST_NAMED))) for code, names in self.changed.items()
        ]
        if shape and self.other_sizes:
            text = say_n(
                "Left out {n} image that is not {width} × {height} pixels: {names}.",
                "Left out {n} images that are not {width} × {height} pixels: {names}.",
                len(self.other_sizes),
                width=shape.width,
                height=shape.height,
                names=listing(self.other_sizes, _MOST_NAMED),
            )
            told.append(Notice("images-left-out", text, "warning"))
        if self.unreadable:
            text = say("Not read: {reason}", reason=listing(self.unreadable, _MOST_NAMED))
            told.append(Notice("file-unreadable", text, "warning"))
        return told

    def refusal(self, shape: ImageShape | None) -> InputError:
        return InputError(say("No image is left to read. {reason}", reason=self.notices(shape)[-1].text))


def _levels(picture: Picture, channels: int, shape: ImageShape) -> Numbers:
    """In the picture's own 8 or 16 bits. `channels` are those of its file."""
    pixels = picture.pixels[..., : max(channels, shape.channels)]
    if picture.alpha is not None:
        cover = picture.alpha[..., None] / picture.top_level
        pixels = np.rint(pixels * cover + picture.top_level * (1 - cover))
    return (np.rint(pixels @ _LUMINANCE) if channels > shape.channels else pixels).astype(picture.pixels.dtype).ravel()


def _commonest(shapes: list[ImageShape]) -> ImageShape:
    size = Counter((shape.width, shape.height) for shape in shapes).most_common(1)[0][0]
    return ImageShape(*size, max(shape.channels for shape in shapes if (shape.width, shape.height) == size))


def _check_size(count: int, shape: ImageShape) -> None:
    if shape.size > limits.MOST_COLUMNS:
        text = say(
            "Images of {width} × {height} pixels make {n} variables; the limit is {most}. Scale them down first.",
            width=shape.width,
            height=shape.height,
            n=f"{shape.size:,}",
            most=f"{limits.MOST_COLUMNS:,}",
        )
        raise InputError(text)
    limits.check_shape(count, shape.size)


def read_image_rows(files: list[Path], options: ImportOptions, progress: Progress) -> Table:
    """Those of the commonest size, unless one is given. Headers are read first, so that a refusal is quick."""
    stack = _Stack(files)
    if not (shapes := stack.shapes(part_of(progress, 0, 0.1))):
        raise stack.refusal(None)
    shape = ImageShape.of(options.image_shape) or _commonest(list(shapes.values()))
    fitting = [path for path, found in shapes.items() if stack.fits(path, found.width, found.height, shape)]
    _check_size(len(fitting), shape)
    rows = {}
    for index, path in enumerate(fitting):
        progress(0.1 + 0.9 * index / len(fitting))
        if (levels := stack.read(path, shapes[path].channels, shape)) is not None:
            rows[stack.names[path]] = levels
    if not rows:
        raise stack.refusal(shape)
    deep = [name for name, levels in rows.items() if levels.dtype == np.uint16]
    if 0 < len(deep) < len(rows):
        stack.changed["to-8-bits"] = deep
        rows |= {name: rows[name] / 257 for name in deep}
    kind = np.result_type(*{levels.dtype for levels in rows.values()})
    values = storage.empty((len(rows), shape.size), storage.past_budget(len(rows) * shape.size, options.memory), kind)
    np.stack(list(rows.values()), out=values)
    text = say_n(
        "Read {n} image of {width} × {height} pixels: a row for each image, a variable for each pixel and channel.",
        "Read {n} images of {width} × {height} pixels: a row for each image, a variable for each pixel and channel.",
        len(rows),
        width=shape.width,
        height=shape.height,
    )
    plan = replace(ReadPlan.of(replace(options, image_shape=shape.spelled)), given=options)
    table = Table("", values, _columns(list(rows), values, shape), plan)
    return table.noting("file", Notice("read-as", text, "info"), *stack.notices(shape))


def _columns(names: list[str], values: Numbers, shape: ImageShape) -> tuple[Column, ...]:
    folders = Labels.of(name.rpartition("/")[0] for name in names)
    return (
        Column("file", "label", text=Labels.of(names)),
        *[Column("folder", "group", text=folders)] * (len(folders.levels) > 1),
        *(
            Column(name, "variable", values[:, slot], slot=slot, type="amount")
            for slot, name in enumerate(shape.variable_names())
        ),
    )
