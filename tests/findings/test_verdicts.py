"""State, time left, what-if and comparison on scripted runs, and the readable units."""

import heapq

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from queuescope.resources import SQL_DIR
from tests.findings.scripted import START, save, script

HOUR = 3600


@pytest.fixture(scope="module")
def warehouse(build, tmp_path_factory):
    now = START + 24 * HOUR
    runs = [
        script("running", {"done": 80, "minutes": 300}, {"waiting": 472, "minutes": 120}, start=now - 7 * HOUR),
        script("shut down", {"waiting": 100}, shutdown=True, start=now - HOUR // 2 - 1),
        script("vanished", {"waiting": 100}),
        script("drained", {}, {"placed": 0, "done": 0, "minutes": 1}),
        script("stuck", {}, {"done": 0, "waiting": 9, "minutes": 200}),
        script("straggler", {"minutes": 5}, {"placed": 1, "done": 0}, {"placed": 0, "done": 1, "minutes": 1}),
        script("nightly", start=START),
        script("nightly", {"task_s": 40}, start=START + HOUR),
        script("nightly", {"task_s": 200, "failure_s": 200, "failed": 4}, start=START + 2 * HOUR),
        script("nightly", start=START + 3 * HOUR, owner="grace"),
    ]
    return build(save(tmp_path_factory.mktemp("scripted"), runs))


@pytest.fixture(scope="module")
def macros():
    con = duckdb.connect()
    for name in ("units", "judgement"):
        con.execute((SQL_DIR / "macros" / f"{name}.sql").read_text())
    return con


@pytest.mark.parametrize(
    ("project", "state", "time_left_s"),
    [
        ("running", "running", 480 / 8 * 60),  # At the pace of its last hour, not of its life.
        ("shut down", "ended", None),
        ("vanished", "last seen with work left", 108 / 8 * 60),
        ("drained", "ended", None),
        ("stuck", "last seen with work left", None),
    ],
)
def test_state_and_time_left(warehouse, project, state, time_left_s):
    row = warehouse.execute("select state, time_left_s from runs where project = ?", [project]).fetchone()
    assert row == (state, time_left_s and pytest.approx(time_left_s, rel=0.01))


def test_what_if_has_the_fixed_sizes_and_the_runs_own(warehouse):
    rows = warehouse.execute("""
        select concurrency, is_own, predicted_s from what_if join runs using (run_id)
        where project = 'vanished' order by concurrency
    """).fetchall()
    sizes, is_own, times = zip(*rows, strict=True)
    assert sizes == (1, 2, 5, 8, 10, 20, 25, 50, 100, 200, 500, 1000)
    assert [size for size, own in zip(sizes, is_own, strict=True) if own] == [8]
    assert times[0] == pytest.approx(240 * 60 + 0.01 * 1800)
    assert list(times) == sorted(times, reverse=True)


def test_no_pool_is_faster_than_the_slowest_task(warehouse):
    row = warehouse.execute("""
        select predicted_s, limited_by from what_if join runs using (run_id)
        where project = 'straggler' and concurrency = 1000
    """).fetchone()
    assert row == (pytest.approx(31 * 60, rel=0.1), "slowest task")


def test_predictions_stop_falling_at_the_useful_concurrency(warehouse):
    assert warehouse.execute("""
        select bool_and((concurrency >= useful_concurrency) = (predicted_s <= best_s * 1.000001))
        from (select *, min(predicted_s) over (partition by run_id) as best_s from what_if)
        join run_scaling using (run_id)
        where useful_concurrency <= 1000
    """).fetchone() == (True,)


@given(st.integers(1, 300), st.integers(1, 100), st.integers(0, 20), st.integers(1, 400))
def test_prediction_is_within_one_task_of_a_simulation(macros, tasks, task_s, manager_s, slots):
    free_at, manager_at = [0] * slots, 0
    for _ in range(tasks):
        manager_at = max(manager_at, heapq.heappop(free_at)) + manager_s
        heapq.heappush(free_at, manager_at + task_s)
    query = "select predicted_duration(?, ?, ?, null, ?)"
    (predicted_s,) = macros.execute(query, [tasks, task_s, manager_s, slots]).fetchone()
    assert -1e-6 <= predicted_s - max(free_at) <= task_s + manager_s


def test_a_run_is_compared_with_its_owners_earlier_ones(warehouse):
    rows = warehouse.execute("""
        select earlier_runs, usual_mean_task_s, summary from run_comparisons join runs using (run_id)
        order by started_at
    """).fetchall()
    assert [row[:2] for row in rows] == [(1, 60), (2, 50)]
    assert "50% of tasks fail, usually 0%; tasks take 3.3 min, usually 50 s" in rows[1][2]


@pytest.mark.parametrize(
    ("call", "text"),
    [
        ("readable_duration(1642728)", "19 d"),
        ("readable_duration(3737.7)", "62 min"),
        ("readable_duration(0.059)", "59 ms"),
        ("readable_duration(0)", "0 s"),
        ("readable_bytes(2108252)", "2.1 MB"),
        ("readable_bytes(999999)", "1 MB"),
        ("readable_share(0.9747)", "97%"),
        ("readable_share(0.0329)", "3.3%"),
        ("readable_share(0.998746)", "99.9%"),
        ("readable_share(0.99999)", ">99.9%"),
        ("readable_share(0.00001)", "<0.1%"),
        ("readable_number(9.99)", "10"),
        ("readable_count(1, 'task')", "1 task"),
        ("readable_count(4586, 'task')", "4,586 tasks"),
        ("readable_duration(null)", None),
    ],
)
def test_readable_units(macros, call, text):
    assert macros.execute(f"select {call}").fetchone() == (text,)
