"""The models from readings to spans, each from given rows."""

import pytest
from pytest import approx

from tests.timelines.archives import DAY, HOUR, MICROS, MIDNIGHT, at


def us(seconds):
    return round((MIDNIGHT + seconds) * MICROS)


def rows(relation, columns, order="all"):
    return relation.query("result", f"select {columns} from result order by {order}").fetchall()


def test_a_task_group_holds_no_more_than_the_busy_workers_have(model):
    pool = {"workers_connected": 20, "cores_total": 480, "observed_at": at(0)}
    groups = [
        pool | {"workers_busy": busy, "tasks_on_workers": tasks, "tasks_running": tasks, "cores_inuse": 24 * tasks}
        for busy, tasks in [(20, 2000), (1, 93), (5, 5)]
    ]
    found = rows(model("int_readings", changed_snapshots=groups), "tasks_running, cores_inuse")
    assert found == [approx((1, 24)), (5, 120), approx((20, 480))]


def test_a_transactions_log_takes_the_place_of_the_snapshots_that_it_covers(model):
    found = model(
        "int_readings",
        changed_snapshots=[{"observed_at": at(now), "format": "json"} for now in (0, 60, 120)],
        int_task_totals=[{"started_at": at(1), "last_seen_at": at(100)}],
        int_task_run_readings=[{"observed_at": at(1)}, {"observed_at": at(100)}],
    )
    assert rows(found, "observed_at, format") == [
        (at(0), "json"),
        (at(1), "transactions_log"),
        (at(100), "transactions_log"),
        (at(120), "json"),
    ]


def test_a_run_with_task_detail_keeps_the_managers_own_counters(model):
    found = model(
        "int_task_run_readings",
        int_run_bounds=[{"step_us": MICROS, "start_us": us(0), "has_task_detail": True}],
        changed_snapshots=[{"observed_at": at(100), "is_full": True, "time_polling": 90, "tasks_failed": 0}],
        int_task_readings=[{"observed_at": at(now), "tasks_failed": 7, "tasks_running": 2.5} for now in (50, 200)],
    )
    assert rows(found, "time_polling, tasks_failed, bytes_sent, tasks_running") == [
        (45, 0, None, 2.5),
        (90, 0, None, 2.5),
    ]


def test_intervals_end_with_their_run_and_not_across_a_long_silence(model):
    readings = [{"observed_at": at(now), "format": "history", "is_full": True} for now in (HOUR, 0, 60)]
    found = model(
        "int_intervals",
        int_readings=[*readings, readings[1] | {"run_id": "s"}],
        int_run_numbers=[{}, {"run_id": "s", "run_number": 2}],
    )
    assert found.select("run_number, is_gap, held_us / 1e6").fetchall() == [
        (1, False, 60),
        (1, True, None),
        (1, None, None),
        (2, None, None),
    ]


def test_a_log_takes_the_gpus_of_its_own_run_alone(model):
    record, row = (
        {"observed_at": at(0), "format": "json", "gpus_inuse": 3},
        {"observed_at": at(5), "format": "performance_log"},
    )
    found = model(
        "int_intervals",
        int_readings=[record, row, row | {"run_id": "s"}],
        int_run_numbers=[{}, {"run_id": "s", "run_number": 2}],
    )
    assert found.select("gpus_inuse").fetchall() == [(3,), (3,), (None,)]


REFILLED = {"placed": 3, "next_placed": 3, "tasks_waiting": 9, "follows_a_result": True, "dispatched": 1, "returned": 1}
FROM_NOTHING = {"placed": 0, "next_placed": 8, "dispatched": 8, "returned": 0, "next_tasks_with_results": 1}


@pytest.mark.parametrize(
    ("interval", "task_seconds"),
    [
        (REFILLED, (40, 40)),
        (REFILLED | {"tasks_waiting": 0}, (30, 40)),
        (REFILLED | {"returned": 0, "next_placed": 4}, (30, 40)),
        (REFILLED | {"returned": 6, "dispatched": 6, "cores_inuse": 3, "cores_total": 3}, (30, 30)),
        (FROM_NOTHING | {"executed_us": 7 * MICROS}, (56, 80)),
        ({"placed": 5, "next_placed": 0, "dispatched": 0, "returned": 0}, (50, 50)),
        (
            {"placed": 7, "next_placed": 6, "returned": 1, "tasks_with_results": 7, "next_tasks_with_results": 6},
            (70, 70),
        ),
    ],
    ids=["refilled", "nothing waits", "late dispatch", "no free slot", "first tasks", "hung", "results wait"],
)
def test_the_tasks_between_two_rows_of_a_log_are_bounded(model, interval, task_seconds):
    given = {
        "held_us": 10 * MICROS,
        "is_gap": False,
        "is_sampled_on_events": True,
        "next_tasks_with_results": 0,
    } | interval
    found = model("int_bounded_intervals", int_intervals=[given])
    assert rows(found, "least_placed_us / 1e6, most_placed_us / 1e6") == [task_seconds]


def test_an_allocation_that_is_reported_late_counts_from_the_dispatch(model):
    late = {"placed": 1, "next_placed": 1, "returned": 0, "cores_inuse": 0, "next_cores_inuse": 1, "is_gap": False}
    found = model("int_bounded_intervals", int_intervals=[late | {"is_sampled_on_events": True}])
    assert rows(found, "cores_inuse") == [(1,)]


def test_a_long_silence_after_a_burst_has_the_later_queue(model):
    burst = {"tasks_waiting": 2, "next_tasks_waiting": 0, "returned": 7, "held_us": 80 * MICROS}
    found = model("int_bounded_intervals", int_intervals=[burst | {"is_sampled_on_events": True}])
    assert rows(found, "tasks_waiting") == [(0,)]


def test_readings_are_thinned_but_not_across_an_hour_or_a_reset(model):
    times, done = [3000, 3100, 3200, 3300, 3400, 3500, 3700], [10, 20, 30, 0, 10, 20, 30]
    steady = {"is_gap": False, "step_us": HOUR * MICROS, "cores_inuse": 2, "is_full": True}
    intervals = [
        steady
        | {"at_us": us(now), "next_us": us(then), "held_us": (then - now) * MICROS, "is_first": now == times[0]}
        | {"tasks_done": before, "returned": after - before}
        for now, then, before, after in zip(times, times[1:], done, done[1:], strict=False)
    ]
    found = model("int_span_gauges", int_bounded_intervals=intervals)
    assert rows(found, f"(begins_us - {us(0)}) / 1e6, snapshots, cores_inuse") == [
        (3000, 2, 400),
        (3200, 1, 200),
        (3300, 2, 400),
        (3500, 1, 400),
    ]


def test_levels_start_at_zero_and_ignore_old_news_after_a_log(model):
    found = model(
        "int_span_levels",
        int_run_numbers=[{"start_us": us(0), "started_at": at(0), "log_ends_at": at(150), "log_tasks_done": 150}],
        int_span_gauges=[{"begins_us": us(150)}, {"begins_us": us(400)}],
        int_readings=[{"observed_at": at(now), "tasks_done": done} for now, done in [(70, 70), (150, 150), (400, 100)]],
    )
    assert rows(found, "age_s, tasks_done") == [(0, 0), (150, 150), (400, None)]


def levels(counter, values, **more):
    return [
        {"at_us": us(60 * n), "age_s": 60 * n, "has_log": False, "tasks_on_workers": 4, counter: value} | more
        for n, value in enumerate([0, *values])
    ]


@pytest.mark.parametrize(
    ("values", "expected"), [([1, 2, None], []), ([1, None, 2], [(1,)]), ([2, 1], [(1,)]), ([1, 10**9], [(1,)])]
)
def test_a_run_is_suspect_when_a_counter_falls_leaps_or_is_unknown_for_a_while(model, values, expected):
    assert model("int_suspect_runs", int_span_levels=levels("tasks_done", values)).fetchall() == expected


BIG = 9_000_000_000


@pytest.mark.parametrize(
    ("values", "repaired", "faults"),
    [
        ([10, 20, BIG, 40, 3, 13], [10, 20, 30, 40, 43, 53], ["stray", "reset"]),
        ([10, BIG + 20, BIG + 30], [10, 10, 20], ["jump"]),
        ([10, BIG, BIG + 10, 40], [10, 20, 30, 40], ["stray", "stray"]),
        ([100, 200, 0, 400], [100, 200, 300, 400], ["stray"]),
        ([100, 5000, 300], [100, 200, 300], ["stray"]),
        ([100, 200, 190, 300], [100, 190, 190, 300], []),
        ([BIG], [None], ["jump"]),
        ([10, 9 * BIG, BIG, BIG + 10], [10, 10, 10, 20], ["stray", "jump"]),
        ([10, None, None, 40, None], [10, 20, 30, 40, None], []),
    ],
    ids=[
        "as documented",
        "jump",
        "jump taken back",
        "dip",
        "peak",
        "out of order",
        "nothing but a jump",
        "jump after a stray",
        "lean",
    ],
)
def test_a_counter_is_repaired(model, values, repaired, faults):
    given = {"int_span_levels": levels("tasks_done", values), "int_suspect_runs": [{}]}
    judged = model("int_counter_faults", **given).order("at_us")
    assert [fault for (fault,) in judged.select("fault").fetchall() if fault] == faults
    judged = [dict(zip(judged.columns, row, strict=True)) for row in judged.fetchall()]
    found = model("int_counter_repairs", int_counter_faults=judged, **given)
    assert [level for (level,) in rows(found, "repaired['tasks_done']", "at_us")[1:]] == repaired


def test_a_task_may_bring_as_much_time_as_its_manager_has_lived(model):
    given = [
        {
            "at_us": us(age),
            "age_s": age,
            "tasks_done": done,
            "tasks_on_workers": 4,
            "time_workers_execute": time * MICROS,
        }
        for age, done, time in [(0, 0, 0), (9 * DAY, 0, 0), (9 * DAY + 60, 4, 36 * DAY)]
    ]
    found = model("int_counter_faults", int_span_levels=given, int_suspect_runs=[{}])
    assert rows(found, "count(fault)") == [(0,)]


def counted(system="taskvine", bad_s=0, good_s=100, **fields):
    times = {"time_workers_execute": (good_s + bad_s) * MICROS, "time_workers_execute_good": good_s * MICROS}
    nothing = dict.fromkeys(["tasks_failed", "tasks_cancelled", "tasks_unfinished", "tasks_on_workers"], 0)
    return {"is_taskvine": system == "taskvine"} | times | nothing | fields


@pytest.mark.parametrize(
    ("level", "outcomes"),
    [
        (counted(tasks_submitted=100, tasks_done=100, tasks_failed=30, bad_s=9), (70, 30, 0)),
        (counted(tasks_submitted=128, tasks_done=120, tasks_failed=8, tasks_cancelled=8), (120, 0, 0)),
        (counted(tasks_submitted=32, tasks_done=64, tasks_failed=32, good_s=0, bad_s=320), (0, 32, 0)),
        (counted(tasks_submitted=200, tasks_done=202), (200, 0, 0)),
        (counted(tasks_submitted=100, tasks_done=85, tasks_failed=15), (85, 15, 0)),
        (
            counted(tasks_submitted=9, tasks_done=9, tasks_unfinished=4, tasks_on_workers=4, workers_connected=4),
            (9, 0, 4),
        ),
        (
            counted(
                tasks_submitted=1500,
                tasks_done=426,
                tasks_failed=199,
                tasks_unfinished=1439,
                tasks_on_workers=400,
                cores_inuse=334,
                workers_connected=182,
            ),
            (227, 0, 166),
        ),
        (counted("work_queue", tasks_submitted=50, tasks_done=60, tasks_exhausted_attempts=10, bad_s=9), (50, 0, 0)),
        (counted(tasks_submitted=100, tasks_done=100, tasks_successful=75, tasks_failed=50, bad_s=9), (75, 25, 0)),
    ],
    ids=[
        "failures",
        "cancelled",
        "retried, then failed",
        "handed back",
        "failed in the queue",
        "idle libraries",
        "libraries that exit",
        "retried on a larger allocation",
        "failures counted twice",
    ],
)
def test_counters_are_told_apart(model, level, outcomes):
    with_libraries = [{"has_libraries": True} for _ in model("int_library_runs", int_span_levels=[level]).fetchall()]
    found = model("int_outcome_levels", int_span_levels=[level], int_library_runs=with_libraries)
    assert rows(found, "tasks_succeeded, tasks_unsuccessful, libraries") == [outcomes]


@pytest.mark.parametrize(
    ("system", "removed", "released", "idled_out", "lost", "departed"),
    [
        ("taskvine", 4, 0, 4, 4, 0),
        ("taskvine", 2250, 2210, 2210, 40, 40),
        ("taskvine", 400, 400, 0, 6, 0),
        ("work_queue", 26, 15, 7, 0, 4),
        ("work_queue", None, None, None, 3, 3),
    ],
    ids=["idle and lost", "idle and released", "stray connections", "time-outs", "old record"],
)
def test_only_workers_that_left_unasked_are_lost(model, system, removed, released, idled_out, lost, departed):
    names = ["workers_removed", "workers_released", "workers_idled_out", "workers_lost"]
    level = {"is_taskvine": system == "taskvine"} | dict(zip(names, [removed, released, idled_out, lost], strict=True))
    assert rows(model("int_outcome_levels", int_span_levels=[level]), "workers_departed") == [(departed,)]


def test_a_failure_that_is_counted_late_was_never_a_success(model):
    states = [(0, 0, 0), (10, 5, 5), (20, 5, 4), (30, None, None)]
    given = [{"at_us": now, "tasks_done": done, "tasks_succeeded": succeeded} for now, done, succeeded in states]
    found = model("int_span_counters", int_outcome_levels=given)
    assert rows(found, "tasks_done, tasks_succeeded", "at_us") == [(5, 4), (0, 0), (None, None), (None, None)]


def test_readings_of_one_instant_do_not_both_get_its_rise(model):
    found = model(
        "int_counted_spans",
        int_run_numbers=[{"start_us": us(0), "first_seen_at": at(10)}],
        int_span_gauges=[{"begins_us": us(10), "ends_us": us(end), "kind": "seen"} for end in (10, 20)],
        int_span_counters=[{"at_us": us(0), "tasks_done": 1}, {"at_us": us(10), "tasks_done": 5}],
    )
    assert rows(found, "kind, span_s, tasks_done") == [("before", 10, 1), ("seen", 0, 0), ("seen", 10, 5)]


def test_unsampled_tasks_are_put_in_as_far_as_the_execute_time_shows_them(model):
    span = {"kind": "seen", "span_s": 10, "libraries": 0, "workers_connected": 10, "cores_total": 100}
    span |= {"tasks_on_workers": 20, "cores_inuse": 40, "unsampled_task_s": 5, "doubtful_task_s": 10}
    span |= {"time_workers_execute": 30 * MICROS}
    rates = model("int_log_rates", int_counted_spans=[span], int_run_numbers=[{"log_snapshots": 2}])
    assert rows(rates, "doubt_share, cores_inuse_per_task") == [(0.5, 2)]
    found = model(
        "int_span_corrections",
        int_counted_spans=[span],
        int_log_rates=[{"doubt_share": 0.5, "cores_inuse_per_task": 2}],
    )
    assert rows(found, "more_tasks, more_cores_inuse, more_cores_total") == [(10, 20, 0)]


@pytest.mark.parametrize(("has_ended", "failures"), [(True, [(3,), (4,), (0,)]), (False, [(3,), (4,)])])
def test_a_transactions_log_speaks_for_later_spans_only_once_it_has_ended(model, has_ended, failures):
    found = model(
        "int_task_increases",
        int_task_totals=[{"started_at": at(0), "last_seen_at": at(20), "has_ended": has_ended}],
        int_task_readings=[{"observed_at": at(now), "tasks_failed": n} for now, n in [(0, 0), (10, 3), (20, 7)]],
        int_span_gauges=[{"begins_us": us(now), "ends_us": us(now + 10)} for now in (0, 10, 20)],
    )
    assert rows(found, "task_log_unsuccessful", "begins_us") == failures


def test_spans_take_their_corrections_and_the_transactions_logs_outcomes(model):
    span = {"begins_us": us(0), "ends_us": us(10), "span_s": 10, "tasks_failed": 0, "tasks_unsuccessful": 0}
    span["has_length"] = True
    gauges = {"tasks_running": 30, "more_tasks": 10, "peak_tasks_running": 3, "libraries": 0}
    found = model(
        "int_spans",
        int_run_numbers=[{"born_at": at(0)}],
        int_span_corrections=[span | gauges],
        int_task_increases=[{"begins_us": us(0), "has_length": True, "task_log_unsuccessful": 7}],
    )
    assert rows(found, "tasks_running, peak_tasks_running, tasks_failed, tasks_unsuccessful") == [(40, 4, 0, 7)]
