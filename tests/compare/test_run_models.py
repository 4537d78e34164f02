"""What runs are listed, compared and drawn by: rows in, rows out. Times are seconds from the epoch."""

import pytest

from tests.identity.given import rows

ONE_RUN = ["run_id", "('r')"]


@pytest.mark.parametrize(("runs", "later"), [("('a')", 0), ("('a'), ('b'), ('c')", 2)])
def test_all_runs_but_one_are_later_runs(runs, later):
    assert rows("int_later_runs", "count(distinct run_id)", run_totals=["run_id", runs]) == [(later,)]


def test_a_listed_run_is_running_until_it_falls_silent_unless_it_is_over():
    figures = (
        "project, owner, host, system, version, is_foreman, started_at, first_seen_at, wall_s, startup_s, makespan_s,"
        " tasks_done, tasks_succeeded, failure_rate, task_hours, tasks_at_once"
    )
    verdict = "hours_lost, worst_severity, severity_rank, top_rule, verdict, quiet_state, archive_end_at"
    given = {
        "run_totals": [f"run_id, last_seen_at, {figures}", f"('a', 10{', null' * 16}), ('b', 20{', null' * 16})"],
        "int_verdicts": [
            f"run_id, archive_state, silent_from_at, {verdict}",
            f"('a', 'finished', 910{', null' * 7}), ('b', 'running', 920{', null' * 7})",
        ],
        "run_labels": ["run_id, label", "('a', 'first'), ('b', 'second')"],
    }
    assert rows("int_run_rows", "label, last_seen_at, running_until_at", **given) == [
        ("first", 10, None),
        ("second", 20, 920),
    ]


def work(columns, counters, detailed_run):
    given = {
        "changed_runs": ONE_RUN,
        "run_totals": [
            "run_id, tasks_done, tasks_succeeded, tasks_unsuccessful, tasks_unfinished",
            f"('r', null::int, {counters})",
        ],
        "int_task_totals": [
            "run_id, tasks_succeeded, tasks_recovery, tasks_failed, tasks_unfinished",
            f"('{detailed_run}', 12, 2, 0, 0)",
        ],
        "task_categories": [
            "run_id, category, tasks",
            *(f"('{detailed_run}', {kind})" for kind in ["'sort', 1", "'map', 8", "'default', 1", "'library', 0"]),
        ],
        "categories": [
            "run_id, category, tasks_succeeded, tasks_failed, tasks_waiting, tasks_on_workers",
            "('r', 'listed', 0, 0, 1, 0), ('r', 'unused', 0, 0, 0, 0)",
        ],
    }
    return rows("int_run_work", columns, **given)


@pytest.mark.parametrize(
    ("counters", "expected"),
    [
        # Tasks that succeeded, failed and had no result.
        ("100, 0, 0", (100, "finished", 0, None)),
        ("95, 5, 0", (100, "finished", 0, "5 of 100 tasks failed")),
        ("94, 0, 6", (100, "incomplete", 1, "6 of 100 tasks had no result")),
        ("25, 25, 50", (100, "incomplete", 8, "25 of 100 tasks failed and 50 had no result")),
        ("49, 51, 0", (100, "failed", 99, "51 of 100 tasks failed")),
        ("0, 0, 1", (1, "incomplete", 99, "1 of 1 task had no result")),
        ("0, 0, 0", (0, "incomplete", 99, "it ran no task")),
    ],
)
def test_how_much_of_its_work_a_run_got_done(counters, expected):
    assert work("tasks_set, completion, standing, shortfall", counters, detailed_run="other") == [expected]


def test_a_transactions_log_overrules_the_counters_and_the_catalogs_categories():
    columns = "tasks_set, completion, task_kinds"
    assert work(columns, "12, 20, 0", detailed_run="other") == [(32, "failed", ["listed"])]
    assert work(columns, "12, 20, 0", detailed_run="r") == [(10, "finished", ["map", "sort"])]


def test_core_time_is_shared_out_over_the_work_phase_alone():
    # Of the work phase's 200 core-seconds, 20 go to staging and retrieval, 100 to tasks and 30 to failures.
    given = {
        "changed_runs": ["run_id", "('r'), ('no cores')"],
        "run_wall_time": [
            "run_id, phase, begins_at, ends_at",
            "('r', 'work', moment(10), moment(30)), ('r', 'tail', moment(30), moment(90))",
            "('no cores', 'work', moment(10), moment(30))",
        ],
        "int_task_readings": [
            "run_id, observed_at, until_at, cores_total,"
            " cores_staging, cores_retrieval, cores_useful, cores_unfinished, cores_failed, cores_lost",
            "('r', moment(0), moment(20), 10, 1, 1, 4, 0, 1, 0), ('r', moment(20), moment(50), 10, 0, 0, 4, 2, 0, 2)",
            "('r', moment(50), moment(90), 99, 99, 0, 0, 0, 0, 0)",
            "('no cores', moment(0), moment(90), 0, 0, 0, 0, 0, 0, 0)",
        ],
    }
    assert rows("int_work_shares", "*", **given) == [pytest.approx(("r", 0.1, 0.5, 0.15, 0.25))]


@pytest.mark.parametrize(
    ("workers", "name_bytes", "is_merged", "workers_per_row"),
    [(1000, 100_000, False, 1), (1001, 1, True, 26), (80, 100_001, True, 2)],
)
def test_a_drawing_is_merged_when_its_page_cannot_hold_it(workers, name_bytes, is_merged, workers_per_row):
    given = {
        "changed_runs": ONE_RUN,
        "attempts": [
            "run_id, is_library, category, dispatched_at, held_s",
            f"('r', true, 'library', moment(100), 50), ('r', false, repeat('x', {name_bytes}), moment(110), 290)",
        ],
        "workers": ["run_id, worker_number", f"('r', 1), ('r', {workers})"],
    }
    assert rows("int_drawings", "is_merged, workers_per_row, epoch(first_at), step_s", **given) == [
        (is_merged, workers_per_row, 100, 2)
    ]
