import os
import shutil
import signal
import threading
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

from queuescope.building import ingest
from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.readers import dispatch
from queuescope.sources import decode
from queuescope.store import batches, executors, intake, parts
from queuescope.store.executors import local_jobs

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(("jobs", "memory", "expected"), [(16, None, 16), (16, 1 << 30, 2), (2, 100 << 20, 1)])
def test_memory_limits_the_batches_read_at_once(jobs, memory, expected):
    assert local_jobs(Settings(jobs=jobs, memory=memory)) == expected


@pytest.mark.parametrize("packing", ["one file", "tar"])
def test_one_large_file_is_read_by_several_threads_with_the_same_result(packing, tmp_path, monkeypatch):
    monkeypatch.setattr(decode, "BLOCK_BYTES", 10_000)
    monkeypatch.setattr(dispatch, "BATCH_CHARS", 1)
    monkeypatch.setattr(dispatch, "DOCUMENT_CHARS", 10_000 if packing == "one file" else 10**6)
    day = sorted((ROOT / "raw/samples/history/2026").iterdir())
    paths = (
        day if packing == "one file" else [shutil.make_archive(tmp_path / "all", "tar", ROOT / "raw/samples/history")]
    )
    batch = batches.FileBatch([(str(path), (1, 1, 1)) for path in paths], 1)
    readers, read = set(), dispatch._read
    monkeypatch.setattr(dispatch, "_read", lambda *job: readers.add(threading.get_ident()) or read(*job))

    def records(jobs):
        settings = Settings(warehouse=tmp_path / str(jobs), jobs=jobs)
        [written] = executors.read_all(settings, batches.read_batch, [batch], lambda files: None)
        return pl.read_parquet(written["records"])

    alone = records(1)
    readers.clear()
    writers, write = set(), parts.write_part
    monkeypatch.setattr(parts, "write_part", lambda *part: writers.add(threading.get_ident()) or write(*part))
    assert records(2).equals(alone)
    assert len(alone) > 40
    assert readers and readers.isdisjoint(writers)


@pytest.mark.parametrize("days", [0, 1, 7, 200])
def test_batches_hold_every_file_once_part_no_day_and_end_small(days):
    units = [[(f"{day}.ckpt", (10 << 20, 1, 1)), (f"{day}.log", (9 << 20, 1, 1))] for day in range(days)]
    cut = list(batches.cut_into_batches(units))
    assert [file for batch in cut for file in batch.files] == [file for unit in units for file in unit]
    assert all(batch.files[-1][0].endswith(".log") and batch.text_bytes == 19 * len(batch.files) << 19 for batch in cut)
    assert all(len(batch.files) <= 4 for batch in cut[-8:])


def test_ctrl_c_stops_the_batches_that_are_under_way():
    started, was_stopped = threading.Event(), []

    def read(warehouse, batch, jobs, stop):
        if batch.files[0][0] == "long":
            started.set()
            was_stopped.append(stop.wait(20))
        started.wait(20)
        raise KeyboardInterrupt

    both = [batches.FileBatch([(name, (1, 1, 1))], 1) for name in ("long", "short")]
    with pytest.raises(KeyboardInterrupt):
        executors.read_all(Settings(jobs=2), read, both, print)
    assert was_stopped == [True]


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_tables(tmp_path, tables, monkeypatch):
    distributed = pytest.importorskip("distributed")
    settings = Settings(raw=(ROOT / "raw/samples", ROOT / "tests/data/recording/perf"), warehouse=tmp_path / "local")
    ingest(settings)
    died = tmp_path / "died"

    def read_batch_and_die_once(warehouse, batch):
        parts = batches.read_batch(warehouse, batch)
        if not died.exists():
            died.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return parts

    monkeypatch.setattr(intake, "read_batch", read_batch_and_die_once)
    monkeypatch.setattr(batches, "BATCH_FILES", 4)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        ingest(replace(settings, warehouse=tmp_path / "cluster", scheduler=cluster.scheduler_address))
        monkeypatch.setattr(executors, "code_version", lambda: "newer than the workers'")
        with pytest.raises(UserError, match="needs this version"):
            ingest(replace(settings, full=True, scheduler=cluster.scheduler_address))
    assert died.exists()
    assert tables(tmp_path / "cluster") == tables(tmp_path / "local")
