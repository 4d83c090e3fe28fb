"""Loading a large workbook in a process of its own, because nothing else can stop calamine and free its memory."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from python_calamine import CalamineError

from pcaviewer.files.formats.workbooks.book import Book, Sheet
from pcaviewer.files.formats.workbooks.sheet_cells import SheetCells

FLAG = "--load-workbook"
"""Makes a frozen program, which has no Python to call, act as that process."""
_SECONDS_BETWEEN_PROGRESS = 0.05
_LARGE_SHEET_CELLS = 500_000


class BookInProcess:
    """Answers as a `Book` does, but keeps calling `progress` meanwhile."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._process: subprocess.Popen[bytes] | None = None

    def sheets(self, progress: Callable[[float], None]) -> list[Sheet]:
        return cast(list[Sheet], self._ask(None, progress))

    def cells(self, name: str, progress: Callable[[float], None]) -> SheetCells:
        cells = cast(SheetCells, self._ask(name, progress))
        # The table needs the process's memory, and another sheet is seldom wanted after a large one.
        if len(cells.rows) * len(cells.columns) > _LARGE_SHEET_CELLS:
            self.close()
        return cells

    def close(self) -> None:
        """A later question starts another process."""
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:  # A question that was never taken cannot be flushed.
                process.kill()

    def _ask(self, sheet: str | None, progress: Callable[[float], None]) -> object:
        process = self._process = self._process or _start(self._path)
        # In a thread, because Windows cannot wait on a pipe for a limited time.
        with ThreadPoolExecutor(1) as listener:
            try:
                answer = _answer(process, listener, sheet, progress)
            except BaseException:
                process.kill()  # Or the listener would go on waiting.
                raise
        if isinstance(answer, Exception):
            raise answer
        return answer


def _start(path: Path) -> subprocess.Popen[bytes]:
    start = [FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", __name__]
    return subprocess.Popen(
        [sys.executable, *start, path.absolute()],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # This package need not be installed.
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    )


def _answer(
    process: subprocess.Popen[bytes], listener: ThreadPoolExecutor, sheet: str | None, progress: Callable[[float], None]
) -> object:
    assert process.stdin and process.stdout
    with suppress(OSError):  # If the process has ended, the missing answer shows it.
        _send(sheet, process.stdin)
    message: object = 0.0
    while isinstance(message, float):
        coming = listener.submit(pickle.load, process.stdout)
        progress(message)
        while not wait([coming], _SECONDS_BETWEEN_PROGRESS).done:
            progress(message)
        try:
            message = coming.result()
        except (EOFError, pickle.UnpicklingError) as error:
            process.kill()
            raise CalamineError(f"exit status {process.wait()}") from error
    return message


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
