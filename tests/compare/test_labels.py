"""The model run_labels, rows in and rows out, and finding a run by its names."""

from datetime import datetime, timedelta

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import queuescope
from queuescope.resources import SQL_DIR
from tests.compare.conftest import TASKS

NOON = datetime(2025, 3, 1, 12)


def labels(*runs):
    """Each run is its project, the path of its log, and the seconds after NOON at which it started."""
    with duckdb.connect(config={"threads": 1}) as con:
        con.execute((SQL_DIR / "macros/labels.sql").read_text())
        con.execute("create table run_totals (run_id text, project text, log text, started_at timestamp)")
        rows = [(f"{n:03}", project, path, NOON + timedelta(seconds=s)) for n, (project, path, s) in enumerate(runs)]
        con.executemany("insert into run_totals values (?, ?, ?, ?)", rows)
        con.execute("create view int_run_paths as select run_id, log as path from run_totals where log is not null")
        return [label for _, label in sorted(con.execute((SQL_DIR / "marts/run_labels.sql").read_text()).fetchall())]


def test_a_project_with_one_run_needs_no_more():
    assert labels(("fold", "/a/fold.log", 0), ("scan", None, 0), (None, None, 0)) == ["fold", "scan", "unnamed"]


def test_namesakes_get_the_part_of_the_path_that_differs():
    paths = ["/home/ada/50mb/base_30/transactions", "/home/ada/50mb/groups_30/performance"]
    assert labels(*(("bench", path, 0) for path in paths)) == ["bench base_30", "bench groups_30"]


def test_a_grid_of_experiments_gets_both_folders():
    grid = [f"{size}/{mode}" for size in ("50mb", "200mb") for mode in ("base", "groups")]
    assert labels(*(("bench", f"/data/{cell}/logs/tr.log", 0) for cell in grid)) == [f"bench {cell}" for cell in grid]


def test_taskvines_dated_folders_give_way_to_the_folder_above_and_the_date():
    runs = [("base", 1, 0), ("base", 2, 86400), ("tuned", 3, 0)]
    assert labels(*(("bench", f"/x/{up}/vine-run-info/2025-03-0{day}T120000", s) for up, day, s in runs)) == [
        "bench base 2025-03-01",
        "bench base 2025-03-02",
        "bench tuned",
    ]


def test_the_date_is_as_fine_as_it_must_be():
    assert labels(*(("p", None, s) for s in (-86400, 0, 600, 610, 1200, 1200))) == [
        "p 2025-02-28",
        "p 2025-03-01 12:00",
        "p 2025-03-01 12:10:00",
        "p 2025-03-01 12:10:10",
        "p 2025-03-01 12:20:00 #1",
        "p 2025-03-01 12:20:00 #2",
    ]


def test_another_nights_runs_leave_the_earlier_labels_alone():
    earlier = [("p", None, s) for s in (0, 600, 86400)]
    assert labels(*earlier, ("p", None, 2 * 86400), ("p", None, 2 * 86400 + 1))[:3] == labels(*earlier)


def test_a_label_is_one_short_line_with_no_address():
    found = labels(("p", "/x/10.1.2.3/tr.log", 0), ("p", "/x/fe80::1:2/tr.log", 60), ("a\n" + "b" * 500, None, 0))
    assert found[:2] == ["p 2025-03-01 12:00", "p 2025-03-01 12:01"]
    assert found[2] == "a " + "b" * 17 + "…" + "b" * 20


WORDS = st.sampled_from(["a", "b", "a b", "a #1", "2025-03-01", "a 2025-03-01", " ", "x" * 50, "x" * 51])
PATHS = st.lists(WORDS, max_size=3).map("/".join)


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.none() | WORDS, st.none() | PATHS, st.sampled_from([0, 1, 86400])), min_size=1, max_size=9)
)
def test_no_two_runs_share_a_label(runs):
    found = labels(*runs)
    assert len(set(found)) == len(runs) and all(found)


def test_every_name_of_a_run_finds_it(recorded, tmp_path):
    run_id = recorded.sql("select run_id from runs where label = 'holly'").item()
    (tmp_path / "most-recent").symlink_to(TASKS / "holly")
    names = [run_id, run_id[:7].upper(), "holly", "HOLLY", TASKS / "holly", tmp_path / "most-recent"]
    for name in (*names, *(TASKS / "holly").iterdir()):
        assert [run["run_id"] for run in recorded.explain(name).runs] == [run_id], name


def test_a_file_that_was_rotated_away_still_names_its_runs(tmp_path):
    log = tmp_path / "hazel.wqlog"
    log.write_bytes((TASKS.parent / "recording/perf/hazel.wqlog").read_bytes())
    with queuescope.read(log) as warehouse:
        log.unlink()
        assert len(warehouse.explain(log).runs) == len(warehouse.explain("hazel").runs) == 2
        assert len(warehouse.explain("23:56").runs) == 1
        with pytest.raises(queuescope.Error, match="2 runs, such as 'hazel 2026-12-31 23:56'"):
            warehouse.charts("hazel")
