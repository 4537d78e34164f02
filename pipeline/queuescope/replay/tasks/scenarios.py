"""Which replays each run gets: a curve over pools of other sizes, and one for each suspected cause of delay."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from math import ceil, inf

import polars as pl

from queuescope.compiled import compiled
from queuescope.replay.tasks.simulation import Column, Pool, Steps, Waits, simulate
from queuescope.replay.tasks.workloads import CHANGEABLE, Workload, workloads

# Loading the compiled loop takes about as long as interpreting all replays of this many attempts.
COMPILE_FROM_ATTEMPTS = 15_000

_MULTIPLES = (0.5, 1, 2, 4)  # Of the run's own pool.
_FURTHER_MULTIPLES = (0.25, 8)
_SIZES = (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000)
_LARGE_RUN_ATTEMPTS = 50_000  # Such a run is spared _SIZES and _FURTHER_MULTIPLES.
_STILL_FALLING = 0.9
_RESULT = pl.Schema({"run_id": pl.String, "cause": pl.String, "concurrency": pl.Int64, "predicted_s": pl.Float64})

Simulate = Callable[[Steps, Waits, Pool, float, bool], tuple[float, bool]]
Replay = tuple[str | None, int, float]


def replays(
    runs: pl.DataFrame, steps: pl.DataFrame, waits: pl.DataFrame, pools: pl.DataFrame, changes: pl.DataFrame
) -> pl.DataFrame:
    """One row per run and replay. `cause` is what was taken away, if anything."""
    is_large = len(steps) >= COMPILE_FROM_ATTEMPTS
    loop, convert = (compiled(simulate), _array) if is_large else (simulate, pl.Series.to_list)
    rows = [
        (run.run_id, *replay)
        for run in workloads(runs, steps, waits, pools, changes, convert)
        for replay in (*_curve(run, loop), *_remedies(run, loop))
    ]
    return pl.DataFrame(rows, _RESULT, orient="row")


def _curve(run: Workload, loop: Simulate) -> Iterator[Replay]:
    """Once no attempt waits for room, larger pools take the same time and are not replayed."""
    is_large = len(run.steps.size) >= _LARGE_RUN_ATTEMPTS
    sizes = {ceil(run.slots * multiple) for multiple in _MULTIPLES}
    if not is_large:
        sizes.update(_SIZES, (ceil(run.slots * multiple) for multiple in _FURTHER_MULTIPLES))
    times: dict[int, float] = {}
    is_short = True
    for slots in sorted(sizes):
        if is_short:
            predicted_s, is_short = loop(run.steps, run.waits, run.pool(), slots / run.slots, True)
            is_short |= slots < run.slots
        times[slots] = predicted_s
    # Follow the curve until it is flat, to find where more workers stop helping.
    while is_short and slots < len(run.steps.size) and predicted_s < _STILL_FALLING * times.get(slots // 4, inf):
        slots *= 4
        times[slots], is_short = loop(run.steps, run.waits, run.pool(), slots / run.slots, True)
        predicted_s = times[slots]
    return _never_rising(times, run.slots)


def _never_rising(times: dict[int, float], own: int) -> Iterator[Replay]:
    """By the luck of the order a replay can gain from fewer workers, or lose from more. Nobody could count on that."""
    smaller = sorted((slots for slots in times if slots <= own), reverse=True)
    larger = sorted(slots for slots in times if slots >= own)
    smoothed = dict(zip(smaller, accumulate(map(times.__getitem__, smaller), max), strict=True))
    smoothed.update(zip(larger, accumulate(map(times.__getitem__, larger), min), strict=True))
    return ((None, slots, seconds) for slots, seconds in smoothed.items())


def _remedies(run: Workload, loop: Simulate) -> Iterator[Replay]:
    for cause, (positions, *values) in run.changes.items():
        changed = {name: getattr(run.steps, name).copy() for name in CHANGEABLE}
        for column, new in zip(changed.values(), values, strict=True):
            _scatter(column, positions, new)
        yield cause, run.slots, loop(run.steps._replace(**changed), run.waits, run.pool(cause), 1.0, True)[0]
    if run.has_queue_limit:
        for scale in (1, 2):
            yield "application_limit", scale * run.slots, loop(run.steps, run.waits, run.pool(), 1.0 * scale, False)[0]


def _scatter(column: Column, positions: Column, values: Column) -> None:
    for position, value in zip(positions, values, strict=True):
        column[position] = value


def _array(values: pl.Series) -> Column:
    return values.to_numpy(writable=True)  # A read-only array is another type to numba, and would be compiled anew.
