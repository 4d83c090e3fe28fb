"""Loading an SPSS or Stata file with pyreadstat. This runs in another process, so it imports little."""

from pathlib import Path
from typing import Any

from pcaviewer.base.process import Progress


def load(
    path: Path, kind: str, encoding: str | None, most_cells: int, _progress: Progress
) -> tuple[dict[str, list[Any]], Any]:
    """The cells by column, which are left out past the limit, and what the file says of them."""
    import pyreadstat

    reader: Any = pyreadstat.read_sav if kind == "SPSS" else pyreadstat.read_dta

    def read(**settings: int) -> Any:
        with path.open("rb") as file:
            return reader(file, output_format="dict", encoding=encoding, **settings)

    cells, about = read(metadataonly=True)
    rows, most_rows = about.number_rows, most_cells // max(about.number_columns, 1)
    # A file need not say how many rows it has.
    if rows is None or rows <= most_rows:
        cells, about = read(user_missing=True, row_limit=most_rows + 1 if rows is None else 0)
    return cells, about
