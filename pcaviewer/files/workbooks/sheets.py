"""Files that hold several tables by name: workbooks, archives and MATLAB files."""

from collections.abc import Collection

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError


def check_sheet(name: str | None, names: Collection[str]) -> None:
    if name is not None and name not in names:
        raise InputError(
            say("There is no sheet “{name}”. The sheets are {names}.", name=name, names=listing(list(names)))
        )
