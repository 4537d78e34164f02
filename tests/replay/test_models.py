"""Rows in, rows out, for the models that prepare a replay; and the loop on a case small enough to follow."""

import duckdb
import pytest

from queuescope.models.runner import run_model
from queuescope.replay.tasks.simulation import Pool, Steps, Waits, simulate


def made(model, columns, **tables):
    """Each table is a line of column names and lines of SQL values, all of one run."""
    con = duckdb.connect()
    con.execute("create table changed_runs as select 'r' as run_id")
    for name, (names, *rows) in tables.items():
        values = ", ".join(f"({row})" for row in rows)
        con.execute(f"create table {name} as select 'r' as run_id, * from (values {values}) as given ({names})")
    run_model(con, model)
    return con.sql(f"select {columns} from {model} order by all").fetchall()


def test_an_attempt_waits_for_its_last_try_its_inputs_and_its_turn():
    assert made(
        "int_replay_waits",
        "position, after_position, turn_s",
        int_replay_attempts=(
            "position, task_id, attempt, worker_number, is_result, dispatched_s, started_s, finished_s, ended_s",
            "0, 1, 1, 1, false, 0, 0, 2, 2",
            "1, 2, 1, 2, true, 0, 0, 3, 9",
            "2, 3, 1, 2, true, 0, 3, 5, 9",
            "3, 1, 2, 1, true, 2, 2, 6, 6",
            "4, 4, 1, 1, true, 6, 6, 7, 7",
        ),
        int_replay_workers=("worker_number, takes_turns", "1, false", "2, true"),
        task_dependencies=("task_id, depends_on", "4, 1"),
    ) == [(2, 1, 3), (3, 0, None), (4, 3, None)]


@pytest.mark.parametrize(
    ("results_before", "lag_s", "pacing"),
    [
        ([0, 0, 0, 1, 2, 3, 4, 5], 0, (3, False)),
        ([0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10], 0, (None, False)),  # Stages of two.
        ([0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5], 4, (None, True)),
    ],
)
def test_how_an_application_paces_its_submissions(results_before, lag_s, pacing):
    steps = (f"1, {results}, {10 * results}, {10 * results + lag_s}" for results in results_before)
    tables = {"int_replay_steps": ("attempt, results_before, last_result_s, queued_s", *steps)}
    assert made("int_replay_pacing", "queue_limit, is_by_the_clock", **tables) == [pacing]


def test_a_pool_that_lost_no_workers_has_no_replacements_either():
    assert made(
        "int_replay_pools",
        "cause, at_s, cores",
        int_replay_levels=("at_s, cores, lasting_cores, cores_lost", "0, 4, 2, 0", "10, 2, 2, 2", "20, 4, 4, 2"),
        int_replay_runs=("end_s, usual_cores", "30, 4"),
        int_replay_workers=("is_lost", "true"),
    ) == [("workers_lost", at_s, 4) for at_s in (0, 10, 20, 30)] + [
        (None, 0, 4),
        (None, 10, 2),
        (None, 20, 4),
        (None, 30, 4),
    ]


@pytest.mark.parametrize(("slots", "makespan_s"), [(1, 85), (2, 65), (4, 45)])
def test_the_example_of_the_manual(slots, makespan_s):
    """Four tasks, and a fifth that is submitted when all four results are back."""
    zeros = [0] * 5
    steps = Steps(zeros, [10, 20, 10, 40, 5], zeros, zeros, [1] * 5, [True] * 5, zeros, [0, 0, 0, 0, 4], zeros)
    waits = Waits(first=[0] * 8 + [1] * 3, waiting=[4])
    assert simulate(steps, waits, Pool([0], [2], [2]), slots / 2, True)[0] == makespan_s
