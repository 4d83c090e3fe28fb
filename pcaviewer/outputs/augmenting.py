"""Writing colour variants of image files."""

from collections.abc import Sequence
from functools import reduce
from itertools import chain
from pathlib import Path

import numpy as np
from msgspec import Struct, field

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Notice, Progress, no_progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.moments import Moments, Scale
from pcaviewer.engine.data.picture import Picture
from pcaviewer.engine.fit.colour_shift import AugmentForm, ColourAxes, draw_strengths, shifted, usual_strength
from pcaviewer.files.atomic import check_targets
from pcaviewer.files.formats.images import read_picture, write_picture
from pcaviewer.files.formats.refusals import readable

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
MOST_VARIANTS = 100_000


class AugmentJob(Struct, frozen=True):
    sources: tuple[Path, ...]
    """Images, or folders of them."""
    folder: Path
    count: int = 10
    strength: float | None = None
    seed: int = 0
    scale: Scale = "none"
    form: AugmentForm = "deviation"
    pooled: bool = False
    suffix: str = ".png"


class Augmented(Struct, frozen=True, eq=False):
    source: Path
    files: list[Path]
    shifts: Floats


class Outcome(Struct, eq=False):
    images: list[Augmented] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    def note(self, source: Path, notice: Notice) -> None:
        self.notices.append(
            Notice(notice.code, say("{name}: {message}", name=source.name, message=notice.text), notice.level)
        )


def _expand(sources: Sequence[Path], outcome: Outcome) -> list[Path]:
    found: dict[Path, Path] = {}
    for source in sources:
        with readable(source):
            paths = sorted(source.iterdir()) if source.is_dir() else [source]
        for path in paths:
            if path == source or (path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith(".")):
                found.setdefault(path.resolve(), path)
            elif path.is_file():
                outcome.note(
                    path, Notice("not-an-image", say("Skipped, because it is not a PNG, JPEG or TIFF file."), "info")
                )
    if not found:
        raise InputError(say("There is no PNG, JPEG or TIFF image in the folder."))
    return list(found.values())


def _targets(job: AugmentJob, sources: list[Path]) -> list[list[Path]]:
    """Names that differ from one another, and from every source, whatever the case."""
    protected, stems, found = {str(path.resolve()).casefold() for path in sources}, set(), []
    for source in sources:
        stem = source.stem
        while True:
            names = [
                job.folder / f"{stem}_pca{i + 1:0{max(len(str(job.count)), 3)}d}{job.suffix}" for i in range(job.count)
            ]
            if stem.casefold() not in stems and protected.isdisjoint(str(name.resolve()).casefold() for name in names):
                break
            stem += "_"
        stems.add(stem.casefold())
        found.append(names)
    return found


def _read(source: Path) -> tuple[Picture, list[Notice]]:
    with readable(source):
        return read_picture(source)


def _unit_moments(picture: Picture) -> Moments:
    """On levels from 0 to 1, so that 8-bit and 16-bit images pool."""
    levels, top = picture.moments, picture.top_level
    assert levels.cross is not None
    return replace(
        levels,
        mean=levels.mean / top,
        squares=levels.squares / top**2,
        low=levels.low / top,
        high=levels.high / top,
        cross=levels.cross / top**2,
    )


def _pool(sources: list[Path], progress: Progress) -> Moments | None:
    parts = []
    for index, source in enumerate(sources):
        progress(index / len(sources))
        try:
            parts.append(_unit_moments(_read(source)[0]))
        except InputError:
            continue  # Reported when its turn comes to be written.
    return reduce(Moments.merge, parts) if parts else None


def augment_files(job: AugmentJob, progress: Progress = no_progress) -> Outcome:
    if job.count > MOST_VARIANTS:
        raise InputError(say("At most {most} variants of an image can be made at once.", most=f"{MOST_VARIANTS:,}"))
    outcome = Outcome()
    strength = usual_strength(job.form) if job.strength is None else job.strength
    sources = _expand(job.sources, outcome)
    all_targets = _targets(job, sources)
    check_targets(chain.from_iterable(all_targets), sources)
    pooled = _pool(sources, part_of(progress, 0, 0.1)) if job.pooled else None
    for index, (source, targets) in enumerate(zip(sources, all_targets, strict=True)):
        try:
            picture, notices = _read(source)
            if job.suffix == ".jpg" and (picture.alpha is not None or picture.top_level > 255):
                raise InputError(say("JPEG cannot hold transparency or 16 bits. Write PNG instead."))
            if picture.alpha is not None and picture.top_level > 255:
                raise InputError(say("16-bit images with transparency cannot be written."))
        except InputError as error:
            outcome.note(source, Notice("image-unreadable", error.text, "warning"))
            continue
        for notice in notices:
            outcome.note(source, notice)
        axes = ColourAxes.of(
            pooled.covariance * picture.top_level**2 if pooled else picture.moments.covariance, job.scale
        )
        # The first image has the draws that the window previews; the others get their own.
        shifts = draw_strengths(job.count, strength, [job.seed, index] if index else job.seed) @ axes.moves(
            job.form, picture.top_level
        )
        if picture.top_level > 255:
            shifts = np.repeat(shifts.mean(axis=1, keepdims=True), 3, axis=1)  # It is written as grey again.
        for done, (target, shift) in enumerate(zip(targets, shifts, strict=True)):
            progress(0.1 + 0.9 * (index + done / job.count) / len(sources))
            write_picture(target, shifted(picture.pixels, shift), picture)
        outcome.images.append(Augmented(source, targets, shifts))
    return outcome
