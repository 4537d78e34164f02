"""The folder that a fetch adds to, and what the warehouse knows of it."""

import contextlib
import os
from pathlib import Path

from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.sources.scan import SAMPLES_MARKER


def archive_folder(settings: Settings) -> Path:
    """The first raw folder. One new file on an unmounted disk's mount point would pass for the whole archive."""
    raw = settings.raw[0] if settings.raw else settings.default_raw
    if raw.is_file():
        raise UserError(f"{raw} is a file. Fetched data needs a folder.")
    has_data = any(not (entry / SAMPLES_MARKER).exists() for entry in raw.glob("[!.]*"))
    if not has_data and _warehouse_remembers(raw, settings):
        raise UserError(
            f"{raw} is empty, but {settings.warehouse} was built from files there. Is the disk mounted? "
            "If you emptied it yourself, make any folder in it."
        )
    return raw


def files_kept(folder: Path, settings: Settings) -> set[Path]:
    """The files below `folder` that the warehouse holds whole. One that is rotated away need not be fetched again."""
    from queuescope.store.connect import open_warehouse

    inside = os.path.abspath(folder) + os.sep
    query = "select path from sources where starts_with(path, ?) and records > 0 and problems = 0"
    with contextlib.suppress(UserError), open_warehouse(settings) as con:  # There may be no warehouse yet.
        return {folder / path.removeprefix(inside) for (path,) in con.execute(query, [inside]).fetchall()}
    return set()


def _warehouse_remembers(raw: Path, settings: Settings) -> bool:
    from queuescope.store.connect import open_warehouse
    from queuescope.store.location import DATABASE

    if not (settings.warehouse / DATABASE).exists():
        return False
    with open_warehouse(settings) as con:
        return (os.path.abspath(raw),) in con.sql("select unnest(raw) from builds where not is_samples").fetchall()
