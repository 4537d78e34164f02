"""The small models of task detail: rows in, rows out. Times are seconds from the epoch."""

from tests.identity.given import rows

ONE_RUN = ["run_id", "('r')"]
LOG = ["run_id, started_at, first_us, last_us, step_us", "('r', moment(0), 0, 10000000, 4000000)"]


def test_each_copy_of_a_log_supplies_only_what_comes_after_the_others():
    copies = [
        "run_key, path, member, first_line, last_line, lines, first_at, last_at",
        "('k', 'prefix', null, 1, 5, 5, moment(0), moment(5)), ('k', 'whole', null, 1, 9, 9, moment(0), moment(9))",
        "('k', 'damaged', null, 1, 9, 8, moment(0), moment(9)), ('k', 'tail', null, 1, 6, 6, moment(7), moment(12))",
    ]
    given = {"int_transactions_copies": copies, "int_run_keys": ["run_key, run_id, clock_ahead_us", "('k', 'r', 0)"]}
    assert rows("int_log_shares", "path, epoch(after_at)", changed_runs=ONE_RUN, **given) == [
        ("tail", 9),
        ("whole", None),
    ]


def test_a_pass_begins_at_a_queued_line_or_at_a_dispatch_without_one():
    lines = ["RUNNING", "WAITING", "RUNNING", "RETRIEVED", "RUNNING", "WAITING"]
    events = [f"('r', 1, {at}, moment({at}), null::int, '{event}')" for at, event in enumerate(lines)]
    header = "run_id, task_id, position, logged_at, try_number, event"
    assert rows(
        "int_pass_bounds", "from_position, attempt, epoch(next_pass_at)", int_task_events=[header, *events]
    ) == [
        (0, 1, 1),
        (1, 2, 4),
        (4, 3, 5),
        (5, 4, None),
    ]


def test_a_clock_is_trusted_unless_it_gives_an_impossible_order():
    passes = [
        "run_id, task_id, worker_number, send_us, retrieved_at,"
        " dispatched_at, worker_started_at, worker_finished_at, reported_at",
        *(
            f"('r', 1, {worker}, 0, null::timestamp, moment(100), moment({start}), moment({start + 5}), moment(110))"
            for worker, start in [(1, 102), (2, 40), (2, 41), (3, 200)]
        ),
    ]
    given = {"int_passes": passes, "int_libraries": ["run_id, task_id", "('r', 9)"], "changed_runs": ONE_RUN}
    assert rows("int_worker_clocks", "worker_number, behind_us / 1e6", **given) == [(1, 0), (2, 64), (3, -95)]


def test_claims_beyond_a_workers_cores_change_nothing():
    attempts = [
        "run_id, worker_number, is_library, send_s, started_at, cores_held, dispatched_at, ended_at",
        "('r', 1, false, 1, null::timestamp, 3, moment(2), moment(6))",
        "('r', 1, false, 0, null, 3, moment(3), moment(7)), ('r', 1, false, 0, null, 3, moment(4), moment(5))",
    ]
    worker = ["run_id, worker_number, cores, connected_at, left_at", "('r', 1, 4, moment(0), moment(9))"]
    given = {"attempts": attempts, "int_connections": worker, "int_task_logs": LOG, "changed_runs": ONE_RUN}
    assert rows("int_occupancy_changes", "epoch(changed_at), cores_occupied, workers_busy", **given) == [
        (1, 3, 1),
        (3, 1, 0),
        (6, -1, 0),
        (7, -3, -1),
    ]


def test_idle_cores_beside_a_ready_task_are_spread_over_steps():
    given = {
        "int_occupancy_changes": ["run_id, changed_at, cores_occupied, workers_busy", "('r', moment(5), 2, 1)"],
        "int_connections": ["run_id, connected_at, left_at, cores", "('r', moment(0), null::timestamp, 2)"],
        "int_waits": ["run_id, ready_at, ended_at", "('r', moment(3), moment(9))"],
    }
    # Two cores are idle from 3 s to 5 s, which is a quarter of each of the first two steps.
    means = "distinct epoch(observed_at), sum(cores_idle_waiting) over (order by observed_at)"
    assert rows("int_core_steps", means, int_task_logs=LOG, changed_runs=ONE_RUN, **given) == [
        (0, 0.5),
        (4, 0.5),
        (8, 0),
    ]
