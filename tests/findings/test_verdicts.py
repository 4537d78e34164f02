"""State, status and time left, on scripted runs. Only a run heard lately by the reader's clock is running."""

import re
import time

import pytest

from tests.findings.scripted import save, script

HOUR = 3600


def draining(minutes, left):
    """Phases in which eight tasks finish each minute and none is submitted, until so many are left waiting."""
    return [{"minutes": 1, "waiting": left + 8 * to_go} for to_go in reversed(range(minutes))]


@pytest.fixture(scope="module")
def warehouse(build, tmp_path_factory):
    now = int(time.time())
    runs = [
        script("running", {"done": 80, "minutes": 300}, *draining(120, 472), start=now - 7 * HOUR - 120),
        script("kept filled", {"waiting": 100}, start=now - HOUR // 2 - 60),
        script("slowing down", *draining(45, 472), {"done": 1, "waiting": 460, "minutes": 20}, start=now - 66 * 60),
        script("shut down", *draining(30, 100), shutdown=True, start=now - HOUR // 2 - 61),
        script("silent", *draining(60, 100), start=now - 4 * HOUR),
        script("drained", {}, {"placed": 0, "done": 0, "minutes": 1}),
        script("stuck", {}, {"done": 0, "waiting": 9, "minutes": 200}),
    ]
    return build(save(tmp_path_factory.mktemp("scripted"), runs))


@pytest.mark.parametrize(
    ("project", "state", "time_left_s", "status"),
    [
        # At the pace of its last hour, not of its life.
        (
            "running",
            "running",
            480 / 8 * 60,
            r"Running, heard [\d.]+ min ago with 480 tasks left; 2\d min to [\d.]+ h to go\.",
        ),
        ("kept filled", "running", None, r"Running, heard .* ago with 108 tasks left\."),
        ("slowing down", "running", None, r"Running, heard .* ago with 468 tasks left\."),
        ("shut down", "ended", None, r"Ended .* ago with 108 tasks left\."),
        ("silent", "last seen with work left", 108 / 8 * 60, r"Last heard 3(\.\d)? h ago with 108 tasks left\."),
        ("drained", "ended", None, r"Ended [\d,]+ d ago\."),
        ("stuck", "last seen with work left", None, r"Last heard [\d,]+ d ago with 17 tasks left\."),
    ],
)
def test_state_and_time_left(warehouse, project, state, time_left_s, status):
    row = warehouse.execute("select state, time_left_s, status from runs where project = ?", [project]).fetchone()
    assert row[:2] == (state, time_left_s and pytest.approx(time_left_s, rel=0.01))
    assert re.fullmatch(status, row[2])


def test_an_old_log_is_not_running_though_it_ends_its_archive(build, tmp_path):
    con = build(save(tmp_path, [script("old", *draining(60, 100))]))
    state, archive_state, status = con.execute("select state, archive_state, status from runs").fetchone()
    assert (state, archive_state) == ("last seen with work left", "running")
    assert "to go" not in status
