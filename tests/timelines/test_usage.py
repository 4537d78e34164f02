import csv
import os
import subprocess
import sys
from collections import Counter
from datetime import date

import duckdb
import pytest
from pytest import approx

from tests.conftest import ROOT
from tests.timelines.archives import DAY, HOUR, column, full, lean, rows, write_polls

TABLES = (
    "run_timeline fleet_hourly fleet_worker_losses usage_daily usage_by_owner usage_by_project usage_by_version "
    "usage_monthly usage_yearly coverage_daily coverage_gaps"
).split()


@pytest.mark.parametrize(("format", "days", "seed"), [("history", 2.1, 11), ("json", 0.6, 14)])
def test_usage_sums_to_the_truth(build, make_archive, format, days, seed):
    archive = make_archive(format, days, seed)
    truth = list(csv.DictReader((archive / "truth.csv").read_text().splitlines()))
    con = build(archive / "raw")
    names = ["tasks_done", "tasks_failed", "bytes_sent", "bytes_received", "time_workers_execute"]
    found = rows(
        con,
        """select host, epoch_us(started_at) // 1000000, sum(u.tasks_done), sum(u.tasks_failed), sum(u.bytes_sent),
            sum(u.bytes_received), round(sum(u.task_hours) * 3.6e9)
        from usage_daily u join runs using (run_id) group by all""",
    )
    assert sorted(found) == sorted((run["name"], *(int(run[name]) for name in ["starttime", *names])) for run in truth)
    for key in ("owner", "project"):
        expected = Counter()
        for run in truth:
            expected[run[key]] += int(run["tasks_done"])
        assert dict(rows(con, f"select {key}, tasks_done from usage_by_{key}")) == expected
    for table in ("usage_by_version", "usage_monthly", "usage_yearly"):
        assert rows(con, f"select sum(runs), sum(tasks_done) from {table}") == [(len(truth), expected.total())]


def test_an_increase_is_split_at_midnight(build, tmp_path):
    con = build(write_polls(tmp_path, [full(now, start=-600) for now in (-600, -100, 300)]))
    columns = "day, tasks_done, task_hours, core_hours_allocated, core_hours_idle, gpu_hours_allocated, is_estimated"
    assert rows(con, f"select {columns} from usage_daily order by day") == [
        (date(2024, 12, 31), 60, 1, 2, approx(2 / 3), 0.5, False),
        (date(2025, 1, 1), 30, 0.5, 1, approx(1 / 3), 0.25, False),
    ]
    assert rows(con, "select year, runs, tasks_done from usage_yearly") == [(2024, 1, 60), (2025, 1, 30)]
    assert rows(con, "select month, peak_cores_inuse from usage_monthly") == [
        (date(2024, 12, 1), 12),
        (date(2025, 1, 1), 12),
    ]


def test_a_lone_snapshot_is_spread_over_its_19_days(build):
    con = build(ROOT / "raw/samples/pages")
    sums = "count(*), sum(u.tasks_done), median(u.tasks_done), sum(u.task_hours), sum(core_hours_allocated)"
    query = f"select {sums}, bool_and(is_estimated), max(core_hours_idle) from usage_daily u join runs using (run_id)"
    # 28.80 tasks at a time for 1,642,728 s, each holding 8 cores.
    hours = 28.80 * 1_642_728 / HOUR
    assert rows(con, f"{query} where project = 'dihedral'") == [
        (20, 14923, approx(32.70 * 24, abs=1), approx(hours, rel=1e-3), approx(8 * hours, rel=1e-3), True, None)
    ]
    assert set(column(con, "select estimated_share from usage_yearly")) == {1}


def test_only_the_days_of_a_gap_are_estimated(build, tmp_path):
    times = [*range(0, DAY + 1, 600), *range(2 * DAY, 3 * DAY + 1, 600)]
    con = build(write_polls(tmp_path, map(full, times)))
    columns = "tasks_done, core_hours_allocated, core_hours_idle, task_hours_estimated, is_estimated"
    assert rows(con, f"select {columns} from usage_daily order by day") == [
        (8640, 288, 96, 0, False),
        (8640, 288, None, 144, True),
        (8640, 288, 96, 0, False),
    ]


def test_a_lean_run_has_tasks_but_no_hours(build, tmp_path):
    con = build(write_polls(tmp_path, [lean(0), lean(600)]))
    assert rows(con, "select lean_runs, tasks_done, task_hours, core_hours_allocated from usage_by_owner") == [
        (1, 60, None, None)
    ]
    assert rows(con, "select tasks_running, cores_inuse from fleet_hourly") == [(6, None)]


def test_a_foreman_is_in_no_total(build, tmp_path):
    foreman = [full(now, port=9001, my_manager="10.0.0.1:9000") for now in (0, 600)]
    con = build(write_polls(tmp_path, [full(0), full(600), *foreman]))
    assert rows(con, "select runs, tasks_done from usage_yearly") == [(1, 60)]
    assert rows(con, "select runs, tasks_running from fleet_hourly") == [(1, 6)]
    assert column(con, "select port from running_at('2025-01-01 00:05')") == [9000]
    assert column(con, "select count(distinct run_id) from run_timeline") == [2]


def test_every_table_is_empty_without_managers(build):
    con = build(ROOT / "raw/samples/pages/elastic-yarn-3jobs.txt")
    for table in [*TABLES, "running_at('2025-01-01')"]:
        assert rows(con, f"from {table}") == []


def test_the_time_zone_changes_nothing(build, tmp_path):
    history = ROOT / "raw/samples/history"
    command = [sys.executable, "-m", "queuescope", "ingest", history, "--warehouse", tmp_path]
    subprocess.run(command, env=os.environ | {"TZ": "Asia/Kathmandu"}, check=True, capture_output=True)
    elsewhere = duckdb.connect(tmp_path / "warehouse.duckdb", read_only=True)
    elsewhere.execute("set timezone = 'America/St_Johns'")
    here = build(history)
    for table in [*TABLES, "running_at('2027-01-01')", "running_at('2027-01-01 00:00:30')"]:
        assert rows(elsewhere, f"from {table} order by all") == rows(here, f"from {table} order by all")
