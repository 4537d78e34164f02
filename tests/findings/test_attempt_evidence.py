"""What the rules learn from attempts and transfers, each model from given rows and by the default thresholds."""

import pytest
from pytest import approx

from tests.counters.test_span_models import rows
from tests.timelines.archives import at

SUCCESS = {"attempt": 1, "outcome": "succeeded", "is_library": False, "is_function_call": False}
# A cause counts from 5% of these 1,000 s.
TOTALS = [{"first_dispatch_at": at(0), "last_seen_at": at(1000), "tasks": 20}]


def successes(attempts):
    return [SUCCESS | {"task_id": task_id} | attempt for task_id, attempt in enumerate(attempts, 1)]


def test_failures_are_counted_by_their_ending_and_name_three_tasks(model):
    crash = {"outcome": "failed", "result": "SUCCESS", "exit_code": 139, "run_s": 2}
    others = [crash | {"result": "INPUT_MISSING", "exit_code": None}, crash | {"is_library": True}, {}]
    found = model("int_failures", attempts=successes([crash] * 4 + others))
    assert rows(found, "ending, failures, run_s, task_ids, meaning") == [
        ("exit code 139", 4, 8, [1, 2, 3], "Exit code 139 usually means a segmentation fault."),
        ("the result INPUT_MISSING", 1, 2, [5], "An input of the task could not be found."),
    ]


@pytest.mark.parametrize(
    ("workers", "first_s", "delays"),
    [((1, 2), 30, [(1, 20), (2, 20)]), ((1, 2), 29, []), ((1, 1), 30, [])],
    ids=["three times as long", "less", "one worker"],
)
def test_a_cold_start_takes_far_longer_on_several_workers(model, workers, first_s, delays):
    firsts = [{"worker_number": worker, "is_first_on_worker": True, "run_s": first_s} for worker in workers]
    later = [{"worker_number": worker, "is_first_on_worker": False, "run_s": 10} for worker in workers]
    assert rows(model("int_cold_starts", attempts=successes(firsts + later)), "task_id, delay_s") == delays


@pytest.mark.parametrize(("cores", "delays"), [(2, [(1, 5)]), (1, [])], ids=["room for both", "taking turns"])
def test_a_wait_on_a_worker_is_staging_unless_it_is_brief_or_for_a_turn(model, cores, delays):
    held = {"worker_number": 1, "cores_held": 1, "dispatched_at": at(0), "ended_at": at(10), "held_s": 10}
    found = model(
        "int_staging_waits",
        attempts=successes([held | {"staging_s": 5}, held | {"staging_s": 0.9}]),
        workers=[{"worker_number": 1, "cores": cores}],
    )
    assert rows(found, "task_id, delay_s") == delays


@pytest.mark.parametrize(
    ("tasks", "run_s", "expected"),
    [(10, 30, [(10, 10, 20)]), (10, 19, []), (2, 30, [])],
    ids=["three times as long", "under twice", "might be chance"],
)
def test_a_host_is_slow_by_many_tasks_that_took_twice_as_long(model, tasks, run_s, expected):
    usual = [{"host_label": host, "run_s": 10} for host in "abc" * tasks]
    slow = [{"host_label": "d", "run_s": run_s + n / 100} for n in range(tasks)]
    found = model(
        "int_slow_host_attempts",
        attempts=successes(usual + slow),
        hosts=[{"attempts_succeeded": tasks, "slowdown": times} for times in (1, 1, 1, run_s / 10)],
    )
    assert rows(found, "distinct count(*) over (), usual_s, round(delay_s)") == expected


@pytest.mark.parametrize(
    ("run_s", "others", "delays"),
    [
        (900, {}, [(1, 800)]),
        (299, {}, []),
        (900, {"int_task_readings": [{"observed_at": at(0), "tasks_running": 8}]}, []),
        (900, {"int_slow_host_attempts": [{"task_id": 1, "attempt": 1}]}, []),
        (900, {"int_cold_starts": [{"task_id": 1, "attempt": 1}]}, []),
    ],
    ids=["alone at the end", "under three times", "in a full pool", "slow host", "cold start"],
)
def test_a_straggler_outlasts_the_pool_for_no_known_reason(model, run_s, others, delays):
    given = {
        "attempts": successes([{"dispatched_at": at(0), "run_s": run_s}]),
        "task_categories": [{"p75_run_s": 100}],
        "int_task_totals": TOTALS,
        "int_task_readings": [{"observed_at": at(now), "tasks_running": n} for now, n in [(0, 8), (200, 1)]],
    }
    assert rows(model("int_stragglers", **given | others), "task_id, delay_s") == delays


@pytest.mark.parametrize(
    ("sendings", "repeats"),
    [
        ([(1, "db", 1e8), (1, "db", 1e8), (1, "db", 1e8), (2, "db", 1e8)], [(2,), (3,)]),
        ([(1, "db", 1e8), (1, "db", 1e8), (1, "other", 1e8)], []),
        ([(1, "db", 1e8), (1, "db", 1e8), (1, "db", 1e8), (1, "db", 1)], []),
        ([(1, "db", 1e6)] * 4, []),
    ],
    ids=["half of all bytes", "a third", "several files of one name", "too small to matter"],
)
def test_an_input_is_resent_when_its_worker_already_had_it(model, sendings, repeats):
    transfers = [
        {"kind": "input", "task_id": n, "ended_at": at(n), "worker_number": worker, "file": file, "bytes": size}
        for n, (worker, file, size) in enumerate(sendings, 1)
    ]
    assert rows(model("int_resent_inputs", transfers=transfers), "task_id") == repeats


@pytest.mark.parametrize(
    ("change", "tasks", "expected"),
    [
        ({}, 5, [(1, 1000, 1, 4)]),
        ({"memory_used_mb": 1700}, 5, []),
        ({"gpus_allocated": 1}, 5, []),
        ({}, 4, []),
    ],
    ids=["memory for four", "memory for one", "GPUs", "too few measured"],
)
def test_a_category_is_over_allocated_if_twice_as_many_would_fit_with_a_margin(model, change, tasks, expected):
    whole_worker = {"worker_number": 1, "cores_allocated": 8, "memory_allocated_mb": 4000, "disk_allocated_mb": 9000}
    used = {"cpu_s": 1, "cores_used": 1.05, "memory_used_mb": 800, "disk_used_mb": 10}
    found = model(
        "int_over_allocations",
        attempts=successes([whole_worker | used | change] * tasks),
        workers=[{"worker_number": 1, "cores": 8, "memory_mb": 4000, "disk_mb": 9000}],
    )
    assert rows(found, "cores_needed, memory_needed_mb, tasks_per_worker, packing") == expected


def test_delays_add_up_by_cause_and_a_small_cause_is_left_out_unless_it_is_resending(model):
    first = {"task_id": 1, "attempt": 1}
    found = model(
        "int_attempt_delays",
        int_task_totals=TOTALS,
        int_staging_waits=[first | {"delay_s": 20}],
        int_cold_starts=[first | {"delay_s": 30}],
        int_stragglers=[first | {"delay_s": 49}],
        int_resent_inputs=[{"task_id": 1, "ended_at": at(15), "duration_s": 2}],
        attempts=[{"task_id": 1, "attempt": n, "dispatched_at": at(10 * n)} for n in (1, 2, 3)],
    )
    assert rows(found, "cause, attempt, delay_s") == [("input_resent", 2, 2), ("slow_staging", 1, 50)]


@pytest.mark.parametrize(
    ("cause", "outcome", "replayed_s", "saving"),
    [
        ("slow_host", "succeeded", 70, (70, False)),
        ("slow_host", "succeeded", None, (50, True)),  # 200 s of delay, shared by four tasks at once.
        ("input_resent", "succeeded", None, (50, True)),
        ("stragglers", "succeeded", 70, (70, False)),
        ("stragglers", "unfinished", 70, (120, True)),  # The tail and the wrap-up.
    ],
)
def test_a_delay_costs_what_the_replay_says_or_else_its_share(model, cause, outcome, replayed_s, saving):
    run = {"wall_s": 1100, "startup_s": 100, "makespan_s": 980, "tail_s": 100, "wrapup_s": 20, "tasks_at_once": 4}
    found = model(
        "int_delay_costs",
        int_attempt_delays=[{"cause": cause, "task_id": 1, "attempt": 1, "delay_s": 200}],
        attempts=successes([{"outcome": outcome}]),
        run_totals=[run],
        int_task_totals=[{"held_s": 4000}],
        run_savings=[{"cause": cause, "saving_s": replayed_s}],
    )
    assert rows(found, "saving_s, saving_is_rough") == [approx(saving)]
