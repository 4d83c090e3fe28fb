"""Sharing work that releases the GIL between two cores.

Out of address space, a thread may not start, or die before its first line, and `threading` and its pools would then
wait for ever. So the caller here waits only for work that has begun, and does the rest itself.
"""

import _thread
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREADS = 2
# With fewer items waiting, the threads run dry whenever the caller is slow to take a result.
_AHEAD = 4
# How Python, Arrow and the loader of libraries say that a thread or a library found no room.
_NO_ROOM = ("can't start new thread", "Failed to launch worker thread", "failed to map segment")


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or any(words in str(error) for words in _NO_ROOM)


class _Task(Generic[Result]):
    """Run once, by the first thread to reach it. Slots, since storing the outcome must take no memory."""

    __slots__ = ("_error", "_lock", "_result", "_work")
    _result: Result

    def __init__(self, work: Callable[[], Result]) -> None:
        self._work: Callable[[], Result] | None = work
        self._error: BaseException | None = None
        self._lock = _thread.allocate_lock()

    def run(self, wait: bool) -> None:
        if not self._lock.acquire(wait):
            return
        try:
            work, self._work = self._work, None
            if work is not None:
                self._result = work()
        except BaseException as error:
            self._error = error
        finally:
            self._lock.release()

    def result(self) -> Result:
        self.run(wait=True)
        if self._error is not None:
            raise self._error
        return self._result

    def drop(self) -> None:
        self._work = None


def _serve(tasks: SimpleQueue[_Task[Result] | None]) -> None:
    while (task := tasks.get()) is not None:
        task.run(wait=False)


def map_ahead(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, in order, so results do not depend on timing. Only a few items are held at once.

    Items are drawn on the caller's thread, so drawing one may report progress, or raise to cancel.
    """
    tasks, waiting, threads = SimpleQueue[_Task[Result] | None](), deque[_Task[Result]](), 0
    try:
        for item in items:
            # The context holds numpy's `errstate`.
            waiting.append(_Task(partial(copy_context().run, work, item)))
            if threads < min(_THREADS, len(waiting)):
                with suppress(RuntimeError):
                    _thread.start_new_thread(_serve, (tasks,))
                    threads += 1
            if threads:
                tasks.put(waiting[-1])
            if len(waiting) > _AHEAD:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for task in waiting:
            task.drop()
        for _ in range(threads):
            tasks.put(None)
        for task in waiting:
            task.run(wait=True)
