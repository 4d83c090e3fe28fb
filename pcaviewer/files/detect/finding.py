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
    question: Text | None = None
    """Follows the evidence while the edit is only suggested."""
    suggestion_code: str = ""
    """Of its notice, where the edit is not made."""
    do: Remedy | None = None
    undo: Remedy | None = None
    alternatives: tuple[Remedy, ...] = ()
    """Other readings, for which the evidence also speaks."""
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
        text = _followed(finding.evidence, finding.question if origin == "suggested" else None)
        notice = Notice(finding.suggestion_code or code, text, level, finding.place, finding.do, finding.alternatives)
        return draft.with_entries(Entry(finding.topic, notice, origin, finding.option))
    edited, text = finding.edit.apply(draft) if finding.edit else draft, _followed(finding.evidence, finding.outcome)
    place = finding.place if edited.table.values is draft.table.values else None
    # A guess that has rivals is a question still.
    level = "warning" if finding.alternatives and origin == "guessed" else finding.level
    notice = Notice(code, text, level, place, finding.undo, finding.alternatives)
    return edited.with_entries(Entry(finding.topic, notice, origin, finding.option))


def _followed(text: Text, more: Text | None) -> Text:
    return say("{evidence} {outcome}", evidence=text, outcome=more) if more else text


def _origin(draft: Draft, finding: Finding) -> Origin:
    answer = getattr(draft.given, finding.option) if finding.option else None
    if answer is not None:
        return "given" if answer else "declined"
    return "guessed" if finding.strong and draft.plan.may_act_on(finding.topic) else "suggested"


def detected(draft: Draft, detector: Detector) -> Draft:
    for finding in list(detector(draft)):
        draft = apply_or_suggest(draft, finding)
    return draft
