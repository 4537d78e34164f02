"""How many things to do at once, and how to hold each library to that number.

Left alone, polars, DuckDB, Arrow and BLAS each start pools as large as the machine, which a login node forbids.
"""

import contextlib
import functools
import os
import resource
from collections.abc import Iterator
from pathlib import Path

from queuescope.errors import UserError

MAX_DEFAULT_JOBS = 8
# Each job adds a thread to some ten pools. The fixed ones are allocators, and the engine that bundles Vega once.
THREADS_PER_JOB = 10
FIXED_THREADS = 30

_TRIM_THRESHOLD, _TOP_PAD, _MMAP_THRESHOLD = -1, -2, -3  # From malloc.h.
_POLARS_ALLOCATOR = "max_background_threads:1,narenas:1,dirty_decay_ms:1500,muzzy_decay_ms:0,oversize_threshold:0"
_PROC = Path("/proc")
_CGROUPS = Path("/sys/fs/cgroup")


def jobs(wanted: int | None) -> int:
    """The jobs that were asked for, or else one per core; fewer if the system allows too few threads for them."""
    count = wanted or min(_cores(), MAX_DEFAULT_JOBS)
    for limit, spare in _spare_threads().items():
        if spare < FIXED_THREADS + THREADS_PER_JOB:
            raise UserError(
                f"{limit} leaves room for {max(spare, 0)} more threads, and {FIXED_THREADS + THREADS_PER_JOB} are"
                " needed. Raise it, or end some of your other processes."
            )
        count = min(count, (spare - FIXED_THREADS) // THREADS_PER_JOB)
    return count


def duckdb_options(wanted: int | None) -> dict[str, int]:
    """For the `config` of every connection. DuckDB's pool for I/O does not follow `threads`."""
    return dict.fromkeys(("threads", "async_threads"), jobs(wanted))


def environment(wanted: int | None) -> dict[str, str]:
    """What a process of our own sets before it imports any of these libraries, which read it only then."""
    return {
        **dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "ARROW_IO_THREADS"), str(jobs(wanted))),
        "OPENBLAS_NUM_THREADS": "1",
        "TOKIO_WORKER_THREADS": "1",  # vl-convert.
        # Each batch needs the memory that the last one freed, so allocators should share it and keep it a while.
        "NUMPY_MADVISE_HUGEPAGE": "0",  # Scanners ask for much room and use little of it.
        "ARROW_DEFAULT_MEMORY_POOL": "system",
        "JE_ARROW_MALLOC_CONF": "background_thread:false",
        "_RJEM_MALLOC_CONF": _POLARS_ALLOCATOR,
        "DUCKDB_JE_MALLOC_CONF": "narenas:1,dirty_decay_ms:150",  # Its own second adds a fifth to the models' peak.
    }


def keep_freed_memory() -> None:
    """For a process of our own. Left alone, glibc spends a tenth of a large build on fresh pages."""
    import ctypes

    if tune := getattr(ctypes.CDLL(None), "mallopt", None):
        for option, size in ((_TRIM_THRESHOLD, 300 << 20), (_TOP_PAD, 64 << 20), (_MMAP_THRESHOLD, 60 << 20)):
            tune(option, size)


@functools.cache
def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for group in _control_groups("cpu"):
        share = _numbers(group, "cpu.max") or _numbers(group, "cpu.cfs_quota_us", "cpu.cfs_period_us")
        if share:
            quota, period = share
            cores = min(cores, -(-quota // period))
    return cores


@functools.cache
def _spare_threads() -> dict[str, int]:
    """What each limit still allows. Asked once, so that our own threads do not count against us later."""
    spare = {}
    limit, _ = resource.getrlimit(resource.RLIMIT_NPROC)
    # Only Linux counts threads as processes, and not root's.
    if limit != resource.RLIM_INFINITY and _PROC.is_dir() and os.getuid() != 0:
        spare[f"`ulimit -u` of {limit}"] = limit - _threads_of_user()
    for group in _control_groups("pids"):
        if pids := _numbers(group, "pids.max", "pids.current"):
            limit, used = pids
            spare[f"{group / 'pids.max'} of {limit}"] = limit - used
    return spare


def _threads_of_user() -> int:
    threads = 0
    for process in filter(str.isdigit, os.listdir(_PROC)):
        with contextlib.suppress(OSError):  # It has ended.
            tasks = os.stat(f"{_PROC}/{process}/task")
            if tasks.st_uid == os.getuid():
                threads += tasks.st_nlink - 2  # A folder has two links, and one for each folder in it.
    return threads


def _control_groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control group and of those above it, in either version of cgroups."""
    with contextlib.suppress(OSError):
        for line in (_PROC / "self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                group = Path(path.lstrip("/"))
                yield from (_CGROUPS / controllers / each for each in (group, *group.parents))


def _numbers(group: Path, *files: str) -> list[int]:
    """The numbers in these files; none if one is missing or sets no limit, by saying `max` or -1."""
    try:
        words = [word for file in files for word in (group / file).read_text().split()]
    except OSError:
        return []
    return list(map(int, words)) if all(map(str.isdigit, words)) else []
