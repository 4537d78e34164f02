"""Worker processes on this machine, within the limits of --jobs and --memory."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor

from queuescope.config import Settings
from queuescope.errors import UserError

BYTES_PER_JOB = 700 << 20
MAX_DEFAULT_JOBS = 8

# Every batch needs the memory that the last one freed. Handing it back to the system in between costs a tenth more.
_KEEP_FREED_MEMORY = {
    "_RJEM_MALLOC_CONF": "dirty_decay_ms:10000,muzzy_decay_ms:10000",
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
}


def local_jobs(settings: Settings) -> int:
    from loky import cpu_count  # It heeds affinity and cgroup limits.

    jobs: int = settings.jobs or min(cpu_count(), MAX_DEFAULT_JOBS)
    return max(1, min(jobs, settings.memory // BYTES_PER_JOB)) if settings.memory else jobs


def local_executor(settings: Settings, tasks: int) -> contextlib.AbstractContextManager[Executor]:
    """Processes, because threads would queue for Python's lock. A single task is not worth starting one."""
    jobs = min(local_jobs(settings), tasks) if tasks > 1 else 1
    return _on_processes(jobs, threads=local_jobs(settings) // jobs) if jobs > 1 else ThreadPoolExecutor(1)


@contextlib.contextmanager
def _on_processes(jobs: int, threads: int) -> Iterator[Executor]:
    from loky import ProcessPoolExecutor

    environment = {"POLARS_MAX_THREADS": str(threads), **_KEEP_FREED_MEMORY}
    executor = ProcessPoolExecutor(jobs, initializer=_follow, initargs=(os.getpid(),), env=environment)
    try:
        yield executor
    except BaseException as error:
        executor.shutdown()  # Whoever cleans up must not race a worker that still writes.
        if isinstance(error, BrokenExecutor):
            raise UserError("A worker process was killed, perhaps for its memory. Try fewer --jobs.") from None
        raise
    executor.shutdown(wait=False)


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the build, and end with it however it ends."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
