"""The rule for every finding: act on strong evidence and offer the way back; on weak evidence, ask."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from msgspec import Struct, field

from pcaviewer.base.language import Text, say
from pcaviewer.base.notices import Level, Notice, Place, Remedy
from pcaviewer.engine.data.plan import Entry, Origin, Topic
from pcaviewer.files.edit.simple import Edit
from pcaviewer.files.parse.draft import Draft


class Finding(Struct, frozen=True, eq=False):
    """What a detector saw, and the edit that would follow from it. Without an edit, it is only told."""

    topic: Topic
    code: str
    evidence: Text
    edit: Edit | None = None
    strong: bool = True
    level: Level = "change"
    outcome: Text | None = None
    """Follows the evidence once the edit is made."""
    suggestion_code: str = ""
    """Of its notice, where the edit is not made."""
    do: Remedy | None = None
    undo: Remedy | None = None
    place: Place | None = None
    """In the draft that was judged."""
    option: str = ""
    """The import option by which the user answers it, which outranks the evidence."""
    offers: Mapping[Any, str] = field(default_factory=dict)
    """The values that the import dialog lists for that option, in words."""

    @staticmethod
    def doubt(code: str, text: Text, place: Place | None = None, remedy: Remedy | None = None) -> "Finding":
        return Finding("doubts", code, text, strong=False, do=remedy, place=place)


Detector = Callable[[Draft], Iterable[Finding]]


def apply_or_suggest(draft: Draft, finding: Finding) -> Draft:
    origin, code = _origin(draft, finding), finding.code
    if finding.offers:
        draft = draft.with_table(offers={**draft.table.offers, finding.option: finding.offers})
    if origin in ("suggested", "declined"):
        level: Level = "warning" if origin == "suggested" else "info"
        notice = Notice(finding.suggestion_code or code, finding.evidence, level, finding.place, finding.do)
        return draft.with_entries(Entry(finding.topic, notice, origin, finding.option))
    edited, text = finding.edit.apply(draft) if finding.edit else draft, finding.evidence
    text = say("{evidence} {outcome}", evidence=text, outcome=finding.outcome) if finding.outcome else text
    place = finding.place if edited.table.values is draft.table.values else None
    notice = Notice(code, text, finding.level, place, finding.undo)
    return edited.with_entries(Entry(finding.topic, notice, origin, finding.option))


def _origin(draft: Draft, finding: Finding) -> Origin:
    answer = getattr(draft.given, finding.option) if finding.option else None
    if answer is not None:
        return "given" if answer else "declined"
    return "guessed" if finding.strong and draft.plan.may_act_on(finding.topic) else "suggested"


def detected(draft: Draft, detector: Detector) -> Draft:
    for finding in list(detector(draft)):
        draft = apply_or_suggest(draft, finding)
    return draft
