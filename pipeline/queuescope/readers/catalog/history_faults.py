"""Which lines of a history are damaged, and the problems that say what was lost."""

import re
from datetime import UTC, datetime

import polars as pl

from queuescope.readers.base import ZEROED, Batch, Tables, merge, problems
from queuescope.readers.catalog import jx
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
from queuescope.readers.catalog.keys import Keys
from queuescope.readers.catalog.spans import Text

# For a seed: a clock that is set and then lost.
DAMAGE_AS_LOG = "T 0\n\0"

_KEY = re.compile(r":-?\d+:")  # address:port:name
_REMAINS_OF_AN_EVENT = r'^\s*[CDMRTtU](?: |$)|":|\}\s*$'
_SKIPPED = pl.Schema({"doc": pl.UInt32, "cause": pl.String, "line": pl.Int64, "clock": pl.Int64, "count": pl.UInt32})

_doc, _fault, _kind, _row = map(pl.col, ("doc", "fault", "kind", "row"))


def mark(text: Text, events: pl.DataFrame, keys: Keys, goes_on: bool) -> pl.DataFrame:
    """Add `fault`, a message. Such an event becomes CUT if it costs its own key alone, and else UNREADABLE."""
    # A document that ends in a newline has an empty last line, so any event on the last line lacks one.
    last_rows = text.line_at(text.documents.ends[:-1] if goes_on else text.documents.ends)
    is_unended = _row.is_in(last_rows.tolist()) & _row.ne_missing(_row.shift(-1))
    is_clock = _kind.is_in([SET_CLOCK, STEP_CLOCK])
    is_zeroed = _row.is_in(text.zeroed) & ~((_kind == SET_CLOCK) & pl.col("seconds").is_not_null())
    was_created = pl.col("key").is_in(pl.col("key").filter(_kind.is_in([CREATE, BLOCK])).unique().implode())
    has_no_key = (
        _kind.is_in([MERGE, UPDATE, REMOVE, DELETE]) & ~was_created & ~pl.lit(pl.Series(keys.where(_KEY.search)))
    )
    is_no_event = (_kind == UNREADABLE) | (is_clock & pl.col("seconds").is_null()) | has_no_key
    faults = (
        (is_zeroed, UNREADABLE, ZEROED),
        (pl.col("object_end") == jx.MALFORMED, UNREADABLE, jx.BROKEN),
        (pl.col("object_end") == jx.TOO_DEEP, CUT, jx.BROKEN),
        (_kind == CUT, CUT, "line is cut short"),
        # Without its newline, a name or a value may have lost its end.
        (is_unended & _kind.is_in([UPDATE, REMOVE, BLOCK, FIELD]), CUT, "last line is cut short"),
        (is_no_event & ~_is_page_text(text, events), UNREADABLE, "line is not a history event"),
    )
    return events.with_columns(
        fault=pl.coalesce(pl.when(test).then(pl.lit(message)) for test, _, message in faults),
        kind=pl.coalesce(*(pl.when(test).then(kind) for test, kind, _ in faults), _kind.replace(UNREADABLE, PAGE_TEXT)),
    )


def _is_page_text(text: Text, events: pl.DataFrame) -> pl.Series:
    """A title or a fence around the log is no loss, unless it looks like the remains of an event."""
    is_unreadable = events["kind"] == UNREADABLE
    if not is_unreadable.any():
        return is_unreadable
    is_event = (_kind != UNREADABLE) & ~pl.col("is_seed")
    is_inside = events.select((is_event.cum_max() & is_event.cum_max(reverse=True)).over("doc")).to_series()
    at = (is_unreadable & ~is_inside).arg_true()
    lines = text.strings(text.spans.take(events["row"].gather(at).to_numpy()))
    return (is_unreadable & ~is_inside).scatter(at, ~lines.str.contains(_REMAINS_OF_AN_EVENT))


def report(batch: Batch, events: pl.DataFrame) -> Tables:
    """A problem for each damaged line, and one for each document and reason that updates were `is_skipped`."""
    is_damaged = _fault.is_not_null()
    cause = (
        pl.when(is_damaged.cum_max().over("doc"))
        .then(pl.lit("damage"))
        .when("is_known")
        .then(pl.lit("clock"))
        .when("has_checkpoint")
        .then(pl.lit("key"))
        .otherwise(pl.lit("checkpoint"))
    )
    skipped = batch.memory.pop("skipped", pl.DataFrame(schema=_SKIPPED))
    if events["is_skipped"].any():
        more = events.with_columns(cause=cause, count=pl.lit(1, pl.UInt32)).filter("is_skipped")
        skipped = pl.concat([skipped, more.select(*_SKIPPED)])
        skipped = skipped.group_by("doc", "cause").agg(pl.min("line", "clock"), pl.sum("count"))
    if batch.unfinished:
        goes_on = _doc == len(batch.names) - 1
        batch.memory["skipped"] = skipped.filter(goes_on).with_columns(doc=pl.lit(0, pl.UInt32))
        skipped = skipped.remove(goes_on)
    messages = [_why_skipped(*row) for row in skipped.select("cause", "count", "clock").iter_rows()]
    return merge(
        problems(events.filter(is_damaged, ~pl.col("is_seed")).unique(["doc", "line"], keep="first"), _fault),
        problems(skipped.with_columns(message=pl.Series(messages, dtype=pl.String)), pl.col("message")),
    )


def _why_skipped(cause: str, count: int, clock: int | None) -> str:
    """It names no host or folder, since the report may be published."""
    reasons = {
        "damage": "after damage, a record is not known again until it is created anew or the next day begins",
        "clock": "no `T` line has set the clock",
        "key": "their records are not in the day's checkpoint, or had expired",
        "checkpoint": f"their records were created before this log began, and {_checkpoint_of(clock)} is missing",
    }
    return f"{count:,} update(s) skipped: {reasons[cause]}"


def _checkpoint_of(clock: int | None) -> str:
    if clock is None or not 0 <= clock < 2**32:
        return "its checkpoint"
    day = datetime.fromtimestamp(clock, UTC)
    return f"{day.year}/{day.timetuple().tm_yday - 1}.ckpt, the checkpoint of {day:%Y-%m-%d},"
