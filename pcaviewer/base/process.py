"""Running work in another process, where it can crash, be stopped at once, and give all its memory back.

The other process starts by importing this module, so it imports little.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from typing import IO, Any, Literal, TypeVar

FLAG = "--other-process"
"""Makes a frozen program, which has no Python to call, act as the other process."""
_SECONDS_BETWEEN_PROGRESS = 0.05

Outcome = TypeVar("Outcome")
Progress = Callable[[float], None]
Refusal = Callable[[str], Exception]
"""Makes the error that the user sees, from the reason for a crash."""
_Kind = Literal["progress", "returned", "raised", "failed"]
_shared: ContextVar["OtherProcess | None"] = ContextVar("shared", default=None)


def run_in_process(work: Callable[[Progress], Outcome], refusal: Refusal, progress: Progress) -> Outcome:
    if shared := _shared.get():
        shared.refusal = refusal
        return shared.run(work, progress)
    with closing(OtherProcess(refusal)) as process:
        return process.run(work, progress)


@contextmanager
def sharing_one_process() -> Iterator[None]:
    """Meanwhile `run_in_process` keeps its process, which takes far longer to start than a small file to read."""
    with closing(OtherProcess(ValueError)) as process:
        token = _shared.set(process)
        try:
            yield
        finally:
            _shared.reset(token)


class OtherProcess:
    """One process, for one piece of work after another."""

    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal
        self._child: _Child | None = None

    def run(self, work: Callable[[Progress], Outcome], progress: Progress) -> Outcome:
        """`work` and its outcome are pickled. `progress` is called all along, and ends the process if it raises.

        An `InputError`, `OSError` or `MemoryError` arrives as it is. Any other error, or a crash, becomes the refusal.
        """
        child = self._child = self._child or _Child()
        try:
            kind, content = child.answer(work, progress)
        except BaseException:
            self.close()
            raise
        if kind == "raised":
            raise content
        if kind == "failed":
            self.close()
            raise self.refusal(content or child.reason_for_ending())
        outcome: Outcome = content
        return outcome

    def close(self) -> None:
        """Later work starts another process."""
        child, self._child = self._child, None
        if child:
            child.end()


class _Child:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, *([FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", __name__])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # This package need not be installed.
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._requests, self._answers = self._process.stdin, self._process.stdout
        # Threads, because Windows cannot wait on a pipe for a limited time.
        self._listeners = ThreadPoolExecutor(2)
        self._printed = self._listeners.submit(self._process.stderr.read)

    def answer(self, work: object, progress: Progress) -> tuple[_Kind, Any]:
        with suppress(OSError):  # If the process has ended, the missing answer shows it.
            _send(work, self._requests)
        kind: _Kind = "progress"
        content: Any = 0.0
        while kind == "progress":
            coming = self._listeners.submit(pickle.load, self._answers)
            progress(content)
            while not wait([coming], _SECONDS_BETWEEN_PROGRESS).done:
                progress(content)
            try:
                kind, content = coming.result()
            except (EOFError, pickle.UnpicklingError):
                return "failed", ""
        return kind, content

    def end(self) -> None:
        # Not `kill`, so that work which writes files can remove the unfinished ones.
        self._process.terminate()
        with suppress(OSError):  # A request that was never taken cannot be flushed.
            self._requests.close()
        with self._process:
            self._listeners.shutdown()

    def reason_for_ending(self) -> str:
        last_line = self._printed.result().decode(errors="replace").strip().splitlines()[-1:]
        return ": ".join([f"exit status {self._process.returncode}", *last_line])


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def serve() -> None:
    """The other process's side: does each piece of work that arrives, until no more can."""
    with os.fdopen(0, "rb") as requests, os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # What a library prints must not mix with the answers.
        while requests.peek(1):
            _send(_do(pickle.load(requests), lambda share: _send(("progress", share), answers)), answers)


def _do(work: Callable[[Progress], object], progress: Progress) -> tuple[_Kind, object]:
    try:
        return "returned", work(progress)
    except Exception as error:  # A library fails on a damaged file in whatever way its bytes lead it to.
        from pcaviewer.base.notices import InputError

        if isinstance(error, InputError | OSError | MemoryError):
            return "raised", error
        return "failed", str(error) or type(error).__name__


if __name__ == "__main__":
    serve()
