"""The wide models of task detail, each from given rows that name only the columns that matter."""

from datetime import datetime

import pytest

from tests.counters.test_span_models import rows, us
from tests.timelines.archives import MICROS, at

# Ten seconds, in steps that end at 4, 8 and 10.
LOG = [{"started_at": at(0), "last_seen_at": at(10), "first_us": us(0), "last_us": us(10), "step_us": 4 * MICROS}]
COPY = {"run_key": "k", "path": "log"}
WHOLE_COPY = [COPY | {"first_line": 1, "last_line": 99, "after_at": at(-1), "line_offset": 0}]


def test_a_log_covers_all_its_copies_by_the_catalogs_clock(model):
    copies = [
        COPY | {"first_at": at(600), "last_at": at(650), "is_taskvine": False, "has_end": False},
        COPY | {"first_at": at(640), "last_at": at(700), "is_taskvine": True, "has_end": True},
    ]
    keys = [{"run_key": "k", "clock_ahead_us": 600 * MICROS}]
    found = model("int_task_logs", int_transactions_copies=copies, int_run_keys=keys)
    assert rows(found, "system, started_at, last_seen_at, has_ended") == [("taskvine", at(0), at(100), True)]
    assert rows(found, "ceil(100e6 / step_us)") == [(2000,)]


def test_a_line_that_two_copies_hold_counts_once(model):
    lines = [("log", 1, 0), ("log", 2, 5), ("tail", 1, 5), ("tail", 2, 9), ("unused", 1, 0)]
    found = model(
        "int_task_events",
        changed_task_events=[COPY | {"path": path, "line": line, "logged_at": at(now)} for path, line, now in lines],
        int_log_shares=[*WHOLE_COPY, WHOLE_COPY[0] | {"path": "tail", "after_at": at(5), "line_offset": 100}],
    )
    assert rows(found, "path, logged_at", "position") == [("log", at(0)), ("log", at(5)), ("tail", at(9))]


def worker_lines(*lines):
    return [
        COPY | {"line": now, "logged_at": at(now), "worker": "w", "event": event, "address": address}
        for now, (event, address) in enumerate(lines, 1)
    ]


@pytest.mark.parametrize(
    ("leaving", "left_at"), [("b:2", [None, at(3)]), (None, [at(3), None])], ids=["by address", "in order"]
)
def test_a_leaving_finds_its_stay_among_those_of_one_id(model, leaving, left_at):
    lines = worker_lines(("CONNECTION", "a:1"), ("CONNECTION", "b:2"), ("DISCONNECTION", leaving))
    found = model("int_connections", changed_worker_events=lines, int_log_shares=WHOLE_COPY)
    assert rows(found, "worker_number, host, host_label, left_at") == [
        (1, "a", "host-1", left_at[0]),
        (2, "b", "host-2", left_at[1]),
    ]


def test_a_worker_that_was_there_before_the_log_has_no_time_of_joining(model):
    lines = worker_lines(("RESOURCES", None), ("DISCONNECTION", "[::1]:9"))
    found = model("int_connections", changed_worker_events=lines, int_log_shares=WHOLE_COPY)
    assert rows(found, "connected_at, left_at, host") == [(None, at(2), "::1")]


def test_a_name_means_its_latest_connection_and_before_any_its_first(model):
    stays = [
        {"worker_number": 1, "worker": "w", "address": "a:1", "connected_at": at(5)},
        {"worker_number": 2, "worker": "w", "address": "a:2", "connected_at": at(8)},
    ]
    assert rows(model("int_worker_names", int_connections=stays), "name, worker_number, from_at, until_at") == [
        ("a:1", 1, datetime.min, datetime.max),
        ("a:2", 2, datetime.min, datetime.max),
        ("w", 1, datetime.min, at(8)),
        ("w", 2, at(8), datetime.max),
    ]


def test_a_pass_gathers_its_lines_even_if_it_began_before_the_log(model):
    lines = [
        {"event": "RETRIEVED", "result": "SIGNAL"},
        {"event": "WAITING", "category": "fit"},
        {"event": "RUNNING", "worker": "w"},
        {"event": "RETRIEVED", "result": "SUCCESS"},
        {"event": "DONE", "result": "SUCCESS"},
    ]
    found = model(
        "int_passes",
        int_task_events=[{"task_id": 1, "position": n, "logged_at": at(n)} | line for n, line in enumerate(lines, 1)],
        int_pass_bounds=[{"task_id": 1, "attempt": 1, "from_position": 2, "until_position": 99, "opened_at": at(2)}],
        int_worker_names=[{"name": "w", "worker_number": 7, "from_at": at(0), "until_at": at(9)}],
    )
    assert rows(found, "attempt, category, worker_number, dispatched_at, retrieved_at, result, next_pass_at") == [
        (0, None, None, None, at(1), "SIGNAL", at(2)),
        (1, "fit", 7, at(3), at(4), "SUCCESS", None),
    ]


def test_a_library_is_sent_after_its_dispatch_and_a_function_call_before(model):
    sent = {"event": "LIBRARY_SENT", "position": 5, "logged_at": at(5), "worker": "w"}
    found = model(
        "int_libraries",
        int_task_events=[sent | {"task_id": task} for task in (1, 2, 3)],
        int_passes=[{"task_id": task, "dispatch_position": n, "worker_number": 1} for task, n in [(1, 4), (2, 6)]],
        int_worker_names=[{"name": "w", "worker_number": 7, "from_at": at(0), "until_at": at(9)}],
    )
    # The third has no task lines, so only its worker's name places it.
    assert rows(found, "task_id, worker_number") == [(1, 1), (3, 7)]


def test_only_a_later_maker_of_a_temporary_file_is_a_recovery_task(model):
    made = [("temp-a", 1), ("temp-a", 2), ("temp-a", 2), ("file-b", 1), ("file-b", 2), ("file-c", 99)]
    edges = [{"file": file, "task_id": task, "is_output": True} for file, task in made]
    found = model(
        "int_file_makers",
        changed_graph_edges=[*edges, {"file": "temp-a", "task_id": 3, "is_output": False}],
        int_passes=[{"task_id": task} for task in (1, 2, 3)],
    )
    assert rows(found, "file, task_id, is_first, is_recovery") == [
        ("file-b", 1, True, False),
        ("file-b", 2, False, False),
        ("temp-a", 1, True, False),
        ("temp-a", 2, False, True),
    ]


def test_a_tasks_inputs_are_made_when_the_last_of_them_is(model):
    found = model(
        "int_graph_facts",
        task_dependencies=[{"task_id": 3, "depends_on": maker} for maker in (1, 2)],
        int_passes=[{"task_id": task, "retrieved_at": at(now)} for task, now in [(1, 7), (2, 4), (3, 9)]],
        int_file_makers=[{"task_id": task, "is_recovery": task == 4} for task in (1, 4, 4)],
    )
    assert rows(found, "task_id, inputs_made_at, is_recovery") == [(3, at(7), None), (4, None, True)]


def test_a_wait_is_ready_from_its_inputs_and_begins_with_the_log_at_the_earliest(model):
    passes = [
        {"task_id": 1, "attempt": 1, "dispatched_at": at(1)},
        {"task_id": 2, "attempt": 1, "queued_at": at(2), "dispatched_at": at(6)},
        {"task_id": 3, "attempt": 1, "queued_at": at(3)},
        {"task_id": 9, "attempt": 1, "queued_at": at(4)},
    ]
    found = model(
        "int_waits",
        int_passes=passes,
        int_libraries=[{"task_id": 9}],
        int_graph_facts=[{"task_id": 2, "inputs_made_at": at(5)}],
        int_task_logs=LOG,
    )
    assert rows(found, "began_at, ready_at, ended_at") == [
        (at(0), at(0), at(1)),
        (at(2), at(5), at(6)),
        (at(3), at(3), None),
    ]


DISPATCH = {"task_id": 1, "worker_number": 1, "dispatched_at": at(10)}
RETURNED = {"result": "SUCCESS", "retrieved_at": at(20)}


@pytest.mark.parametrize(
    ("rest", "left_at", "is_library", "ending"),
    [
        (RETURNED | {"exit_code": 0}, at(30), False, ("succeeded", at(20))),
        (RETURNED | {"exit_code": 1}, None, False, ("failed", at(20))),
        ({"next_pass_at": at(20)}, at(20), False, ("lost", at(20))),
        ({"next_pass_at": at(20)}, at(30), False, ("retried", at(20))),
        ({}, None, False, ("unfinished", None)),
        (RETURNED, None, True, ("failed", at(20))),
        ({}, at(30), True, ("cancelled", at(30))),
    ],
    ids=["success", "exit code", "worker left", "worker left later", "no word", "library exits", "library let go"],
)
def test_an_attempt_ends_by_its_result_its_worker_or_its_next_pass(model, rest, left_at, is_library, ending):
    found = model(
        "int_attempt_ends",
        int_passes=[DISPATCH | rest, {"task_id": 2, "queued_at": at(0)}],
        int_connections=[{"worker_number": 1, "left_at": left_at}],
        int_libraries=[{"task_id": 1, "started_at": at(11)}] if is_library else [],
    )
    assert rows(found, "outcome, ended_at") == [ending]


def test_a_workers_times_move_to_the_managers_clock_and_stay_inside_the_attempt(model):
    found = model(
        "int_attempt_ends",
        int_passes=[DISPATCH | RETURNED | {"worker_started_at": at(-52), "worker_finished_at": at(-42)}],
        int_worker_clocks=[{"worker_number": 1, "behind_us": 60 * MICROS}],
    )
    assert rows(found, "started_at, finished_at") == [(at(10), at(18))]


def by_step(changes, *gauges):
    totals = ", ".join(f"sum({gauge}) over (order by observed_at)" for gauge in gauges)
    return rows(changes, f"distinct observed_at, {totals}")


def test_a_gauge_counts_for_the_share_of_a_step_that_it_lasted(model):
    attempt = {"dispatched_at": at(1), "started_at": at(3), "finished_at": at(6), "ended_at": at(7)}
    found = model(
        "int_gauge_steps",
        attempts=[attempt | {"is_library": is_library} for is_library in (False, True)],
        int_connections=[{"cores": 2}],
        int_task_logs=LOG,
    )
    # The library is no task, and a worker with no time of joining was there from the start.
    assert by_step(found, "tasks_on_workers", "tasks_running", "tasks_with_results", "cores_total") == [
        (at(0), 0.75, 0.25, 0, 2),
        (at(4), 0.75, 0.5, 0.25, 2),
        (at(8), 0, 0, 0, 2),
    ]


def test_a_counter_rises_at_the_end_of_its_step_and_never_for_a_library(model):
    attempt = {"dispatched_at": at(4), "ended_at": at(9), "outcome": "failed", "counted_as": "failed", "run_s": 5}
    found = model(
        "int_counter_steps",
        tasks=[{"submitted_at": None}, {"submitted_at": at(1)}],
        attempts=[attempt | {"is_library": is_library} for is_library in (False, True)],
        int_task_logs=LOG,
    )
    assert rows(found, "observed_at, tasks_submitted, tasks_dispatched, tasks_failed, time_workers_execute") == [
        (at(0), 1, None, None, None),
        (at(4), 1, 1, None, None),
        (at(10), None, None, 1, 5 * MICROS),
    ]


def test_readings_add_up_the_steps_and_serve_running_attempts_first(model):
    claims = {"cores_total": 4, "tasks_running": 3, "claimed_running": 3, "claimed_failed": 1, "claimed_retrieval": 2}
    found = model(
        "int_task_readings",
        int_task_logs=LOG,
        int_core_steps=[{"observed_at": at(4), "cores_occupied": 4}],
        int_gauge_steps=[{"observed_at": at(4)} | claims],
        int_counter_steps=[{"observed_at": at(now), "tasks_done": 2} for now in (4, 10)],
    )
    assert rows(found, "observed_at, until_at, tasks_done, cores_useful, cores_failed, cores_retrieval") == [
        (at(0), at(4), 0, 0, 0, 0),
        (at(4), at(10), 2, 2, 1, 1),
        (at(10), at(10), 4, 2, 1, 1),
    ]


@pytest.mark.parametrize(("system", "bytes_sent"), [("taskvine", 0), ("work_queue", None)])
def test_totals_count_libraries_apart_and_leave_unlogged_bytes_unknown(model, system, bytes_sent):
    failure = {"outcome": "failed", "counted_as": "failed", "run_s": 5}
    found = model(
        "int_task_totals",
        int_task_logs=[{"system": system}],
        attempts=[failure | {"task_id": task, "is_library": task == 9} for task in (1, 9)],
        int_libraries=[{"task_id": 8, "started_at": at(1)}, {"task_id": 9}],
    )
    assert rows(found, "attempts, failed_run_s, libraries, libraries_started, libraries_failed") == [(1, 5, 2, 1, 1)]
    assert rows(found, "workers, bytes_sent") == [(0, bytes_sent)]
