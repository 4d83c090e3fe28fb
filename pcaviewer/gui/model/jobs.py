"""Background work, in lanes of one thread each. Results are delivered on the GUI thread."""

import logging
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Literal, TypeVar

from msgspec import Struct
from PySide6.QtCore import QObject, Qt, Signal

from pcaviewer.base.notices import CHECKPOINT, Cancelled, InputError, Progress
from pcaviewer.base.threads import is_out_of_memory
from pcaviewer.project.preview import Preview

Outcome = TypeVar("Outcome")
Policy = Literal["newest", "latest", "all"]
"""`newest` cancels the running job; `latest` lets it finish and skips those that wait; `all` runs every job."""


class Job(Struct, eq=False):
    label: str
    done: Callable[[Any], None]
    failed: Callable[[BaseException], None]
    share: float = 0.0
    started: bool = False
    cancelled: bool = False
    preview: Preview | None = None
    """It is kept nowhere else, so it goes with the job, however that ends."""
    awaits_preview: bool = False

    def progress(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share


def _give_way() -> None:
    """Linux shares busy cores evenly with the GUI thread. There this holds for one thread, and those that it starts."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(10)


class Lane(QObject):
    """Python threads, because the small stacks of Qt's crash OpenBLAS on macOS."""

    changed = Signal()
    _ended, _previewed = Signal(object), Signal(object)

    def __init__(self, name: str, policy: Policy, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._executor = ThreadPoolExecutor(1, f"pcaviewer-{name}", _give_way)
        self._policy = policy
        self._closed = False
        self.jobs: list[Job] = []
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._previewed.connect(self._take_preview, Qt.ConnectionType.QueuedConnection)

    def submit(
        self,
        work: Callable[[Progress], Outcome],
        done: Callable[[Outcome], None],
        failed: Callable[[BaseException], None],
        label: str = "",
    ) -> None:
        self._start(Job(label, done, failed), work)

    def submit_with_preview(
        self,
        preview: Callable[[], Preview | None],
        work: Callable[[Progress, Preview | None], Outcome],
        done: Callable[[Outcome], None],
        failed: Callable[[BaseException], None],
        label: str,
    ) -> None:
        """The preview comes first, on the same thread, so the outcome never depends on which of them is quicker."""
        job = Job(label, done, failed, awaits_preview=True)

        def both(progress: Progress) -> Outcome:
            early = None
            # A sample may be refused where the whole table is not. Only the whole has a say.
            with suppress(InputError):
                early = preview()
            self._previewed.emit((job, early))
            return work(progress, early)

        self._start(job, both)

    def _take_preview(self, made: tuple[Job, Preview | None]) -> None:
        job, preview = made
        job.preview, job.awaits_preview = preview, False
        self.changed.emit()

    def _start(self, job: Job, work: Callable[[Progress], object]) -> None:
        if self._closed:
            return
        for earlier in self.jobs:
            earlier.cancelled |= self._policy == "newest" or (self._policy == "latest" and not earlier.started)
        self.jobs = [*(earlier for earlier in self.jobs if not earlier.cancelled), job]
        self._executor.submit(self._run, job, work)
        self.changed.emit()

    def _run(self, job: Job, work: Callable[[Progress], object]) -> None:
        job.started = True
        CHECKPOINT.set(lambda: job.progress(job.share))
        try:
            job.progress(0.0)
            self._ended.emit((job, work(job.progress), None))
        except Cancelled:
            pass
        except BaseException as error:  # A panic in a Rust library is no Exception.
            if not isinstance(error, InputError):
                if is_out_of_memory(error):
                    error = MemoryError()
                else:
                    logging.getLogger(__name__).exception("A background job failed")
            self._ended.emit((job, None, error))

    def _deliver(self, ended: tuple[Job, object, BaseException | None]) -> None:
        job, outcome, error = ended
        if job.cancelled:
            return
        self.jobs.remove(job)
        try:
            job.done(outcome) if error is None else job.failed(error)
        finally:
            self.changed.emit()

    def cancel(self) -> None:
        for job in self.jobs:
            job.cancelled = True
        self.jobs = []
        self.changed.emit()

    def close(self) -> None:
        """Waits for the thread. Only a lane that runs every job finishes its work first."""
        self._closed = True
        if self._policy != "all":
            self.cancel()
        self._executor.shutdown()
        self.cancel()
