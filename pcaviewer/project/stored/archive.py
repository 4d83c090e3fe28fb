"""Saving and opening `.pcav` projects: a zip of JSON and plain arrays, in which nothing can run."""

import json
import math
import tokenize
import zipfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np
from numpy.lib import format as npy

from pcaviewer.base.arrays import Mask, Numbers
from pcaviewer.base.document import Document
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Notice, Place, Progress, no_progress
from pcaviewer.base.version import VERSION
from pcaviewer.engine.data.table import Column, Labels, Picture, Table
from pcaviewer.engine.fit.analysis import Analysis, restored
from pcaviewer.engine.fit.decompose import LEADING_AXES
from pcaviewer.engine.fit.model import Model
from pcaviewer.engine.prepare.transforms import Pipeline, Transform
from pcaviewer.files import limits
from pcaviewer.files.atomic import replacing
from pcaviewer.project.stored import version1 as stored

INDEX = "project.json"
_MOST_COMPRESSED_BYTES = 20_000_000
_MOST_PROJECT_BYTES = 16 * limits.MOST_CELLS


@dataclass(frozen=True, eq=False)
class Project:
    document: Document
    analysis: Analysis
    source: Path | None = None
    new_rows: Table | None = None
    selection: Mask | None = None
    view: str = "overview"

    @property
    def data_files(self) -> list[Path | None]:
        return [self.source, self.new_rows.path if self.new_rows else None]


def is_project(path: Path) -> bool:
    return path.suffix.lower() == ".pcav"


def save_project(project: Project, path: Path, progress: Progress = no_progress) -> None:
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        writer = _Writer(archive, progress)
        contents = stored.StoredProject(
            stored.FORMAT,
            stored.FORMAT_VERSION,
            VERSION,
            msgspec.structs.replace(project.document, recipe=project.analysis.recipe),
            writer.table(project.analysis.source),
            writer.model(project.analysis),
            str(project.source) if project.source else None,
            writer.table(project.new_rows) if project.new_rows else None,
            writer.optional(project.selection),
            project.view,
        )
        # The standard library's JSON, since it can escape a file name that is not UTF-8.
        archive.writestr(INDEX, json.dumps(msgspec.to_builtins(contents)))


def open_project(path: Path, progress: Progress = no_progress) -> Project:
    try:
        with zipfile.ZipFile(path) as archive:
            limits.check_expansion(sum(member.file_size for member in archive.infolist()), _MOST_PROJECT_BYTES)
            limits.check_expansion(archive.getinfo(INDEX).file_size)
            index = json.loads(archive.read(INDEX))
            header = msgspec.convert(index, stored.Header)
            _require(header.format == stored.FORMAT and header.version >= 1, "format")
            if header.version > stored.FORMAT_VERSION:
                raise InputError(
                    say(
                        "This project was saved by a newer pcaviewer (format {version}). Update pcaviewer to open it.",
                        version=header.version,
                    )
                )
            return _Reader(archive).project(msgspec.convert(index, stored.StoredProject), progress)
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        msgspec.MsgspecError,
        ValueError,
        LookupError,
        EOFError,
        RuntimeError,
        TypeError,
        SyntaxError,
        tokenize.TokenError,
    ) as error:
        raise InputError(
            say("“{name}” is damaged, or is not a pcaviewer project ({reason}).", name=path.name, reason=str(error))
        ) from error


def _require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(what)


class _Writer:
    def __init__(self, archive: zipfile.ZipFile, progress: Progress) -> None:
        self._archive, self._progress = archive, progress

    def array(self, array: Numbers) -> str:
        self._progress(0.5)
        member = zipfile.ZipInfo(f"arrays/{len(self._archive.filelist)}.npy")
        # Measured numbers barely compress, and a large table would take many seconds to try.
        member.compress_type = zipfile.ZIP_DEFLATED if array.nbytes < _MOST_COMPRESSED_BYTES else zipfile.ZIP_STORED
        header = {"descr": npy.dtype_to_descr(array.dtype), "shape": array.shape, "fortran_order": array.ndim == 2}
        lines = array.T if array.ndim == 2 else array
        step = max(4_000_000 * len(lines) // max(array.nbytes, 1), 1)
        with self._archive.open(member, "w", force_zip64=True) as file:
            npy.write_array_header_1_0(file, header)
            for start in range(0, len(lines), step):
                self._progress(start / len(lines))
                file.write(np.ascontiguousarray(lines[start : start + step]).tobytes())
        return member.filename

    def optional(self, array: Numbers | None) -> str | None:
        return None if array is None else self.array(array)

    def labels(self, labels: Labels | None) -> stored.StoredLabels | None:
        return None if labels is None else stored.StoredLabels(self.array(labels.codes), labels.levels.tolist())

    def table(self, table: Table) -> stored.StoredTable:
        columns = [
            stored.StoredColumn(
                own.name,
                own.role,
                own.slot,
                self.optional(own.numbers if own.slot is None else None),
                self.labels(own.text),
            )
            for own in table.columns
        ]
        places = [notice.place or Place() for notice in table.notices]
        notices = [
            stored.StoredNotice(own.code, own.text, own.level, self.optional(place.rows), self.optional(place.columns))
            for own, place in zip(table.notices, places, strict=True)
        ]
        own = table.picture
        picture = (
            stored.StoredPicture(self.array(own.pixels), self.optional(own.alpha), own.colour_profile) if own else None
        )
        values = None if picture else self.array(table.values)
        return stored.StoredTable(
            table.name, columns, notices, table.read_as, list(table.sheets), values, self.labels(table.typed), picture
        )

    def model(self, analysis: Analysis) -> stored.StoredModel:
        model = analysis.model
        return stored.StoredModel(
            list(model.variables),
            list(analysis.recipe.transforms),
            [self.optional(step.reference) for step in model.pipeline.steps],
            self.array(model.pipeline.fill_values),
            self.array(model.mean),
            self.array(model.scale),
            self.array(model.squares),
            self.array(model.singular_values),
            self.array(model.weights),
            model.n_rows,
            model.convention,
            model.k,
        )


class _Reader:
    """Checks every shape and index, so that a damaged file is refused now and not in some later view."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def array(self, name: str, kinds: str, *shape: int | None) -> Numbers:
        with self._archive.open(name) as file:
            _require(npy.read_magic(file) == (1, 0), name)
            found, _, dtype = npy.read_array_header_1_0(file)
            _require(dtype.kind in kinds and len(found) == len(shape), name)
            _require(all(want in (None, own) for want, own in zip(shape, found, strict=True)), name)
            # The whole member is then read, which is when its checksum is verified.
            _require(file.tell() + math.prod(found) * dtype.itemsize == self._archive.getinfo(name).file_size, name)
            file.seek(0)
            return npy.read_array(file, allow_pickle=False)

    def indices(self, name: str, bound: int, *shape: int | None) -> Numbers:
        found = self.array(name, "i", *shape)
        _require(not found.size or 0 <= found.min() <= found.max() < bound, name)
        return found

    def labels(self, labels: stored.StoredLabels | None, *shape: int) -> Labels | None:
        return (
            None
            if labels is None
            else Labels(self.indices(labels.codes, len(labels.levels), *shape), np.array(labels.levels, dtype=object))
        )

    def table(self, table: stored.StoredTable) -> Table:
        picture = None
        if table.picture is not None:
            pixels = self.array(table.picture.pixels, "u", None, None, 3)
            alpha = None if table.picture.alpha is None else self.array(table.picture.alpha, "u", *pixels.shape[:2])
            picture = Picture(pixels, alpha, table.picture.colour_profile)
        values = picture.visible_pixels() if picture else self.array(table.values or "", "f", None, None)
        n, columns, notices = len(values), [], []
        for own in table.columns:
            numbers = (
                values[:, own.slot]
                if own.slot is not None
                else None
                if own.numbers is None
                else self.array(own.numbers, "f", n)
            )
            _require(numbers is not None or own.text is not None, own.name)
            columns.append(Column(own.name, own.role, numbers, self.labels(own.text, n), own.slot))
        for notice in table.notices:
            rows = None if notice.rows is None else self.indices(notice.rows, n, None)
            where = (
                None
                if notice.columns is None
                else self.indices(notice.columns, len(columns), None if rows is None else len(rows))
            )
            notices.append(
                Notice(
                    notice.code,
                    notice.text,
                    notice.level,
                    None if rows is None and where is None else Place(rows, where),
                )
            )
        typed = self.labels(table.typed, *values.shape)
        return Table(
            table.name, values, tuple(columns), tuple(notices), typed, table.read_as, tuple(table.sheets), picture
        )

    def model(self, model: stored.StoredModel) -> Model:
        p = len(model.variables)
        steps = tuple(
            replace(Transform.parse(text), reference=None if name is None else self.array(name, "f", p))
            for text, name in zip(model.transforms, model.references, strict=True)
        )
        fill, mean, scale, squares = (
            self.array(name, "f", p) for name in (model.fill_values, model.mean, model.scale, model.squares)
        )
        singular = self.array(model.singular_values, "f", None)
        weights = self.array(model.weights, "f", p, None)
        finite = all(np.isfinite(own).all() for own in (fill, mean, scale, squares, singular, weights))
        fewest_axes = max(model.k, min(LEADING_AXES, len(singular)))
        _require(model.k >= 1 and fewest_axes <= weights.shape[1] <= len(singular) < model.n_rows, "model")
        _require(finite and scale.min() > 0 and singular.min() > 0, "model")
        return Model(
            tuple(model.variables),
            Pipeline(steps, fill),
            mean,
            scale,
            squares,
            singular,
            weights,
            model.n_rows,
            model.convention,
            model.k,
        )

    def project(self, project: stored.StoredProject, progress: Progress) -> Project:
        table = self.table(project.table)
        return Project(
            project.document,
            restored(table, project.document.recipe, self.model(project.model), progress),
            Path(project.source) if project.source else None,
            self.table(project.new_rows) if project.new_rows else None,
            None if project.selection is None else self.array(project.selection, "b", table.n_rows),
            project.view,
        )
