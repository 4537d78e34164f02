"""The warehouse forgets nothing unless it is told to."""

import errno
import gzip
import os
import shutil
import tarfile
from dataclasses import replace
from pathlib import Path

import duckdb
import pytest

from queuescope.building import ingest
from queuescope.errors import UserError

ROOT = Path(__file__).parents[2]
HISTORY = ROOT / "raw/samples/history"
SOURCES = "select parse_filename(path), status from sources order by all"


def deny(function, denied):
    """Permissions do not stop the superuser, who may be running the tests."""

    def guarded(path, *given, **named):
        if path == str(denied):
            raise PermissionError(errno.EACCES, "Permission denied")
        return function(path, *given, **named)

    return guarded


def test_a_build_adds_and_a_plain_build_looks_at_every_path_again(settings, logs, tmp_path):
    ingest(settings)
    other = Path(shutil.copy(logs[2], tmp_path / "other.txt"))
    assert ingest(replace(settings, raw=(other,))).runs == 3
    shutil.copy(logs[3], settings.raw[0] / "late")
    plain = replace(settings, raw=(), default_raw=tmp_path / "no such folder")
    assert (ingest(plain).runs, ingest(plain).vanished) == (4, [])
    assert ingest(replace(settings, raw=(other,), prune=True)).runs == 1
    assert ingest(plain).runs == 1


@pytest.mark.parametrize("full", [False, True])
def test_a_gone_file_keeps_its_rows_until_it_is_pruned(settings, query, full):
    before = ingest(settings)
    (settings.raw[0] / "old/second").unlink()
    after = ingest(replace(settings, full=full))
    assert (after.runs, after.snapshots, after.files_missing, after.vanished) == (2, before.snapshots, 1, [])
    assert query(settings, SOURCES) == [("first", "read"), ("second", "missing")]
    assert ingest(settings).files_missing == 1
    pruned = ingest(replace(settings, prune=True))
    assert (pruned.runs, pruned.files_missing, pruned.files_removed) == (1, 0, 1)


def test_a_vanished_path_is_named_and_the_rest_is_built(settings, logs, tmp_path):
    [disk], other = settings.raw, tmp_path / "other"
    other.mkdir()
    shutil.copy(logs[2], other)
    settings = replace(settings, raw=(disk, other))
    ingest(settings)
    unmounted = disk.rename(tmp_path / "away")
    shutil.copy(logs[3], other / "new")
    for _ in ("gone", "an empty mount point"):
        summary = ingest(settings)
        assert (summary.runs, summary.files_missing, summary.vanished) == (4, 2, [str(disk)])
        with pytest.raises(UserError, match="No such file|No files in"):
            ingest(replace(settings, prune=True))
        disk.mkdir(exist_ok=True)

    given_up = ingest(replace(settings, raw=(), exclude=(disk.name,)))
    assert (given_up.runs, given_up.vanished) == (4, [])
    unmounted.replace(disk)
    back = ingest(settings)
    assert (back.runs, back.files_missing, back.vanished) == (4, 0, [])


def test_a_path_that_was_never_there_is_a_mistake(settings, tmp_path):
    with pytest.raises(UserError, match="No such file or folder"):
        ingest(replace(settings, raw=(*settings.raw, tmp_path / "typo")))
    assert not settings.warehouse.exists()
    (tmp_path / "empty").mkdir()
    with pytest.raises(UserError, match=r"No files in .*empty"):
        ingest(replace(settings, raw=(*settings.raw, tmp_path / "empty")))


def compress(file):
    file.with_name(f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes()))
    file.unlink()


def pack(file):
    with tarfile.open(file.parent / "backup.tar", "w") as archive:
        archive.add(file, file.name)
    file.unlink()


@pytest.mark.parametrize("move", [compress, pack, lambda file: file.rename(file.parent / "old/renamed")])
def test_a_file_that_only_moved_is_not_kept_twice(settings, query, move):
    ingest(settings)
    before = query(settings, "select count(*) from stored_records")
    move(settings.raw[0] / "first")
    summary = ingest(settings)
    assert (summary.files, summary.files_moved, summary.files_missing, summary.files_added) == (2, 1, 0, 0)
    assert query(settings, "select count(*) from stored_records") == before


def test_a_log_that_grew_and_was_rotated_or_turns_up_later_is_kept_once(settings, logs, tmp_path):
    [raw] = settings.raw
    lines = logs[0].read_text().splitlines(keepends=True)
    (raw / "first").write_text("".join(lines[: len(lines) // 2]))
    ingest(settings)
    (raw / "first").unlink()
    shutil.copy(logs[0], raw / "first.1")
    (raw / "old/second").rename(tmp_path / "second")
    assert (ingest(settings).files, ingest(settings).files_missing) == (2, 1)
    (tmp_path / "second").rename(raw / "found")
    assert (ingest(settings).files, ingest(settings).files_missing) == (2, 0)


def test_a_moved_archive_is_not_missed(settings, tmp_path):
    ingest(settings)
    settings = replace(settings, raw=(settings.raw[0].rename(tmp_path / "new place"),))
    summary = ingest(settings)
    assert (summary.files, summary.files_moved, summary.vanished) == (2, 2, [])
    assert ingest(settings).is_unchanged


def test_a_copy_of_a_file_that_is_later_overwritten_is_kept(settings, logs):
    [raw] = settings.raw
    ingest(settings)
    shutil.copy(raw / "first", raw / "saved")
    ingest(settings)
    (raw / "saved").unlink()
    ingest(settings)
    shutil.copy(logs[2], raw / "first")
    assert ingest(settings).runs == 3


def test_a_gone_run_keeps_the_name_that_lay_beside_it(settings, query):
    [workflow, *_] = sorted((ROOT / "tests/data/recording/perf").rglob("workflow.json"))
    folder = shutil.copytree(workflow.parent, settings.raw[0] / "vine-logs")
    ingest(settings)
    names = query(settings, "select run_id, project, owner from runs order by all")
    shutil.copy(folder / "performance", settings.raw[0] / "z copy")
    shutil.rmtree(folder)
    ingest(settings)
    assert query(settings, "select run_id, project, owner from runs order by all") == names


def test_a_history_log_keeps_what_its_gone_checkpoint_gave_it(settings):
    history = shutil.copytree(HISTORY, settings.raw[0] / "history")
    before = ingest(settings).snapshots
    (history / "2027/0.ckpt").unlink()
    assert ingest(replace(settings, full=True)).snapshots == before
    with (history / "2027/0.log").open("a") as log:
        log.write("t 1\n")
    assert ingest(settings).snapshots == before


def test_deleting_a_broken_file_clears_its_problem(settings):
    (settings.raw[0] / "broken").write_bytes(b"\x1f\x8b\x08 not gzip")
    assert ingest(settings).skipped == 1
    (settings.raw[0] / "broken").unlink()
    assert (ingest(settings).skipped, ingest(settings).files_missing) == (0, 0)


@pytest.mark.parametrize(("function", "denied"), [("scandir", "old"), ("open", "old/second")])
def test_what_cannot_be_read_keeps_its_runs_and_is_a_problem(settings, query, tables, monkeypatch, function, denied):
    ingest(settings)
    before = tables(settings.warehouse)
    with monkeypatch.context() as patch:
        patch.setattr(os, function, deny(getattr(os, function), settings.raw[0] / denied))
        assert ingest(replace(settings, full=True, prune=True)).runs == 2
    assert query(settings, "select path from problems where kind = 'skipped'") == [(str(settings.raw[0] / denied),)]
    assert query(settings, SOURCES) == [("first", "read"), ("second", "missing")]
    ingest(settings)
    assert tables(settings.warehouse) == before


def test_a_file_that_could_never_be_read_is_tried_again(settings, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", deny(os.open, settings.raw[0] / "first"))
        summary = ingest(settings)
    assert (summary.runs, summary.skipped) == (1, 1)
    summary = ingest(settings)
    assert (summary.runs, summary.skipped) == (2, 0)


def test_patterns_are_remembered_with_their_path(settings, logs):
    assert ingest(replace(settings, exclude=("old",))).runs == 1
    shutil.copy(logs[2], settings.raw[0] / "old/third")
    assert ingest(replace(settings, raw=())).runs == 1
    assert ingest(settings).runs == 3
    assert ingest(replace(settings, exclude=("old/*",))).runs == 3
    assert ingest(replace(settings, exclude=("old/*",), prune=True)).runs == 1


def test_excluding_every_file_is_not_taken_for_an_unmounted_disk(settings):
    for everything in ("*", settings.raw[0].name):
        with pytest.raises(UserError, match="No file is left to read after excluding"):
            ingest(replace(settings, exclude=(everything,)))
    ingest(settings)
    summary = ingest(replace(settings, exclude=("first", "old")))
    assert (summary.runs, summary.files_missing, summary.vanished) == (2, 2, [])


def test_files_that_gave_nothing_do_not_keep_a_moved_archive_missed(settings, tmp_path):
    (settings.raw[0] / "Makefile").write_text("all:\n\tmake -C old\n")
    ingest(settings)
    summary = ingest(replace(settings, raw=(settings.raw[0].rename(tmp_path / "elsewhere"),)))
    assert (summary.files, summary.files_moved, summary.files_missing, summary.vanished) == (3, 3, 0, [])


def test_the_samples_leave_when_real_data_arrives_and_never_return(settings, logs, tmp_path):
    raw = tmp_path / "clone/raw"
    shutil.copytree(ROOT / "raw/samples/pages", raw / "samples/pages")
    shutil.copy(ROOT / "raw/samples/.queuescope-samples", raw / "samples")
    plain = replace(settings, raw=(), default_raw=raw)
    with pytest.raises(UserError, match="only the samples"):
        ingest(plain, allow_samples=False)
    assert ingest(plain).is_samples
    for each in (settings, plain):
        summary = ingest(each)
        assert (summary.runs, summary.traces, summary.is_samples, summary.vanished) == (2, 0, False, [])
    with pytest.raises(UserError, match="holds real data"):
        ingest(replace(settings, raw=(raw / "samples",)))

    own = Path(shutil.copy(logs[2], raw))
    assert ingest(plain).runs == 3
    own.unlink()
    summary = ingest(plain)
    assert (summary.runs, summary.is_samples, summary.vanished) == (3, False, [str(raw)])


def test_a_users_own_tables_outlast_every_kind_of_build(settings, query, logs, tmp_path):
    ingest(settings)
    with duckdb.connect(settings.warehouse / "warehouse.duckdb") as con:
        con.execute("create table mine as select 42; create table totals as select 7")
    (tmp_path / "models").mkdir()
    (tmp_path / "models/totals.sql").write_text("select count(*) from runs")
    summary = ingest(replace(settings, full=True, prune=True, models=tmp_path / "models"))
    assert query(settings, "from mine, my_totals, totals") == [(42, 7, 2)]
    assert "my_totals" in summary.notes[0]


def test_a_moved_task_graph_is_kept_once_and_an_equal_one_of_another_run_is_no_move(settings, query, tmp_path):
    samples = Path(__file__).parents[2] / "raw/samples/tasks"
    first, archive = shutil.copytree(samples / "elder", tmp_path / "here"), tmp_path / "there"
    ingest(replace(settings, raw=(first,)))
    [(dependencies,)] = query(settings, "select count(*) from stored_graph_edges")
    first.rename(archive)
    summary = ingest(replace(settings, raw=(archive,)))
    assert (summary.files_moved, summary.files_missing, summary.vanished) == (4, 0, [])

    repeat = shutil.copytree(samples / "rowan", tmp_path / "repeat")
    shutil.copy(next(archive.rglob("taskgraph.xz")), next(repeat.rglob("taskgraph.xz")))
    shutil.rmtree(archive)
    assert ingest(replace(settings, raw=(repeat,))).files_missing == 4
    assert query(settings, "select count(*) from stored_graph_edges") == [(2 * dependencies,)]
