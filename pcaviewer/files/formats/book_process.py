"""Loading a large workbook in a process of its own, because nothing else can stop calamine and free its memory."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from python_calamine import CalamineError

from pcaviewer.files.formats.book import Book, Sheet
from pcaviewer.files.formats.sheet_cells import SheetCells

FLAG = "--load-workbook"
"""Makes a frozen program, which has no Python to call, act as that process."""
_SECONDS_BETWEEN_PROGRESS = 0.05


class BookInProcess:
    """Answers as a `Book` does, but keeps calling `progress` meanwhile."""

    def __init__(self, process: subprocess.Popen[bytes], listener: ThreadPoolExecutor) -> None:
        self._process, self._listener = process, listener

    def sheets(self, progress: Callable[[float], None]) -> list[Sheet]:
        return cast(list[Sheet], self._ask(None, progress))

    def cells(self, name: str, progress: Callable[[float], None]) -> SheetCells:
        return cast(SheetCells, self._ask(name, progress))

    def _ask(self, sheet: str | None, progress: Callable[[float], None]) -> object:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):  # If the process has ended, the missing answer shows it.
            _send(sheet, self._process.stdin)
        answer: Any = 0.0
        while isinstance(answer, float):
            # In a thread, because Windows cannot wait on a pipe for a limited time.
            coming = self._listener.submit(pickle.load, self._process.stdout)
            progress(answer)
            while not wait([coming], _SECONDS_BETWEEN_PROGRESS).done:
                progress(answer)
            try:
                answer = coming.result()
            except (EOFError, pickle.UnpicklingError) as error:
                self._process.kill()
                raise CalamineError(f"exit status {self._process.wait()}") from error
        if isinstance(answer, Exception):
            raise answer
        return answer


@contextmanager
def book_in_process(path: Path) -> Iterator[BookInProcess]:
    start = [FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", __name__]
    with (
        subprocess.Popen(
            [sys.executable, *start, path.absolute()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # This package need not be installed.
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        ) as process,
        ThreadPoolExecutor(1) as listener,
    ):
        try:
            yield BookInProcess(process, listener)
        finally:
            process.kill()
            assert process.stdin
            with suppress(OSError):  # A question that was never taken cannot be flushed.
                process.stdin.close()


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def main(path: str) -> None:
    """Answers a sheet's name with its cells, and `None` with the list of sheets. Shares of progress come first."""
    book = Book(Path(path))

    def send(message: object) -> None:
        _send(message, sys.stdout.buffer)

    with suppress(EOFError):
        while True:
            sheet = pickle.load(sys.stdin.buffer)
            try:
                send(book.sheets(send) if sheet is None else book.cells(sheet, send))
            except CalamineError as error:
                send(CalamineError(str(error)))
            except (OSError, MemoryError) as error:
                send(error)


if __name__ == "__main__":
    main(*sys.argv[1:])
