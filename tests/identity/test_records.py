"""Which run a catalog record or a performance log belongs to, and that each counts once."""

import shutil
from pathlib import Path

import pytest

from queuescope.config import NamedPath
from tests.identity.records import MICROS, START, full, lean, write_log, write_polls

RECORDING = Path(__file__).parents[1] / "data/recording"
HISTORY = Path(__file__).parents[2] / "raw/samples/history"
EXACT_START = START * MICROS + 123_456


def test_one_update_under_two_times_is_one_snapshot_at_the_earlier(runs, raw):
    write_polls(raw, full(60, lastheardfrom=START + 62), full(60, lastheardfrom=START + 61))
    assert runs("snapshots, wall_s") == [(1, 61)]


def test_history_wins_among_copies(build):
    con = build(HISTORY, RECORDING / "polls", only=("snapshots",))
    assert con.execute("select distinct format from snapshots").fetchall() == [("history",)]


def test_a_restart_and_a_namesake_on_another_host_are_other_runs(runs, raw):
    restart = {"starttime": START + 90, "time_when_started": (START + 90) * MICROS, "lastheardfrom": START + 150}
    write_polls(raw, full(60), full(60, **restart), full(60, address="10.0.0.2", name="b.example"))
    assert runs("snapshots") == [(1,)] * 3


def test_two_catalogs_that_see_other_addresses_and_names_give_one_run_with_its_log(runs, raw):
    seen = full(100, time_when_started=EXACT_START)
    write_polls(raw, seen, seen | {"address": "192.168.0.1", "name": "a.internal", "lastheardfrom": START + 101})
    write_log(raw / "oak.wqlog", [0, 150], delay_us=123_500)
    assert runs("tasks_done, snapshots - log_snapshots") == [(150, 1)]


def test_lean_records_from_two_catalogs_are_one_run_only_under_one_name(runs, raw):
    write_polls(raw, lean(60), lean(90, address="192.168.0.1"), lean(70, address="10.0.0.2", name="b.example"))
    assert runs("host, tasks_done") == [("a.example", 90), ("b.example", 70)]


@pytest.mark.parametrize("address", [None, "127.0.1.1"])
def test_a_manager_asked_directly_joins_its_catalog_run(runs, raw, address):
    write_polls(raw, full(60))
    [(run_id,)] = runs("run_id")
    direct = full(90, address=address, name="localhost", lastheardfrom=None)
    write_polls(raw, {name: value for name, value in direct.items() if value is not None})
    assert runs("run_id, host, address, tasks_done") == [(run_id, "a.example", "10.0.0.1", 90)]


def test_copies_and_prefixes_of_a_log_add_nothing(build, raw):
    write_log(raw / "b.wqlog", range(0, 100, 10))
    write_log(raw / "a.wqlog", range(0, 50, 10))
    shutil.copy(raw / "b.wqlog", raw / "c.wqlog")
    con = build(raw, only=("run_totals", "run_sources"))
    assert con.execute("select snapshots, tasks_done from run_totals").fetchall() == [(10, 90)]
    assert con.execute("select snapshots from run_sources order by path").fetchall() == [(5,), (10,), (10,)]


def test_an_applications_copies_of_the_counters_for_the_whole_and_each_category_add_nothing(runs, raw):
    write_log(raw / "job/work_queue.log", range(0, 100, 10), pace=3)
    write_log(raw / "job/all.log", range(10, 101, 10), pace=3, delay_us=900, time_when_started=START * MICROS)
    for pace in (1, 2):
        part = {"time_when_started": 0, "time_polling": 0}
        write_log(raw / f"job/category_{pace}.log", range(10, 101, 10), pace, delay_us=1000 + pace, **part)
    write_log(raw / "job/neighbour.log", range(0, 100, 10), delay_us=5000)
    assert runs("project, tasks_done") == [("job", 300), ("neighbour", 90)]


def test_a_log_is_named_by_its_path(runs, raw):
    paths = ["blast.wqlog", "maple/vine-run-info/2026-01-01T000000/vine-logs/performance", "sweep-8/stats.log"]
    for number, path in enumerate(paths):
        write_log(raw / path, [0, 10], delay_us=number * MICROS)
    assert runs("project") == [("blast",), ("maple",), ("sweep-8",)]


def test_workflow_json_names_a_log_inside_an_archive(runs, raw):
    shutil.make_archive(raw / "saved", "gztar", next((RECORDING / "perf/ivy/vine-run-info").iterdir()))
    assert runs("project") == [("ivy",)]


def test_the_longest_named_path_gives_what_the_catalog_does_not(runs, raw):
    write_polls(raw, full(100))
    write_log(raw / "lab/listed.log", [0, 150])
    for number, path in enumerate(["lab/a.log", "lab/ada/b.log", "lab/adam/c.log", "d.log"], 1):
        write_log(raw / path, [0, 10], delay_us=number * 1000 * MICROS)
    named = (NamedPath(raw / "lab", "lab", "survey"), NamedPath(raw / "lab/ada", owner="ada"))
    assert runs("project, owner", named_paths=named) == [
        ("d", None),
        ("oak", "lab"),
        ("survey", "ada"),
        ("survey", "lab"),
        ("survey", "lab"),
    ]


@pytest.mark.parametrize("record", [full, lean])
@pytest.mark.parametrize("opened_at", [0, 60])
def test_a_log_joins_the_run_whose_counters_it_shares(runs, raw, record, opened_at):
    rival = full(100, pace=3, port=9001, project="rival", time_when_started=START * MICROS + 500_000)
    write_polls(raw, record(100), record(160), rival)
    write_log(raw / "oak.wqlog", range(opened_at, 200, 7))
    last = max(range(opened_at, 200, 7))
    assert runs("project, log_snapshots > 0, tasks_done") == [("oak", True, last), ("rival", False, 300)]


def test_the_later_counters_win_though_the_catalogs_clock_is_ahead(runs, raw):
    write_polls(raw, full(100, lastheardfrom=START + 400))
    write_log(raw / "oak.wqlog", [0, 150])
    assert runs("tasks_done") == [(150,)]


def test_a_log_with_other_counters_stays_apart(runs, raw):
    write_polls(raw, full(0), full(100))
    write_log(raw / "other.wqlog", range(0, 200, 7), pace=2, delay_us=5_000)
    assert runs("project") == [("oak",), ("other",)]


def test_a_log_that_fits_two_runs_joins_neither(runs, raw):
    write_polls(raw, full(100), full(100, port=9001))
    write_log(raw / "either.wqlog", range(0, 200, 7))
    assert runs("project") == [("either",), ("oak",), ("oak",)]


def test_real_logs_that_lost_their_first_rows_still_find_their_runs(runs, raw):
    for log in [*RECORDING.glob("perf/*.wqlog"), *RECORDING.glob("perf/*/*/*/*/performance")]:
        if log.name not in {"cedar.wqlog", "hazel.wqlog"}:  # Too short to cut, and two runs.
            header, *lines = log.read_text().splitlines(keepends=True)
            (raw / f"{len(list(raw.iterdir()))}.log").write_text(header + "".join(lines[len(lines) // 4 :]))
    assert runs("count(*), count(*) filter (log_snapshots > 0)", HISTORY) == [(12, 9)]
