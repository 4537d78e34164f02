import csv
import functools
import io
import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from queuescope.text_table import table_lines
from tests.waiting import eventually

TOTALS = "select count(*) as runs, sum(tasks_done) as tasks from runs"


@pytest.fixture
def sql(queuescope, warehouse):
    return lambda *arguments: queuescope("sql", "--warehouse", warehouse, *arguments)


@pytest.fixture
def command(warehouse):
    return [sys.executable, "-m", "queuescope", "sql", "--warehouse", str(warehouse)]


def test_each_format(sql):
    assert sql(TOTALS) == (0, "runs  tasks\n----  -----\n  12   7742\n", "")
    assert sql(TOTALS, "--format", "csv").out == "runs,tasks\n12,7742\n"
    assert json.loads(sql(TOTALS, "--format", "json").out) == [{"runs": 12, "tasks": 7742}]


def test_no_rows(sql):
    assert json.loads(sql("select 1 as a where false", "--format", "json").out) == []
    assert sql("select 1 as a where false", "--format", "csv").out == "a\n"
    assert sql("select 1 as a where false").out == "a\n-\n"


@pytest.mark.parametrize(
    ("suffix", "read"), [("csv", pl.read_csv), ("json", pl.read_json), ("parquet", pl.read_parquet)]
)
def test_output_files_follow_their_ending(sql, suffix, read):
    name = f"o'hara [1].{suffix}"
    assert sql(TOTALS, "--output", name) == (0, "", "")
    assert read(Path(name).read_bytes()).rows() == [(12, 7742)]
    assert os.listdir() == [name]


def test_a_failing_query_keeps_the_earlier_output(sql):
    Path("out.csv").write_text("earlier")
    assert "boom" in sql("select if(range < 500000, 1, error('boom')) from range(600000)", "--output", "out.csv").error
    assert os.listdir() == ["out.csv"]
    assert Path("out.csv").read_text() == "earlier"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_query_files_as_editors_save_them(sql, encoding):
    Path("q.sql").write_text("-- é\r\ncreate temp table t as select 7 as n;\r\nfrom t; -- done\r\n", encoding=encoding)
    assert sql("--file", "q.sql", "--format", "csv").out == "n\n7\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["selec 1"], "syntax error"),
        (["select task_done from runs"], "tasks_done"),
        (["from query"], "does not exist"),
        (["drop table run_totals"], "read-only"),
        ([" "], "no query"),
        (["--file", "missing.sql"], "missing.sql: No such file"),
        (["select 1", "--format", "parquet"], "--output"),
        (["select 1", "--output", "out.xlsx"], "--format"),
        (["select 1", "--output", "missing/out.csv"], "folder that exists"),
        (["select 1", "--warehouse", "nowhere"], "no warehouse"),
    ],
)
def test_mistakes_get_one_line(sql, arguments, cause):
    assert cause in sql(*arguments).error


@pytest.mark.parametrize("format", ["table", "csv", "json"])
@pytest.mark.parametrize("query", ["show tables", "describe runs", "summarize categories", "select 1 as a, 2 as a"])
def test_statements_other_than_a_plain_select(sql, query, format):
    result = sql(query, "--format", format)
    assert result.code == 0 and result.out


def test_a_plan_keeps_its_lines(sql):
    assert len(sql("explain select count(*) from run_totals group by owner").out.splitlines()) > 3


def test_text_stays_text(sql):
    query = "select unnest(['=1+1', ' @x', 'a' || chr(27) || '[2J' || chr(10) || '[red]', 'a=b']) as t, -1 as n"
    rows = list(csv.reader(io.StringIO(sql(query, "--format", "csv").out)))
    assert rows[1:] == [["'=1+1", "-1"], ["' @x", "-1"], ["a\x1b[2J\n[red]", "-1"], ["a=b", "-1"]]
    assert json.loads(sql(query, "--format", "json").out)[0]["t"] == "=1+1"
    assert r"a\x1b[2J\n[red]" in sql(query).out


def test_json_is_strict_and_times_are_utc(command):
    query = "select 'nan'::double as x, to_timestamp(0)::timestamp as t"
    zone = os.environ | {"TZ": "Asia/Tokyo"}
    printed = subprocess.run([*command, "--format", "json"], input=query, env=zone, capture_output=True, text=True)
    assert json.loads(printed.stdout) == [{"x": None, "t": "1970-01-01 00:00:00"}]


@pytest.mark.parametrize("format", ["table", "csv", "json"])
def test_rows_come_before_the_query_ends_and_a_closed_pipe_stops_it_quietly(command, format):
    query = "select range, if(range < 9_000_000, 'x', error('ran to the end')) as word from range(9_000_001)"
    process = subprocess.Popen([*command, query, "--format", format], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        assert b"x" in b"".join(process.stdout.readline() for _ in range(3))
        process.stdout.close()
        assert (process.wait(timeout=60), process.stderr.read()) == (0, b"")
    finally:
        process.kill()


def test_a_long_table_keeps_every_row_in_order_and_its_columns_aligned(sql):
    lines = sql("select range * 7 as n, 'x' as word from range(5000)").out.splitlines()
    assert [int(line.split()[0]) for line in lines[2:]] == list(range(0, 35000, 7))
    assert {len(line) for line in lines[2:]} == {len("34993  x")}


@pytest.mark.parametrize("format", ["table", "csv", "json"])
def test_a_query_that_fails_after_its_first_rows_says_so(sql, format):
    result = sql("select if(range < 200000, 1, error('boom')) from range(300000)", "--format", format)
    assert result.code == 1 and "boom" in result.err


def test_ctrl_c_stops_a_query(command, tmp_path):
    query = "copy (select 1) to 'started.csv'; select sum(hash(range)) from range(1_000_000_000_000)"
    heed = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A background job inherits "ignore".
    process = subprocess.Popen([*command, query], cwd=tmp_path, stderr=subprocess.PIPE, preexec_fn=heed)
    try:
        eventually((tmp_path / "started.csv").exists)
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"queuescope: Interrupted.\n", 130)
    finally:
        process.kill()


def test_tables_fit_a_terminal():
    def shown(rows, width):
        return list(table_lines(["name", "ratio", "unknown", "big"], iter(rows), [False, True, False, True], width))

    row = ["日本", 0.74019, None, 1234567.5]
    assert shown([row], 80)[2] == "日本  0.7402  NULL     1234567.5"
    assert shown([row], 20)[:2] == ["name     日本", "ratio    0.7402"]
    assert "first 1,000 rows" in shown([row] * 5000, 80)[-1]


def test_a_table_shows_every_kind_of_value(sql):
    query = "select 2.0::double, 'nan'::double, '-inf'::float, 1e20, [1, 2], 12::hugeint, 1.50, null"
    assert sql(query).out.splitlines()[2].split() == ["2.0", "nan", "-inf", "1e+20", "[1,", "2]", "12", "1.50", "NULL"]


def test_internal_tables_are_not_listed_but_a_model_can_be_tried(sql):
    listed = sql("show tables", "--format", "csv").out.split()
    assert "runs" in listed and not [
        name for name in listed if name.startswith(("int_", "stg_", "stored_", "changed_"))
    ]
    Path("model.sql").write_text("-- Peaks.\nselect count(distinct run_id) as n from changed_snapshots")
    assert sql("--file", "model.sql", "--format", "csv").out == "n\n12\n"


def test_the_prompt(command):
    keyboard, terminal = pty.openpty()
    with subprocess.Popen(
        command, stdin=terminal, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        os.write(
            keyboard, b"nonsense;\nselect ';' as s,\nsum(tasks_done) -- ;\nfrom runs;\n.tables\n.describe runs\n.quit\n"
        )
        out, err = process.communicate(timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert process.returncode == 0
    assert "7742" in out and "fleet_hourly" in out and "goodput" in out
    assert "int_spans" not in out
    assert err.count("Error") == 1
