"""Loading an SPSS or Stata file in a process of its own, because a damaged one can crash the library that reads it."""

import pickle
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

FLAG = "--load-survey"
"""Makes a frozen program, which has no Python to call, act as that process."""


def load(path: Path, kind: str, most_cells: int) -> tuple[dict[str, list[Any]], Any]:
    """The cells by column, which are left out past the limit, and what the file says of them. Raises `ValueError`."""
    start = [FLAG] if getattr(sys, "frozen", False) else ["-P", __file__]
    with TemporaryDirectory() as folder:
        answer = Path(folder, "answer")
        run = subprocess.run(
            [sys.executable, *start, path.absolute(), kind, str(most_cells), answer], capture_output=True, check=False
        )
        outcome = pickle.loads(answer.read_bytes()) if run.returncode == 0 else f"exit status {run.returncode}"
    if isinstance(outcome, str):
        raise ValueError(outcome)
    return outcome[0], outcome[1]


def main(path: str, kind: str, most_cells: str, answer: str) -> None:
    import pyreadstat

    reader: Any = pyreadstat.read_sav if kind == "SPSS" else pyreadstat.read_dta

    def read(**settings: int) -> Any:
        with Path(path).open("rb") as file:
            return reader(file, output_format="dict", **settings)

    try:
        outcome = read(metadataonly=True)
        rows, most_rows = outcome[1].number_rows, int(most_cells) // max(outcome[1].number_columns, 1)
        # A file need not say how many rows it has.
        if rows is None or rows <= most_rows:
            outcome = read(user_missing=True, row_limit=most_rows + 1 if rows is None else 0)
    except Exception as error:  # The library fails on a damaged file in whatever way its bytes lead it to.
        outcome = str(error)
    Path(answer).write_bytes(pickle.dumps(outcome))


if __name__ == "__main__":
    main(*sys.argv[1:])
