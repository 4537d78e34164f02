import os
import signal
from dataclasses import replace
from pathlib import Path

import pytest

from queuescope.building import ingest
from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.store import batches, executors, intake
from queuescope.store.executors import local_jobs

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(("jobs", "memory", "expected"), [(16, None, 16), (16, 1 << 30, 2), (2, 100 << 20, 1)])
def test_memory_limits_the_batches_read_at_once(jobs, memory, expected):
    assert local_jobs(Settings(jobs=jobs, memory=memory)) == expected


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
        monkeypatch.setattr(executors, "store_version", lambda: "newer than the workers'")
        with pytest.raises(UserError, match="needs this version"):
            ingest(replace(settings, full=True, scheduler=cluster.scheduler_address))
    assert died.exists()
    assert tables(tmp_path / "cluster") == tables(tmp_path / "local")
