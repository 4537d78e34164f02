"""Where batches run: on this machine, or on a Dask cluster that sees the same files."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from pathlib import Path

import pyarrow as pa

from queuescope import threads
from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.store.batches import FileBatch
from queuescope.store.location import Parts, draft_folder
from queuescope.store.receipt import code_version

BYTES_PER_JOB = 500 << 20


Read = Callable[..., Parts]


def read_all(settings: Settings, read: Read, batches: list[FileBatch], on_done: Callable[[int], None]) -> list[Parts]:
    """What `read` gives for each batch, in order. `on_done` is told how many files each finished batch had."""
    start = _on_cluster if settings.scheduler else _on_threads
    with start(settings, read, batches) as futures:
        sizes = {future: len(batch.files) for future, batch in zip(futures, batches, strict=True)}
        try:
            for future in as_completed(futures):
                future.result()
                on_done(sizes[future])
        finally:
            for future in futures:
                future.cancel()
        return [future.result() for future in futures]


def local_jobs(settings: Settings) -> int:
    jobs = threads.jobs(settings.jobs)
    return max(1, min(jobs, settings.memory // BYTES_PER_JOB)) if settings.memory else jobs


@contextlib.contextmanager
def _on_threads(settings: Settings, read: Read, batches: list[FileBatch]) -> Iterator[list[Future[Parts]]]:
    """A batch that is much of the work, as one large file or archive is, gets that share of the jobs for itself."""
    jobs, stop = local_jobs(settings), threading.Event()
    total = max(1, sum(batch.text_bytes for batch in batches))
    with ThreadPoolExecutor(jobs) as pool:  # Leaving it waits, so whoever cleans up races no writer.
        try:
            yield [
                pool.submit(read, settings.warehouse, batch, max(1, round(jobs * batch.text_bytes / total)), stop)
                for batch in batches
            ]
        finally:
            stop.set()
    pa.system_memory_pool().release_unused()  # DuckDB comes next, and has an allocator of its own.


@contextlib.contextmanager
def _on_cluster(settings: Settings, read: Read, batches: list[FileBatch]) -> Iterator[list[Future[Parts]]]:
    address, warehouse = settings.scheduler, settings.warehouse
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
            executor = client.get_executor(pure=False)  # type: ignore[no-untyped-call]
            yield [executor.submit(read, warehouse, batch) for batch in batches]
        except (KilledWorker, TimeoutError, ImportError) as error:
            raise UserError(f"The Dask cluster at {address} could not read the files: {error}") from None


def _view_of(warehouse: Path) -> tuple[str, bool]:
    return code_version(), draft_folder(warehouse).is_dir()
