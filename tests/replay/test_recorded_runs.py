"""Real runs, repeated on other pools or without their planted cause."""

import json
import lzma

import pytest

from queuescope.replay.tasks import scenarios
from tests.conftest import ROOT

TASKS = ROOT / "tests/data/tasks"
TRUTH = {run["name"]: run for run in map(json.loads, (TASKS.parent / "tasks-truth.jsonl").read_text().splitlines())}
TABLES = ("what_if", "run_savings", "int_run_paths")
# The applications' own times include the second that a new manager sleeps before its first dispatch.
STARTUP_S = 1


@pytest.fixture(scope="module")
def recorded(build):
    return build(TASKS, only=TABLES)


def of(con, table, columns, name, where="true"):
    own = "run_id in (select run_id from int_run_paths where contains(path, ?))"
    return con.execute(f"select {columns} from {table} where {own} and {where}", [f"/{name}/"]).fetchall()


@pytest.mark.parametrize("slots", [2, 8, 16])
@pytest.mark.parametrize("name", ["maple", "nutmeg"])
def test_four_slots_predict_the_other_pools(recorded, name, slots):
    assert of(recorded, "what_if", "predicted_s", f"{name}-4", f"concurrency = {slots}") == [
        (pytest.approx(TRUTH[f"{name}-{slots}"]["measured_s"] - STARTUP_S, rel=0.05),)
    ]


@pytest.fixture(scope="module")
def pools(build):
    return build(ROOT / "tests/data/pools", only=TABLES)


@pytest.mark.parametrize("name", ["chains", "cold", "mixed", "think", "think-vine", "unpack", "window"])
def test_two_workers_and_four_predict_each_other(pools, name):
    [(small_s, doubled_s)] = of(pools, "run_scaling", "measured_s, doubled_s", f"{name}-2")
    [(large_s, half_s)] = of(pools, "run_scaling", "measured_s, half_s", f"{name}-4")
    assert doubled_s == pytest.approx(large_s, rel=0.05)
    assert half_s == pytest.approx(small_s, rel=0.1)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("filbert", "slow_host"), ("ginkgo", "stragglers"), ("holly", "workers_lost"), ("ironwood", "over_allocated")],
)
def test_a_saving_is_what_the_fix_really_saved(recorded, name, cause):
    saved_s = TRUTH[name]["measured_s"] - TRUTH[f"{name}-fixed"]["measured_s"]
    assert of(recorded, "run_savings", "saving_s", name, f"cause = '{cause}'") == [(pytest.approx(saved_s, rel=0.2),)]


def test_every_run_is_reproduced(recorded):
    errors = recorded.sql("select model_error from run_scaling where basis = 'replay'").fetchall()
    assert errors == [(pytest.approx(0, abs=0.02),)] * len(TRUTH)


@pytest.mark.parametrize(("name", "slots"), [("alder", 8), ("katsura", 8), ("holly", 8), ("ironwood", 2), ("teak", 8)])
def test_the_pool_is_the_tasks_that_it_had_room_for(recorded, name, slots):
    assert of(recorded, "run_scaling", "own_concurrency", name) == [(slots,)]


def test_the_sentence_sets_the_measured_time_beside_the_prediction(recorded):
    [(summary,)] = of(recorded, "run_scaling", "summary", "maple-4")
    assert summary.startswith("Twice the workers would help: about 31 s against the 51 s measured, with room for 8")
    assert of(recorded, "run_scaling", "would_help, useful_concurrency", "quince") == [(False, 1)]


def test_a_slight_gain_is_called_that_and_its_limit_named(recorded):
    [(summary,)] = of(recorded, "run_scaling", "summary", "ginkgo")
    assert "would help only a little" in summary
    assert "one task was on its worker for at least 2 min" in summary


def test_dependencies_that_are_not_known_are_not_guessed(build, tmp_path):
    [log] = (TASKS / "quince").rglob("transactions.xz")
    (tmp_path / "transactions").write_bytes(lzma.decompress(log.read_bytes()))
    con = build(tmp_path, only=TABLES)
    [(would_help, doubled_s, summary)] = con.sql("select would_help, doubled_s, summary from run_scaling").fetchall()
    assert (would_help, doubled_s) == (None, None)
    assert "cannot tell" in summary
    assert con.sql("from run_savings").fetchall() == []


def test_the_compiled_loop_gives_the_same_times(recorded, build, monkeypatch):
    monkeypatch.setattr(scenarios, "COMPILE_FROM_ATTEMPTS", 0)
    replays = "from int_replays order by all"
    assert build(TASKS, only=("int_replays",)).sql(replays).fetchall() == recorded.sql(replays).fetchall()


def test_public_runs(build, public):
    con = build(public / "runs", only=TABLES)
    errors = con.sql("select model_error from run_scaling where basis = 'replay'").fetchall()
    assert errors == [(pytest.approx(0, abs=0.15),)] * 22
    rises = "select predicted_s > lag(predicted_s) over (partition by run_id order by concurrency) from int_replays"
    assert (True,) not in con.sql(f"{rises} where cause is null").fetchall()
    for limit in (2, 4, 8, 16):
        assert of(con, "run_scaling", "queue_limit, would_help", f"J{limit}") == [(limit, False)]
    # The same workflow with -J 4 had twice the workers, and took 21,759 s.
    assert of(con, "int_replay_scaling", "doubled_without_limit_s", "J2") == [(pytest.approx(21_759, rel=0.1),)]
    # Without the slow first tasks, the same work took 30.6 s.
    assert of(con, "run_savings", "saving_s", "pfs", "cause = 'slow_staging'") == [
        (pytest.approx(612.2 - 30.6, rel=0.05),)
    ]
    assert of(con, "run_scaling", "own_concurrency, would_help", "groups_100") == [(20, False)]
