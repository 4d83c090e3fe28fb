"""Answers in words that lie on an ordered scale. A scale is written “never < sometimes|now and then < always”.

A step may state its score, as in “no=0 < yes=1”.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

NO_SCALES = "none"
_JUDGED_ROWS, _MOST_LEVELS, _MOST_COLUMNS = 1000, 14, 2000
_NUMBERED = re.compile(r"(\d\d?) ?[-–=:.)(（．：] ?[^\W\d].*")
_QUALIFIED = re.compile(r"(.+?)(?:,| [-–—]| ?[(（、]).+")
_YES_OR_NO = (
    "no=0<yes=1",
    "false=0<true=1",
    "n=0<y=1",
    "absent=0<present=1",
    "いいえ=0<はい=1",
    "なし|無|無し=0<あり|有|有り=1",
    "×=0<○|〇=1",
    "nein=0<ja=1",
    "non=0<oui=1",
)
_FEWEST_ITEMS = 3


def _two_sided(low: str, high: str, middle: str, extreme: str, mild: str) -> list[str]:
    def graded(words: str, grades: str) -> str:
        return "|".join(f"{grade} {words}" for grade in grades.split("|"))

    (lowest, highest), (lower, higher) = ((graded(low, grades), graded(high, grades)) for grades in (extreme, mild))
    steps = [
        (lowest, low, high, highest),
        (lowest, low, middle, high, highest),
        (lowest, lower, middle, higher, highest),
        (low, lower, middle, higher, high),
        (lowest, low, lower, higher, high, highest),
        (lowest, low, lower, middle, higher, high, highest),
    ]
    return ["<".join(scale) for scale in steps]


_NEITHER = "どちらともいえない|どちらとも言えない|どちらでもない|ふつう|普通"


def _japanese(yes: str, no: str) -> list[str]:
    lowest, lower = f"全く{no}|まったく{no}", f"あまり{no}|どちらかといえば{no}"
    higher, highest = f"やや{yes}|少し{yes}|どちらかといえば{yes}", f"とても{yes}|非常に{yes}|強く{yes}|よく{yes}"
    halves = [
        ([no, lower], [higher, yes]),
        ([lowest, no], [yes, highest]),
        ([lowest, lower], [higher, highest]),
        ([lowest, lower], [yes, highest]),
        ([lowest, no, lower], [higher, yes, highest]),
    ]
    return ["<".join([*low, *middle, *high]) for low, high in halves for middle in ([], [_NEITHER])]


_EXTREME, _MILD = "strongly|very|extremely|completely|totally", "somewhat|slightly"
# The first that holds all of a table's answers is taken, so shorter ones come before those that extend them.
_SCALES = [
    *_two_sided("disagree", "agree", "neutral|undecided|neither agree nor disagree", _EXTREME, _MILD),
    *_two_sided("dissatisfied", "satisfied", "neutral|neither satisfied nor dissatisfied", _EXTREME, _MILD),
    *_two_sided("unlikely", "likely", "neutral|neither likely nor unlikely", _EXTREME, _MILD),
    *_two_sided("unimportant", "important", "neutral", _EXTREME, _MILD),
    "never<rarely|seldom<sometimes|occasionally<often|frequently|usually<always|very often|almost always",
    "never<sometimes<about half the time<most of the time<always",
    "not at all<slightly|a little<moderately|somewhat<very|quite a bit|a lot<extremely|very much",
    "poor<fair<good<very good<excellent",
    "very poor|very bad<poor|bad<fair|average<good<very good|excellent",
    *_japanese("そう思う", "そう思わない"),
    *_japanese("あてはまる", "あてはまらない"),
    *_japanese("当てはまる", "当てはまらない"),
    *_japanese("満足", "不満"),
    f"不満<やや不満<{_NEITHER}<やや満足<満足",
    f"非常に不満|とても不満<不満|やや不満<{_NEITHER}<満足|やや満足<非常に満足|とても満足",
    "全くない|まったくない<あまりない|めったにない|ほとんどない<ときどきある|時々ある|たまにある<よくある<いつもある",
]


def plain_answer(text: str) -> str:
    return " ".join(text.casefold().split())


def scores_of(scales: Sequence[str]) -> dict[str, float]:
    """An answer scores what its step states, or the number that it starts with, or else its place, from 1."""
    scores = {}
    for scale in scales:
        for place, step in enumerate(scale.split("<") if scale != NO_SCALES else (), 1):
            stated = re.fullmatch(r"(.*[^\d ]) ?= ?(-?\d+)", step.strip())
            for answer in map(plain_answer, (stated[1] if stated else step).split("|")):
                numbered = _NUMBERED.fullmatch(answer)
                scores[answer] = float(stated[2] if stated else numbered[1] if numbered else place)
    return scores


def find_scales(rows: list[list[str]]) -> tuple[str, ...]:
    """The scales that at least two columns keep to. A header, and a few answers such as “don't know”, may be off it."""
    rows, columns = rows[:_JUDGED_ROWS], []
    late = rows[len(rows) // 2 :][:30]
    for j in range(min(max(map(len, late), default=0), _MOST_COLUMNS)):
        if any(j < len(row) and row[j][-1:] not in "0123456789" for row in late):
            cells = Counter(row[j] for row in rows if j < len(row) and row[j])
            columns += [Counter(map(plain_answer, cells.elements()))] if len(cells) <= _MOST_LEVELS else []
    scales: list[str] = []
    numbered = Counter(answer for column in columns for answer in column if _NUMBERED.fullmatch(answer))
    if len(shared := sorted(answer for answer, count in numbered.items() if count >= 2)) >= 2:
        scales.append("<".join(shared))
    scales += _named_ends(columns)
    columns, qualified = _without_qualifiers(columns)
    while len(columns) >= 2:
        fits = [(scale, _keeping_to(set(scores_of([scale])), columns)) for scale in _SCALES]
        scale, (_, keeping) = max(fits, key=lambda fit: fit[1][0])
        taken, scores = scores_of(scales), scores_of([scale])
        if len(keeping) < 2 or any(scores[answer] != taken.get(answer, scores[answer]) for answer in scores):
            break
        seen = {answer for column in keeping for answer in column}
        steps = ([word for word in step.split("|") if word in seen] or step.split("|")[:1] for step in scale.split("<"))
        scales.append("<".join("|".join(form for word in step for form in (word, *qualified[word])) for step in steps))
        columns = [column for column in columns if not any(column is one for one in keeping)]
    return (*scales, *_yes_or_no(columns))


def _without_qualifiers(columns: list[Counter[str]]) -> tuple[list[Counter[str]], dict[str, list[str]]]:
    """“Never, but I might” is a “never”. Also, for each answer, the forms that were taken for it."""
    known, forms = scores_of(_SCALES), defaultdict[str, list[str]](list)

    def bare(answer: str) -> str:
        found = None if answer in known or re.search("[<|=]", answer) else _QUALIFIED.fullmatch(answer)
        return found[1] if found and found[1] in known else answer

    for answer in sorted({answer for column in columns for answer in column}):
        forms[bare(answer)] += [answer] * (bare(answer) != answer)
    return [Counter(map(bare, column.elements())) for column in columns], forms


def _named_ends(columns: list[Counter[str]]) -> list[str]:
    """Forms often give words for the ends of a scale only: “Not at all”, 2, 3, 4, “Very much”."""
    mixed = [column for column in columns if any(map(str.isdecimal, column))]
    numbers = sorted({int(answer) for column in mixed for answer in column if answer.isdecimal()})
    words = Counter(answer for column in mixed for answer in column if not answer.isdecimal())
    ends = {word for word, count in words.items() if count >= 2}
    if len(numbers) < 2 or numbers[0] not in (1, 2) or numbers != list(range(numbers[0], numbers[-1] + 1)):
        return []
    for scores in (scores_of([scale]) for scale in _SCALES):
        if len(pair := sorted(ends & scores.keys(), key=scores.__getitem__)) == 2:
            return [f"{pair[0]}={numbers[0] - 1}<{pair[1]}={numbers[-1] + 1}"]
    return []


def _yes_or_no(columns: list[Counter[str]]) -> list[str]:
    def keeps_to(answers: dict[str, float], column: Counter[str]) -> bool:
        used = answers.keys() & column.keys()
        return len(used) > 1 and sum(column[answer] for answer in used) >= 0.9 * column.total() - 1

    return [
        scale
        for scale in _YES_OR_NO
        if sum(keeps_to(scores_of([scale]), column) for column in columns) >= _FEWEST_ITEMS
    ]


def _keeping_to(answers: set[str], columns: list[Counter[str]]) -> tuple[int, list[Counter[str]]]:
    """How many cells the scale explains, and in which columns."""
    counts = [sum(column[answer] for answer in answers & column.keys()) for column in columns]
    keeping = [
        (count, column)
        for count, column in zip(counts, columns, strict=True)
        if count >= max(0.75 * column.total() - 1, 2)
    ]
    enough = len({answer for _, column in keeping for answer in answers & column.keys()}) >= 3
    return (sum(count for count, _ in keeping), [column for _, column in keeping]) if enough else (0, [])
