"""Loading an SPSS, Stata or SAS file with pyreadstat. This runs in another process, so it imports little."""

from pathlib import Path
from typing import Any

from pcaviewer.base.process import Progress

_READERS = {"SPSS": "read_sav", "Stata": "read_dta", "SAS": "read_sas7bdat", "SAS XPORT": "read_xport"}


def load(
    path: Path, kind: str, encoding: str | None, most_cells: int, _progress: Progress
) -> tuple[dict[str, list[Any]], Any]:
    """The cells by column, which are left out past the limit, and what the file says of them."""
    import pyreadstat

    reader: Any = getattr(pyreadstat, _READERS[kind])

    def read(**settings: int) -> Any:
        with path.open("rb") as file:
            return reader(file, output_format="dict", encoding=encoding, **settings)

    cells, about = read(metadataonly=True)
    rows, most_rows = about.number_rows, most_cells // max(about.number_columns, 1)
    # A file need not say how many rows it has.
    if rows is None or rows <= most_rows:
        declared = {} if kind == "SAS XPORT" else {"user_missing": True}
        cells, about = read(**declared, row_limit=most_rows + 1 if rows is None else 0)
    return cells, about
