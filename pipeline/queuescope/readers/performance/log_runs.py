"""Which run each row of a performance log belongs to. Two live managers that share a file interleave their rows."""

from itertools import islice

import polars as pl

from queuescope.fields import BUCKETS

_WITNESSES = (*BUCKETS, "tasks_submitted", "tasks_dispatched", "tasks_done", "workers_joined")
# How many of the runs that wrote last a row is compared with.
_CANDIDATES = 32

_doc, _run, _segment = map(pl.col, ("doc", "run", "segment"))


def _untangled(rows: pl.DataFrame) -> list[int]:
    """Give each row to the run that it continues best: no counter falls, and the buckets grow as the clock does."""
    latest: dict[int, tuple[int, tuple[int, ...]]] = {}
    runs, opened = [], set()
    buckets, witnesses = (pl.selectors.by_name(names, require_all=False) for names in (BUCKETS, _WITNESSES))
    age = pl.sum_horizontal(buckets.cast(pl.Int128))
    table = rows.select("segment", "line", pl.col("timestamp") - age, witnesses.fill_null(0))
    for segment, line, birth, *counters in table.iter_rows():
        run = segment
        # A header's first row is its own manager's, and so is a row carried over from an earlier batch.
        if segment in opened and line > 0:
            run = min(
                (any(map(int.__lt__, counters, before)), abs(birth - born), candidate)
                for candidate, (born, before) in islice(reversed(latest.items()), _CANDIDATES)
            )[2]
        opened.add(segment)
        latest.pop(run, None)
        latest[run] = birth, tuple(counters)
        runs.append(run)
    return runs


def _runs(log: pl.DataFrame) -> pl.Series:
    """The segment in which each row's run began."""
    runs = log["segment"].clone()
    if "time_when_started" in log:
        start = pl.col("time_when_started")
        runs = log.select(pl.when(start > 0).then(_segment.min().over(_doc, start)).otherwise(_segment)).to_series()
    if "time_polling" not in log:
        return runs
    steps_back = (pl.col("time_polling").diff() < 0) & (_segment == _segment.shift()) & (runs == runs.shift())
    for doc in log.select(_doc.filter(steps_back).unique()).to_series():
        at = (log["doc"] == doc).arg_true()
        runs.scatter(at, _untangled(log[at]))
    return runs


def with_runs(log: pl.DataFrame) -> pl.DataFrame:
    """Add run, identity and started_at to rows in file order, where `segment` counts the headers so far."""
    log = log.with_columns(run=_runs(log))
    firsts = log.select("run", "timestamp").filter(_run.is_first_distinct())
    which = log["run"].replace_strict(firsts["run"], pl.int_range(len(firsts), dtype=pl.UInt32, eager=True))
    opened = firsts["timestamp"].gather(which)
    start = pl.col("time_when_started") if "time_when_started" in log else pl.lit(None, pl.Int64)
    return log.with_columns(
        identity=firsts["timestamp"].cast(pl.String).gather(which),
        started_at=pl.when(start > 0).then(start).otherwise(opened),
    )
