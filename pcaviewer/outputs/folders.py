"""Keeping the user's folders out of what is passed on."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from pcaviewer.base.language import encodable
from pcaviewer.project.document import Document

_ROOT = r"(?:[A-Za-z]:[\\/]|\\\\|~?/(?=[\w.]))"
_FOLDER_OF_CELL = re.compile(rf"^{_ROOT}.*[\\/]")
_FOLDER_IN_TEXT = re.compile(rf"(?<![^\s“「'\"(（：、]){_ROOT}(?:[^\\/“”「」'\",、]*[^\s\\/“”「」'\",、][\\/]+)+")


def without_folder(cell: str) -> str:
    return _FOLDER_OF_CELL.sub("", cell)


def told_apart(cells: list[str]) -> list[str]:
    """Without their folders, but for as many of the last ones as it takes to keep different paths different."""
    short, depth = list(map(without_folder, cells)), 1
    paths = {at: re.split(r"[\\/]", cell) for at, cell in enumerate(cells) if short[at] != cell}
    while paths:
        meanings = Counter(name for name, _ in set(zip(short, cells, strict=True)))
        paths = {at: parts for at, parts in paths.items() if meanings[short[at]] > 1 and depth < len(parts)}
        depth += 1
        for at, parts in paths.items():
            short[at] = "/".join(parts[-depth:])
    return short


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
