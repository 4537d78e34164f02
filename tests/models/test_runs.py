"""Last known values, on small archives written for the case."""

import json
import random
import shutil
from pathlib import Path

import pytest

from queuescope.fields import FIELDS
from queuescope.models.dictionary import read_dictionary
from tests.identity.records import START, full, lean, write_log, write_polls

RECORDING = Path(__file__).parents[1] / "data/recording"


@pytest.fixture
def raw(tmp_path):
    folder = tmp_path / "archive"
    folder.mkdir()
    return folder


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
    assert found.fetchall() == [("a.wqlog", "read", 2, 0), ("noise", "ignored", 0, 0), ("query.html", "ignored", 0, 0)]


def test_polls_of_one_service_update_are_one_row(build, raw):
    chirp = {"type": "chirp", "name": "disk", "address": "10.0.0.3", "port": 9094, "lastheardfrom": START, "avail": 5}
    write_polls(raw, chirp, chirp, chirp | {"lastheardfrom": START + 60, "avail": 4}, full(60))
    assert build(raw).execute("select fields ->> 'avail' from services order by observed_at").fetchall() == [
        ("5",),
        ("4",),
    ]
