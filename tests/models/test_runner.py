"""The runner as users meet it: their own SQL, thresholds, and builds that redo only what changed."""

import dataclasses
import shutil
from pathlib import Path

import duckdb
import pytest

from queuescope.building import ingest
from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.models import slices
from queuescope.models.dictionary import as_markdown, read_dictionary
from queuescope.models.parsing import outline, statements
from queuescope.models.thresholds import load_thresholds
from tests.ingest.conftest import read_tables

ROOT = Path(__file__).parents[2]
LOGS = ROOT / "tests/data/recording/perf"


@pytest.fixture
def settings(tmp_path):
    for folder in ("raw", "mine/macros", "mine/audits"):
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(LOGS / "aspen.wqlog", tmp_path / "raw")
    return Settings(raw=(tmp_path / "raw",), warehouse=tmp_path / "warehouse", models=tmp_path / "mine", prune=True)


def connect(settings):
    return duckdb.connect(settings.warehouse / "warehouse.duckdb", read_only=True)


def ask(settings, query):
    with connect(settings) as con:
        return con.execute(query).fetchall()


@pytest.mark.parametrize(
    ("sql", "tables"),
    [
        ("select snapshots, categories from runs", {"runs"}),
        ('FROM A, "b c" x JOIN main.d USING (e, f) order by g, h', {"a", "b c", "d"}),
        ("from (runs join b using (x))", {"runs", "b"}),
        ("with recursive r as (from a union from r) from r", {"a"}),
        ("-- É.\ncreate macro m(x) as table from a where b in (from c)", {"a", "c"}),
        ("with runs as (from runs), b as materialized (from runs) from b", {"runs"}),
        ("with a as (from x), b as (with c as (from a) from c) from b, y", {"x", "y"}),
        ("select 'from a', x is distinct from b /* from c */ from d -- join e", {"d"}),
        ("select (select 1 from a), b from c where d in (from e)", {"a", "c", "e"}),
    ],
)
def test_the_tables_that_a_statement_reads(sql, tables):
    assert outline(duckdb.connect(), sql).table_names == tables


def test_only_comments_on_select_items_describe_columns():
    sql = "select\n a,  -- One.\n -- Why.\n f(\n b\n ) as c  -- Two.\nfrom t\nwhere d > a  -- No."
    assert outline(duckdb.connect(), sql).column_comments == {"a": "One.", "c": "Two."}


def test_semicolons_in_text_and_comments_end_nothing():
    assert list(statements("select ';' -- a;b\n; -- done\n")) == ["select ';' -- a;b\n"]


def test_a_users_files_become_described_tables_in_order_and_go_when_removed(settings):
    mine = settings.models
    (mine / "a Big-one.sql").write_bytes(
        "\ufeff-- It's big.\r\nselect\r\n  twice(n) as m  -- Doubled.\r\nfrom z;\r\n".encode()
    )
    (mine / "z.sql").write_text("select run_id, tasks_done as n from runs")
    (mine / "wide.sql").write_text("pivot runs on system using count(*) group by project")
    (mine / "macros/mine.sql").write_text("create macro twice(x) as sum_of(x, x);\ncreate macro sum_of(x, y) as x + y;")
    ingest(settings)
    assert ask(settings, 'from "a big-one", wide') == [(1196, "aspen", 1)]
    with connect(settings) as con:
        tables = {table.name: table for table in read_dictionary(con)}
    assert tables["a big-one"][1:3] == ("It's big.", [("m", "BIGINT", "Doubled.")])
    assert tables["z"].columns[0] == tables["runs"].columns[0]

    (mine / "a Big-one.sql").unlink()
    (mine / "z.sql").write_text("-- materialized: view\nselect 1")
    ingest(settings)
    assert ask(settings, "select table_type from information_schema.tables where table_name in ('z', 'a big-one')") == [
        ("VIEW",)
    ]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.sql": "select nothing from runs"}, r"a\.sql: Binder Error.*nothing"),
        ({"a.sql": "selec 1"}, r"a\.sql: Parser Error"),
        ({"a.sql": "select 1; drop table run_totals"}, "2 statements"),
        ({"a.sql": "-- Later."}, "0 statements"),
        ({"a.sql": "from b", "b.sql": "from a"}, "in a circle"),
        ({"Runs.sql": "select 1"}, "already used"),
        ({"macros/a.sql": "select 1"}, "create macro"),
        ({"a.sql": "select count(*) from changed_snapshots"}, "must select the column run_id"),
        ({"a.sql": "select threshold('no.such')"}, "no threshold named no.such"),
        ({"audits/a.sql": "-- No trees.\nselect project from runs"}, r"a\.sql failed.*project=aspen.*No trees"),
    ],
)
def test_a_mistake_is_one_line_that_names_it(settings, files, message):
    for name, sql in files.items():
        (settings.models / name).write_text(sql)
    with pytest.raises(UserError, match=message) as caught:
        ingest(settings)
    assert "\n" not in str(caught.value)
    assert not (settings.warehouse / "warehouse.duckdb").exists()


def test_thresholds_are_overlaid_and_checked():
    name = next(iter(load_thresholds({})))
    group, _, key = name.partition(".")
    assert load_thresholds({group: {key: 12345}}) == load_thresholds({}) | {name: 12345}
    with pytest.raises(UserError, match=f"Did you mean {name}"):
        load_thresholds({name + "x": 1})
    with pytest.raises(UserError, match="must be a number"):
        load_thresholds({name: "5%"})


def test_an_alias_that_uses_a_threshold_can_be_reused(settings):
    name = next(iter(load_thresholds({})))
    (settings.models / "a.sql").write_text(f"select threshold('{name}') as bar, bar * 2 from runs")
    ingest(dataclasses.replace(settings, thresholds={name: 0.25}))
    assert ask(settings, "from a") == [(0.25, 0.5)]


def test_a_build_redoes_only_what_follows_from_a_change(settings):
    name = next(iter(load_thresholds({})))
    (settings.models / "per_run.sql").write_text("select run_id, uuid() from changed_runs")
    (settings.models / "judged.sql").write_text(f"select run_id, threshold('{name}') from changed_runs")
    ingest(settings)
    first = ask(settings, "from per_run")

    shutil.copy(LOGS / "birch.wqlog", settings.raw[0])
    ingest(settings)
    second = ask(settings, "from per_run")
    assert len(second) == 2
    assert set(first) < set(second)

    ingest(dataclasses.replace(settings, thresholds={name: 12345}))
    assert set(ask(settings, "from per_run")) == set(second)
    assert [value for _, value in ask(settings, "from judged")] == [12345, 12345]


def test_builds_in_steps_and_slices_equal_one_clean_build(settings, tmp_path, monkeypatch):
    raw = settings.raw[0]
    with monkeypatch.context() as patch:
        patch.setattr(slices, "ROWS_PER_SLICE", 300)
        patch.setattr(slices, "LARGE_TABLE_ROWS", 1)
        shutil.copytree(LOGS, raw / "logs", ignore=shutil.ignore_patterns("workflow.json"))
        ingest(settings)
        # The logs now match catalog runs and take their ids; then a name arrives and the first copy goes.
        shutil.copytree(ROOT / "raw/samples/history/2027", raw / "history/2027")
        ingest(settings)
        for workflow in LOGS.rglob("workflow.json"):
            shutil.copy(workflow, raw / "logs" / workflow.relative_to(LOGS))
        (raw / "aspen.wqlog").unlink()
        shutil.rmtree(raw / "history")
        shutil.copytree(ROOT / "tests/data/recording/polls", raw / "polls")
        moved = dataclasses.replace(settings, warehouse=settings.warehouse.rename(tmp_path / "moved [1]"))
        ingest(moved)
    ingest(settings)
    assert read_tables(moved.warehouse) == read_tables(settings.warehouse)


def test_everything_public_is_described(recording):
    tables = read_dictionary(recording)
    assert [table.name for table in tables if not table.description] == []
    assert [(table.name, c.name) for table in tables for c in table.columns if not c.description] == []


def test_the_dictionary_page_is_current(recording):
    page = (ROOT / "docs/dictionary.md").read_text(encoding="utf-8")
    assert page == as_markdown(read_dictionary(recording)), "run: make dictionary"


def test_a_model_that_declares_its_key_keeps_each_run_once_whatever_it_reads(settings):
    (settings.models / "per_run.sql").write_text("-- incremental: run_id\nselect run_id, uuid() from run_totals")
    (settings.models / "seen.sql").write_text(
        "select run_id, (select count(distinct run_id) from snapshots) as runs from changed_runs"
    )
    ingest(settings)
    first = ask(settings, "from per_run")
    shutil.copy(LOGS / "birch.wqlog", settings.raw[0])
    ingest(settings)
    second = ask(settings, "from per_run")
    assert len(second) == 2 and set(first) < set(second)
    assert ask(settings, "select max(runs) from seen") == [(2,)], "snapshots means the same during a build"


def test_a_model_is_skipped_while_what_it_requires_is_empty(settings):
    (settings.models / "b.sql").write_text(
        "-- requires: stored_services\nselect count(*) from services having count(*) > 0"
    )
    ingest(settings)
    assert ask(settings, "from b") == []
    shutil.copytree(ROOT / "raw/samples/history", settings.raw[0] / "history")
    ingest(settings)
    assert ask(settings, "from b") == ask(settings, "select count(*) from services")
    shutil.rmtree(settings.raw[0] / "history")
    ingest(settings)
    assert ask(settings, "from b") == []


def test_full_reads_a_models_own_files_again(settings, tmp_path):
    (settings.models / "grants.sql").write_text(f"from read_csv('{tmp_path}/grants.csv')")
    for amount in (1, 2):
        (tmp_path / "grants.csv").write_text(f"amount\n{amount}\n")
        ingest(dataclasses.replace(settings, full=True))
        assert ask(settings, "from grants") == [(amount,)]


def test_a_build_without_a_users_folder_says_that_it_drops_their_models(settings):
    (settings.models / "mine.sql").write_text("select run_id from runs")
    assert ingest(settings).notes == []
    [note] = ingest(dataclasses.replace(settings, models=None)).notes
    assert note.startswith("Dropped 1 model of yours.")
