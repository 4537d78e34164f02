"""Where batches run: on this machine, or on a Dask cluster that sees the same files."""

import contextlib
import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor

from pipeline.errors import UserError
from pipeline.settings import Settings

BYTES_PER_JOB = 600 << 20
MAX_DEFAULT_JOBS = 4  # polars spreads each batch over the cores, so more batches at once mostly cost memory.


def open_executor(settings: Settings) -> contextlib.AbstractContextManager[Executor]:
    return _on_cluster(settings.scheduler) if settings.scheduler else _on_threads(local_jobs(settings))


def local_jobs(settings: Settings) -> int:
    jobs = settings.jobs or min(os.cpu_count() or 1, MAX_DEFAULT_JOBS)
    return max(1, min(jobs, settings.memory // BYTES_PER_JOB)) if settings.memory else jobs


@contextlib.contextmanager
def _on_threads(jobs: int) -> Iterator[Executor]:
    executor = ThreadPoolExecutor(jobs)
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)


@contextlib.contextmanager
def _on_cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UserError("--scheduler needs Dask: pip install 'queuescope[dask]'") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot reach the Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=300)
            yield client.get_executor(pure=False)
        except (KilledWorker, TimeoutError) as error:
            raise UserError(f"The Dask cluster at {address} could not read the files: {error}") from None
