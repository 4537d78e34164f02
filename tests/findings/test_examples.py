"""Each query in sql/examples/ gives the answer that the recording was made to have."""

import time

import pytest
from pytest import approx

from queuescope.resources import SQL_DIR
from tests.conftest import ROOT
from tests.findings.scripted import save, script

EXAMPLES = {path.stem: path.read_text() for path in sorted((SQL_DIR / "examples").glob("*.sql"))}

# A query over the example's result, and what it must give.
RECORDED = {
    "progressing_stuck_or_over": (
        "select count(*), sum(tasks_done), min(state), max(state)",
        [(12, 7742, "ended", "ended")],
    ),
    "what_limits_a_run": (
        "select limited_by where project in ('aspen', 'dogwood', 'fir', 'gum') order by project",
        [("workers",), ("script",), ("too few tasks",), ("transfers",)],
    ),
    "twice_the_workers": ("select round(speedup) where project in ('dogwood', 'ivy') order by project", [(1,), (2,)]),
    "successes_and_first_failures": (
        "select project, tasks_succeeded where first_failure_seen_at is not null",
        [("birch", 477 - 347), ("juniper", approx(487 - 340, abs=1))],
    ),
    "since_the_last_good_run": ("select project, failure_rate_change, new_version", [("hazel", 0, None)]),
    "running_at_an_instant": ("select count(*), sum(tasks_waiting) filter (project = 'cedar')", [(9, 30)]),
    "is_the_archive_complete": ("select count(*) where what_is_missing like '%missing from%'", [(0,)]),
    "usage_by_month": ("select count(*), sum(tasks_done)", [(2, 7742)]),
    "how_certain": ("select year, estimated_share < 0.01, lean_runs", [(2026, True, 0), (2027, True, 0)]),
    "yearly_usage_by_owner": ("select list(year), sum(tasks_done), max(is_new)", [([2026, 2027], 7742, False)]),
    "usage_without_names": ("select owner_rank, runs, tasks_done", [(1, 12, 7742)]),
}
TASKS = {
    "why_tasks_failed": ("select category, exit_code, attempts where label = 'cherry'", [("fit", 139, 73)]),
    "hosts_to_block": (
        "select label, host where label != 'cherry'",
        [("elder", "127.0.1.5"), ("filbert", "127.0.1.5")],
    ),
    "slowest_tasks": ("select label order by times_usual desc limit 1", [("ginkgo",)]),
    "what_to_ask_for": (
        "select attempts_measured, max_memory_used_mb < memory_allocated_mb / 10 where label = 'ironwood'",
        [(80, True)],
    ),
    "files_sent_again": ("select label, sends limit 1", [("jacaranda", 100)]),
}
SCRIPTED = {
    "when_will_it_finish": (
        "select project, tasks_unfinished, epoch(finishes_at) - epoch(now()) between 2400 and 3600",
        [("long", 480, True)],
    ),
    "five_users_to_contact": ("select owner, severity", [("fails", "critical"), ("idles", "warning")]),
    "who_holds_idle_resources": ("select owner, round(gpu_hours_idle) limit 1", [("idles", 10)]),
    "workers_lost_at_once": ("select runs_hit, workers_lost", [(3, 12)]),
    "old_versions": ("select version limit 2", [("7.3.3 FINAL",), ("7.8.2",)]),
    "peak_largest_and_longest": (
        "select holder[14:], round(amount) where record != 'peak hour'",
        [("long", 40), ("long", 5)],
    ),
}


@pytest.fixture(scope="module")
def scripted(build, tmp_path_factory):
    start = int(time.time()) // 600 * 600 - 300 * 60  # So that the long run was heard in the last ten minutes.
    draining = [{"minutes": 1, "waiting": 472 + 8 * minutes_left} for minutes_left in reversed(range(300))]
    runs = [
        script("long", *draining, start=start, version="7.16.4"),
        script("failing", {"failed": 6}, start=start, owner="fails", version="7.3.3 FINAL"),
        script("failing too", {"failed": 2}, start=start, owner="fails"),
        script("idle", {"gpus": 20}, start=start, owner="idles"),
        *[
            script("hit", {"minutes": 70}, {"lost": 4, "minutes": 1}, {"minutes": 90}, start=start + n)
            for n in range(3)
        ],
    ]
    return build(save(tmp_path_factory.mktemp("scripted"), runs))


@pytest.fixture(scope="module")
def with_tasks(build):
    names = ("cherry", "elder", "filbert", "ginkgo", "ironwood", "jacaranda")
    return build(*(ROOT / "tests/data/tasks" / name for name in names))


@pytest.fixture(scope="module")
def without_runs(build):
    return build(ROOT / "raw/samples/pages/elastic-yarn-3jobs.txt")


@pytest.mark.parametrize("name", EXAMPLES)
def test_answer(request, name):
    con = request.getfixturevalue("recording" if name in RECORDED else "with_tasks" if name in TASKS else "scripted")
    check, expected = (RECORDED | TASKS | SCRIPTED)[name]
    assert con.execute(f"from ({EXAMPLES[name]}) {check}").fetchall() == expected


@pytest.mark.parametrize("name", EXAMPLES)
def test_no_runs_give_no_rows(without_runs, name):
    assert without_runs.execute(EXAMPLES[name]).fetchall() == []


def test_the_cookbook_lists_every_example():
    cookbook = (ROOT / "docs/cookbook.md").read_text()
    assert [name for name in EXAMPLES if f"sql/examples/{name}.sql" not in cookbook] == []
