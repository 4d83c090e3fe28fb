"""Answers in words that lie on an ordered scale. A scale is written “never < sometimes|now and then < always”."""

import re
from collections import Counter
from collections.abc import Sequence

NO_SCALES = "none"
_JUDGED_ROWS, _MOST_LEVELS, _MOST_COLUMNS = 1000, 14, 2000
_NUMBERED = re.compile(r"(\d\d?) ?[-–=:.)(（．：] ?[^\W\d].*")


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
    """An answer scores its place in the scale, from 1, or the number that it starts with."""
    return {
        answer: float(numbered[1] if (numbered := _NUMBERED.fullmatch(answer)) else place)
        for scale in scales
        if scale != NO_SCALES
        for place, step in enumerate(scale.split("<"), 1)
        for answer in map(plain_answer, step.split("|"))
    }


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
    while len(columns) >= 2:
        fits = [(scale, _keeping_to(set(scores_of([scale])), columns)) for scale in _SCALES]
        scale, (_, keeping) = max(fits, key=lambda fit: fit[1][0])
        taken, scores = scores_of(scales), scores_of([scale])
        if len(keeping) < 2 or any(scores[answer] != taken.get(answer, scores[answer]) for answer in scores):
            break
        seen = {answer for column in keeping for answer in column}
        steps = (step.split("|") for step in scale.split("<"))
        scales.append("<".join("|".join([one for one in step if one in seen] or step[:1]) for step in steps))
        columns = [column for column in columns if not any(column is one for one in keeping)]
    return tuple(scales)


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
