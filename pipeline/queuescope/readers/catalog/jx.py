"""JX, CCTools' dialect of JSON: find objects, and the span of each top-level key and value.

A JSON library would refuse the dialect, keep the last of two equal keys and fail a batch for one bad record.
Lists and objects inside a record are only checked to close, and are kept as text.
"""

from typing import NamedTuple

import numpy as np

from queuescope.compiled import helper, kernel, unsigned
from queuescope.readers.catalog.spans import (
    CR,
    MINUS,
    NEWLINE,
    NINE,
    NUL,
    SPACE,
    TAB,
    ZERO,
    Ints,
    Spans,
    Text,
    room,
    with_room,
)

MAX_NESTING = 16
BROKEN = f"JSON record is cut short, malformed or nested more than {MAX_NESTING} deep"

# Given in place of the position at which something ends.
MALFORMED, TOO_DEEP = -1, -2

QUOTE, OPEN_OBJECT, CLOSE_OBJECT = b'"{}'
_BACKSLASH, _COLON, _COMMA, _OPEN_LIST, _CLOSE_LIST, _PLUS, _DOT, _A, _Z, _UPPER_A, _UPPER_Z = b"\\:,[]+.azAZ"
_WORDS = tuple(map(int.from_bytes, (b"true", b"false", b"null")))
_USUAL_PAIR, _SHORTEST_PAIR, _SHORTEST_OPENING = len('"tasks_done":1000,'), len('"":1,'), len('{"')


class Members(NamedTuple):
    """The top-level pairs of some objects, in order: the number of each one's object, its key and its value."""

    objects: Ints
    keys: Spans
    values: Spans


def find_objects(text: Text, regions: Spans) -> tuple[Spans, Members]:
    """Every object in these regions, whatever lies between them. One that is broken has a negative end."""

    def scan(rows: int) -> tuple[Spans, Members]:
        objects, members = room(2, rows), room(5, rows)
        object_count, count = _find_objects(text.data, *regions, objects, members)
        return Spans(*objects[:, :object_count]), _as_members(members, count)

    return with_room(scan, usual=len(text.data) // _USUAL_PAIR, most=len(text.data) // _SHORTEST_OPENING)


def split_objects(text: Text, spans: Spans) -> tuple[Ints, Members]:
    """For spans that should each be one object: where each ends, or else MALFORMED or TOO_DEEP."""

    def scan(rows: int) -> tuple[Ints, Members]:
        ends, members = np.empty_like(spans.ends), room(5, rows)
        return ends, _as_members(members, _split_objects(text.data, *spans, ends, members))

    return with_room(scan, usual=len(text.data) // _USUAL_PAIR, most=len(text.data) // _SHORTEST_PAIR + 1)


def _as_members(members: Ints, count: int) -> Members:
    objects, key_starts, key_ends, value_starts, value_ends = members[:, :count]
    return Members(objects, Spans(key_starts, key_ends), Spans(value_starts, value_ends))


# Each `_after_` function is given the position at which something begins, and returns the position just past it.
# A line break stands at `limit`, so the byte there may be read and is no part of anything.


@helper
def _after_blanks(data: bytes, at: int, limit: int) -> int:
    at = unsigned(at)
    while data[at] <= SPACE and at < limit and (data[at] == SPACE or data[at] == NEWLINE or data[at] == TAB):
        at += 1
    return at


@helper
def _after_string(data: bytes, at: int) -> int:
    at = unsigned(at + 1)
    while True:
        while data[unsigned(at)] > QUOTE and data[unsigned(at)] != _BACKSLASH:
            at += 1
        if data[unsigned(at)] == QUOTE:
            return at + 1
        if data[at] == _BACKSLASH:
            at += 1
        if data[at] in (NEWLINE, CR, NUL):
            return MALFORMED
        at += 1


@helper
def _after_nested(data: bytes, at: int, limit: int) -> int:
    closer = _CLOSE_LIST if data[at] == _OPEN_LIST else CLOSE_OBJECT
    depth = 1  # The record itself.
    while 0 <= at < limit and data[at] != NUL:
        byte = data[at]
        at = _after_string(data, at) if byte == QUOTE else at + 1
        if byte in (_OPEN_LIST, OPEN_OBJECT):
            depth += 1
            if depth > MAX_NESTING:
                return TOO_DEEP
        elif byte in (_CLOSE_LIST, CLOSE_OBJECT):
            depth -= 1
            if depth == 1:
                return at if byte == closer else MALFORMED
    return MALFORMED


@helper
def _is_in_word(byte: int) -> bool:
    return ZERO <= byte <= NINE or _A <= byte <= _Z or _UPPER_A <= byte <= _UPPER_Z or byte in (MINUS, _PLUS, _DOT)


@helper
def _after_value(data: bytes, start: int, limit: int) -> int:
    if data[start] == QUOTE:
        return _after_string(data, start)
    if data[start] == _OPEN_LIST or data[start] == OPEN_OBJECT:
        return _after_nested(data, start, limit)
    at = unsigned(start)
    while ZERO <= data[at] <= NINE:  # Nearly always, and quicker to ask.
        at += 1
    while _is_in_word(data[at]):
        at += 1
    return at if at > start else MALFORMED


@helper
def _begins_another_constant(data: bytes, at: int) -> bool:
    """A catalog takes any constant for a key. Another bare word is somebody's typing, and no JX."""
    if ZERO <= data[at] <= NINE or data[at] in (MINUS, _OPEN_LIST, OPEN_OBJECT):
        return True
    word = 0
    for place in range(at, at + len("false:")):
        if not _is_in_word(data[place]):
            break
        word = word * 256 + data[place]
    return word in _WORDS


@helper
def _after_object(data: bytes, at: int, limit: int, number: int, members: Ints, before: int) -> tuple[int, int]:
    """Also adds its pairs to the `before` rows of `members`, unless it is broken, and returns their new count."""
    count = unsigned(before)
    at = _after_blanks(data, at + 1, limit)
    while data[at] == QUOTE or _begins_another_constant(data, at):
        quotes = int(data[at] == QUOTE)
        key_end = _after_string(data, at) if quotes else _after_value(data, at, limit)
        if key_end < 0:
            return key_end, before
        colon = _after_blanks(data, key_end, limit)
        if data[colon] != _COLON:
            return MALFORMED, before
        value = _after_blanks(data, colon + 1, limit)
        value_end = _after_value(data, value, limit)
        if value_end < 0:
            return value_end, before
        members[0, count] = number
        members[1, count], members[2, count] = at + quotes, key_end - quotes
        members[3, count], members[4, count] = value, value_end
        count += 1
        at = _after_blanks(data, value_end, limit)
        if data[at] != _COMMA:
            break
        at = _after_blanks(data, at + 1, limit)
    return (at + 1, count) if data[at] == CLOSE_OBJECT else (MALFORMED, before)


@kernel
def _split_objects(data: bytes, starts: Ints, limits: Ints, ends: Ints, members: Ints) -> int:
    count = 0
    for number in range(len(starts)):
        start, limit = starts[number], limits[number]
        end, more = MALFORMED, count
        if data[start] == OPEN_OBJECT:
            end, more = _after_object(data, start, limit, number, members, count)
        if end == limit:
            count = more
        ends[number] = MALFORMED if 0 <= end != limit else end
    return count


@kernel
def _find_objects(data: bytes, starts: Ints, limits: Ints, objects: Ints, members: Ints) -> tuple[int, int]:
    number = count = 0
    for region in range(len(starts)):
        at, limit = starts[region], limits[region]
        is_after_damage, previous = False, NEWLINE
        while at < limit:
            byte = data[at]
            # After a broken record, the objects nested in it should not be taken for records.
            may_begin = not is_after_damage or previous in (NEWLINE, CLOSE_OBJECT)
            if byte == OPEN_OBJECT and may_begin and data[_after_blanks(data, at + 1, limit)] == QUOTE:
                end, count = _after_object(data, at, limit, number, members, count)
                objects[0, number], objects[1, number] = at, end
                number += 1
                is_after_damage = end < 0
                at = max(at, end - 1)
            if byte not in (SPACE, TAB, _COMMA):
                previous = data[at]
            at += 1
    return number, count
