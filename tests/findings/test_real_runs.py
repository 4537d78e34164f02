"""Findings and predictions for runs whose faults and times are known."""

import pytest

from tests.conftest import ROOT

PLANTED = {
    "birch": "tasks_failing",
    "juniper": "tasks_failing",
    "cedar": "tasks_do_not_fit",
    "dogwood": "application_bound",
    "elm": "workers_lost",
    "fir": "idle_workers",
    "gum": "manager_saturated",
    "kauri": "tasks_too_short",
}
HISTORY, LOGS, POLLS = "raw/samples/history", "tests/data/recording/perf", "tests/data/recording/polls"


@pytest.fixture(scope="module", params=[HISTORY, LOGS, POLLS, "together"])
def recorded(request, build):
    return request.getfixturevalue("recording") if request.param == "together" else build(ROOT / request.param)


@pytest.fixture(scope="module")
def pages(build):
    return build(ROOT / "raw/samples/pages")


@pytest.fixture(scope="module")
def public_logs(build, public):
    return build(public / "wq-perf", public / "taskvine-perf")


def severities(con, name):
    query = "select rule, severity from findings semi join (from runs where ends_with(project, ?)) using (run_id)"
    return dict(con.execute(query, [name]).fetchall())


def test_each_planted_fault_comes_first(recorded):
    first = dict(recorded.execute("select project, top_rule from runs").fetchall())
    assert {project: first[project] for project in PLANTED} == PLANTED


def test_healthy_runs_get_only_notes(recorded):
    ranks = recorded.execute("select severity_rank from runs where project in ('aspen', 'hazel', 'ivy')").fetchall()
    assert len(ranks) == 4
    assert max(ranks) <= (1,)


def test_no_run_is_blamed_for_another_fault(recorded):
    found = recorded.execute(
        "select project, rule from findings join runs using (run_id) where rule != 'room_to_scale'"
    )
    assert set(found.fetchall()) == {*PLANTED.items(), ("birch", "compute_wasted"), ("juniper", "compute_wasted")}


def test_more_workers_are_not_advised_where_they_cannot_help(recorded):
    for project in ("cedar", "dogwood", "fir", "gum"):
        assert "room_to_scale" not in severities(recorded, project)


def test_recorded_runs_are_predicted_at_their_own_concurrency(recording):
    rows = recording.execute("""
        select predicted_s, wall_s from what_if join runs using (run_id)
        where is_own and project in ('hazel', 'ivy', 'birch', 'dogwood', 'fir', 'gum', 'kauri')
    """).fetchall()
    assert len(rows) == 8
    for predicted_s, wall_s in rows:
        assert predicted_s == pytest.approx(wall_s, rel=0.15)


def test_forcebalance(pages):
    assert severities(pages, "forcebalance") == {"tasks_failing": "critical", "compute_wasted": "critical"}
    row = pages.execute("select hours_lost, verdict from runs where project = 'forcebalance'").fetchone()
    assert row == (pytest.approx(20.3, abs=0.05), "Tasks are failing: 463 of 475 results (97%) are failures.")


def test_dihedral(pages):
    expected = {"room_to_scale": "warning", "workers_lost": "warning", "whole_worker_tasks": "note"}
    assert severities(pages, "dihedral") == expected
    row = pages.execute("""
        select time_left_s / 86400, hours_lost, run_scaling.capacity_tasks
        from runs join run_scaling using (run_id) where project = 'dihedral'
    """).fetchone()
    assert row == pytest.approx((10.5, 509 * 3170.8 / 3600, 6197), rel=0.01)


@pytest.mark.parametrize(("workers", "measured_s"), [(10, 291), (25, 126), (100, 118)])
def test_one_log_predicts_the_same_work_on_other_pools(public_logs, workers, measured_s):
    query = "select predicted_s from what_if join runs using (run_id) where project like '%_10' and concurrency = ?"
    assert public_logs.execute(query, [workers]).fetchall() == [(pytest.approx(measured_s, rel=0.1),)]


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("bwa_run", {"manager_saturated", "tasks_too_short", "idle_workers"}),  # 23 min of start-up precede the log.
        ("wq_capacity_heavy", {"manager_saturated"}),
        ("wq_capacity_25", {"manager_saturated"}),
        ("shadho_master", {"room_to_scale", "whole_worker_tasks"}),
        ("J64_cjh-sugarscape.condor", {"workers_lost", "idle_workers"}),
        ("w10W64-sugarscape.condor", {"idle_workers"}),  # Its five lost workers held no task.
        ("memory4096-sugarscape.condor", {"stalled"}),
        ("2023-10-12T132152-vine-logs-performance", set()),  # Two thirds of it is the wait for the first worker.
    ],
)
def test_public_log(public_logs, name, rules):
    assert public_logs.execute("from runs where ends_with(project, ?)", [name]).fetchall()
    assert set(severities(public_logs, name)) == rules
