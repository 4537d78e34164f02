"""A run is set against earlier runs of like work only."""

import pytest

from tests.findings.scripted import START, save, script

HOUR = 3600
DONE = {"placed": 0, "done": 0, "minutes": 1}


@pytest.fixture(scope="module")
def nights(build, tmp_path_factory):
    """The rows of run_comparisons by the number of the night, with ids replaced by such numbers."""
    phases = [
        {},
        {"task_s": 40},
        {"done": 80},  # Ten times the tasks: another experiment.
        {"task_s": 200, "failure_s": 200, "failed": 4},
        {"done": 4, "minutes": 60, "task_s": 60},
    ]
    runs = [script("nightly", phase, DONE, start=START + 2 * night * HOUR) for night, phase in enumerate(phases)]
    runs.append(script("nightly", {}, DONE, start=START + 10 * HOUR, owner="grace"))
    con = build(save(tmp_path_factory.mktemp("nights"), runs))
    night = dict(con.execute(f"select run_id, (epoch(started_at) - {START}) // {2 * HOUR} from runs").fetchall())
    rows = con.sql("from run_comparisons").to_dicts()
    return {night[row["run_id"]]: {name: night.get(value, value) for name, value in row.items()} for row in rows}


def test_other_work_and_other_owners_are_left_out(nights):
    assert {night: row["earlier_runs"] for night, row in nights.items()} == {1: 1, 3: 2, 4: 3}
    assert nights[3]["previous_run_id"] == 1


def test_what_changed_is_said_against_the_median(nights):
    assert nights[3]["usual_mean_task_s"] == 50
    assert "50% of tasks fail, usually 0%; tasks take 3.3 min, usually 50 s" in nights[3]["summary"]


def test_the_same_tasks_in_twice_the_time_is_a_marked_change(nights):
    assert nights[4]["makespan_s_ratio"] == pytest.approx(2, rel=0.05)
    assert "the work took" in nights[4]["summary"]


def test_the_last_good_run_is_not_the_one_that_failed(nights):
    assert (nights[4]["previous_run_id"], nights[4]["last_good_run_id"]) == (3, 1)
