import json
import os
import shutil
import subprocess
from collections import defaultdict
from datetime import date, datetime, timedelta

import pytest
from pytest import approx

from tests.conftest import ROOT
from tests.timelines.archives import DAY, HOUR, at, column, full, rows, write_log, write_polls

EPOCH = datetime(1970, 1, 1)
GAUGES = ["tasks_running", "cores_inuse", "cores_total"]


@pytest.fixture(scope="module")
def archive(make_archive):
    return make_archive("history", 2.1, 11)


@pytest.fixture(scope="module")
def history(build, archive):
    return build(archive / "raw")


def test_running_at_is_deltadb_query_without_its_dead_records(history, archive, cctools):
    truth = rows(history, "select name, starttime, last_seen from read_csv(?)", str(archive / "truth.csv"))
    last_heard = {(name, start): last for name, start, last in truth}
    window = ["--from", "2024-12-20 01:00:00", "--to", "2024-12-22 00:00:00", "--every", "101m"]
    command = [cctools / "deltadb_query", "--db", archive / "raw", *window, "--json"]
    text = subprocess.run(command, env=os.environ | {"TZ": "UTC"}, capture_output=True, text=True, check=True).stdout
    compared = dead = 0
    while text := text.lstrip():
        (instant, records), end = json.JSONDecoder().raw_decode(text)
        text = text[end:]
        listed = [record for record in records if record["type"] != "chirp"]
        # It reports an instant before applying the updates of that second.
        alive = [record for record in listed if last_heard[record["name"], record["starttime"]] >= instant]
        found = rows(
            history,
            f"select host, port, {', '.join(GAUGES)} from running_at(?)",
            EPOCH + timedelta(seconds=instant - 0.5),
        )
        assert sorted(found) == sorted(tuple(record[name] for name in ["name", "port", *GAUGES]) for record in alive)
        compared += len(alive)
        dead += len(listed) - len(alive)
    assert compared > 500
    assert dead > 10


def test_fleet_hourly_is_the_time_average_of_running_at(build, make_archive):
    con = build(make_archive("history", 0.25, 5, managers=2) / "raw")
    hour, end = datetime(2024, 12, 20, 3), datetime(2024, 12, 20, 4)
    changes = column(con, "select distinct observed_at from snapshots where observed_at between ? and ?", hour, end)
    edges = sorted({hour, end, *changes})
    means = [0.0] * 4
    for begin, finish in zip(edges, edges[1:], strict=False):
        query = "select count(*), sum(tasks_running), sum(cores_inuse), sum(cores_total) from running_at(?)"
        (state,) = rows(con, query, begin + (finish - begin) / 2)
        share = (finish - begin) / (end - hour)
        means = [mean + (value or 0) * share for mean, value in zip(means, state, strict=True)]
    assert rows(con, f"select managers, {', '.join(GAUGES)} from fleet_hourly where hour = ?", hour) == [approx(means)]


def test_every_hour_matches_a_sum_over_all_snapshots(history):
    query = "select epoch(observed_at)::bigint, lead(epoch(observed_at)::bigint) over run, cores_inuse from snapshots"
    expected = defaultdict(float)
    for begin, end, cores in rows(history, f"{query} window run as (partition by run_id order by observed_at)"):
        while end and begin < end:
            until = min(end, (begin // HOUR + 1) * HOUR)
            expected[begin // HOUR * HOUR] += cores * (until - begin) / HOUR
            begin = until
    assert column(history, "select sum(core_hours_allocated) from usage_daily") == [approx(sum(expected.values()))]
    del expected[max(expected)]
    whole_hours = "select epoch(hour)::bigint, cores_inuse from fleet_hourly where covered_s = 3600"
    assert dict(rows(history, whole_hours)) == approx(expected)


def test_a_run_counts_until_it_was_last_heard_and_not_in_a_gap(build, tmp_path):
    con = build(write_polls(tmp_path, map(full, [*range(0, 1801, 60), *range(3 * HOUR, 3 * HOUR + 901, 60)])))
    instants = [-1, 0, 1800, 1801, 3 * HOUR, 3 * HOUR + 900, 3 * HOUR + 901]
    assert [len(rows(con, "from running_at(?)", at(instant))) for instant in instants] == [0, 1, 1, 0, 1, 1, 0]
    assert rows(con, "select hour, covered_s, managers, cores_inuse from fleet_hourly") == [
        (at(0), 1800, 1, 12),
        (at(3 * HOUR), 900, 1, 12),
    ]
    assert rows(con, "from coverage_gaps") == [(at(HOUR), at(3 * HOUR), 2)]


def test_a_missing_day_of_history_is_a_gap(build, archive, tmp_path):
    shutil.copytree(archive / "raw", tmp_path / "raw", ignore=shutil.ignore_patterns("355.*"))
    con = build(tmp_path / "raw")
    # The next checkpoint holds records from the last minutes of the missing day.
    assert rows(con, "from coverage_gaps") == [(datetime(2024, 12, 21), datetime(2024, 12, 21, 23), 23)]
    assert rows(con, "select day, hours_covered from coverage_daily") == [
        (date(2024, 12, 20), 24),
        (date(2024, 12, 21), 1),
        (date(2024, 12, 22), 3),
    ]
    assert rows(con, "from running_at('2024-12-21 12:00')") == []
    assert column(con, "select sum(snapshots) from coverage_daily") == column(con, "select count(*) from snapshots")


def test_an_hour_that_is_covered_for_a_second_has_the_whole_fleet(build, tmp_path):
    records = [full(now, start=-DAY, port=port) for port in range(1, 31) for now in range(2 * port - 1, HOUR + 2, 60)]
    con = build(write_polls(tmp_path, records))
    assert rows(con, "select covered_s, managers, cores_inuse from fleet_hourly") == [(HOUR - 1, 30, 360), (1, 30, 360)]


def test_a_log_fills_no_gap_and_logs_alone_have_none(build, tmp_path):
    write_log(tmp_path, range(0, 3 * DAY, 600))
    assert rows(con := build(tmp_path), "from coverage_gaps") == []
    assert rows(con, "select count(*), count(hours_covered) from coverage_daily") == [(3, 0)]
    write_polls(tmp_path, map(full, [*range(0, DAY, 600), *range(2 * DAY, 3 * DAY, 600)]))
    assert rows(build(tmp_path), "from coverage_gaps") == [(at(DAY), at(2 * DAY), 24)]


def test_a_last_day_with_a_checkpoint_and_no_log_is_a_gap(build, tmp_path):
    shutil.copytree(ROOT / "raw/samples/history", tmp_path / "raw", ignore=shutil.ignore_patterns("0.log"))
    assert column(build(tmp_path / "raw"), "select gap_end_at from coverage_gaps") == [datetime(2027, 1, 2)]


def test_an_hour_with_services_only_is_covered_and_idle(build, tmp_path):
    chirp = {"type": "chirp", "name": "disk.example", "lastheardfrom": full(HOUR + 60)["lastheardfrom"]}
    con = build(write_polls(tmp_path, [full(0), full(60), chirp]))
    assert rows(con, "select runs, managers, cores_total from fleet_hourly where hour = ?", at(HOUR)) == [(0, 0, 0)]


def test_an_hour_in_which_many_runs_lose_workers_is_listed(build, tmp_path):
    def lost(port, now):
        if port <= 3:  # Everything, in the third hour.
            return 3 * (now > 2.5 * HOUR)
        return now // 1200 if port <= 6 else 0  # A steady churn, or nothing.

    times = range(0, 5 * HOUR, 300)
    records = [full(now, port=port, workers_lost=lost(port, now)) for port in range(1, 9) for now in times]
    con = build(write_polls(tmp_path, records))
    columns = "hour, runs_hit, runs_with_workers, owners_hit, workers_lost, len(run_ids)"
    assert rows(con, f"select {columns} from fleet_worker_losses") == [(at(2 * HOUR), 3, 8, 1, 9, 3)]


def test_random_churn_is_no_mass_loss(history):
    assert rows(history, "from fleet_worker_losses") == []
