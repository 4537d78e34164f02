"""The lock on a warehouse, and the one rename that makes a build visible."""

import contextlib
import os
import shutil
import socket
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from queuescope.errors import ExitCode, UserError
from queuescope.files import sync
from queuescope.store import sessions
from queuescope.store.location import CURRENT, DATABASE, PENDING, RETIRED, draft_folder, parts_on_disk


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
        now = time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime())
        holder.write_text(f"process {os.getpid()} on {socket.gethostname()} since {now}")
        try:
            yield
        finally:
            holder.unlink(missing_ok=True)


@contextlib.contextmanager
def building(warehouse: Path) -> Iterator[None]:
    """Hold the lock, with an empty draft folder."""
    with locked(warehouse):
        shutil.rmtree(draft_folder(warehouse), ignore_errors=True)  # Left by a build that was killed.
        draft_folder(warehouse).mkdir()
        sessions.drop_unwritten(warehouse)
        try:
            yield
        finally:
            shutil.rmtree(draft_folder(warehouse), ignore_errors=True)


def arrange(warehouse: Path, current: Iterable[str]) -> None:
    """Make parquet/ hold just these parts. Whatever it held besides is retired."""
    wanted = set(current)
    for source, target in ((CURRENT, RETIRED), (PENDING, CURRENT), (RETIRED, CURRENT)):
        found = parts_on_disk(warehouse, source)
        for name in found & wanted if target == CURRENT else found - wanted:
            (warehouse / target / name).parent.mkdir(parents=True, exist_ok=True)
            (warehouse / source / name).replace(warehouse / target / name)


def sweep(warehouse: Path, folders: Iterable[str] = (PENDING, RETIRED)) -> None:
    """Delete the parts that nothing needs. Call `arrange` first: a build may have been killed between two renames."""
    for folder in folders:
        for name in parts_on_disk(warehouse, folder):
            (warehouse / folder / name).unlink(missing_ok=True)
        for emptied in (*(warehouse / folder).glob("*"), warehouse / folder):
            with contextlib.suppress(OSError):
                emptied.rmdir()


def publish(warehouse: Path, parts: list[str], started_from: list[int] | None, *, durable: bool = True) -> Path | None:
    """Replace the database with the draft. Returns the file that holds what a session writes to the old one."""
    database, draft = warehouse / DATABASE, draft_folder(warehouse) / DATABASE
    new_parts = [warehouse / CURRENT / name for name in parts_on_disk(warehouse, PENDING).intersection(parts)]
    arrange(warehouse, parts)
    for path in {draft, *new_parts, *(part.parent for part in new_parts)} if durable else ():
        sync(path)
    kept = sessions.keep_for_session(warehouse, started_from) if started_from and database.exists() else None
    sessions.set_log_aside(warehouse)  # DuckDB would try to apply the old database's log to the new one.
    draft.replace(database)
    if durable:
        sync(warehouse)
    sweep(warehouse, [PENDING])
    return kept
