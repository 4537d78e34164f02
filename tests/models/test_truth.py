"""From raw files to `runs`, against answers that come from elsewhere."""

import csv
import json
import os
import re
import subprocess
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RECORDING = ROOT / "tests/data/recording"
HISTORY = ROOT / "raw/samples/history"
LEGACY = ROOT / "tests/data/legacy"
TRUTH = [json.loads(line) for line in (ROOT / "tests/data/recording-truth.jsonl").read_text().splitlines()]
COUNTERS = "tasks_done, tasks_failed, time_polling, time_workers_execute, time_workers_execute_good"
COUNTERS += ", bytes_sent, bytes_received"
TIMES = "epoch_us(started_at) // 1000000, epoch_us(last_seen_at) // 1000000"

# As the CCTools counters of the two sample pages work out by hand, to the digits given.
WORKED = {
    "polling_share": ("0.998746", "0.894203"),
    "send_share": ("0.000027", "0.094547"),
    "receive_share": ("0.000179", "0.008711"),
    "status_share": ("0.000006", "0.000011"),
    "internal_share": ("0.000032", "0.000508"),
    "application_share": ("0.001010", "0.002020"),
    "accounted_s": ("87358.007", "1642727.868"),
    "wall_s": ("87358", "1642728"),
    "polling_per_execute": ("0.7402", "0.03104"),
    "mean_concurrency": ("1.349", "28.80"),
    "goodput": ("0.3805", "1.0000"),
    "failure_rate": ("0.9747", "0.0000"),
    "mean_task_s": ("248.1", "3170.8"),
    "mean_success_s": ("3737.7", "3170.8"),
    "mean_failure_s": ("157.7", None),
    "tasks_per_hour": ("19.57", "32.70"),
    "successes_per_hour": ("0.495", "32.70"),
    "bytes_sent_per_task": ("2108252", "5649"),
    "bytes_received_per_task": ("22090", "133072"),
    "bandwidth_mb_s": ("53.53", "0.01164"),
    "send_per_dispatch_s": ("0.0050", "10.05"),
    "worker_loss_rate": ("0.333", "0.833"),
    "workers_lost_per_day": ("0.99", "4.21"),
    "lost_attempts": ("6", "509"),
    "lost_attempt_rate": ("0.0124", "0.0329"),
    "busy_worker_share": ("0.5", "1.0"),
    "cores_commitment": ("0.5", "1.0"),
    "memory_commitment": ("0.5", "1.0"),
    "disk_commitment": ("0.4999", "1.0"),
    "gpus_commitment": ("0.5", None),
}


def rows(con, query):
    return con.execute(query).fetchall()


def test_the_sample_pages_give_the_worked_values(build):
    con = build(ROOT / "raw/samples/pages")
    for metric, expected in WORKED.items():
        found = [value for (value,) in rows(con, f"select {metric} from runs order by wall_s")]
        as_printed = [
            None if value is None else f"{value:.{len((text or '').partition('.')[2])}f}"
            for value, text in zip(found, expected, strict=True)
        ]
        assert tuple(as_printed) == expected, metric
    assert rows(con, "select category, tasks_succeeded, tasks_failed from categories order by 2") == [
        ("default", 12, 463),
        ("default", 14923, 0),
    ]


@pytest.mark.parametrize("folder", [HISTORY, RECORDING / "polls"], ids=["history", "polls"])
def test_the_catalog_alone_gives_each_run_once(build, folder):
    found = rows(build(folder), "select project, port from runs")
    assert Counter(found) == Counter((run["project"], run["port"]) for run in TRUTH)


def test_all_of_the_recording_gives_what_the_managers_counted(recording):
    names = list(TRUTH[0]["final_stats"])
    found = rows(recording, f"select project, port, {', '.join(names)} from runs")
    assert sorted(found) == sorted((run["project"], run["port"], *run["final_stats"].values()) for run in TRUTH)
    assert rows(
        recording, "select sum(tasks_done), bool_and(0 < log_snapshots and log_snapshots < snapshots) from runs"
    ) == [(7742, True)]


def test_the_logs_alone_give_the_same_and_are_named(build):
    found = rows(build(RECORDING / "perf"), "select project, system, tasks_done from runs")
    systems = {"wq": "work_queue", "vine": "taskvine"}
    assert sorted(found) == sorted((r["project"], systems[r["system"]], r["final_stats"]["tasks_done"]) for r in TRUTH)


def test_a_shutdown_loses_no_attempts(recording):
    lost = dict(rows(recording, "select project, max(lost_attempts) from runs where has_shutdown_record group by all"))
    assert {lost[project] for project in ("birch", "gum", "hazel", "ivy", "kauri")} == {0}
    # Each of the 26 killed workers held up to two tasks.
    assert 26 <= lost["elm"] <= 52


def test_a_factory_is_linked_to_its_run(recording):
    query = "select project_regex, project from factories join factory_runs using (factory_id) join runs using (run_id)"
    assert rows(recording, query) == [("aspen", "aspen")]


@pytest.mark.parametrize(
    "pattern", ["query.text", "query.newclassads", "detail-*.html", "catalog_query.txt", "*_status-l.txt"]
)
def test_each_export_of_one_instant_gives_the_same_figures(build, pattern):
    exports = RECORDING / "exports"
    query = "select * exclude (formats) from run_totals order by run_id"
    assert rows(build(*exports.glob(pattern)), query) == rows(build(exports / "query.json"), query)


@pytest.mark.parametrize("path", sorted(LEGACY.iterdir()), ids=lambda path: path.name)
def test_each_legacy_file_gives_the_one_run(build, path):
    snapshots = 3 if path.name == "history" else 1
    assert rows(build(path), "select project, snapshots from runs") == [("o'hara R&D <b>", snapshots)]


def test_public_logs_give_their_published_totals(build, public):
    pattern = r"\| (\S+-perf/\S+) .* runs (\d+), tasks_done (\d+), time_workers_execute (\d+), bytes_sent (\d+)"
    totals = re.findall(pattern, (public / "README.md").read_text())
    con = build(*public.glob("*-perf"))
    found = rows(
        con,
        """select parse_filename(path), count(*), sum(tasks_done), sum(time_workers_execute), sum(bytes_sent)
        from runs join run_sources using (run_id) group by path""",
    )
    assert totals
    assert sorted(found) == sorted((Path(name).name, *map(int, numbers)) for name, *numbers in totals)


@pytest.mark.parametrize(
    ("format", "days", "seed"),
    [
        ("history", 2.1, 11),
        ("history", 0.4, 12),
        ("tables", 0.3, 13),
        ("json", 0.6, 14),
        ("json", 0.3, 15),
        ("text", 0.3, 16),
    ],
)
def test_generated_catalog_archives_match_their_truth(build, make_archive, format, days, seed):
    archive = make_archive(format, days, seed, managers=10)
    # A lone snapshot is timed by the manager's age, which adds the fraction of the second in which it started.
    columns = f"host, port, project, owner, {TIMES}, snapshots, {COUNTERS}"
    found = rows(build(archive / "raw"), f"select {columns} from runs")
    assert sorted([str(value) for value in row] for row in found) == sorted(truth_rows(archive))


def test_generated_logs_match_their_truth(build, make_archive):
    archive = make_archive("perf", 0.5, 17)
    columns = f"{TIMES}, snapshots, {COUNTERS}"
    found = rows(build(archive / "raw"), f"select {columns} from runs")
    assert sorted([str(value) for value in row] for row in found) == sorted(row[4:] for row in truth_rows(archive))


def test_every_form_of_one_archive_together_gives_each_run_once(build, make_archive):
    history, polls, logs = (make_archive(format, 0.3, 15, managers=10) for format in ("history", "json", "perf"))
    con = build(history / "raw", polls / "raw", logs / "raw")
    found = rows(con, "select host, port, log_snapshots, snapshots - log_snapshots, tasks_done from runs")
    assert sorted(found) == sorted((r[0], int(r[1]), int(r[6]), int(r[6]), int(r[7])) for r in truth_rows(history))


def truth_rows(archive):
    return list(csv.reader((archive / "truth.csv").read_text().splitlines()))[1:]


def deltadb_states(cctools, history, start, end, every):
    """The managers that the real deltadb_query holds at each sampled instant."""
    stamps = [datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%d %H:%M:%S") for time in (start, end)]
    command = [cctools / "deltadb_query", "--db", history, "--from", stamps[0], "--to", stamps[1], "--every", every]
    text = subprocess.run(
        [*command, "--json"], env=os.environ | {"TZ": "UTC"}, capture_output=True, text=True, check=True
    ).stdout
    decoder = json.JSONDecoder()
    while text := text.lstrip():
        (instant, records), end = decoder.raw_decode(text)
        text = text[end:]
        yield instant, [record for record in records if record.get("type") in ("wq_master", "vine_manager")]


@pytest.mark.parametrize("source", ["generated", "recorded"])
def test_deltadb_query_agrees_on_the_state_of_every_manager(build, make_archive, cctools, source):
    if source == "generated":
        history, lifetime_s = make_archive("history", 2.1, 11, managers=10) / "raw", 1800
        window = (1734652800 + 3600, 1734652800 + 2 * 86400, "97m")
    else:
        history, lifetime_s = HISTORY, 150
        window = (1798761620, 1798761900, "30s")
    con = build(history)
    compared = 0
    for instant, records in deltadb_states(cctools, history, *window):
        # It reports an instant before applying the updates of that second.
        result = con.execute(
            """select distinct on (address, port) * from snapshots
            where observed_at between make_timestamp($1 - 1860000000) and make_timestamp($1 - 1)
            order by observed_at desc, line desc""",
            [instant * 10**6],
        )
        names = [column[0] for column in result.description]
        ours = {
            (row["address"], row["port"]): row
            for row in (dict(zip(names, row, strict=True)) for row in result.fetchall())
        }
        for record in records:
            row = ours.pop((record["address"], record["port"]))
            expected = {
                name: value for name, value in record.items() if not isinstance(value, list) and name != "lastheardfrom"
            }
            assert {name: row[name] for name in expected} == expected
            assert json.loads(row["categories"]) == record["categories"]
            compared += 1
        # Whatever else we hold, the catalog has expired.
        assert all(instant - row["observed_at"].replace(tzinfo=UTC).timestamp() > lifetime_s for row in ours.values())
    assert compared > 50
