"""Performance logs of every generation, whole and damaged."""

import csv
import re

import polars as pl
import pytest

from tests.formats.writers import PERF, read, skipped, values

START = 1_500_000_000_000_000
ASPEN = (PERF / "aspen.wqlog").read_text()
HEADER, *ROWS = ASPEN.splitlines()


def log(header, *rows):
    return "".join(f"{line}\n" for line in (header, *(f"{START + n} {row}" for n, row in enumerate(rows))))


def last_rows(tables):
    return tables["records"].sort("observed_at").group_by("path", "run_key").last()


def runs(tables):
    """The times of each run's rows."""
    return sorted(tables["records"].group_by("run_key").agg(pl.col("observed_at").sort())["observed_at"].to_list())


def test_recording_gives_what_the_applications_counted():
    found = last_rows(read(*PERF.glob("*.wqlog"), *PERF.glob("**/performance")))
    assert (len(found), found["tasks_done"].sum()) == (12, 7742)
    assert dict(found["system"].value_counts().rows()) == {"work_queue": 9, "taskvine": 3}


def test_public_logs_give_their_published_totals(public):
    pattern = r"\| (\S+-perf/\S+) .* runs (\d+), tasks_done (\d+), time_workers_execute (\d+), bytes_sent (\d+)"
    listed = re.findall(pattern, (public / "README.md").read_text())
    assert len(listed) == len(list(public.glob("*-perf/*")))
    for name, *totals in listed:
        tables = read(public / name)
        found = last_rows(tables).select(pl.len(), pl.sum("tasks_done", "time_workers_execute", "bytes_sent"))
        assert (found.row(0), skipped(tables)) == (tuple(map(int, totals)), []), name


@pytest.mark.parametrize("format", ["perf", "text"])
def test_generated_archives_match_their_truth(make_archive, format):
    folder = make_archive(format, days=0.25, seed=5)
    truth = list(csv.DictReader((folder / "truth.csv").read_text().splitlines()))
    found = last_rows(read(*(path for path in (folder / "raw").rglob("*") if path.is_file())))
    found = found.sort("observed_at").unique("run_key", keep="last")
    assert sorted(found["tasks_done"]) == sorted(int(run["tasks_done"]) for run in truth)


@pytest.mark.parametrize("blocked", ["workers_blacklisted", "workers_blocked"])
@pytest.mark.parametrize(("column", "expected"), [("time_when_started", (3, 7)), ("time_send", (7, 3))])
def test_blocked_and_aborted_are_swapped_where_the_header_has_a_start(blocked, column, expected):
    [row] = values(
        read(log(f"# timestamp {blocked} workers_fast_aborted tasks_done tasks_failed {column}", "7 3 0 0 0"))
    )
    assert (row["workers_blocked_total"], row["workers_fast_aborted"]) == expected


def test_version_4_names_and_padding():
    header = (
        "#       timestamp   start_time workers_ready tasks_complete total_tasks_dispatched total_tasks_complete  odd"
    )
    [row] = values(read(f"{header}\n {START}   {START - 60_000_000}    2    1    9    5   0.5 \n"))
    assert (row["workers_idle"], row["tasks_submitted"], row["tasks_done"]) == (2, 9, 5)
    assert (row["observed_at"] - row["started_at"]).seconds == 60
    assert row["extra"] == {"tasks_complete_unreturned": 1, "odd": 0.5}


@pytest.mark.parametrize(
    "saved",
    [
        ASPEN.rstrip(),
        ASPEN.replace("\n", " \r\n\r\n"),
        ASPEN.replace(" ", "\t"),
        ASPEN.removeprefix("# ").replace(" ", ","),
        ASPEN.upper(),
        f"2026 runs, from my notes\n```\n{ASPEN}```\n# the end\n",
    ],
    ids=["no final newline", "blank rows", "tabs", "commas", "upper case", "page text"],
)
def test_as_saved(saved):
    tables = read(saved)
    assert (values(tables), skipped(tables)) == (values(read(ASPEN)), [])


@pytest.mark.parametrize("kept", [3, 16, 60, -1])
def test_a_cut_last_line_costs_that_line(kept):
    header = "# timestamp workers_idle tasks_done tasks_failed time_send time_receive time_execute_good"
    whole = log(header, *["10000000 20000000 30000000 40000000 50000000 60000000"] * 2).splitlines()
    tables = read("\n".join([*whole[:2], whole[2][:kept]]))
    assert len(tables["records"]) == 1
    assert [(line, "cut short" in message) for line, message in skipped(tables)] == [(3, True)]


def test_a_run_appended_to_a_cut_line():
    tables = read(ASPEN[:-40] + (PERF / "cedar.wqlog").read_text())
    assert sorted(map(len, runs(tables))) == [2, len(ROWS) - 1]
    assert [line for line, _ in skipped(tables)] == [len(ROWS) + 1]


def test_damage_costs_only_its_row_or_cell():
    header = "# timestamp workers_idle tasks_done tasks_failed time_internal bandwidth"
    rows = ["1 2 3 4 5 6 7", "1 2", f"1 2 3 {2**64 - 1} -nan", "1 2.5 3 4 5", "1 2 3 4 5"]
    tables = read(log(header, *rows))
    assert tables["records"].select("line", "tasks_done", "time_internal").rows() == [
        (4, 2, None),
        (5, None, 4),
        (6, 2, 4),
    ]
    assert skipped(tables) == [
        (2, "row has 8 values under a header of 6"),
        (3, "row is cut short"),
        (4, "time_internal is not a number that fits its column"),
        (5, "tasks_done is not a number that fits its column"),
    ]


def test_a_row_after_the_zeros_that_a_crash_leaves_is_reported():
    assert skipped(read(ASPEN.replace(ROWS[1], "\0" * 40 + ROWS[1]))) == [(3, "row is cut short or damaged")]


def test_rows_with_no_header_borrow_none_from_another_file():
    tables = read(ASPEN, "\n".join(ROWS))
    assert tables["documents"]["records"].to_list() == [len(ROWS), 0]
    assert "header" in skipped(tables)[0][1]


def test_a_header_alone_is_an_empty_log():
    assert read(HEADER + "\n")["documents"].select("status", "records").rows() == [("read", 0)]


def shared_by(*names):
    """The log that these managers would have written to one file."""
    logs = [(PERF / f"{name}.wqlog").read_text().splitlines()[1:] for name in names]
    firsts = [rows[0] for rows in logs]
    return "".join(f"{HEADER}\n" * (row in firsts) + f"{row}\n" for row in sorted(row for rows in logs for row in rows))


def test_managers_that_share_a_file_stay_apart():
    names = ["aspen", "birch", "gum"]
    assert runs(read(shared_by(*names))) == runs(read(*(PERF / f"{name}.wqlog" for name in names)))


def test_older_managers_that_share_a_file_are_told_apart_by_their_start():
    header = "# timestamp workers_idle tasks_done tasks_failed time_send time_when_started"
    rows = [f"{START + n} 0 {n} 0 0 {START - 10 + n % 2}" for n in range(6)]
    assert list(map(len, runs(read("\n".join([header, rows[0], header, *rows[1:]]))))) == [3, 3]


def test_a_long_log_read_in_parts_gives_the_same(monkeypatch):
    text = "".join(path.read_text() for path in [*sorted(PERF.glob("**/performance")), PERF / "hazel.wqlog"])
    whole = read(text)
    monkeypatch.setattr("queuescope.sources.decode.BLOCK_BYTES", 100_000)
    monkeypatch.setattr("queuescope.readers.dispatch.DOCUMENT_CHARS", 1 << 16)
    parts = read(text)
    assert parts["records"].equals(whole["records"])
    assert (len(runs(parts)), skipped(parts)) == (5, [])
