"""The warehouse folder: its lock, its file names, and the one rename that makes a build visible."""

import contextlib
import os
import re
import socket
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from queuescope.errors import ExitCode, UserError
from queuescope.store.location import DATABASE

Parts = dict[str, list[Path]]  # The Parquet files of each stored table.

_PART_NAME = re.compile(r"part-[0-9a-f]{32}\.parquet")


class Busy(UserError):
    """Another process holds the lock."""

    exit_code = ExitCode.BUSY


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder's lock. The system releases it when the process dies, so it is never stale."""
    holder = folder / ".lock-holder"
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        who = "another process"
        with contextlib.suppress(OSError):
            who = holder.read_text() or who
        raise Busy(f"{folder} is being built by {who}. Try again when it has finished.") from None
    with lock:
        holder.write_text(f"process {os.getpid()} on {socket.gethostname()} since {_now('%Y-%m-%d %H:%M:%S UTC')}")
        try:
            yield
        finally:
            holder.unlink(missing_ok=True)


def draft_folder(warehouse: Path) -> Path:
    """Where a build keeps its unfinished database and whatever it spills."""
    return warehouse / ".queuescope-draft"


def new_part(warehouse: Path, table: str) -> Path:
    """A name that no build has used, so that a published Parquet file never changes."""
    folder = warehouse / "parquet" / table
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"part-{os.urandom(16).hex()}.parquet"


def part_names(parts: Parts) -> list[str]:
    """`table/file` for each part, which still holds after the warehouse is moved."""
    return [f"{table}/{part.name}" for table, files in parts.items() for part in files]


def parts_on_disk(warehouse: Path) -> set[str]:
    found = (warehouse / "parquet").glob("*/*.parquet")
    return {f"{part.parent.name}/{part.name}" for part in found if _PART_NAME.fullmatch(part.name)}


def sweep(warehouse: Path, keep: Iterable[str]) -> None:
    """Delete the parts that earlier builds wrote and nothing needs. Other people's files stay."""
    for name in parts_on_disk(warehouse).difference(keep):
        (warehouse / "parquet" / name).unlink(missing_ok=True)


def publish(warehouse: Path, new_parts: Iterable[str]) -> None:
    """Replace the database with the draft. Open sessions keep the file they opened, and the parts that it names."""
    draft = draft_folder(warehouse) / DATABASE
    parts = [warehouse / "parquet" / name for name in new_parts]
    for path in {draft, *parts, *(part.parent for part in parts)}:
        _sync(path)
    # A session that wrote to the old database left this log, which DuckDB would try to apply to the new one.
    with contextlib.suppress(FileNotFoundError):
        (warehouse / f"{DATABASE}.wal").rename(warehouse / f"{DATABASE}.wal-until-{_now('%Y%m%dT%H%M%SZ')}")
    draft.replace(warehouse / DATABASE)
    _sync(warehouse)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _now(pattern: str) -> str:
    return time.strftime(pattern, time.gmtime())
