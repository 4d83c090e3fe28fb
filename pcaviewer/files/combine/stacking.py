"""The rows of several files in one table, matched by the names of their columns."""

from collections import defaultdict
from itertools import chain

import numpy as np

from pcaviewer.base import storage
from pcaviewer.base.language import Text, listing, say, say_n
from pcaviewer.base.notices import Notice, Place
from pcaviewer.base.records import replace
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.table import Column, Labels, Table
from pcaviewer.files import limits
from pcaviewer.files.cells.spelling import Spelling
from pcaviewer.files.combine.part import Part
from pcaviewer.files.combine.units import usual_units
from pcaviewer.files.meaning.assemble import distinct_names
from pcaviewer.files.meaning.suggest import with_roles

FILE_COLUMN = "file"


def stacked(parts: list[Part]) -> Table:
    """A column is a variable if it is one in any file."""
    ends = np.cumsum([len(part.values) for part in parts]).tolist()
    layouts = dict.fromkeys(tuple(part.names) for part in {id(part.names): part for part in parts}.values())
    slots = {name: slot for slot, name in enumerate(dict.fromkeys(chain.from_iterable(layouts)))}
    limits.check_shape(ends[-1], len(slots), limits.MOST_STREAMED_CELLS)
    on_disk = any(part.table.on_disk for part in parts) or storage.past_budget(
        ends[-1] * len(slots), parts[0].table.read_as.memory
    )
    values, texts = storage.empty((ends[-1], len(slots)), on_disk), defaultdict[str, dict[Part, Column]](dict)
    lacking, wordy, every = defaultdict[str, list[str]](list), [], list(slots)
    for part, end in zip(parts, ends, strict=True):
        rows = values[end - len(part.values) : end]
        places = slice(None) if part.names == every else [slots[name] for name in part.names]
        for span, block in Matrix(part.values).blocks():
            if len(part.names) < len(every):
                rows[span] = np.nan
            rows[span, places] = block
        for column in part.others:
            if column.name not in slots:
                texts[column.name][part] = column
            elif column.numbers is not None:
                rows[:, slots[column.name]] = column.numbers
            else:
                wordy.append(f"{column.name} ({part.name})")
        for name in set(slots).difference(part.names, (own.name for own in part.others)) if len(layouts) > 1 else ():
            lacking[name].append(part.name)
    notices = [_summary(parts), *_notices_of(parts)]
    files = Labels.of(part.name for part in parts).take(np.repeat(np.arange(len(parts)), np.diff([0, *ends])))
    others, roles = with_roles(
        [_joined(name, own, parts) for name, own in texts.items()], values[:, :0], False, Spelling()
    )
    for at, column in enumerate(others):
        # Files may name the same samples, and those are labels still.
        if (
            column.role != "label"
            and all(own.role == "label" for own in texts[column.name].values())
            and all(own.role != "label" for own in others)
        ):
            others[at], roles = (
                replace(column, role="label"),
                [
                    own
                    for own in roles
                    if own.place is None or own.place.columns is None or own.place.columns.tolist() != [at]
                ],
            )
    labelled = any(column.role == "label" for column in others)
    name = distinct_names([*texts, *slots, FILE_COLUMN], [])[-1]
    others.append(Column(name, "group" if len(parts) < len(files) else "unused" if labelled else "label", text=files))
    if lacking:
        where = listing([f"{name} ({listing(lacking[name], 2)})" for name in slots if name in lacking])
        text = say("Some files lack these columns, which have gaps there: {where}.", where=where)
        notices.append(
            Notice(
                "columns-lacking", text, "warning", Place.of_columns(*(len(others) + slots[name] for name in lacking))
            )
        )
    if wordy:
        text = say("Text in a column that other files have numbers in became gaps: {where}.", where=listing(wordy))
        notices.append(Notice("unreadable-cells", text, "warning"))
    units = usual_units(part.table for part in parts)
    variables = (
        Column(name, "variable", values[:, slot], slot=slot, unit=units.get(name, "")) for name, slot in slots.items()
    )
    first = parts[0].table
    read_as = replace(first.read_as, transpose=True) if parts[0].turned else first.read_as
    return Table(first.name, values, (*others, *variables), (*notices, *roles), read_as=read_as)


def _joined(name: str, columns: dict[Part, Column], parts: list[Part]) -> Column:
    own_labels = [
        part.table.labels(part.table.positions[name])
        if part in columns
        else Labels.of([""]).take(np.zeros(len(part.values), np.intp))
        for part in parts
    ]
    levels = Labels.of(chain.from_iterable(own.levels for own in own_labels))
    starts = np.cumsum([0, *(len(own.levels) for own in own_labels)])
    codes = np.concatenate([levels.codes[start:][own.codes] for start, own in zip(starts, own_labels, strict=False)])
    numbers = [columns[part].numbers if part in columns else np.full(len(part.values), np.nan) for part in parts]
    known = [own for own in numbers if own is not None]
    return Column(
        name,
        "unused",
        np.concatenate(known) if len(known) == len(parts) else None,
        Labels(codes, levels.levels).compact(),
    )


def _summary(parts: list[Part]) -> Notice:
    names = listing([part.name for part in parts], 5)
    if all(part.turned for part in parts):
        return Notice(
            "files-stacked",
            say_n(
                "Made one row of {n} file: {names}.",
                "Made one row of each of {n} files: {names}.",
                len(parts),
                names=names,
            ),
        )
    return Notice(
        "files-stacked",
        say_n("Took the rows of {n} file: {names}.", "Took the rows of {n} files: {names}.", len(parts), names=names),
    )


def _notices_of(parts: list[Part]) -> list[Notice]:
    """Each message once, with the files that it is about. The roles of the columns are decided anew."""
    about: dict[str, tuple[Notice, list[str]]] = {}
    for part in parts:
        for notice in part.table.notices:
            if not notice.code.endswith("-columns") or notice.code == "samples-in-columns":
                about.setdefault(notice.message, (notice, []))[1].append(part.name)

    def named(notice: Notice, names: list[str]) -> Text:
        return (
            notice.text
            if len(names) == len(parts)
            else say("{name}: {message}", name=listing(names, 3), message=notice.text)
        )

    return [
        Notice(
            notice.code,
            named(notice, names),
            notice.level,
            remedy=None if notice.remedy and "exclude_rows" in notice.remedy.keywords else notice.remedy,
        )
        for notice, names in about.values()
    ]
