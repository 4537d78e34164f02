"""Cuts the tables of many runs into the columns that each run's replay reads."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from queuescope.replay.tasks.simulation import Column, Pool, Steps, Waits

CHANGEABLE = ("cold_s", "hold_s", "send_s", "receive_s", "size")

Convert = Callable[[pl.Series], Column]


@dataclass(frozen=True)
class Workload:
    run_id: str
    slots: int  # The tasks that the run's own pool has room for.
    has_queue_limit: bool
    steps: Steps
    waits: Waits
    pools: dict[str | None, list[Column]]  # By cause, the columns of a Pool. None is the pool as it was.
    changes: dict[str | None, list[Column]]  # By cause: positions, and their new values of CHANGEABLE.

    def pool(self, cause: str | None = None) -> Pool:
        return Pool(*self.pools.get(cause, self.pools[None]))


def workloads(
    runs: pl.DataFrame,
    steps: pl.DataFrame,
    waits: pl.DataFrame,
    pools: pl.DataFrame,
    changes: pl.DataFrame,
    convert: Convert,
) -> Iterator[Workload]:
    """Whole columns are converted once and then sliced, since a thousand small frames would cost more than replays."""
    runs = runs.with_columns(start=pl.col("attempts").cum_sum() - pl.col("attempts"))
    steps = steps.with_row_index().with_columns(start=pl.col("index").cast(pl.Int64) - pl.col("position"))
    waits = waits.join(runs["run_id", "start"], "run_id")
    inputs = waits.group_by(index=(pl.col("start") + pl.col("position")).cast(pl.UInt32)).len("inputs")
    steps = steps.join(inputs, "index", "left", maintain_order="left")
    steps = steps.with_columns(pl.col("inputs").fill_null(0).cast(pl.Int64))

    columns = [convert(steps[name]) for name in Steps._fields]
    first, waiting = map(convert, _waits(steps, waits))
    pools_of = _by_cause(pools, Pool._fields, convert)
    changes_of = _by_cause(changes, ("position", *CHANGEABLE), convert)
    for run_id, attempts, slots, queue_limit, start in runs.iter_rows():
        end = start + attempts
        own = Steps(*(column[start:end] for column in columns)), Waits(first[2 * start : 2 * end + 1], waiting)
        yield Workload(run_id, slots, queue_limit is not None, *own, pools_of[run_id], changes_of[run_id])


def _waits(steps: pl.DataFrame, waits: pl.DataFrame) -> tuple[pl.Series, pl.Series]:
    """The columns of Waits for all runs at once: a run's events are numbered on from those of the run before."""
    start, results = pl.col("start"), pl.col("results_before")
    for_attempts = waits.select("position", event=2 * (start + pl.col("after_position")))
    for_results = steps.filter(results > 0).select("position", event=2 * (start + results - 1) + 1)
    pairs = pl.concat([for_attempts, for_results]).sort("event", "position")
    events = pl.int_range(2 * len(steps) + 1, eager=True)
    return pairs["event"].search_sorted(events).cast(pl.Int64), pairs["position"]


def _by_cause(rows: pl.DataFrame, names: Sequence[str], convert: Convert) -> dict[str, dict[str | None, list[Column]]]:
    """By run and cause, the named columns of sorted rows."""
    columns, start = [convert(rows[name]) for name in names], 0
    found: dict[str, dict[str | None, list[Column]]] = defaultdict(dict)
    for run_id, cause, size in rows.group_by("run_id", "cause", maintain_order=True).len().iter_rows():
        found[run_id][cause] = [column[start : start + size] for column in columns]
        start += size
    return found
