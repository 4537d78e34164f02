"""Real runs with planted conditions, against what their applications counted."""

import json
import lzma

import pytest
from pytest import approx

from tests.counters.conftest import TASKS
from tests.timelines.archives import column, rows

TRUTH = {run["name"]: run for run in map(json.loads, (TASKS.parent / "tasks-truth.jsonl").read_text().splitlines())}
OUTCOMES = "tasks_succeeded, tasks_unsuccessful, workers_departed"
CORE_HOURS = "select project, sum(core_hours_allocated) from usage_daily join runs using (run_id) group by project"


def by_name(con, query):
    return {name: tuple(values) for name, *values in rows(con, query)}


def outcomes(run, *, heeding_exit_codes):
    failed = run["failed_results"] + heeding_exit_codes * run["nonzero_exits"]
    return run["returned"] - failed, failed, run["workers_killed"]


@pytest.fixture(scope="module")
def tasks_alone(build):
    return build(*TASKS.rglob("transactions*"), *TASKS.rglob("tr.log*"))


def test_counters_alone_count_no_cancellation_library_retry_or_idle_worker(counters_alone):
    expected = {name: outcomes(run, heeding_exit_codes=False) for name, run in TRUTH.items()}
    assert by_name(counters_alone, f"select project, {OUTCOMES} from runs") == expected
    assert column(counters_alone, "select project from runs where lost_attempts > 0") == ["holly"]


@pytest.mark.parametrize("sources", ["with_task_detail", "tasks_alone"])
def test_a_transactions_log_heeds_exit_codes_in_every_table(request, sources):
    con = request.getfixturevalue(sources)
    expected = {name: outcomes(run, heeding_exit_codes=True) for name, run in TRUTH.items()}
    assert by_name(con, f"select project, {OUTCOMES} from runs where has_task_detail") == expected
    sums = "select project, sum(t.tasks_succeeded), sum(t.tasks_unsuccessful)"
    sums += " from {} t join runs using (run_id) group by project"
    for table in ("usage_daily", "run_timeline"):
        assert by_name(con, sums.format(table)) == {name: counts[:2] for name, counts in expected.items()}
    (cherry,) = rows(con, "select failure_rate, goodput from runs where project = 'cherry'")
    assert cherry[0] == 73 / 200
    assert cherry[1] < 0.9


def test_a_transactions_log_leaves_the_raw_counters_as_they_are(with_task_detail, counters_alone):
    query = "select project, columns(counter_fields()) from runs"
    assert by_name(with_task_detail, query) == by_name(counters_alone, query)


def test_core_hours_from_a_performance_log_are_within_5_percent(counters_alone, tasks_alone):
    exact = dict(rows(tasks_alone, CORE_HOURS))
    assert len(exact) == 30
    assert dict(rows(counters_alone, CORE_HOURS)) == approx(exact, rel=0.05)


@pytest.mark.parametrize("sources", ["with_task_detail", "counters_alone"])
def test_the_wall_time_shows_the_planted_cause(request, sources):
    con = request.getfixturevalue(sources)
    largest = dict(
        rows(con, "select project, arg_max(phase, share) from run_wall_time join runs using (run_id) group by 1")
    )
    assert {name: largest[name] for name in ("olive", "ginkgo", "ginkgo-fixed", "quince")} == {
        "olive": "start-up",
        "ginkgo": "tail",
        "ginkgo-fixed": "work",
        "quince": "work",
    }
    # An application starts its clock up to a second after its manager, and stops it at the last result.
    found = dict(rows(con, "select project, startup_s + makespan_s from runs"))
    assert found == approx({name: run["measured_s"] for name, run in TRUTH.items()}, abs=1.5)


@pytest.mark.parametrize("sources", ["with_task_detail", "counters_alone"])
def test_a_full_pool_has_as_many_tasks_at_once_as_slots(request, sources):
    found = dict(rows(request.getfixturevalue(sources), "select project, tasks_at_once from runs"))
    for name in ("alder", "beech", "katsura", "jacaranda", "larch", "maple-2", "rowan"):
        assert found[name] == TRUTH[name]["slots"], name
    assert found["quince"] == 1


def test_a_log_sampled_as_slots_empty_shows_them_full(recording):
    share = "sum(core_hours_allocated) / sum(core_hours_allocated + core_hours_idle), max(tasks_at_once)"
    query = f"select {share} from usage_daily join runs using (run_id) where project = 'ivy'"
    assert rows(recording, query) == [(approx(0.998, abs=0.01), 4)]


def test_other_peoples_counters_are_read_as_their_transactions_logs_say(build, public):
    folders = ["one-core", "lnni", "task-groups/groups_100"]
    con = build(*(log for folder in folders for log in (public / "runs" / folder).glob("[pw]*.xz")))
    share = "sum(core_hours_allocated) / sum(core_hours_allocated + core_hours_idle)"
    query = f"select max(tasks_at_once), {share}, max(r.tasks_unsuccessful), max(libraries_exited) from runs r"
    one_core, groups, lnni = rows(con, f"{query} join usage_daily using (run_id) group by run_id order by 1")
    assert one_core[:2] == (1, approx(0.94, abs=0.03))
    assert groups[0] <= 20
    assert lnni[2:] == (0, 199)


def test_counters_take_over_where_a_transactions_log_stops(build, tmp_path):
    (log,) = (TASKS / "cherry").rglob("transactions*")
    lines = lzma.decompress(log.read_bytes()).decode().splitlines(keepends=True)
    lines = lines[: len(lines) * 2 // 3]
    (tmp_path / "transactions").write_text("".join(lines))
    con = build(tmp_path, *log.parent.glob("performance*"))
    crashed = sum(" RETRIEVED SUCCESS " in line and line.split()[6] == "139" for line in lines)
    assert crashed > 20
    # The two logs meet between two rows, so a result or two there may be counted by neither or both.
    assert rows(con, "select tasks_succeeded, tasks_unsuccessful, tasks_at_once, tail_s < 5 from runs") == [
        (approx(200 - crashed, abs=2), crashed, 8, True)
    ]


def test_a_lone_transactions_log_is_in_the_fleet(tasks_alone):
    (middle,) = column(tasks_alone, "select started_at + interval 30 seconds from runs where project = 'holly-fixed'")
    assert column(tasks_alone, "select tasks_running from running_at(?) where project = 'holly-fixed'", middle) == [8]
    hours = column(tasks_alone, "select sum(cores_inuse * covered_s) / 3600 from fleet_hourly")
    assert hours == [approx(sum(dict(rows(tasks_alone, CORE_HOURS)).values()))]


def test_a_sound_run_heard_by_its_log_and_the_catalog_needs_no_repair(recording):
    assert recording.execute("select message from problems where kind = 'repaired'").fetchall() == []
