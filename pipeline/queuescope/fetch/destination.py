"""Choose the folder that a fetch adds to."""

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
    if not has_data and _warehouse_mirrors(raw, settings):
        raise UserError(
            f"{raw} is empty, but {settings.warehouse} was built from files there. Is the disk mounted? "
            "To start afresh, remove the warehouse."
        )
    return raw


def _warehouse_mirrors(raw: Path, settings: Settings) -> bool:
    from queuescope.store.connect import open_warehouse
    from queuescope.store.location import DATABASE

    if not (settings.warehouse / DATABASE).exists():
        return False
    with open_warehouse(settings) as con:
        return (os.path.abspath(raw),) in con.sql("select unnest(raw) from builds where not is_samples").fetchall()
