import os
import shutil
import subprocess
import sys
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest

from queuescope.building import ingest, temporary_warehouse
from queuescope.config import Settings
from queuescope.readers import dispatch
from queuescope.readers.formats import FORMATS
from queuescope.store import parts as store
from queuescope.store import receipt
from queuescope.store.location import RETIRED, parts_on_disk

ROOT = Path(__file__).parents[2]
HISTORY = ROOT / "raw/samples/history"


@pytest.fixture
def parsed(monkeypatch):
    """The names of the files that reach the readers."""
    names, read_documents = [], dispatch.read_documents

    def spy(documents, *more):
        return read_documents((names.append(Path(each.path).name) or each for each in documents), *more)

    monkeypatch.setattr(dispatch, "read_documents", spy)
    return names


def test_only_new_and_changed_files_are_parsed(settings, logs, parsed):
    [raw] = settings.raw
    shutil.copy(logs[2], raw / "third")
    ingest(settings)
    parsed.clear()
    shutil.copy(logs[3], raw / "first")
    shutil.copy(logs[4], raw / "late")
    os.utime(raw / "late", (0, 0))
    (raw / "third").unlink()
    summary = ingest(replace(settings, prune=True))
    assert sorted(parsed) == ["first", "late"]
    assert (summary.files_added, summary.files_changed, summary.files_removed, summary.runs) == (1, 1, 1, 3)


def test_a_rewrite_that_keeps_size_and_time_is_noticed(settings):
    ingest(settings)
    file = settings.raw[0] / "first"
    before = file.stat()
    file.write_bytes(b"x" * before.st_size)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ingest(settings).runs == 1


def test_nothing_new_loads_no_engine_and_clears_superseded_parts(settings, query):
    ingest(settings)
    (settings.raw[0] / "first").unlink()
    ingest(replace(settings, prune=True))
    current = {name for (name,) in query(settings, "select name from build_parts")}
    assert parts_on_disk(settings.warehouse) == current and parts_on_disk(settings.warehouse, RETIRED)
    script = """
import sys
from pathlib import Path
from queuescope.building import Settings
from queuescope.building import ingest
summary = ingest(Settings(raw=(Path(sys.argv[1]),), warehouse=Path(sys.argv[2])))
assert summary.is_unchanged and summary.runs == 1 and not {"polars", "duckdb"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, *settings.raw, settings.warehouse], check=True)
    assert parts_on_disk(settings.warehouse) == current and not parts_on_disk(settings.warehouse, RETIRED)


def test_what_makes_a_build_parse_again(settings, query, parsed, monkeypatch, tmp_path):
    def parses(settings):
        parsed.clear()
        summary = ingest(settings)
        assert (summary.runs, summary.is_unchanged) == (2, False)
        return bool(parsed)

    assert parses(settings)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/my_runs.sql").write_text("select count(*) as n from runs")
    assert not parses(replace(settings, models=tmp_path / "mine"))
    assert query(settings, "from my_runs") == [(2,)]
    settings = replace(settings, warehouse=settings.warehouse.rename(tmp_path / "moved"))
    assert not parses(settings)
    assert query(settings, "select count(distinct run_id) from snapshots") == [(2,)]
    assert parses(replace(settings, full=True))
    shutil.rmtree(settings.warehouse / "parquet/records")
    assert parses(settings)
    monkeypatch.setattr(receipt, "code_version", lambda: "after a change to a comment")
    assert not parses(settings)


def test_a_changed_reader_reads_only_its_own_files_that_are_still_there(settings, parsed, monkeypatch):
    shutil.copy(ROOT / "raw/samples/pages/dihedral.txt", settings.raw[0])
    ingest(settings)
    (settings.raw[0] / "first").unlink()
    parsed.clear()
    newer = [replace(each, version=each.version + (each.name == "performance_log")) for each in FORMATS]
    monkeypatch.setattr("queuescope.store.tables.FORMATS", newer)
    monkeypatch.setattr(receipt, "code_version", lambda: "next")
    summary = ingest(settings)
    assert (summary.runs, summary.files_read_again, parsed) == (3, 1, ["second"])


def test_a_checkpoint_that_arrives_late_is_read_with_its_log(settings, tables, parsed, tmp_path):
    history = shutil.copytree(HISTORY, settings.raw[0] / "history")
    [checkpoint] = history.rglob("*.ckpt")
    checkpoint.rename(tmp_path / "held")
    ingest(settings)
    parsed.clear()
    (tmp_path / "held").rename(checkpoint)
    ingest(settings)
    assert parsed == [checkpoint.name, checkpoint.with_suffix(".log").name]
    ingest(replace(settings, warehouse=tmp_path / "clean"))
    assert tables(settings.warehouse) == tables(tmp_path / "clean")


def test_a_file_that_grows_while_it_is_read_is_read_again(settings, query, logs):
    file = settings.raw[0] / "first"
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2])

    def grow(label, done, total):
        if label == "Reading files" and done == total:
            file.write_bytes(whole)

    ingest(settings, grow)
    ingest(settings)
    rows = {line.split()[0] for log in logs[:2] for line in log.read_text().splitlines() if line[0] != "#"}
    assert query(settings, "select count(*) from snapshots") == [(len(rows),)]


def test_a_changed_threshold_parses_nothing_and_equals_a_clean_build(settings, query, tables, parsed, tmp_path):
    ingest(settings)
    [(name, value)] = query(settings, "select name, value from thresholds where name like '%.%' order by name limit 1")
    rule, key = name.split(".")
    settings = replace(settings, thresholds={rule: {key: value / 2}})
    parsed.clear()
    assert not ingest(settings).is_unchanged
    assert parsed == []
    ingest(replace(settings, warehouse=tmp_path / "clean"))
    assert tables(settings.warehouse) == tables(tmp_path / "clean")


def test_small_parts_are_merged(settings, query, logs, monkeypatch):
    monkeypatch.setattr(store, "MAX_SMALL_PARTS", 3)
    for night in range(2, 6):
        shutil.copy(logs[night], settings.raw[0] / f"night {night}")
        assert ingest(settings).runs == night + 1
        assert query(settings, "select count(*) < 3 from build_parts where name like 'records/%'") == [(True,)]


def test_packed_history_gives_the_recorded_runs(tmp_path):
    with tarfile.open(tmp_path / "backup", "w:xz") as archive:
        for file in sorted(HISTORY.rglob("*.*"), reverse=True):
            archive.add(file, file.relative_to(HISTORY))
    with temporary_warehouse([tmp_path / "backup"], Settings()) as con:
        assert con.execute("select count(*) from runs").fetchall() == [(12,)]
        assert con.execute("select count(*) from sources").fetchall() == [(1,)]
        assert con.execute("from problems where kind = 'skipped'").fetchall() == []
    assert os.listdir(tmp_path) == ["backup"]
