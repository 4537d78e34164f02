"""Where batches run: on this machine, or on a Dask cluster that sees the same files."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from pathlib import Path

import polars as pl

from pipeline.errors import UserError
from pipeline.ingest.receipt import store_version
from pipeline.settings import Settings
from pipeline.warehouse.publish import draft_folder

BYTES_PER_JOB = 700 << 20
MAX_DEFAULT_JOBS = 8

# Every batch needs the memory that the last one freed. Handing it back to the system in between costs a tenth more.
_KEEP_FREED_MEMORY = {"_RJEM_MALLOC_CONF": "dirty_decay_ms:10000,muzzy_decay_ms:10000"}


def open_executor(settings: Settings, batches: int) -> contextlib.AbstractContextManager[Executor]:
    if settings.scheduler:
        return _on_cluster(settings.scheduler, settings.warehouse)
    jobs = min(local_jobs(settings), batches)
    return _on_processes(jobs) if jobs > 1 else ThreadPoolExecutor(1)


def local_jobs(settings: Settings) -> int:
    jobs = settings.jobs or min(pl.thread_pool_size(), MAX_DEFAULT_JOBS)
    return max(1, min(jobs, settings.memory // BYTES_PER_JOB)) if settings.memory else jobs


@contextlib.contextmanager
def _on_processes(jobs: int) -> Iterator[Executor]:
    """Processes, because threads would queue for Python's lock between the calls to polars."""
    from loky import ProcessPoolExecutor

    environment = {"POLARS_MAX_THREADS": str(max(1, pl.thread_pool_size() // jobs)), **_KEEP_FREED_MEMORY}
    try:
        with ProcessPoolExecutor(jobs, initializer=_follow, initargs=(os.getpid(),), env=environment) as executor:
            yield executor
    except BrokenExecutor:
        raise UserError("A process that read files was killed, perhaps for its memory. Try fewer --jobs.") from None


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the build, and end with it however it ends."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def _on_cluster(address: str, warehouse: Path) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UserError("--scheduler needs Dask: pip install 'queuescope[dask]'") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot reach the Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=300)
            for worker, view in client.run(_view_of, warehouse).items():
                if view != _view_of(warehouse):
                    raise UserError(
                        f"The Dask worker {worker} needs this version of queuescope and must see {warehouse}."
                    )
            yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        except (KilledWorker, TimeoutError, ImportError) as error:
            raise UserError(f"The Dask cluster at {address} could not read the files: {error}") from None


def _view_of(warehouse: Path) -> tuple[str, bool]:
    return store_version(), draft_folder(warehouse).is_dir()
