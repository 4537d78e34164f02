"""A warehouse is a format: it outlives its raw files and its release, travels, and suits other tools."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from dataclasses import replace
from pathlib import Path

import duckdb
import pytest

from queuescope.building import ingest
from queuescope.cli import main
from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.models.dictionary import read_dictionary
from queuescope.models.graph import load_graph
from queuescope.report import write_site
from queuescope.store import publish
from queuescope.store.connect import open_warehouse, prepare_for_user

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.filterwarnings("ignore:Your (own|rule) ")
SNAPSHOTS = "select count(*) from snapshots"


def with_stock_duckdb(warehouse, query):
    with duckdb.connect(warehouse / "warehouse.duckdb") as con:
        return con.execute(query).fetchall()


@pytest.fixture
def format_1(tmp_path):
    """Written by commit f4162b4 from files that are not here, with a user's models, tables, view and macro.

    expected.json is what that release showed of it.
    """
    with tarfile.open(ROOT / "tests/data/format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    settings = Settings(warehouse=tmp_path / "warehouse", site=tmp_path / "site", default_raw=tmp_path / "raw")
    return settings, json.loads((tmp_path / "expected.json").read_text())


def assert_whole(settings, expected):
    with open_warehouse(settings) as con:
        runs = con.execute("select run_id, project, snapshots, tasks_done from runs order by 1").fetchall()
        assert list(map(list, runs)) == expected["runs"]
        assert con.execute(SNAPSHOTS).fetchall() == [(sum(run[2] for run in expected["runs"]),)]
        assert list(map(list, con.execute("select trace_id, jobs from traces").fetchall())) == expected["traces"]
        assert con.execute("select count(*) from sources").fetchall() == [(expected["sources"],)]
        assert con.execute("select grant_id, doubled(2) from funded").fetchall() == [("G-1", 4)]
        assert con.execute("select count(*) from peaks").fetchall() == [(len(runs),)]
        assert con.execute("from my_tasks").fetchall() == [("write the report",)]
        assert [table.description for table in read_dictionary(con) if table.name == "grants"] == ["Who pays."]


def test_format_1_opens_whole_with_no_raw_files(format_1):
    settings, expected = format_1
    assert_whole(settings, expected)
    assert with_stock_duckdb(settings.warehouse, SNAPSHOTS) == [(237,)]
    write_site(settings)
    assert [page for page in expected["pages"] if not (settings.site / page).exists()] == []
    write_site(replace(settings, anonymize=True))
    assert [page for page in expected["anonymous_pages"] if not (settings.site / page).exists()] == []
    shown = re.findall("(?:owner|project)-[0-9a-f]{10}", (settings.site / "runs.html").read_text())
    assert set(shown) >= set(expected["pseudonyms"])


def test_format_1_takes_new_files_and_keeps_its_users_models_and_rules(format_1, query, logs, tmp_path):
    settings, expected = format_1
    settings = replace(settings, models=tmp_path / "models")
    summary = ingest(replace(settings, full=True))
    assert (summary.files_missing, len(summary.vanished)) == (expected["sources"], 1)
    assert_whole(settings, expected)
    large = sum(run[3] >= 1000 for run in expected["runs"])
    assert query(settings, "select count(*) from findings where rule = 'many_tasks'") == [(large,)]
    assert ingest(replace(settings, raw=(ROOT / "raw/samples/pages", logs[0]))).runs == len(expected["runs"])


def test_a_file_that_an_earlier_reader_read_is_found_again_elsewhere(format_1, query):
    settings, _ = format_1
    trace = shutil.copy(ROOT / "raw/samples/pages/elastic-yarn-3jobs.txt", settings.warehouse.parent)
    ingest(replace(settings, raw=(Path(trace),)))
    assert query(settings, "select status from sources where format = 'sls'") == [("read",)]


def test_migration_keeps_and_names_whatever_of_a_users_has_a_name_that_is_now_ours(format_1, query, capsys):
    settings, _ = format_1
    with_stock_duckdb(
        settings.warehouse,
        """
        create view "to do AS ever"(job) as select tasks.* from tasks where exists (from runs);
        comment on view "to do AS ever" is 'Mine.';
        create macro at_most(x) as x + 100;
        create table workers as select 7 as hired;
        insert into build_state by name select 'workers' as name, 'table' as kind
        """,
    )
    assert main(["status", "--warehouse", str(settings.warehouse)]) == 0
    told = capsys.readouterr().err
    assert [name for name in ("my_tasks", "my_at_most", "my_workers", "many_tasks") if name not in told] == []
    mine = 'select job, hired, my_at_most(1) from "to do AS ever", my_workers'
    assert query(settings, mine) == [("write the report", 7, 101)]
    assert query(settings, "select comment from duckdb_views() where view_name like 'to do%'") == [("Mine.",)]


@pytest.mark.parametrize(
    "file, sql, advice",
    [
        ("tasks.sql", "select 1", "Rename the file, to my_tasks.sql"),
        ("rules/stalled.sql", "select 1", "Rename the file, to my_stalled.sql"),
        ("macros/mine.sql", "create macro at_most(x) as x", "Rename the macro, to my_at_most"),
    ],
)
def test_a_model_with_one_of_our_names_is_told_what_to_do(tmp_path, file, sql, advice):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text(sql)
    with pytest.raises(UserError, match=f"{file}: .* used by queuescope. {advice}"):
        load_graph(Settings(models=tmp_path))


def test_a_warehouse_that_cannot_be_written_opens_and_stays_as_it_was(format_1):
    settings, expected = format_1
    before = (settings.warehouse / "warehouse.duckdb").read_bytes()
    with publish.locked(settings.warehouse):
        assert_whole(settings, expected)
    assert (settings.warehouse / "warehouse.duckdb").read_bytes() == before


def test_a_later_format_is_refused(settings):
    ingest(settings)
    with_stock_duckdb(settings.warehouse, "update builds set store_format = 99")
    for use in (ingest, open_warehouse):
        with pytest.raises(UserError, match="Upgrade queuescope"):
            use(settings)


def test_a_moved_warehouse_works_with_no_raw_files(settings, query, tmp_path):
    snapshots = ingest(settings).snapshots
    shutil.rmtree(settings.raw[0])
    moved = Settings(warehouse=shutil.copytree(settings.warehouse, tmp_path / "a colleague's [copy]"))
    shutil.rmtree(settings.warehouse)
    assert query(moved, SNAPSHOTS) == with_stock_duckdb(moved.warehouse, SNAPSHOTS) == [(snapshots,)]


def test_the_oldest_duckdb_reads_every_public_table(build):
    library = ROOT / ".venv/oldest-duckdb"
    if not library.exists():
        pytest.skip("run `make test`, which installs it")
    con = build(ROOT / "raw/samples", ROOT / "tests/data/recording")
    [(database,)] = con.execute("select path from duckdb_databases() where path is not null").fetchall()
    counts = {table.name: len(con.execute(f"from {table.name}").fetchall()) for table in read_dictionary(con)}
    script = """
import duckdb, json, sys
assert duckdb.__version__.startswith("1.4.")
con = duckdb.connect(sys.argv[1], read_only=True)
con.execute("from running_at(timestamp '2027-01-01')").fetchall()
names = [name for (name,) in con.execute("show tables").fetchall()]
print(json.dumps({name: len(con.execute(f"from {name}").fetchall()) for name in names}))
"""
    environment = os.environ | {"PYTHONPATH": str(library)}
    result = subprocess.run([sys.executable, "-c", script, database], env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout) == counts


def test_show_tables_lists_what_the_dictionary_describes(settings):
    ingest(settings)
    with open_warehouse(settings) as con:
        prepare_for_user(con, "show tables")
        assert {name for (name,) in con.sql("show tables").fetchall()} == {each.name for each in read_dictionary(con)}


def test_a_stock_session_blocks_nothing_keeps_working_and_loses_nothing(settings, query):
    ingest(settings)
    session = """
import duckdb, sys
con = duckdb.connect(sys.argv[1])
con.execute("create table scratch as select 1")
for _ in range(2):
    print(con.execute("select count(distinct run_id) from snapshots").fetchall()[0][0], flush=True)
    sys.stdin.readline()
"""
    database = settings.warehouse / "warehouse.duckdb"
    with subprocess.Popen([sys.executable, "-c", session, database], stdin=-1, stdout=-1, text=True) as analyst:
        assert analyst.stdout.readline() == "2\n"
        assert query(settings, "select count(*) from runs, scratch") == [(2,)]
        (settings.raw[0] / "first").unlink()
        assert ingest(replace(settings, prune=True)).runs == 1
        assert analyst.communicate("\n\n")[0] == "2\n"
    assert query(settings, "select count(distinct run_id) from snapshots, scratch") == [(1,)]


@pytest.mark.parametrize("statement", ["create table late as select 7", "select 7"])
def test_what_a_session_writes_after_a_build_blocks_nothing_and_is_kept_aside(settings, query, logs, statement):
    ingest(settings)
    session = """
import duckdb, sys
with duckdb.connect(sys.argv[1]) as con:
    print(flush=True)
    for statement in sys.stdin:
        con.execute(statement)
        print(flush=True)
"""
    database = settings.warehouse / "warehouse.duckdb"
    with subprocess.Popen([sys.executable, "-c", session, database], stdin=-1, stdout=-1, text=True) as analyst:
        analyst.stdout.readline()
        shutil.copy(logs[2], settings.raw[0] / "third")
        [note] = ingest(settings).notes
        print(statement, file=analyst.stdin, flush=True)
        analyst.stdout.readline()
        assert query(settings, "select count(*) from runs") == [(3,)]
        assert with_stock_duckdb(settings.warehouse, "select count(*) from runs") == [(3,)]
    [kept] = settings.warehouse.glob("*.session-*")
    assert str(kept) in note
    ingest(settings)
    assert kept.exists() == ("late" in statement)
    if kept.exists():
        with duckdb.connect(kept) as con:
            assert con.execute("from late").fetchall() == [(7,)]


def test_a_new_connection_sees_a_new_build_while_an_old_one_is_open(settings, query, logs):
    ingest(settings)
    with open_warehouse(settings) as old:
        shutil.copy(logs[2], settings.raw[0] / "third")
        ingest(settings)
        assert query(settings, "select count(distinct run_id) from snapshots") == [(3,)]
        assert old.execute("select count(distinct run_id) from snapshots").fetchall() == [(2,)]


def test_a_glob_gives_each_stored_row_once(settings, query, logs):
    ingest(settings)
    shutil.copy(logs[2], settings.raw[0] / "first")
    ingest(settings)
    files = list(map(str, settings.warehouse.glob("parquet/records/*")))
    rows = duckdb.connect().read_parquet([file.replace("[", "[[]") for file in files]).count("*").fetchall()
    assert rows == query(settings, "select sum(records) from sources")


def flip_a_byte(part):
    before, content = part.stat(), bytearray(part.read_bytes())
    content[len(content) // 3] ^= 0xFF
    part.write_bytes(content)
    os.utime(part, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    ("table", "damage"),
    [("records", flip_a_byte), ("records", Path.unlink), ("files", lambda part: part.write_text(""))],
)
def test_a_damaged_part_is_mended_from_the_raw_files(settings, tables, table, damage):
    ingest(settings)
    before = tables(settings.warehouse)
    [part] = (settings.warehouse / "parquet" / table).iterdir()
    damage(part)
    [note] = ingest(settings).notes
    assert part.name in note
    assert tables(settings.warehouse) == before


def test_a_damaged_part_with_no_raw_file_is_named_and_can_be_restored(settings):
    ingest(settings)
    (settings.raw[0] / "first").unlink()
    [part] = (settings.warehouse / "parquet/records").iterdir()
    backup = part.read_bytes()
    flip_a_byte(part)
    with pytest.raises(UserError, match=f"{part.name} is damaged.*first"):
        ingest(settings)
    part.write_bytes(backup)
    assert ingest(settings).runs == 2
    part.unlink()
    assert ingest(replace(settings, full=True)).runs == 1


def test_a_lost_database_is_made_again_from_the_parts(settings):
    ingest(settings)
    (settings.raw[0] / "first").unlink()
    (settings.warehouse / "warehouse.duckdb").unlink()
    assert ingest(settings).runs == 2
    (settings.warehouse / "warehouse.duckdb").write_text("damage")
    with pytest.raises(UserError, match="--full"):
        ingest(settings)
    assert ingest(replace(settings, full=True)).runs == 2
