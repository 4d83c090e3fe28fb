"""The rows of several files in one table, matched by the names of their columns."""

from collections import defaultdict
from itertools import chain

import numpy as np

from pcaviewer.base import storage
from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import Notice, Place
from pcaviewer.base.records import replace
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.plan import Entry
from pcaviewer.engine.data.table import Column, Labels, Table
from pcaviewer.files import limits
from pcaviewer.files.combine.part import Part
from pcaviewer.files.combine.units import EVERY_COLUMN, usual_units
from pcaviewer.files.detect.finding import detected
from pcaviewer.files.detect.roles import column_roles
from pcaviewer.files.parse.assemble import distinct_names
from pcaviewer.files.parse.draft import Draft

FILE_COLUMN = "file"


def stacked(parts: list[Part]) -> Table:
    """A column is a variable if it is one in any file."""
    ends = np.cumsum([len(part.values) for part in parts]).tolist()
    layouts = dict.fromkeys(tuple(part.names) for part in {id(part.names): part for part in parts}.values())
    slots = {name: slot for slot, name in enumerate(dict.fromkeys(chain.from_iterable(layouts)))}
    limits.check_shape(ends[-1], len(slots), limits.MOST_STREAMED_CELLS)
    on_disk = any(part.table.on_disk for part in parts) or storage.past_budget(
        ends[-1] * len(slots), parts[0].table.plan.given.memory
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
        for name in (
            set(slots).difference(part.names, (column.name for column in part.others)) if len(layouts) > 1 else ()
        ):
            lacking[name].append(part.name)
    files = Labels.of(part.name for part in parts).take(np.repeat(np.arange(len(parts)), np.diff([0, *ends])))
    first, notices = parts[0].table, list[Notice]()
    options = replace(first.plan.options, transpose=True) if parts[0].turned else first.plan.options
    plan = replace(first.plan, options=options, entries=(Entry("file", _summary(parts)), *_entries_of(parts)))
    beside = Table(first.name, values[:, :0], _columns_beside(texts, parts), plan)
    beside = detected(Draft(beside, np.arange(ends[-1]), all_measured=True), column_roles).table
    others = list(beside.columns)
    labelled = any(column.role == "label" for column in others)
    name = distinct_names([*texts, *slots, FILE_COLUMN])[0][-1]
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
    of_spectra = units.get(EVERY_COLUMN, "") if parts[0].axis else ""
    variables = (
        Column(name, "variable", values[:, slot], slot=slot, unit=units.get(name, of_spectra))
        for name, slot in slots.items()
    )
    below = defaultdict[int, list[Ints]](list)
    for part, end in zip(parts, ends, strict=True):
        for name in part.non_detects.keys() & slots.keys():
            below[len(others) + slots[name]].append(part.non_detects[name] + end - len(part.values))
    non_detects = {index: np.concatenate(below[index]) for index in sorted(below)}
    return replace(beside, values=values, columns=(*others, *variables), non_detects=non_detects).noting(
        "cells", *notices
    )


def _columns_beside(texts: dict[str, dict[Part, Column]], parts: list[Part]) -> tuple[Column, ...]:
    """Files may name the same samples, and those names are labels still. The other roles are decided anew."""
    labels = (name for name, columns in texts.items() if all(column.role == "label" for column in columns.values()))
    label = next(labels, None)
    return tuple(
        replace(_joined(name, columns, parts), role="label" if name == label else "unused")
        for name, columns in texts.items()
    )


def _joined(name: str, columns: dict[Part, Column], parts: list[Part]) -> Column:
    of_parts = [
        part.table.labels(part.table.positions[name])
        if part in columns
        else Labels.of([""]).take(np.zeros(len(part.values), np.intp))
        for part in parts
    ]
    levels = Labels.of(chain.from_iterable(cells.levels for cells in of_parts))
    starts = np.cumsum([0, *(len(cells.levels) for cells in of_parts)])
    codes = np.concatenate([levels.codes[start:][cells.codes] for start, cells in zip(starts, of_parts, strict=False)])
    numbers = [columns[part].numbers if part in columns else np.full(len(part.values), np.nan) for part in parts]
    known = [cells for cells in numbers if cells is not None]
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


def _entries_of(parts: list[Part]) -> list[Entry]:
    """Each message once, with the files that it is about. Places and row numbers no longer hold."""
    about: dict[str, tuple[Entry, list[str]]] = {}
    for part in parts:
        for entry in part.table.plan.entries:
            if entry.topic != "roles":
                about.setdefault(entry.notice.message, (entry, []))[1].append(part.name)

    def told(notice: Notice, names: list[str]) -> Notice:
        text = say("{name}: {message}", name=listing(names, 3), message=notice.text)
        remedy = None if notice.remedy and "exclude_rows" in notice.remedy.keywords else notice.remedy
        return Notice(
            notice.code,
            notice.text if len(names) == len(parts) else text,
            notice.level,
            None,
            remedy,
            notice.alternatives,
        )

    return [replace(entry, notice=told(entry.notice, names)) for entry, names in about.values()]
