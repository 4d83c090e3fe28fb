"""Where a window's data came from, so that it can be read again with other options."""

from dataclasses import dataclass
from pathlib import Path

from pcaviewer.base.document import ImportOptions
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.engine.data.table import Table
from pcaviewer.files.reading import read_pasted, read_table

PASTED_NAME = "clipboard"


@dataclass(frozen=True)
class Source:
    path: Path | None = None
    pasted: str | None = None

    @property
    def name(self) -> str:
        return PASTED_NAME if self.path is None else self.path.name

    def read(self, options: ImportOptions, progress: Progress) -> Table:
        if self.path is not None:
            return read_table(self.path, options, progress)
        if self.pasted is None:
            raise InputError(say("This project was made from pasted data, which cannot be read again."))
        return read_pasted(PASTED_NAME, self.pasted, options, progress)
