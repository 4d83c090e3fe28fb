"""The commands that need no window. Exit status: 0 done, 1 input refused, 2 wrong usage."""

import os
import sys
import time
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import msgspec
from msgspec import structs

from pcaviewer.base.document import ImportOptions
from pcaviewer.base.language import encodable, say, set_language, tr, tr_n
from pcaviewer.base.notices import InputError, Notice
from pcaviewer.cli.arguments import choices_of, command_parser, reading_of
from pcaviewer.cli.summary import analysis_json, for_terminal, frame_text, notices_json, summary
from pcaviewer.engine.fit.colour_shift import DEFAULT_STRENGTH, KRIZHEVSKY_STRENGTH
from pcaviewer.engine.fit.projection import project
from pcaviewer.files.atomic import writable
from pcaviewer.files.samples import SAMPLES
from pcaviewer.outputs.saving import save
from pcaviewer.outputs.work import Work
from pcaviewer.project.keywords import Choices
from pcaviewer.project.opening import analyse_file, read_new_rows, reading_for_new_rows
from pcaviewer.project.stored.archive import Project, is_project
from pcaviewer.results.tables import new_rows_frame, reconstruction_frame


class _Console:
    """Progress shows on a terminal only, and only once the work has proved slow."""

    def __init__(self) -> None:
        self._next = time.monotonic() + 0.5
        self._showing = False
        self.notices: list[Notice] = []

    def progress(self, share: float) -> None:
        if sys.stderr.isatty() and time.monotonic() > self._next:
            self._next, self._showing = time.monotonic() + 0.1, True
            print(f"\r[{'#' * round(30 * share):<30}] {100 * share:3.0f} %", end="", file=sys.stderr, flush=True)

    def _clear(self) -> None:
        if self._showing:
            self._showing = False
            print("\r" + " " * 40 + "\r", end="", file=sys.stderr)

    def complain(self, text: str) -> None:
        self._clear()
        print(for_terminal(text), file=sys.stderr)

    def tell(self, notices: list[Notice] | tuple[Notice, ...]) -> None:
        self.notices += notices
        for notice in notices:
            self.complain(notice.message)

    def answer(self, text: str | dict[str, object]) -> None:
        self._clear()
        if isinstance(text, str):
            text = for_terminal(text)
        else:
            text = msgspec.json.encode(text | {"notices": notices_json(self.notices)}).decode()
        with writable("stdout"):
            try:
                print(text, flush=True)
            except OSError:
                # Python would try to write the rest again as it exits.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                raise


def run(words: list[str]) -> int:
    found, console = command_parser().parse_args(words), _Console()
    if found.language:
        set_language(found.language)
    try:
        return {"fit": _fit, "apply": _apply, "augment": _augment}[found.command](found, console)
    except InputError as error:
        console.tell([notice for notice in error.notices if notice.level != "info"])
        console.complain(str(error))
    except MemoryError:
        console.complain(tr("There is not enough memory for this. Close other programs, or use fewer rows or columns."))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 0
    except Exception as error:
        console.complain(tr("Something went wrong inside pcaviewer: {reason}", reason=repr(error)))
    return 1


def _with_figure_options(own: Project, found: Namespace, fresh: bool) -> Project:
    def given(*names: str) -> dict[str, object]:
        return {name: value for name in names if (value := getattr(found, name, None)) is not None}

    display = structs.replace(own.document.display, **given("colour_by", "ellipses", "biplot", "purpose"))
    if fresh:
        display = structs.replace(display, compare_part="both")
    if found.colour_by:
        own.analysis.table.find(found.colour_by)
    if found.axes:
        if max(found.axes) > own.analysis.model.n_axes or found.axes[0] == found.axes[1]:
            raise InputError(say("Choose two different components from 1 to {rank}.", rank=own.analysis.model.n_axes))
        display = structs.replace(display, x=found.axes[0] - 1, y=found.axes[1] - 1)
    page = structs.replace(
        own.document.page, **given("width_mm", "height_mm", "dpi", "point_size", "font", "title", "legend", "greyscale")
    )
    return replace(own, document=structs.replace(own.document, display=display, page=page))


def _fit(found: Namespace, console: _Console) -> int:
    path: Path = SAMPLES[found.sample].path if found.sample else found.file
    own = analyse_file(path, reading_of(found), choices_of(found), console.progress)
    work = Work(_with_figure_options(own, found, not is_project(path)))
    console.tell(own.analysis.notices)
    advice = work.advice(console.progress) if found.advice else None
    console.tell(save(work, found.save, console.progress))
    describe = analysis_json if found.json else summary
    console.answer(describe(own.analysis, advice, work.project.document.display.purpose))
    return 0


def _apply(found: Namespace, console: _Console) -> int:
    if not is_project(found.project):
        raise InputError(
            say(
                "“{name}” is not a project. Save one with: pcaviewer fit FILE --save project=NAME.pcav",
                name=found.project.name,
            )
        )
    own = analyse_file(found.project, ImportOptions(), Choices(), console.progress)
    analysis, reading = own.analysis, reading_for_new_rows(own.document.reading, reading_of(found))
    table = read_new_rows(found.file, reading, analysis.model.variables, console.progress)
    projection = project(analysis.model, table)
    console.tell([*projection.receipt, analysis.limits_notice(projection)])
    work = Work(_with_figure_options(replace(own, new_rows=table), found, fresh=False))
    frame = new_rows_frame(analysis, projection)
    work.frames = {"scores": lambda _: frame, "reconstruction": lambda _: reconstruction_frame(analysis, projection)}
    console.tell(save(work, found.save, console.progress))
    if not found.json:
        console.answer(frame_text(frame))
        return 0
    rows = {
        "n_rows": len(frame),
        "scores": [own.tolist() for own in projection.scores()],
        "t2": projection.t2.tolist(),
        "q": projection.q.tolist(),
    }
    console.answer(analysis_json(analysis, None, "look") | rows)
    return 0


def _augment(found: Namespace, console: _Console) -> int:
    from pcaviewer.outputs.augmenting import AugmentJob, augment_files

    usual = KRIZHEVSKY_STRENGTH if found.form == "krizhevsky" else DEFAULT_STRENGTH
    strength = usual if found.strength is None else found.strength
    job = AugmentJob(
        tuple(found.images),
        found.out,
        found.count,
        strength,
        found.seed,
        found.scale,
        found.form,
        found.pooled,
        f".{found.format}",
    )
    outcome = augment_files(job, console.progress)
    console.tell(outcome.notices)
    if found.json:
        images = [
            {
                "source": encodable(str(image.source)),
                "files": [encodable(str(path)) for path in image.files],
                "shifts": image.shifts.tolist(),
                "shift_sd": image.shifts.std(axis=0, ddof=min(len(image.shifts) - 1, 1)).tolist(),
            }
            for image in outcome.images
        ]
        console.answer({"images": images})
    else:
        console.answer(
            tr_n(
                "Wrote {n} image to {folder}.",
                "Wrote {n} images to {folder}.",
                len(outcome.images) * job.count,
                folder=job.folder,
            )
        )
    return int(any(notice.code == "image-unreadable" for notice in outcome.notices))
