"""From a run's attempts or counters to what it is replayed and scaled by: rows in, rows out. Times are in seconds."""

import pytest

from tests.identity.given import rows


def of_one_run(model, columns, **tables):
    """Each table is a line of column names and then a line of SQL values for each row."""
    given = {name: [f"run_id, {names}", *(f"('r', {row})" for row in held)] for name, (names, *held) in tables.items()}
    return rows(model, columns, changed_runs=["run_id", "('r')"], **given)


@pytest.mark.parametrize(
    ("aways", "ready", "expected"),
    [
        ([1, 2, 3, 4, 5], 0, [(2,)]),
        ([1, 2, 3, 4], 0, []),
        ([0, 0, 3, 4, 5], 0, []),
        ([1, 2, 3, 4, 5], 1000, []),
    ],
    ids=["the lower quartile", "too few results", "negligible", "no task was waiting"],
)
def test_the_application_is_away_from_a_result_until_a_waiting_task_is_sent(aways, ready, expected):
    results = [(10 * number, away) for number, away in enumerate(aways, 1)]
    found = of_one_run(
        "int_replay_applications",
        "application_s",
        tasks=["ended_at, returned_at", *(f"moment({at - 1}), moment({at})" for at, _ in results)],
        attempts=[
            "dispatched_at, ready_at, send_s",
            *(f"moment({at + away + 1}), moment({min(ready, at + 1)}), 1" for at, away in results),
        ],
        int_task_totals=["first_dispatch_at, last_result_at, tasks", "moment(0), moment(100), 6"],
    )
    assert found == expected


@pytest.mark.parametrize(("system", "pause_s"), [("taskvine", 15), ("work_queue", 0)])
def test_attempts_are_timed_from_the_first_dispatch_and_sized_by_their_largest_share(system, pause_s):
    def attempt(task, number, outcome, dispatched, memory_mb, is_library=False):
        times = f"moment({dispatched}), moment({dispatched}), moment({dispatched + 4}), moment({dispatched + 5})"
        alike = "null::timestamp, 1, 5, 1, 0, null, false, false"
        return f"{task}, {number}, '{outcome}', {memory_mb}, {is_library}, {times}, {alike}"

    found = of_one_run(
        "int_replay_attempts",
        "position, attempt, is_result, dispatched_s, finished_s, ended_s, size",
        attempts=[
            "task_id, attempt, outcome, memory_allocated_mb, is_library, dispatched_at, started_at, finished_at,"
            " ended_at, queued_at, worker_number, held_s, cores_held, disk_allocated_mb,"
            " exhausted, is_function_call, is_first_on_worker",
            attempt(9, 1, "succeeded", 90, 0, is_library=True),
            attempt(1, 1, "retried", 100, 100),
            attempt(1, 2, "succeeded", 120, 500),
        ],
        workers=["worker_number, cores, memory_mb, disk_mb", "1, 4, 1000, 1000"],
        tasks=["task_id, attempts, ended_at, returned_at", "1, 2, moment(125), moment(126)"],
        int_replay_applications=["application_s", "2"],
        int_task_totals=["system, first_dispatch_at, last_result_at", f"'{system}', moment(100), moment(125)"],
    )
    assert found == [(0, 1, False, 0, 4 + pause_s, 5 + pause_s, 1), (1, 2, True, 20, 24, 25 + 1 + 2, 2)]


@pytest.mark.parametrize(
    ("held", "has_starts", "takes_turns", "offered"),
    [(1, True, False, 4), (3, True, False, 6), (5, True, True, 4), (5, False, False, 10)],
)
def test_a_worker_offers_the_cores_that_tasks_can_fill_or_did(held, has_starts, takes_turns, offered):
    # Tasks of two cores, all held at once by a worker of five. A worker of one core can run none.
    started = "0" if has_starts else "null"
    found = of_one_run(
        "int_replay_workers",
        "worker_number, takes_turns, offered, joined_s, left_s",
        int_replay_attempts=[
            "position, started_s, worker_number, size, dispatched_s, finished_s, is_function_call",
            *(f"{position}, {started}, 1, 2::double, 0, 9, false" for position in range(held)),
        ],
        workers=[
            "worker_number, cores, connected_at, first_dispatch_at, left_at, is_lost",
            "1, 5, moment(90), moment(100), moment(130), false",
            "2, 1, moment(90), null, null, false",
        ],
        attempts=["worker_number, started_at, is_library", "1, moment(100), false"],
        int_task_totals=["started_at, first_dispatch_at, libraries", "moment(0), moment(100), 0"],
    )
    assert found == [(1, takes_turns, offered, 0, 30)]


def test_an_attempts_time_is_split_between_the_manager_and_the_worker():
    # The second task is submitted 3 s after the first one's result, and the worker's first task started 4 s cold.
    found = of_one_run(
        "int_replay_steps",
        "position, results_before, lag_s, send_s, cold_s, hold_s, receive_s",
        int_replay_attempts=[
            "position, task_id, queued_s, dispatched_s, finished_s, ended_s, is_first_on_worker,"
            " attempt, size, is_result",
            "0, 1, 0, 0, 10, 12, true, 1, 1, true",
            "1, 2, 15, 16, 22, 25, false, 1, 1, true",
        ],
        int_replay_workers=["joined_s, left_s", "0, null::int"],
        int_replay_waits=["position, after_position, cleared_s, turn_s", "1, 0, 12, null::int"],
        int_attempt_delays=["task_id, attempt, cause, delay_s", "1, 1, 'slow_staging', 4", "2, 1, 'slow_staging', 4"],
    )
    assert found == [(0, 0, 0, 0, 4, 6, 2), (1, 1, 3, 1, 0, 6, 3)]


def test_a_worker_is_in_the_pool_from_its_first_task_until_it_is_missed():
    # The second worker comes at 10 s, is first sent a waiting task at 15 s and is lost at 30 s. Tasks wait from 50 s.
    found = of_one_run(
        "int_replay_levels",
        "at_s, until_s, cores, lasting_cores, cores_lost",
        int_replay_workers=[
            "first_position, joined_s, left_s, offered, is_lost",
            "0, 0, 70, 4, false",
            "1, 10, 30, 2, true",
        ],
        int_replay_steps=["position, ready_s, sending_s", "0, 0, 0", "1, 5, 15"],
        int_task_readings=[
            "observed_at, until_at, tasks_ready",
            "moment(120), moment(150), 0",
            "moment(150), moment(160), 1",
        ],
        int_task_totals=["first_dispatch_at, last_result_at", "moment(100), moment(180)"],
    )
    assert found == [(0, 15, 4, 4, 0), (15, 50, 6, 4, 0), (50, 80, 4, 4, 2)]


@pytest.mark.parametrize(("grown_at", "usual_cores", "slots"), [(80, 4, 2), (79, 16, 8)])
def test_the_usual_pool_is_the_median_of_core_time(grown_at, usual_cores, slots):
    found = of_one_run(
        "int_replay_runs",
        "attempts, end_s, usual_cores, slots, manager_s, longest_s, queue_limit",
        int_replay_levels=["at_s, until_s, cores", f"0, {grown_at}, 4", f"{grown_at}, 100, 16"],
        # Weighted by time, a task takes (10 * 5 + 30 * 1) / 40 = 2 cores.
        int_replay_steps=[
            "size, cold_s, hold_s, send_s, receive_s, is_result",
            "5, 4, 6, 1, 2, true",
            "1, 0, 30, 1, 0, false",
        ],
        int_replay_pacing=["queue_limit, is_by_the_clock", "7, false"],
    )
    assert found == [(2, 100, usual_cores, slots, 4, 10, 7)]


def changes(delay=None, outcome="succeeded", exhausted="null", is_handed_back=False, packed="b", manager_s=19):
    """One attempt of category a, on 4 cores: 2 s cold, 10 s held, 3 s to send and 1 s to receive, in a run of 100 s."""
    found = of_one_run(
        "int_replay_changes",
        "cause, cold_s, hold_s, send_s, receive_s, size",
        int_replay_steps=[
            "position, task_id, attempt, cold_s, hold_s, send_s, receive_s, size, is_result",
            f"0, 1, 1, 2, 10, 3, 1, 4, {outcome == 'succeeded'}",
        ],
        attempts=[
            "task_id, attempt, category, outcome, exhausted, is_handed_back",
            f"1, 1, 'a', '{outcome}', {exhausted}, {is_handed_back}",
        ],
        int_attempt_delays=["task_id, attempt, cause, delay_s", f"1, 1, {delay}" if delay else "2, 1, 'slow_host', 1"],
        int_over_allocations=["category, packing", f"'{packed}', 4"],
        int_replay_runs=["manager_s, end_s", f"{manager_s}, 100"],
    )
    return {cause: tuple(step) for cause, *step in found}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, {}),
        ({"delay": "'input_resent', 5"}, {"input_resent": (2, 8, 0, 1, 4)}),
        ({"delay": "'slow_staging', 5"}, {"slow_staging": (0, 7, 3, 1, 4)}),
        ({"delay": "'slow_host', 50"}, {"slow_host": (2, 0, 3, 1, 4)}),
        ({"packed": "a"}, {"over_allocated": (2, 10, 3, 1, 1)}),
        ({"manager_s": 20}, {"manager_saturated": (2, 10, 0, 0, 4)}),
        ({"outcome": "lost"}, {"workers_lost": (0, 0, 0, 0, 0)}),
        ({"outcome": "retried", "exhausted": "'memory'"}, {"resource_exhaustion": (0, 0, 0, 0, 0)}),
        ({"outcome": "retried", "is_handed_back": True}, {"redispatch_loop": (0, 0, 0, 0, 0)}),
        ({"outcome": "retried"}, {}),
    ],
)
def test_how_an_attempt_would_have_gone_without_each_cause(given, expected):
    assert changes(**given) == expected


def scaling(columns, run, freed_s=100):
    """A run of 4 slots, whose replays take 200, 100, 84 and 80 s on 2, 4, 8 and 16."""
    replays = ["null, 2, 200", "null, 4, 100", "null, 8, 84", "null, 16, 80", f"'application_limit', 4, {freed_s}"]
    return of_one_run(
        "int_replay_scaling",
        columns,
        int_replays=["cause, concurrency, predicted_s", *replays],
        int_replay_runs=["slots, attempts, manager_s, longest_s, queue_limit", f"4, {run}"],
    )


@pytest.mark.parametrize(("freed_s", "limit"), [(90, (6, 90)), (91, (None, None))])
def test_scaling_stops_within_a_twentieth_of_the_best_and_a_limit_must_cost_a_tenth(freed_s, limit):
    columns = "half_s, own_s, doubled_s, useful_concurrency, queue_limit, without_limit_s"
    assert scaling(columns, "50, 5, 10, 6", freed_s) == [(200, 100, 84, 8, *limit)]


@pytest.mark.parametrize(
    ("run", "limit"),
    [
        # Attempts, the manager's time, the longest task and the application's limit.
        ("50, 5, 10, null", "order"),
        ("50, 5, 10, 6", "application"),
        ("50, 70, 10, null", "manager"),
        ("8, 5, 70, null", "tasks"),
        ("50, 5, 70, null", "slowest task"),
    ],
)
def test_what_limits_a_replayed_run_in_the_end(run, limit):
    assert scaling("final_limit", run) == [(limit,)]


def from_counters(columns, execute_s=900, busy_s=100, tail_s=0, idle_share=0):
    """A run of 100 tasks with a result, 4 at a time."""
    return of_one_run(
        "int_scaling_inputs",
        columns,
        run_totals=[
            "execute_s, busy_share, accounted_s, tasks_succeeded, tasks_unsuccessful, tasks_unfinished, tasks_at_once,"
            " capacity_tasks, tasks_done, tasks_dispatched, tasks_recovery, lost_attempt_rate, failure_rate,"
            " makespan_s, wrapup_s, has_task_detail",
            f"{execute_s}, 0.5, {2 * busy_s}, 90, 10, 0, 4, 10, 100, 100, 0, 0, 0.1, 300, 0, false",
        ],
        run_activity=["tail_s, application_s_per_task", f"{tail_s}, null::double"],
        run_situations=["situation, share, mean_on_workers", f"'idle', {idle_share}, 1"],
        int_stalls=["quiet_s, is_first", "500, false"],
    )


def test_counters_give_the_time_of_a_task_and_of_the_manager_once_a_task_is_timed():
    columns = "tasks, task_s, manager_s_per_task, own_concurrency, capacity_tasks"
    assert from_counters(columns) == [(100, 9, 1, 4, None)]
    assert from_counters(columns, execute_s=0) == []


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, (10, "manager")),  # A task's turn is 10 s, of which the manager has 1 s.
        ({"busy_s": 0}, (100, "tasks")),
        ({"tail_s": 208}, (5, "slowest task")),  # Five slots start the other 99 tasks in 198 s.
        ({"idle_share": 0.9}, (4, "order")),
    ],
)
def test_where_more_slots_stop_helping_by_the_counters(given, expected):
    assert from_counters("useful_concurrency, final_limit", **given) == [expected]
