"""Keeping the user's folders out of what is passed on."""

import re
from collections.abc import Iterable
from pathlib import Path

from pcaviewer.base.language import encodable
from pcaviewer.project.document import Document

_ROOT = r"(?:[A-Za-z]:[\\/]|\\\\|~?/(?=[\w.]))"
_FOLDER_OF_CELL = re.compile(rf"^{_ROOT}.*[\\/]")
_FOLDER_IN_TEXT = re.compile(rf"(?<![^\s“「'\"(（：、]){_ROOT}(?:[^\\/“”「」'\",、]*[^\s\\/“”「」'\",、][\\/]+)+")


def without_folder(cell: str) -> str:
    return _FOLDER_OF_CELL.sub("", cell)


def without_folders(texts: Iterable[str], document: Document) -> list[str]:
    """Without those of the data, as they were given and in full, and without any other that starts at a root."""
    given = [*document.data_files, *document.table.source.paths]
    parents = {form.parent for path in given for form in (path, path.absolute())}
    folders = sorted((encodable(str(path)) for path in parents if path != Path(path.anchor)), key=len, reverse=True)

    def cleaned(text: str) -> str:
        for folder in folders:
            text = text.replace(folder + "/", "").replace(folder + "\\", "")
        return _FOLDER_IN_TEXT.sub("", text)

    return list(map(cleaned, texts))
