"""Comparisons of real runs. Expected times were measured by each run's application, or read independently."""

import json
import re

import pytest

import queuescope
from queuescope.cli import main
from tests.compare.conftest import TASKS
from tests.findings.scripted import save, script

TRUTH = {run["name"]: run for run in map(json.loads, (TASKS.parent / "tasks-truth.jsonl").read_text().splitlines())}
PARTS = ("startup", "staging", "task", "failure", "idle", "tail")


@pytest.fixture(scope="module")
def others(public):
    with queuescope.read(public / "runs" / name for name in ("task-groups", "small-files", "sugarscape")) as warehouse:
        yield warehouse


def test_task_groups_differ_in_their_makespans_and_not_in_their_start_up(others):
    comparison = others.compare("base_30", "groups_30")
    assert comparison.answer.startswith("groups_30 finished 6.3 s sooner than base_30: 4.3 s against 10.6 s from first")
    assert "equal start-up" in comparison.answer
    assert "620 against 600 tasks" in str(comparison)
    assert comparison.scaling == []


def test_small_files_gives_vine_then_pfs_and_gekko_as_failed(others, public):
    comparison = others.compare(public / "runs/small-files")
    vine, pfs, gekko = comparison.runs
    assert [run["name"] for run in comparison.runs] == ["vine", "pfs", "gekko"]
    assert (vine["makespan_s"], pfs["makespan_s"]) == pytest.approx((30.6, 612.2), abs=0.06)
    assert (
        pfs["finding_details"][0]["rule"] == "slow_staging" and pfs["finding_details"][0]["title"] in comparison.answer
    )
    assert gekko["completion"] == "failed" and "gekko failed: 1,200 of 1,201 tasks failed." in str(comparison)


def test_sugarscape_scales_with_makeflows_limit(others, public):
    sizes = others.compare(public / "runs/sugarscape").scaling
    assert [size["pool_size"] for size in sizes] == pytest.approx([2, 4, 8, 16, 32], rel=0.15)
    assert [size["makespan_s"] for size in sizes] == pytest.approx([40389.7, 21759.1, 12333.1, 8072.2, 5470.2], abs=0.1)


def test_counters_alone_place_a_run_at_its_workers_though_the_manager_could_not_feed_them(public):
    with queuescope.read((public / "wq-perf").glob("*scaling-paper_results*")) as warehouse:
        comparison = warehouse.compare()
    assert [size["pool_size"] for size in comparison.scaling] == pytest.approx([10, 25, 100], rel=0.1)
    assert "More workers stop paying at room for 25 tasks" in str(comparison)


@pytest.mark.parametrize("name", ["maple", "nutmeg"])
def test_the_scaling_curve(recorded, name):
    slots = [2, 4, 8, 16]
    comparison = recorded.compare(f"{name}-{size}" for size in slots)
    measured = [TRUTH[f"{name}-{size}"]["measured_s"] - 1 for size in slots]  # The application waits 1 s for workers.
    assert [size["pool_size"] for size in comparison.scaling] == slots
    assert [size["speedup"] for size in comparison.scaling] == pytest.approx(
        [measured[0] / s for s in measured], rel=0.01
    )
    assert comparison.scaling[-1]["efficiency"] == pytest.approx(measured[0] / measured[-1] / 8, rel=0.01)
    assert "More workers stop paying at room for 8 tasks" in str(comparison)
    [points] = comparison.chart("makespan").to_dict()["datasets"].values()
    at_4 = {point["series"]: point["makespan_s"] for point in points if point["pool_size"] in (4, 5)}
    assert at_4["Ideal"] == pytest.approx(measured[0] / 2, rel=0.01) and measured[2] < at_4["Model"] < measured[0]


@pytest.mark.parametrize(
    ("name", "rule", "part"),
    [
        ("filbert", "slow_host", "task time|the tail"),
        ("ginkgo", "stragglers", "the tail"),
        ("holly", "workers_lost", "failures"),
        ("ironwood", "over_allocated", "task time"),
    ],
)
def test_a_run_against_its_fixed_one_names_the_planted_cause(recorded, name, rule, part):
    comparison = recorded.compare(name, f"{name}-fixed")
    fixed, planted = comparison.runs
    assert fixed["label"] == f"{name}-fixed"
    assert planted["behind_s"] == pytest.approx(
        TRUTH[name]["measured_s"] - TRUTH[fixed["label"]]["measured_s"], abs=0.3
    )
    assert re.search(f"the difference lies in ({part})", comparison.answer)
    [cause] = [finding for finding in planted["finding_details"] if finding["rule"] == rule]
    assert cause["title"] in comparison.answer
    assert "same work" not in str(comparison) and comparison.scaling == []
    assert len(str(comparison).splitlines()) <= 45


def test_the_parts_add_up_in_every_run_and_every_difference(recorded):
    runs = recorded.compare().runs
    assert len(runs) == 30
    for run in runs:
        parts = [run["startup_s"], *(run[f"{part}_part_s"] for part in PARTS[1:-1]), run["tail_s"]]
        assert min(parts) >= 0 and sum(parts) == pytest.approx(run["finish_s"])
        assert sum(run[f"{part}_behind_s"] for part in PARTS) == pytest.approx(run["behind_s"], abs=1e-6)


def test_progress_ends_at_each_runs_last_result_with_all_its_successes(recorded):
    ends = recorded.sql("""
        select label, max(run_progress.tasks_succeeded), max(since_dispatch_s) - any_value(makespan_s)
        from run_progress join runs using (run_id) group by label
    """)
    for label, succeeded, overshoot_s in ends.rows():
        truth = TRUTH[label]
        assert succeeded == truth["returned"] - truth["nonzero_exits"] - truth["failed_results"], label
        assert overshoot_s == pytest.approx(0, abs=1e-3)


def test_a_late_start_is_told_apart_from_slow_work(recorded):
    answer = recorded.compare("olive", "quince").answer
    assert answer.startswith("quince finished") and re.search(r"lies in start-up \(10\d s\)", answer)


def test_a_run_that_ends_sooner_by_failing_does_not_win(recorded):
    assert TRUTH["elder"]["measured_s"] < TRUTH["alder"]["measured_s"]
    comparison = recorded.compare("elder", "alder")
    assert comparison.answer.startswith("alder is the only run that finished its work")
    assert "elder is incomplete: 98 of 200 tasks failed." in str(comparison)
    assert recorded.compare("spruce", "ginkgo").runs[-1]["completion"] == "failed"


def test_other_work_is_said_in_the_first_sentence(recorded):
    comparison = recorded.compare("maple-4", "nutmeg-4")
    assert ", but with other work:" in comparison.answer
    assert "they had 39 against 48 tasks, and not all have tasks of the categories" in " ".join(str(comparison).split())


def test_each_work_scales_by_itself(recorded):
    sizes = recorded.compare("maple-2", "maple-8", "nutmeg-2", "nutmeg-16", "holly").scaling
    assert sorted(size["pool_size"] for size in sizes) == [2, 2, 8, 16] and len({size["work"] for size in sizes}) == 2


def test_two_pools_of_nearly_one_size_are_no_scaling_study(recorded):
    assert (TRUTH["alder"]["slots"], TRUTH["filbert"]["slots"]) == (8, 10)
    assert recorded.compare("alder", "filbert").scaling == []


def test_counters_alone_give_the_same_answer_more_coarsely(recorded):
    [log] = (TASKS / "ginkgo").rglob("performance*")
    with queuescope.read(log) as counters:
        comparison = counters.compare("ginkgo", TASKS / "ginkgo-fixed")
    planted = comparison.runs[1]
    assert planted["staging_part_s"] is None and "Staging" not in str(comparison)
    assert planted["tail_behind_s"] == pytest.approx(181.93 - 64.26, rel=0.05)
    assert sum(planted[f"{part}_behind_s"] or 0 for part in PARTS) == pytest.approx(planted["behind_s"])


def test_runs_with_next_to_nothing_known_still_compare(tmp_path):
    runs = [
        script("glimpse", only_last=True),
        script("slower", {"minutes": 60, "done": 4}, only_last=True),
        script("crashed", {"failed": 8, "minutes": 2}),
        script("never ran", {"workers": 0, "placed": 0, "done": 0, "waiting": 5}),
        script("lean", without=("time_", "bytes_", "tasks_failed")),
    ]
    with queuescope.read(save(tmp_path, runs)) as warehouse:
        assert "the records do not say where" in warehouse.compare("glimpse", "slower").answer
        assert warehouse.compare("crashed", "never ran").answer == "None of these runs finished its work."
        everything = warehouse.compare()
    assert {run["label"] for run in everything.runs[-2:]} == {"crashed", "never ran"}
    assert "None" not in str(everything) and "nan" not in str(everything)


def test_the_command_takes_files_and_labels_together(folder, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    arguments = ["compare", "holly", str(TASKS / "holly-fixed"), "--warehouse", str(folder)]
    assert main([*arguments, "--format", "json", "--output", "page.html"]) == 0
    runs = json.loads(capfd.readouterr().out)
    assert [(run["label"], run["tasks_succeeded"]) for run in runs] == [("holly-fixed", 40), ("holly", 40)]
    assert [file.name for file in tmp_path.iterdir()] == ["page.html"]
    assert all(run["run_id"] in (tmp_path / "page.html").read_text() for run in runs)


def test_json_has_every_column_of_runs_as_it_is_there(recorded):
    run = json.loads(recorded.compare("alder", "cherry").to_json())[1]
    [row] = recorded.sql("select * exclude (heard_ago_s, status) from runs where label = 'cherry'").to_dicts()
    assert row.keys() <= run.keys()
    assert {name: value for name, value in row.items() if isinstance(value, int | float) and run[name] != value} == {}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["alder"], "just one run"),
        (["alder", "nobody"], "no file or run named 'nobody'"),
        ([str(TASKS / "alder"), "notes.txt"], "notes.txt holds no Work Queue or TaskVine run"),
        (["alder", "beech", "--output", "notes.txt"], "notes.txt"),
    ],
)
def test_mistakes_get_one_line(folder, tmp_path, monkeypatch, capfd, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("Try more workers.")
    assert main(["compare", *arguments, "--warehouse", str(folder)]) == 1
    out, err = capfd.readouterr()
    assert out == "" and cause in err and len(err.splitlines()) == 1
    assert (tmp_path / "notes.txt").read_text() == "Try more workers."
