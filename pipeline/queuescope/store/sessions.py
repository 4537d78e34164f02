"""A build replaces the database under any DuckDB session that has it open. What the session writes is kept aside."""

import contextlib
import fcntl
import os
import shutil
import time
from pathlib import Path

from queuescope.store.location import DATABASE, LOG, identity

_KEPT = f"{DATABASE}.session-"


def keep_for_session(warehouse: Path, started_from: list[int]) -> Path | None:
    """Give the outgoing database a second name, if a session has written to it during the build or still may."""
    database = warehouse / DATABASE
    if identity(database) == started_from and not _is_open_for_writing(database):
        return None
    kept = warehouse / f"{_KEPT}{started_from[-1]}"  # When it was modified, by which a later write shows.
    kept.unlink(missing_ok=True)
    try:
        os.link(database, kept)
    except OSError:  # Not every file system has links.
        shutil.copyfile(database, kept)
    return kept


def drop_unwritten(warehouse: Path) -> None:
    """Delete what was kept for sessions that have ended without writing."""
    for kept in warehouse.glob(f"{_KEPT}*"):
        if not _is_open_for_writing(kept) and kept.name == f"{_KEPT}{kept.stat().st_mtime_ns}":
            kept.unlink()


def set_log_aside(warehouse: Path) -> None:
    with contextlib.suppress(FileNotFoundError):
        (warehouse / LOG).rename(warehouse / f"{LOG}-until-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}")


def _is_open_for_writing(database: Path) -> bool:
    with database.open("rb") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError | PermissionError)
    return False
