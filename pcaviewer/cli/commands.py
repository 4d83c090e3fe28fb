"""The commands that need no window. Exit status: 0 done, 1 input refused, 2 wrong usage."""

import errno
import json
import os
import re
import sys
import time
from argparse import Namespace
from typing import TextIO

import msgspec

from pcaviewer.base.abridge import for_terminal
from pcaviewer.base.language import encodable, say, tr, tr_n
from pcaviewer.base.notices import InputError, Notice
from pcaviewer.base.records import replace
from pcaviewer.base.threads import is_out_of_memory
from pcaviewer.cli.arguments import command_parser, keywords_in
from pcaviewer.cli.parsing import parsed
from pcaviewer.cli.summary import frame_text, notices_json, summary
from pcaviewer.engine.fit.projection import project
from pcaviewer.files.atomic import writable
from pcaviewer.files.reading import read_source
from pcaviewer.files.samples import SAMPLES
from pcaviewer.outputs.saving import save
from pcaviewer.outputs.work import Work
from pcaviewer.project.keywords import KEYWORDS, Given
from pcaviewer.project.new_rows import read_new_rows
from pcaviewer.project.opening import analyse_file, from_file
from pcaviewer.project.reproduce import as_flags
from pcaviewer.project.stored.archive import is_project
from pcaviewer.results.as_json import analysis_json
from pcaviewer.results.findings import Intent
from pcaviewer.results.glossary import for_people
from pcaviewer.results.tables import reconstruction_frame, scores_frame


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
        _print(for_terminal(text), sys.stderr)

    def tell(self, notices: list[Notice] | tuple[Notice, ...]) -> None:
        self.notices += notices
        for notice in notices:
            self.complain(notice.message)
            for remedy in notice.remedies:
                self.complain(f"  {remedy.title}: {as_flags(remedy.keywords)}")

    def answer(self, text: str | dict[str, object]) -> None:
        self._clear()
        if isinstance(text, str):
            text = for_terminal(text)
        else:
            text = msgspec.json.encode(text | {"notices": notices_json(self.notices)}).decode()
            # Whoever reads a pipe may take it to be in the console's code page.
            if not sys.stdout.isatty():
                text = re.sub(r"[^\x00-\x7f]+", lambda found: json.dumps(found[0])[1:-1], text)
        with writable("stdout"):
            _print(text, sys.stdout)


def _print(text: str, stream: TextIO) -> None:
    """A reader such as `head` may stop listening, and the work goes on. Windows calls that an invalid argument."""
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        # Python would try to write the rest again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise


def run(words: list[str]) -> int:
    arguments, console = parsed(command_parser, words), _Console()
    try:
        return {"fit": _fit, "apply": _apply, "augment": _augment}[arguments.command](arguments, console)
    except InputError as error:
        console.tell([notice for notice in error.notices if notice.level != "info"])
        console.complain(str(error))
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        console.complain(
            tr("There is not enough memory for this. Close other programs, or use fewer rows or columns.")
            if is_out_of_memory(error)
            else tr("Something went wrong inside pcaviewer: {reason}", reason=repr(error))
        )
    return 1


def _of_figures(given: Given) -> Given:
    return {name: value for name, value in given.items() if KEYWORDS[name].section == "figure"}


def _fit(arguments: Namespace, console: _Console) -> int:
    path, *more = [SAMPLES[arguments.sample].path] if arguments.sample else arguments.files
    given = keywords_in(arguments)
    other_data = from_file(arguments.data) if arguments.data else read_source if arguments.reload else None
    opened = analyse_file(path, given, console.progress, other_data, more)
    work = Work(opened)
    console.tell(opened.notices)
    advice = work.advice(console.progress) if arguments.advice else None
    console.tell(save(work, arguments.save, console.progress))
    describe = analysis_json if arguments.json else summary
    console.answer(describe(opened.analysis, advice, opened.document[Intent].purpose))
    return 0


def _apply(arguments: Namespace, console: _Console) -> int:
    if not is_project(arguments.project):
        raise InputError(
            say(
                "“{name}” is not a project. Save one with: pcaviewer fit FILE --save project=NAME.pcav",
                name=arguments.project.name,
            )
        )
    given = keywords_in(arguments)
    opened = analyse_file(arguments.project, _of_figures(given), console.progress)
    analysis = opened.analysis
    table = read_new_rows(arguments.files, given, analysis, console.progress)
    projection = project(analysis.model, table)
    analysis.limits_for_new_rows(console.progress)
    console.tell([*projection.receipt, analysis.limits_notice(projection)])
    frame = scores_frame(analysis, projection)
    work = Work(replace(opened, document=replace(opened.document, new_rows=table)), frames={"scores": frame})
    if any(what == "reconstruction" for what, _ in arguments.save):
        work.frames["reconstruction"] = reconstruction_frame(analysis, projection)
    console.tell(save(work, arguments.save, console.progress))
    if not arguments.json:
        console.answer(frame_text(for_people(frame, analysis)))
        return 0
    rows = {
        "n_rows": len(frame),
        "scores": [scores.tolist() for scores in projection.scores()],
        "t2": projection.t2.tolist(),
        "q": projection.q.tolist(),
    }
    console.answer(analysis_json(analysis, None, "look") | rows)
    return 0


def _augment(arguments: Namespace, console: _Console) -> int:
    from pcaviewer.outputs.augmenting import AugmentJob, augment_files

    job = AugmentJob(
        tuple(arguments.images),
        arguments.out,
        arguments.count,
        arguments.strength,
        arguments.seed,
        arguments.scale,
        arguments.form,
        arguments.pooled,
        f".{arguments.format}",
    )
    outcome = augment_files(job, console.progress)
    console.tell(outcome.notices)
    if arguments.json:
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
