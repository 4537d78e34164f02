"""The lines of a DeltaDB log as events: what happened, to which key, and the rest of the line."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from queuescope.compiled import helper, kernel
from queuescope.readers.catalog.jx import CLOSE_OBJECT, OPEN_OBJECT
from queuescope.readers.catalog.spans import NINE, SPACE, ZERO, Ints, Spans, Text, find, room, trimmed, with_room

# The log's own events, by their letters.
CREATE, MERGE, UPDATE, REMOVE, DELETE, SET_CLOCK, STEP_CLOCK = _LETTERS = tuple(b"CMURDTt")
# Before 5.4 a record is created by a `C` with no JSON, and then a block of `name value` lines.
BLOCK, FIELD = 1, 2
# A line that was not written to its end, any other that is no event, and a title or fence around the log.
CUT, UNREADABLE, PAGE_TEXT = 3, 4, 5

_CLOCK_LINE, _SHORTEST_EVENT = len("T 1700000000"), len("t 1")


class Events(NamedTuple):
    # Row (of the text's lines), doc, line and kind.
    frame: pl.DataFrame
    # The second word: a record's key, or a number of seconds. Empty for a FIELD.
    keys: Spans
    # The field's name, for UPDATE, REMOVE and FIELD.
    names: Spans
    # The field's value, or the object of a CREATE or MERGE.
    values: Spans


def split(text: Text) -> Events:
    def scan(rows: int) -> Ints:
        found = room(8, rows)
        return found[:, : _split(text.data, *text.spans, text.lines["doc"].to_numpy(writable=True), found)]

    lines = len(text.lines)
    rows, kinds, *bounds = with_room(scan, usual=lines, most=lines + len(text.data) // _SHORTEST_EVENT)
    frame = text.lines[rows].with_columns(row=rows, kind=kinds)
    return Events(frame, Spans(*bounds[0:2]), Spans(*bounds[2:4]), Spans(*bounds[4:6]))


@helper
def _ends_in_clock_line(data: bytes, start: int, end: int) -> bool:
    """A server that was killed in the middle of a line writes on after it, and begins by setting the clock."""
    at = end - _CLOCK_LINE
    if at <= start or data[at] != SET_CLOCK or data[at + 1] != SPACE:
        return False
    at += 2
    while at < end and ZERO <= data[at] <= NINE:
        at += 1
    return at == end


@helper
def _end_of_removal(data: bytes, start: int, end: int) -> int:
    """Servers 7.0.10 to 7.4.2 end no `R` line, so that `R key nameM key {...}` is two events."""
    name = find(data, SPACE, start + 2, end) + 1
    name_end = find(data, SPACE, name, end)
    return name_end - 1 if name + 1 < name_end < end and data[name_end - 1] in _LETTERS else end


@kernel
def _split(data: bytes, starts: Ints, ends: Ints, docs: NDArray[np.uint32], found: Ints) -> int:
    count, is_in_block = 0, False
    for row in range(len(starts)):
        at, line_end = trimmed(data, starts[row], ends[row])
        if at == line_end or docs[row] != docs[row - 1]:
            is_in_block = False
        while at < line_end:
            if line_end - at > 2 and data[at] in _LETTERS and data[at + 1] == SPACE:
                kind, key = data[at], at + 2
            else:
                kind, key = FIELD if is_in_block else UNREADABLE, at
            end = _end_of_removal(data, at, line_end) if kind == REMOVE else line_end
            if end == line_end and _ends_in_clock_line(data, at, end):
                kind, end = UNREADABLE if kind == UNREADABLE else CUT, max(key, end - _CLOCK_LINE)

            key_end = key if kind == FIELD else find(data, SPACE, key, end)
            name = key if kind == FIELD else min(key_end + 1, end)
            name_end = name if kind in (CREATE, MERGE) else find(data, SPACE, name, end)
            value = find(data, OPEN_OBJECT, name, end) if kind in (CREATE, MERGE) else min(name_end + 1, end)
            if kind == CREATE and key_end == end:
                kind = BLOCK
            elif kind in (REMOVE, DELETE) and data[end - 1] == CLOSE_OBJECT:
                kind = UNREADABLE  # It has run into the end of some other line.
            elif kind == REMOVE:
                value = end
            elif kind in (SET_CLOCK, STEP_CLOCK):
                key_end = end

            for column, cell in enumerate((row, kind, key, key_end, name, name_end, value, end)):
                found[column, count] = cell
            count += 1
            at, is_in_block = end, kind in (BLOCK, FIELD)
    return count
