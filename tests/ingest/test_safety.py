import gzip
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import duckdb
import pytest

from queuescope.building import ingest
from queuescope.errors import UserError
from queuescope.store.location import PENDING, RETIRED, draft_folder, parts_on_disk
from queuescope.store.publish import Busy, locked

ROOT = Path(__file__).parents[2]

BUILD = """
import sys
from pathlib import Path
from queuescope.building import Settings, UserError, ingest
try:
    ingest(Settings(raw=(Path(sys.argv[1]),), warehouse=Path(sys.argv[2])))
except UserError as error:
    sys.exit(f"refused: {error}")
"""

DIE_AFTER = """
import os, signal
import {module} as module
step = module.{function}
module.{function} = lambda *given, **named: (step(*given, **named), os.kill(os.getpid(), signal.SIGKILL))
"""


def build_in_process(settings, prelude):
    command = [sys.executable, "-c", prelude + BUILD, *settings.raw, settings.warehouse]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def assert_tidy(settings, query):
    assert ingest(settings).is_unchanged
    assert parts_on_disk(settings.warehouse) == {name for (name,) in query(settings, "select name from build_parts")}
    assert not draft_folder(settings.warehouse).exists()
    assert not {PENDING, RETIRED} & set(os.listdir(settings.warehouse))


def test_a_killed_build_leaves_the_old_or_the_new_warehouse(settings, query, logs, tables, tmp_path):
    ingest(settings)
    old = tables(settings.warehouse)
    shutil.copy(logs[2], settings.raw[0] / "first")
    ingest(replace(settings, warehouse=tmp_path / "clean"))
    new = tables(tmp_path / "clean")
    steps = [
        ("shutil.copyfile", old),
        ("queuescope.store.parts.write_part", old),
        ("queuescope.store.intake.read_batch", old),
        ("queuescope.store.update.build_models", old),
        ("queuescope.store.ledger.record_build", old),
        ("queuescope.store.publish.sync", old),
        ("queuescope.store.publish.publish", new),
    ]
    for step, expected in steps:
        module, function = step.rsplit(".", 1)
        result = build_in_process(settings, DIE_AFTER.format(module=module, function=function))
        assert result.returncode == -signal.SIGKILL, result.stderr
        assert tables(settings.warehouse) == expected, step
    ingest(settings)
    assert tables(settings.warehouse) == new
    assert_tidy(settings, query)


@pytest.mark.parametrize("room", [1000, 300_000])
def test_a_write_that_fails_leaves_the_old_warehouse(settings, tables, room):
    """A limit on file size makes writes fail part-way, as a full disk does."""
    prelude = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    assert build_in_process(settings, prelude).stderr.startswith("refused: ")
    assert list(settings.warehouse.rglob("*.parquet")) == []
    ingest(settings)
    old = tables(settings.warehouse)
    (settings.raw[0] / "first").unlink()
    assert build_in_process(settings, prelude).stderr.startswith("refused: ")
    assert tables(settings.warehouse) == old


def test_a_failed_audit_or_an_archive_of_junk_changes_nothing(settings, tables, tmp_path):
    ingest(settings)
    old, old_parts = tables(settings.warehouse), parts_on_disk(settings.warehouse)
    (settings.raw[0] / "first").write_text("Dear diary")
    (tmp_path / "mine/audits").mkdir(parents=True)
    (tmp_path / "mine/audits/no_runs.sql").write_text("select run_id from runs")
    with pytest.raises(UserError, match=r"audit .*no_runs"):
        ingest(replace(settings, models=tmp_path / "mine"))
    shutil.rmtree(settings.raw[0] / "old")
    with pytest.raises(UserError, match="Nothing could be read"):
        ingest(replace(settings, prune=True))
    assert (tables(settings.warehouse), parts_on_disk(settings.warehouse)) == (old, old_parts)


def test_damaged_files_and_odd_names_cost_only_themselves(settings, query, logs):
    [raw] = settings.raw
    (raw / "damaged").write_bytes(gzip.compress(logs[2].read_bytes())[:-8] + bytes(8))
    shutil.copy(logs[3], raw / os.fsdecode(b"caf\xe9"))
    summary = ingest(settings)
    assert (summary.runs, summary.skipped) == (3, 1)
    assert query(settings, "select status from sources where path like '%damaged'") == [("failed",)]


def test_a_second_build_names_the_holder_of_the_lock(settings):
    with locked(settings.warehouse), pytest.raises(Busy, match=f"process {os.getpid()} on "):
        ingest(settings)


def test_other_peoples_files_are_never_deleted(settings, query):
    theirs = [settings.warehouse / name for name in ("notes.txt", "parquet/records/part-1.parquet")]
    theirs[1].parent.mkdir(parents=True)
    for file in theirs:
        file.write_text("mine")
    database = settings.warehouse / "warehouse.duckdb"
    duckdb.connect(database).execute("create table mine as select 1").close()
    with pytest.raises(UserError, match="not built by queuescope"):
        ingest(replace(settings, full=True))
    database.unlink()
    ingest(settings)
    ingest(replace(settings, full=True))
    assert_tidy(settings, query)
    assert [file.read_text() for file in theirs] == ["mine", "mine"]


def test_a_failed_build_stops_the_model_running_beside_it(settings, tmp_path):
    models = tmp_path / "models"
    models.mkdir()
    (models / "endless.sql").write_text("select count(*) as n from range(10000000000000) where range % 7 = 3")
    (models / "broken.sql").write_text("select no_such_column from runs")
    with pytest.raises(UserError, match="broken.sql"):
        ingest(replace(settings, models=models, jobs=2))
