"""The rule of this stage: act on strong evidence and offer the way back; on weak evidence, ask."""

from collections.abc import Callable

from msgspec import Struct

from pcaviewer.base.language import Text, say
from pcaviewer.base.notices import Level, Notice, Place, Remedy
from pcaviewer.engine.data.table import Table
from pcaviewer.files.interpret.edits import noted


class Finding(Struct, frozen=True, eq=False):
    """Another reading than the plain one, with what speaks for it."""

    codes: tuple[str, str]
    """Of its notice: when it is acted on, and when it is only suggested."""
    evidence: Text
    strong: bool
    act: Callable[[], Table]
    outcome: Text
    do: Remedy
    undo: Remedy
    place: Place | None = None
    """In the plain table."""


def decided(table: Table, finding: Finding | None, chosen: bool | None = None, may_act: bool = True) -> Table:
    """`chosen` is the user's own answer, which outranks the evidence."""
    if finding is None:
        return table
    done, suggested = finding.codes
    if chosen or (chosen is None and finding.strong and may_act):
        acted = finding.act()
        text = say("{evidence} {outcome}", evidence=finding.evidence, outcome=finding.outcome)
        place = finding.place if acted.values is table.values else None
        return noted(acted, Notice(done, text, "change", place, finding.undo))
    level: Level = "warning" if chosen is None else "info"
    return noted(table, Notice(suggested, finding.evidence, level, finding.place, finding.do))
