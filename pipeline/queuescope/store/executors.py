"""Where batches run: on this machine, or on a Dask cluster that sees the same files."""

import contextlib
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

from queuescope import threads
from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.store.location import draft_folder
from queuescope.store.receipt import store_version

BYTES_PER_JOB = 500 << 20


def open_executor(settings: Settings, batches: int) -> contextlib.AbstractContextManager[Executor]:
    if settings.scheduler:
        return _on_cluster(settings.scheduler, settings.warehouse)
    return ThreadPoolExecutor(min(local_jobs(settings), batches))


def local_jobs(settings: Settings) -> int:
    jobs = threads.jobs(settings.jobs)
    return max(1, min(jobs, settings.memory // BYTES_PER_JOB)) if settings.memory else jobs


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
