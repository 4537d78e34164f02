"""Run identity, copies and last known values, on small archives written for the case."""

import json
import random
import shutil
from pathlib import Path

import pytest

from queuescope.fields import FIELDS
from queuescope.models.dictionary import read_dictionary

RECORDING = Path(__file__).parents[1] / "data/recording"
HISTORY = Path(__file__).parents[2] / "raw/samples/history"
START = 1_700_000_000
MICROS = 1_000_000
BUCKETS = ["time_send", "time_receive", "time_status_msgs", "time_internal", "time_polling", "time_application"]


def lean(age, **fields):
    identity = {"type": "wq_master", "project": "oak", "name": "a.example", "address": "10.0.0.1", "port": 9000}
    return identity | {"starttime": START, "lastheardfrom": START + age, "workers": 2, "tasks_complete": age} | fields


def counters(age, pace=1):
    done = age * pace
    buckets = dict.fromkeys(BUCKETS, 0) | {"time_polling": age * (MICROS - pace), "time_send": age * pace}
    tasks = {"tasks_done": done, "tasks_dispatched": done + 2, "tasks_on_workers": 2, "tasks_failed": 0}
    work = {"time_workers_execute": done * 2 * MICROS, "bytes_sent": done * 10}
    return buckets | tasks | work | {"workers_connected": 2, "workers_released": 0}


def full(age, pace=1, **fields):
    return lean(age) | {"time_when_started": START * MICROS} | counters(age, pace) | fields


@pytest.fixture
def raw(tmp_path):
    folder = tmp_path / "archive"
    folder.mkdir()
    return folder


def write_polls(raw, *records):
    for record in records:
        (raw / f"{len(list(raw.iterdir()))}.json").write_text(json.dumps([record]))


def write_log(path, ages, pace=1, delay_us=100, **fields):
    rows = [{"timestamp": (START + age) * MICROS + delay_us} | counters(age, pace) | fields for age in ages]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("# " + " ".join(rows[0]) + "\n" + "".join(" ".join(map(str, row.values())) + "\n" for row in rows))


def runs(con, columns):
    return con.execute(f"select {columns} from runs order by all").fetchall()


def test_a_lean_record_keeps_counters_in_runs_and_ratios_at_the_last_full_one(build, raw):
    write_polls(raw, full(60), lean(120))
    con = build(raw)
    assert runs(con, "tasks_done, bytes_sent, bytes_sent_per_task, mean_concurrency, wall_s, is_lean") == [
        (120, 600, 10, 2, 120, False)
    ]
    assert con.execute("select bytes_sent from snapshots order by observed_at").fetchall() == [(600,), (None,)]


def test_a_lean_run_has_unknown_metrics(build, raw):
    write_polls(raw, lean(60), lean(60), lean(120))
    columns = "snapshots, is_lean, goodput, failure_rate, polling_share, lost_attempts, tasks_succeeded"
    assert runs(build(raw), columns) == [(2, True, None, None, None, None, None)]


def test_one_update_under_two_times_is_one_snapshot_at_the_earlier(build, raw):
    write_polls(raw, full(60, lastheardfrom=START + 62), full(60, lastheardfrom=START + 61))
    assert runs(build(raw), "snapshots, wall_s") == [(1, 61)]


def test_history_wins_among_copies(build):
    con = build(HISTORY, RECORDING / "polls")
    assert con.execute("select distinct format from snapshots").fetchall() == [("history",)]


def test_a_restart_and_a_namesake_are_other_runs(build, raw):
    restart = {"starttime": START + 90, "time_when_started": (START + 90) * MICROS, "lastheardfrom": START + 150}
    write_polls(raw, full(60), full(60, **restart), full(60, address="10.0.0.2"))
    assert runs(build(raw), "snapshots") == [(1,)] * 3


def test_foremen_are_marked(build, raw):
    write_polls(raw, full(60, my_manager="10.0.0.9:9000"), full(60, port=9001, my_master="127.0.0.1:-1"))
    assert runs(build(raw), "port, is_foreman, parent") == [(9000, True, "10.0.0.9:9000"), (9001, False, None)]


def test_successes_are_preferred_to_failures_that_count_twice(build, raw):
    category = {"category": "whole queue", "tasks_done": 100, "tasks_successful": 75, "tasks_failed": 50}
    write_polls(raw, full(100, type="vine_manager", tasks_successful=75, tasks_failed=50, categories=[category]))
    con = build(raw)
    assert runs(con, "failure_rate, tasks_succeeded") == [(0.25, 75)]
    assert con.execute("select tasks_succeeded, tasks_failed from categories").fetchall() == [(75, 25)]


def test_odd_categories_cost_nothing_else(build, raw):
    odd = [{"category": 7, "tasks_done": "3", "tasks_failed": "many"}, {"total_tasks_complete": 4}, 5]
    write_polls(raw, full(60, categories=odd))
    (raw / "cut.txt").write_text("".join(f"| {k} | {v} |\n" for k, v in full(60, port=1, categories='[{"cat').items()))
    con = build(raw)
    assert con.execute("select category, tasks_succeeded, tasks_failed from categories order by 2").fetchall() == [
        ("7", 3, None),
        (None, 4, None),
    ]
    assert con.execute("select parse_filename(path), kind from problems").fetchall() == [("cut.txt", "repaired")]
    assert runs(con, "tasks_done") == [(60,), (60,)]


@pytest.mark.parametrize(("released", "expected"), [(2, (True, 0, 2)), (0, (False, 2, 0))], ids=["shutdown", "evicted"])
def test_only_a_shutdown_record_is_left_out_of_gauges(build, raw, released, expected):
    write_polls(raw, full(60), full(120, workers_connected=0, tasks_on_workers=0, workers_released=released))
    assert runs(build(raw), "has_shutdown_record, lost_attempts, workers_connected") == [expected]


def test_workers_released_long_before_the_end_are_no_shutdown(build, raw):
    empty = {"workers_connected": 0, "workers_released": 2}
    write_polls(raw, full(60), full(120, **empty), full(180, **empty))
    assert runs(build(raw), "has_shutdown_record, workers_connected") == [(False, 0)]


@pytest.mark.parametrize("address", [None, "127.0.1.1"])
def test_a_manager_asked_directly_joins_its_catalog_run(build, raw, address):
    write_polls(raw, full(60))
    run_id = runs(build(raw), "run_id")[0][0]
    direct = full(90, address=address, name="localhost", lastheardfrom=None)
    write_polls(raw, {name: value for name, value in direct.items() if value is not None})
    assert runs(build(raw), "run_id, host, address, tasks_done") == [(run_id, "a.example", "10.0.0.1", 90)]


def test_copies_and_prefixes_of_a_log_add_nothing(build, raw):
    write_log(raw / "b.wqlog", range(0, 100, 10))
    write_log(raw / "a.wqlog", range(0, 50, 10))
    shutil.copy(raw / "b.wqlog", raw / "c.wqlog")
    con = build(raw)
    assert runs(con, "snapshots, tasks_done") == [(10, 90)]
    assert con.execute("select snapshots from run_sources order by path").fetchall() == [(5,), (10,), (10,)]


@pytest.mark.parametrize(
    ("path", "name"),
    [("blast.wqlog", "blast"), ("maple/vine-run-info/2026-01-01T000000/vine-logs/performance", "maple")],
)
def test_a_log_is_named_by_its_path(build, raw, path, name):
    write_log(raw / path, [0, 10])
    assert runs(build(raw), "project") == [(name,)]


def test_workflow_json_names_a_log_inside_an_archive(build, raw):
    shutil.make_archive(raw / "saved", "gztar", next((RECORDING / "perf/ivy/vine-run-info").iterdir()))
    assert runs(build(raw), "project") == [("ivy",)]


@pytest.mark.parametrize("record", [full, lean])
@pytest.mark.parametrize("opened_at", [0, 60])
def test_a_log_joins_the_run_whose_counters_it_shares(build, raw, record, opened_at):
    rival = full(100, pace=3, port=9001, project="rival", time_when_started=START * MICROS + 500_000)
    write_polls(raw, record(100), record(160), rival)
    write_log(raw / "oak.wqlog", range(opened_at, 200, 7))
    last = max(range(opened_at, 200, 7))
    assert runs(build(raw), "project, log_snapshots > 0, tasks_done") == [("oak", True, last), ("rival", False, 300)]


def test_the_later_counters_win_though_the_catalogs_clock_is_ahead(build, raw):
    write_polls(raw, full(100, lastheardfrom=START + 400))
    write_log(raw / "oak.wqlog", [0, 150])
    assert runs(build(raw), "tasks_done") == [(150,)]


def test_a_log_with_other_counters_stays_apart(build, raw):
    write_polls(raw, full(0), full(100))
    write_log(raw / "other.wqlog", range(0, 200, 7), pace=2, delay_us=5_000)
    assert runs(build(raw), "project") == [("oak",), ("other",)]


def test_a_log_that_fits_two_runs_joins_neither(build, raw):
    write_polls(raw, full(100), full(100, port=9001))
    write_log(raw / "either.wqlog", range(0, 200, 7))
    assert runs(build(raw), "project") == [("either",), ("oak",), ("oak",)]


def test_real_logs_that_lost_their_first_rows_still_find_their_runs(build, raw):
    for log in [*RECORDING.glob("perf/*.wqlog"), *RECORDING.glob("perf/*/*/*/*/performance")]:
        if log.name not in {"cedar.wqlog", "hazel.wqlog"}:  # Too short to cut, and two runs.
            header, *lines = log.read_text().splitlines(keepends=True)
            (raw / f"{len(list(raw.iterdir()))}.log").write_text(header + "".join(lines[len(lines) // 4 :]))
    assert runs(build(HISTORY, raw), "count(*), count(*) filter (log_snapshots > 0)") == [(12, 9)]


def test_no_values_that_a_sender_makes_up_fail_the_build(build, raw):
    chance = random.Random(1)
    numbers = [field.name for field in FIELDS if field.type == "integer" and field.name != "port"]
    records = []
    for port in range(300):
        for age in chance.sample([0, 1, 60, 61, 4_000, 200_000], chance.randint(1, 4)):
            names = chance.sample(numbers, chance.choice([1, 5, 60]))
            odd = {name: chance.choice([None, None, -1, 0, 1, 2**31, 2**63 - 1]) for name in names}
            records.append(chance.choice([full, full, lean])(age, port=port) | odd)
    (raw / "odd.json").write_text(json.dumps(records))
    con = build(raw)
    assert runs(con, "count(distinct port) > 250") == [(True,)]
    for table in read_dictionary(con):
        con.execute(f"select max(columns(*)) from {table.name}")


def test_sources_say_what_came_of_each_file(build, raw):
    write_log(raw / "a.wqlog", [0, 10])
    shutil.copy(RECORDING / "exports/query.html", raw)
    (raw / "noise").write_bytes(b"\x00\x01\x02")
    found = build(raw).execute("select parse_filename(path), status, records, problems from sources order by 1")
    assert found.fetchall() == [("a.wqlog", "read", 2, 0), ("noise", "failed", 0, 1), ("query.html", "ignored", 0, 0)]


def test_polls_of_one_service_update_are_one_row(build, raw):
    chirp = {"type": "chirp", "name": "disk", "address": "10.0.0.3", "port": 9094, "lastheardfrom": START, "avail": 5}
    write_polls(raw, chirp, chirp, chirp | {"lastheardfrom": START + 60, "avail": 4}, full(60))
    assert build(raw).execute("select fields ->> 'avail' from services order by observed_at").fetchall() == [
        ("5",),
        ("4",),
    ]
