"""The formula for runs that have no transactions log."""

import heapq

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from queuescope.resources import SQL_DIR
from tests.findings.scripted import save, script


@pytest.fixture(scope="module")
def scripted(build, tmp_path_factory):
    backlog = {"waiting": 100}
    runs = [
        script("backlog", backlog),
        script("short queue"),
        script("failing", backlog | {"failed": 6}),
        script("straggler", backlog | {"minutes": 5}, {"placed": 1, "done": 0}, {"placed": 0, "done": 1, "minutes": 1}),
        script("first result", {"done": 0}, {"done": 1, "task_s": 1800, "minutes": 1}),
        script("hung", backlog, backlog | {"done": 0, "minutes": 120}),
        script("loop", backlog | {"evicted": 80}),
        script("pause", backlog, backlog | {"workers": 0, "placed": 0, "done": 0}, backlog),
    ]
    return build(save(tmp_path_factory.mktemp("scripted"), runs), only=("what_if",))


@pytest.fixture(scope="module")
def macros():
    return duckdb.connect().execute((SQL_DIR / "macros/scaling.sql").read_text())


def of(con, table, columns, project):
    own = "run_id in (select run_id from run_totals where project = ?)"
    return con.execute(f"select {columns} from {table} where {own} order by all", [project]).fetchall()


def test_the_sizes_are_fixed_ones_and_half_the_same_and_twice_the_runs_own(scripted):
    sizes, is_own, times = zip(*of(scripted, "what_if", "concurrency, is_own, predicted_s", "backlog"), strict=True)
    assert sizes == (1, 2, 4, 5, 8, 10, 16, 20, 25, 50, 100, 200, 500, 1000)
    assert sizes[is_own.index(True)] == 8
    assert times[0] == pytest.approx(240 * 60 + 0.01 * 1800)
    assert list(times) == sorted(times, reverse=True)


def test_the_own_pool_is_what_ran_though_few_tasks_have_finished(scripted):
    assert of(scripted, "run_scaling", "own_concurrency", "first result") == [(8,)]


def test_no_pool_is_faster_than_the_slowest_task(scripted):
    assert of(scripted, "what_if", "concurrency, predicted_s, limited_by", "straggler")[-1] == (
        1000,
        pytest.approx(31 * 60, rel=0.1),
        "slowest task",
    )


def test_predictions_stop_falling_at_the_useful_concurrency(scripted):
    assert scripted.sql("""
        select bool_and((concurrency >= useful_concurrency) = (predicted_s <= best_s * 1.000001))
        from (select *, min(predicted_s) over (partition by run_id) as best_s from what_if)
        join run_scaling using (run_id)
    """).fetchall() == [(True,)]


@pytest.mark.parametrize(
    ("project", "would_help", "words"),
    [
        ("backlog", True, "would help: about 16 min against the 30 min measured"),
        ("short queue", False, "without a limit such as Makeflow's -J, 16 min at best"),
        ("failing", True, "75% of the results are failures"),
        ("pause", None, "from counters alone it gives 61 min for this run, against the 90 min measured"),
        ("first result", None, "only 1 of 9 tasks had finished"),
        ("hung", None, "the results had stopped for 2 h"),
        ("loop", None, "of the attempts were lost or redid lost work"),
    ],
)
def test_the_sentence(scripted, project, would_help, words):
    [(helps, summary)] = of(scripted, "run_scaling", "would_help, summary", project)
    assert helps is would_help
    assert summary.startswith("The model cannot tell" if helps is None else "By a rough estimate")
    assert len(summary) < 200
    assert words in summary


@given(st.integers(1, 300), st.integers(1, 100), st.integers(0, 20), st.integers(1, 400))
def test_the_formula_is_within_one_task_of_a_simulation(macros, tasks, task_s, manager_s, slots):
    free_at, manager_at = [0] * slots, 0
    for _ in range(tasks):
        manager_at = max(manager_at, heapq.heappop(free_at)) + manager_s
        heapq.heappush(free_at, manager_at + task_s)
    query = "select predicted_duration(?, ?, ?, null, ?)"
    (predicted_s,) = macros.execute(query, [tasks, task_s, manager_s, slots]).fetchone()
    assert -1e-6 <= predicted_s - max(free_at) <= task_s + manager_s


@pytest.mark.parametrize("project", ["hazel", "ivy", "birch", "dogwood", "fir", "gum", "kauri"])
def test_recorded_runs_are_predicted_on_their_own_pool(recording, project):
    assert set(of(recording, "run_scaling", "abs(model_error) < 0.15", project)) == {(True,)}


def test_idle_workers_are_not_told_to_double(recording):
    assert of(recording, "run_scaling", "would_help", "fir") == [(False,)]


def test_the_models_own_error_is_no_gain(build, public):
    # With 100 workers in place of these 25, the same work took 118 s against 126 s.
    con = build(*(public / "wq-perf").glob("*capacity_25.wqlog"), only=("what_if",))
    assert con.sql("select would_help from run_scaling").fetchall() == [(False,)]


def test_one_log_of_the_capacity_paper_predicts_its_other_pools(build, public):
    con = build(*(public / "wq-perf").glob("*capacity_10.wqlog"), only=("what_if",))
    times = dict(con.sql("select concurrency, predicted_s from what_if").fetchall())
    assert [times[workers] for workers in (10, 25, 100)] == pytest.approx([291, 126, 118], rel=0.1)
