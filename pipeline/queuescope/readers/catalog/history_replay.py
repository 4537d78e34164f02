"""Follow a log's events in order: the clock, which records exist, and which lines make up one update.

A log holds only changes, so a line that is lost leaves a wrong state behind it, and a lost `t` a wrong clock. Damage
may have swallowed any number of lines. So it ends all that is known, and only records created after it are followed:

    T 1000
    C a {...}                        a at 1000
    M a {"tasks_do␀␀␀␀␀ng":3}        damage
    t 5
    M a {"tasks_done":7}             skipped: its other fields and its time may be wrong
    C b {"lastheardfrom":1090,...}   b at 1090, which sets the clock again
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from queuescope.compiled import kernel
from queuescope.readers.catalog.history_events import (
    BLOCK,
    CREATE,
    CUT,
    DELETE,
    FIELD,
    MERGE,
    PAGE_TEXT,
    REMOVE,
    SET_CLOCK,
    STEP_CLOCK,
    UNREADABLE,
    UPDATE,
)

_NONE = -1

_Ints = NDArray[np.int64]


def replay(events: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
    """Follow events (doc, kind, key as a code, seconds). Also returns the keys whose records exist after the last.

    Adds `clock`, `update` (the event that began the update that this one is part of, if any) and `is_known` (whether
    the whole record is known after that update).
    """
    columns = (events[name].cast(pl.Int64).fill_null(_NONE) for name in ("kind", "doc", "key", "seconds"))
    kinds, docs, keys, seconds = (column.to_numpy(writable=True) for column in columns)
    clocks, updates = np.full((2, len(events)), _NONE)
    is_known, created_in = np.zeros(len(events), np.bool_), np.full(keys.max(initial=0) + 1, _NONE)
    era = _replay(kinds, docs, keys, seconds, clocks, updates, is_known, created_in)
    followed = events.with_columns(clock=clocks, update=updates, is_known=is_known)
    alive = pl.Series(np.flatnonzero(created_in == era), dtype=events["key"].dtype)
    return followed.with_columns(pl.col("clock", "update").replace(_NONE, None)), alive


@kernel
def _replay(
    kinds: _Ints,
    docs: _Ints,
    keys: _Ints,
    seconds: _Ints,
    clocks: _Ints,
    updates: _Ints,
    is_known: NDArray[np.bool_],
    created_in: _Ints,
) -> int:
    """Each document and each damage begins an era, and a record is known only in the era that created it."""
    era, clock, has_lost_clock = 0, _NONE, False
    unfinished = _NONE  # The update that the next line may go on with.
    for event in range(len(kinds)):
        kind, key = kinds[event], keys[event]
        if docs[event] != docs[event - 1]:
            era, clock, has_lost_clock, unfinished = era + 1, _NONE, False, _NONE

        if kind in (SET_CLOCK, STEP_CLOCK):
            before = clock
            if kind == SET_CLOCK:
                clock = seconds[event]
            elif clock != _NONE:
                clock += seconds[event]
            if clock != before:
                unfinished = _NONE
        elif kind in (DELETE, CUT, UNREADABLE):
            if kind != DELETE and unfinished != _NONE:
                is_known[unfinished], created_in[keys[unfinished]] = False, _NONE
            if kind == UNREADABLE:
                era, clock, has_lost_clock = era + 1, _NONE, has_lost_clock or clock != _NONE
            created_in[key], unfinished = _NONE, _NONE
        elif kind == FIELD:
            updates[event] = unfinished
        elif kind != PAGE_TEXT:
            if kind in (CREATE, BLOCK):
                created_in[key] = era
                if has_lost_clock and clock == _NONE:
                    clock = seconds[event]
            goes_on = kind in (UPDATE, REMOVE, MERGE) and unfinished != _NONE and keys[unfinished] == key
            updates[event] = unfinished if goes_on and kinds[unfinished] != BLOCK else event
            is_known[event] = created_in[key] == era
            unfinished = _NONE if kind in (CREATE, MERGE) else updates[event]
        clocks[event] = clock
    return era
