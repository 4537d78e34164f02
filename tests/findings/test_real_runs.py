"""Findings for the recorded catalog and the two real pages, whose faults are known."""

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
def planted(recorded):
    """A performance log does not say what the waiting tasks ask for, so alone it shows only the symptom."""
    (has_records,) = recorded.execute("select snapshots > log_snapshots from runs where project = 'cedar'").fetchone()
    return PLANTED if has_records else PLANTED | {"cedar": "dispatch_stopped"}


@pytest.fixture(scope="module")
def pages(build):
    return build(ROOT / "raw/samples/pages")


def severities(con, name):
    query = "select rule, severity from findings semi join (from runs where ends_with(project, ?)) using (run_id)"
    return dict(con.execute(query, [name]).fetchall())


def test_each_planted_fault_comes_first(recorded, planted):
    first = dict(recorded.execute("select project, top_rule from runs").fetchall())
    assert {project: first[project] for project in PLANTED} == planted


def test_healthy_runs_get_only_notes(recorded):
    ranks = recorded.execute("select severity_rank from runs where project in ('aspen', 'hazel', 'ivy')").fetchall()
    assert len(ranks) == 4
    assert max(ranks) <= (1,)


def test_no_run_is_blamed_for_another_fault(recorded, planted):
    found = recorded.execute(
        "select project, rule from findings join runs using (run_id) where rule != 'room_to_scale'"
    )
    assert set(found.fetchall()) == {*planted.items(), ("birch", "compute_wasted"), ("juniper", "compute_wasted")}


def test_more_workers_are_not_advised_where_they_cannot_help(recorded):
    for project in ("cedar", "dogwood", "fir", "gum"):
        assert "room_to_scale" not in severities(recorded, project)


def test_forcebalance(pages):
    assert severities(pages, "forcebalance") == {"tasks_failing": "critical", "compute_wasted": "critical"}
    row = pages.execute("select hours_lost, verdict from runs where project = 'forcebalance'").fetchone()
    assert row == (pytest.approx(20.3, abs=0.05), "Tasks are failing: 463 of 475 tasks (97%) failed.")


def test_dihedral(pages):
    expected = {"room_to_scale": "warning", "workers_lost": "note", "whole_worker_tasks": "note"}
    assert severities(pages, "dihedral") == expected
    row = pages.execute("""
        select queued_work_s / 86400, hours_lost
        from runs join run_activity using (run_id) where project = 'dihedral'
    """).fetchone()
    assert row == pytest.approx((10.5, 509 * 3170.8 / 3600), rel=0.01)
