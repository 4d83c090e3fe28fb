"""Sharing work that releases the GIL between two cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREADS = 2
# With fewer items waiting, the threads run dry whenever the caller is slow to take a result.
_AHEAD = 4


def map_ahead(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, in order, so results do not depend on timing. Only a few items are held at once.

    Items are drawn on the caller's thread, so drawing one may report progress, or raise to cancel.
    """
    pool, waiting = ThreadPoolExecutor(_THREADS), deque[Future[Result]]()
    try:
        for item in items:
            # The context holds numpy's `errstate`.
            waiting.append(pool.submit(copy_context().run, work, item))
            if len(waiting) > _AHEAD:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
    finally:
        pool.shutdown(cancel_futures=True)
