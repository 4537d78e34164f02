"""Anyone can write to a catalog. Whatever one sender says, the others' figures stay as they were."""

import random

import pytest
from pytest import approx

from queuescope.fields import FIELDS
from tests.counters.test_impossible_records import NOON, YEAR, with_clock_off
from tests.timelines.archives import HOUR, MICROS, MIDNIGHT, at, column, counters, full, lean, rows, write_polls

# Each manager works for an hour: 360 tasks, 6 task-hours and 12 core-hours.
TIMES = range(NOON, NOON + HOUR + 1, 60)
HALFWAY = NOON + HOUR // 2
HEALTHY = [full(now, start=NOON, port=port) for port in (1, 2, 3) for now in TIMES]
EPOCH_US = MIDNIGHT * MICROS


def jumped(record, now):
    return record | {"time_workers_execute": record["time_workers_execute"] + EPOCH_US * (now >= HALFWAY)}


def reset(record, now):
    work = ("tasks_done", "time_workers_execute", "bytes_sent")
    return record | {name: counters(now - HALFWAY)[name] for name in work if now > HALFWAY}


FAULTS = {
    "5 hours fast": lambda record, now: with_clock_off(record, 5 * HOUR),
    "30 years fast": lambda record, now: with_clock_off(record, 30 * YEAR),
    "24 years slow": lambda record, now: with_clock_off(record, -24 * YEAR),
    "huge cores": lambda record, now: (
        record | dict.fromkeys(["cores_inuse", "cores_total"] * (now == HALFWAY), 2**31 - 1)
    ),
    "execute jumps": jumped,
    "execute leaps once": lambda record, now: jumped(record, now) if now == HALFWAY else record,
    "counters reset": reset,
}


@pytest.fixture(scope="module")
def faulty(build, tmp_path_factory):
    folder = write_polls(tmp_path_factory.mktemp("raw"), HEALTHY)
    for port, (name, fault) in enumerate(FAULTS.items(), 10):
        write_polls(folder, [fault(full(now, start=NOON, port=port, project=name), now) for now in TIMES])
    return build(folder)


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_costs_at_most_the_minutes_that_it_touched(faulty, name):
    usage = "select sum(u.tasks_done), sum(u.task_hours), sum(core_hours_allocated) from usage_daily u"
    assert rows(faulty, f"{usage} join runs using (run_id) where project = ?", name) == [approx((360, 6, 12), rel=0.02)]
    totals = "select started_at, last_seen_at, tasks_done, task_hours from runs where project = ?"
    assert rows(faulty, totals, name) == [(at(NOON), at(NOON + HOUR), 360, approx(6, rel=0.02))]
    reported = "select distinct kind from problems join run_sources using (path) join runs using (run_id)"
    assert column(faulty, f"{reported} where project = ?", name) == ["repaired"]


def test_no_fault_moves_the_archive(faulty):
    assert column(faulty, "select distinct archive_end_at from runs") == [at(NOON + HOUR)]
    assert column(faulty, "select hour from fleet_hourly") == [at(NOON), at(NOON + HOUR)]
    assert column(faulty, "select count(*) from usage_monthly") == [1]


@pytest.fixture(scope="module")
def healthy(build, tmp_path_factory):
    return build(write_polls(tmp_path_factory.mktemp("raw"), HEALTHY))


def arbitrary_records(chance):
    """One sender's hour. The catalog stamps its arrival, and all else is the sender's to choose."""
    numbers = [
        field.name for field in FIELDS if field.type == "integer" and field.name not in ("port", "lastheardfrom")
    ]
    extremes = [None, -1, 0, 1, 2**31 - 1, 2**32, MIDNIGHT + 30 * YEAR, EPOCH_US, 2**63 - 1]
    for now in TIMES:
        record = chance.choice([full, full, lean])(now, start=NOON, port=9, project="hostile")
        record = with_clock_off(record, chance.choice([0, 0, 0, 5 * HOUR, 30 * YEAR, -24 * YEAR]))
        names = chance.sample(numbers, chance.choice([0, 1, 5, 60]))
        yield record | {name: chance.choice([*extremes, chance.getrandbits(63)]) for name in names}


@pytest.mark.parametrize("seed", range(4))
def test_arbitrary_values_leave_other_runs_unchanged_and_the_totals_bounded(build, healthy, tmp_path, seed):
    con = build(write_polls(tmp_path, [*HEALTHY, *arbitrary_records(random.Random(seed))]))
    for table in ("run_totals", "run_timeline", "run_wall_time", "usage_daily", "findings"):
        query = f"from {table} semi join (from run_totals where port <= 3) using (run_id) order by all"
        assert rows(con, query) == rows(healthy, query)
    assert column(con, "select distinct archive_end_at from runs") == [at(NOON + HOUR)]
    assert column(con, "select count(distinct day) from usage_daily") == [1]
    # A record with a new start is a new run, which may claim the sender's own hour once more.
    honest = [360, 6, 12]
    totals = "select sum(tasks_done), sum(task_hours), sum(core_hours_allocated) from usage_daily"
    assert all(total <= (3 + len(TIMES)) * each for total, each in zip(rows(con, totals)[0], honest, strict=True))
