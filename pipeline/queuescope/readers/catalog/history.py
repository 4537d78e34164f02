"""DeltaDB history: each day's log replayed over that day's checkpoint, with no state from other days.

All state is written as lines of a log. What a log starts from, its seed, is put before its first line: the day's
checkpoint, or for a long log what the batch before it ended with.
"""

import re
from itertools import groupby

import numpy as np
import polars as pl

from queuescope.readers.base import Batch, Format, Tables, merge, problems, unit_of_document
from queuescope.readers.catalog import checkpoints, escapes, extras, history_events, history_faults, history_names, jx
from queuescope.readers.catalog.history_events import (
    BLOCK,
    CREATE,
    FIELD,
    MERGE,
    REMOVE,
    SET_CLOCK,
    STEP_CLOCK,
    UPDATE,
    Events,
)
from queuescope.readers.catalog.history_replay import replay
from queuescope.readers.catalog.keys import Keys
from queuescope.readers.catalog.pairs import NO_RECORD, Pairs
from queuescope.readers.catalog.spans import SOFT_BREAK, Spans, Text
from queuescope.readers.catalog.tabulation import tabulate
from queuescope.readers.catalog.values import Values
from queuescope.readers.records import TABLES

_LOG_LINE = re.compile(r"\n[ \t]*+(?:T \d{9,10}[ \t]*$|[CM] \S+:\S+ \{|[CDRU] \S+:-?\d+:\S*)", re.MULTILINE)

_doc, _event, _key, _kind = map(pl.col, ("doc", "event", "key", "kind"))


def recognise(head: str) -> object:
    return checkpoints.recognise(head) or _LOG_LINE.search("\n" + head)


def cut(text: str) -> int:
    """Before a clock line, so that no update is parted."""
    step = text.rfind("\nt ")
    return max(step, text.rfind("\nT ", step + 1))


def read(batch: Batch) -> Tables:
    events, pairs, keys, in_checkpoints = _scan(batch)
    events, alive = replay(_with_arrival_times(events, pairs) if events["fault"].count() else events)
    begins_update, is_own = pl.col("update") == _event, ~pl.col("is_seed")
    is_sampled = is_own & pl.col("is_known") & (pl.col("clock").is_not_null() | pl.col("is_checkpoint"))
    events = events.with_columns(is_sampled=is_sampled, is_skipped=begins_update & is_own & ~is_sampled)

    # In order of key, each update inherits from the one before it.
    updates = events.filter(begins_update, "is_known").sort("key", maintain_order=True)
    updates = updates.with_columns(is_first=_kind.is_in([CREATE, BLOCK]))
    pairs = _by_update(pairs, events, updates)
    if batch.unfinished:
        batch.memory["resume"] = _state(events, updates, pairs, keys, alive)
    updates = updates.select("doc", "line", "is_first", "is_sampled", "clock", "is_checkpoint")
    format = pl.when("is_checkpoint").then(pl.lit("checkpoint")).otherwise(pl.lit(FORMAT.name))
    return merge(tabulate(updates, pairs, format), in_checkpoints, history_faults.report(batch, events))


def _scan(batch: Batch) -> tuple[pl.DataFrame, Pairs, Keys, Tables]:
    """The events, their pairs, the text of their keys, and the damage in checkpoints."""
    pieces, first_lines, documents, in_checkpoints = _seeded(batch)
    events, pairs, keys = _events(Text(pieces, first_lines), documents, batch.unfinished)
    if events["fault"].count() or history_names.may_forge_lines(pieces):  # Looking for odd names is slow.
        respelled = history_names.respelled(pieces)
        if respelled != pieces:
            events, pairs, keys = _events(Text(respelled, first_lines), documents, batch.unfinished)
    return events, pairs, keys, in_checkpoints


def _events(text: Text, documents: pl.DataFrame, goes_on: bool) -> tuple[pl.DataFrame, Pairs, Keys]:
    split = history_events.split(text)
    keys = Keys.at(text, split.keys)
    events = split.frame.hstack(documents[split.frame["doc"]]).with_columns(
        event=pl.int_range(pl.len(), dtype=pl.UInt32),
        key=keys.codes,
        seconds=pl.when(_kind.is_in([SET_CLOCK, STEP_CLOCK])).then(_seconds(keys)),
        is_seed=pl.col("line") < pl.col("first_line"),
    )
    pairs, object_ends = _pairs(text, split, events)
    return history_faults.mark(text, events.with_columns(object_end=object_ends), keys, goes_on), pairs, keys


def _seeded(batch: Batch) -> tuple[history_names.Pieces, dict[int, int], pl.DataFrame, Tables]:
    """The batch as logs, each after its seed; their first lines; a row about each; and the damage in checkpoints."""
    resumed = batch.memory.pop("resume", None)
    days: dict[str, str] = batch.memory.setdefault("checkpoints", {})
    pieces, documents, first_lines, damaged = [], [], {}, []
    for doc, group in groupby(batch.pieces, key=lambda piece: piece[0]):
        texts, day = [text for _, text in group], unit_of_document(batch.names[doc])
        first_line = first_lines[doc] = batch.first_line if doc == 0 else 1
        is_checkpoint = first_line == 1 and bool(checkpoints.recognise(texts[0]))
        if is_checkpoint:
            days[day], lines = checkpoints.as_log("\n".join(texts))
            texts = [days[day]]
            damaged += [(doc, line) for line in lines]
        elif seed := resumed if first_line > 1 else days.get(day):
            # It all counts as the one line before the first.
            texts.insert(0, seed.replace("\n", SOFT_BREAK))
            first_lines[doc] -= 1
        pieces += [(doc, text) for text in texts]
        documents.append((first_line, is_checkpoint, day in days))
    return (
        pieces,
        first_lines,
        pl.DataFrame(documents, ["first_line", "is_checkpoint", "has_checkpoint"], orient="row"),
        problems(pl.DataFrame(damaged, {"doc": pl.UInt32, "line": pl.Int64}, orient="row"), jx.BROKEN),
    )


def _seconds(keys: Keys) -> pl.Series:
    return pl.Series(keys.spellings, dtype=pl.String).cast(pl.Int64, strict=False).gather(keys.codes)


def _pairs(text: Text, split: Events, events: pl.DataFrame) -> tuple[Pairs, pl.Series]:
    """Every pair, with the event that sends it as its record; and what `jx` says of the end of each event's object."""
    kinds = events["kind"].to_numpy()
    objects = np.flatnonzero((kinds == CREATE) | (kinds == MERGE)).astype(np.int32)
    ends, members = jx.split_objects(text, split.values.take(objects))
    # Latest first, since the first of two equal keys wins.
    singles = np.flatnonzero((kinds == UPDATE) | (kinds == REMOVE))[::-1]
    fields = np.flatnonzero((kinds == FIELD) & (split.values.ends > split.values.starts))[::-1]

    lines = np.concatenate([singles, fields], dtype=np.int32)
    senders = np.concatenate([objects.take(members.objects), lines])
    keys = Keys.at(text, Spans.join(members.keys, split.names.take(lines))).respelled(escapes.unescaped)
    values = Values.at(text, Spans.join(members.values, split.values.take(lines)), in_json=len(senders) - len(fields))
    return Pairs(senders, keys, values), pl.Series(dtype=pl.Int32).clear(len(events)).scatter(objects, ends)


def _with_arrival_times(events: pl.DataFrame, pairs: Pairs) -> pl.DataFrame:
    """A record's creation says when it arrived, which is the only word of the time after damage."""
    heard = pairs.where("lastheardfrom".__eq__)
    senders, firsts = np.unique(pairs.records[heard], return_index=True)
    arrived = events["seconds"].clear(len(events)).scatter(senders, pairs.values.whole_numbers(heard[firsts]))
    return events.with_columns(seconds=pl.when(_kind == CREATE, ~pl.col("is_seed")).then(arrived).otherwise("seconds"))


def _by_update(pairs: Pairs, events: pl.DataFrame, updates: pl.DataFrame) -> Pairs:
    """With the rows of `updates` as their records, in place of events."""
    rows = pl.Series(dtype=pl.Int32).clear(len(events)).scatter(updates["event"], np.arange(len(updates)))
    return pairs._replace(records=rows.gather(events["update"]).fill_null(NO_RECORD).to_numpy().take(pairs.records))


def _state(events: pl.DataFrame, updates: pl.DataFrame, pairs: Pairs, keys: Keys, alive: pl.Series) -> str:
    """The lines that would bring back what is known at the end of the last document."""
    events = events.filter(_doc == _doc.last())
    is_last = updates.select(_key.is_last_distinct() & _key.is_in(alive.implode())).to_series()
    flags = (each.to_numpy(writable=True) for each in (updates["is_first"], is_last))
    objects = extras.as_json(pairs, pairs.where(lambda key: True), *flags).fill_null("{}")
    codes = updates["key"].filter(is_last)
    lines = [f"C {keys.spellings[code]} {record}" for code, record in zip(codes, objects, strict=True)]
    if events["fault"].count():
        lines.insert(0, history_faults.DAMAGE_AS_LOG)
    if len(events) and (clock := events["clock"][-1]) is not None:
        lines.append(f"T {clock}")
    return "\n".join(lines).replace("\n", SOFT_BREAK)


FORMAT = Format("history", recognise, read, cut, TABLES, version=3)
