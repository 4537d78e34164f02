"""The event loop of a task replay. It uses only what Numba can compile, and runs as it stands on small inputs.

docs/what-if.md describes the model, and works through an example.
"""

from heapq import heappop, heappush
from typing import Any, NamedTuple

Column = Any  # A list, or a numpy array when compiled.

_SLACK = 1e-6  # Sizes are fractions of a worker, which do not add up exactly.


class Steps(NamedTuple):
    """A run's attempts, in the order of their dispatch. sql/replay/int_replay_steps.sql defines the columns."""

    cold_s: Column
    hold_s: Column
    send_s: Column
    receive_s: Column
    size: Column
    is_result: Column
    lag_s: Column
    results_before: Column
    inputs: Column  # How many other attempts each waits for.


class Waits(NamedTuple):
    """Event 2n is the end of attempt n, and 2n + 1 the run's result number n, both from 0.

    The attempts that wait for event e are waiting[first[e]:first[e + 1]].
    """

    first: Column
    waiting: Column


class Pool(NamedTuple):
    """From each time on, the cores that the workers offer."""

    at_s: Column
    cores: Column
    full_cores: Column  # The same, but no less than the pool's usual size.


def simulate(steps: Steps, waits: Waits, pool: Pool, scale: float, is_paced: bool) -> tuple[float, bool]:
    """The time of the last result on `scale` times the pool, and whether any attempt had to wait for room.

    The manager does one thing at a time. It first sees to whatever has happened, and then dispatches the ready attempt
    that the real run dispatched first. Unless `is_paced`, the application submits every task at the start.
    """
    cold_s, hold_s, send_s, receive_s, size, is_result, lag_s, results_before, inputs = steps
    first, waiting = waits
    count = len(size)
    blockers = [inputs[attempt] + int(is_paced and results_before[attempt] > 0) for attempt in range(count)]
    # An event's number is an attempt that ends, count + one that is released, or -1 - a step of the pool.
    events = [(pool.at_s[0], -1)]
    ready = [attempt for attempt in range(count) if not blockers[attempt] and not (is_paced and lag_s[attempt])]
    for attempt in range(count):
        if not blockers[attempt] and is_paced and lag_s[attempt]:
            heappush(events, (lag_s[attempt], count + attempt))

    clock = last_result = offered = used = cold_starts = cold_start_s = 0.0
    running = results = ended = 0
    was_short = False
    while ended < count:
        if ready and not (events and events[0][0] <= clock):
            attempt = ready[0]
            # An attempt that is larger than a scaled-down pool runs alone.
            if used + size[attempt] <= offered + _SLACK or (offered and not running):
                heappop(ready)
                clock += send_s[attempt]
                end = clock + hold_s[attempt]
                # Each worker starts cold once, so `scale` times the workers do so `scale` times as often.
                if cold_s[attempt]:
                    cold_starts, cold_start_s = cold_starts + scale, cold_s[attempt]
                if cold_starts > _SLACK:
                    cold_starts, end = cold_starts - 1, end + cold_start_s
                heappush(events, (end, attempt))
                used, running = used + size[attempt], running + 1
                continue
            was_short = True
        if not events:
            break
        at_s, event = heappop(events)
        if at_s > clock:
            clock = at_s
        if event < 0:
            step = -1 - event
            # A larger pool has a twin for each worker. A smaller one has the workers that came first.
            offered = pool.cores[step] * scale if scale >= 1 else min(pool.cores[step], pool.full_cores[step] * scale)
            if step + 1 < len(pool.at_s):
                heappush(events, (pool.at_s[step + 1], event - 1))
        elif event >= count:
            heappush(ready, event - count)
        else:
            clock += receive_s[event]
            used, running, ended = used - size[event], running - 1, ended + 1
            counts = is_result[event] and is_paced
            for happened in (2 * event, 2 * results + 1 if counts else -1):
                if happened >= 0:
                    for place in range(first[happened], first[happened + 1]):
                        attempt = waiting[place]
                        blockers[attempt] -= 1
                        if not blockers[attempt] and is_paced and lag_s[attempt]:
                            heappush(events, (clock + lag_s[attempt], count + attempt))
                        elif not blockers[attempt]:
                            heappush(ready, attempt)
            if is_result[event]:
                last_result, results = clock, results + 1
    return last_result, was_short
