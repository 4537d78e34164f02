"""The same jobs are run on several pools by an independent simulator, and each log must predict the others."""

import itertools
from dataclasses import replace

import pytest

from tests.replay.manager import Job, run

KINDS = {
    "plain": {},
    "three-of-eight-cores": {"worker_cores": 8, "task_cores": 3},
    "stages": {"stage": 12},
    "limited": {"limit": 6},
    "one-by-one": {"limit": 1, "tasks": 20},
    "slow-manager": {"send_s": 1.5},
    "cold-workers": {"cold_s": 200},
    "by-the-clock": {"every_s": 2.0},
}
SEEDS = (1, 2, 3)
POOLS = (2, 4, 8)


@pytest.fixture(scope="module")
def simulated(build, tmp_path_factory):
    folder, measured = tmp_path_factory.mktemp("simulated"), {}
    for pid, (kind, seed, workers) in enumerate(itertools.product(KINDS, SEEDS, POOLS), 1):
        name = f"{kind}_{seed}_{workers}"
        measured[kind, seed, workers] = run(Job(seed, **KINDS[kind]), workers, folder / f"{name}.tr", pid)
    return build(folder, only=("what_if", "run_savings")), measured


def of(con, table, columns, kind, seed=1, workers=4, where="true"):
    query = f"select {columns} from {table} join run_totals using (run_id) where project = ? and {where}"
    return con.execute(query, [f"{kind}_{seed}_{workers}"]).fetchall()


@pytest.mark.parametrize("kind", KINDS)
def test_a_run_is_reproduced_and_predicts_half_and_twice_its_pool(simulated, kind):
    con, measured = simulated
    for seed in SEEDS:
        [(half_s, own_s, doubled_s)] = of(con, "run_scaling", "half_s, own_s, doubled_s", kind, seed)
        assert own_s == pytest.approx(measured[kind, seed, 4], rel=0.005)
        assert half_s == pytest.approx(measured[kind, seed, 2], rel=0.05)
        assert doubled_s == pytest.approx(measured[kind, seed, 8], rel=0.05)


def test_no_pool_beats_the_work_or_the_longest_task(simulated):
    con, _ = simulated
    for kind, seed, workers in itertools.product(KINDS, SEEDS, POOLS):
        times = Job(seed, **KINDS[kind]).times()
        points = of(con, "what_if", "what_if.concurrency, predicted_s, pool_factor", kind, seed, workers)
        assert {factor for _, _, factor in points} >= {0.5, 1, 2}
        for slots, predicted_s, _ in points:
            assert predicted_s >= max(sum(times) / slots, max(times)) - 1e-3


def test_the_pool_counts_the_tasks_that_fit(simulated):
    assert of(simulated[0], "run_scaling", "own_concurrency", "three-of-eight-cores") == [(8,)]


@pytest.mark.parametrize(
    ("kind", "would_help", "words"),
    [
        ("plain", True, "Twice the workers would help"),
        ("slow-manager", False, "the manager could serve no more"),
        ("by-the-clock", False, "waited for earlier results or for the application"),
        ("limited", False, "kept at most 6 tasks submitted; without that limit (in Makeflow, -J)"),
    ],
)
def test_the_sentence_names_the_limit(simulated, kind, would_help, words):
    [(helps, summary)] = of(simulated[0], "run_scaling", "would_help, summary", kind, workers=8)
    assert helps is would_help
    assert words in summary


def test_the_time_without_the_applications_limit(simulated, tmp_path):
    con, _ = simulated
    limited = Job(1, **KINDS["limited"])
    free_s = run(replace(limited, limit=0), 8, tmp_path / "log", 1)
    assert of(con, "run_scaling", "queue_limit, without_limit_s", "limited", workers=8) == [
        (6, pytest.approx(free_s, rel=0.01))
    ]
    others = "select project from run_scaling join run_totals using (run_id) where queue_limit > 0"
    assert {project.split("_")[0] for (project,) in con.sql(others).fetchall()} == {"limited", "one-by-one"}


@pytest.mark.parametrize(
    ("kind", "cause", "mended"),
    [("cold-workers", "slow_staging", {"cold_s": 0}), ("slow-manager", "manager_saturated", {"send_s": 0})],
)
def test_a_saving_is_the_difference_from_a_run_without_the_cause(simulated, tmp_path, kind, cause, mended):
    con, measured = simulated
    without_s = run(Job(1, **KINDS[kind] | mended), 8, tmp_path / "log", 1)
    assert of(con, "run_savings", "saving_s", kind, workers=8, where=f"cause = '{cause}'") == [
        (pytest.approx(measured[kind, 1, 8] - without_s, rel=0.1),)
    ]
