"""Make a warehouse usable without looking at any raw file: after a move, or when another release wrote it."""

import atexit
import os
import shutil
import tempfile
import time
import warnings
from dataclasses import replace
from pathlib import Path

from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.quoting import quote_text
from queuescope.sources.scan import stored_path
from queuescope.store import publish, tables
from queuescope.store.draft import copy_database, start_draft
from queuescope.store.engine import connect_to_draft
from queuescope.store.location import CURRENT, DATABASE, draft_folder, parts_on_disk
from queuescope.store.update import update


def refreshed(settings: Settings, is_this_release: bool) -> Path:
    """The database, mended in place or, if that is not allowed, in a stand-in that lasts as long as the process."""
    warehouse = settings.warehouse.resolve()
    settings = replace(settings, full=False, only=())
    try:
        try:
            return _refresh(replace(settings, warehouse=warehouse), is_this_release)
        except (publish.Busy, OSError):
            return _refresh(replace(settings, warehouse=_stand_in(warehouse)), is_this_release)
    except OSError as error:
        raise UserError(f"Cannot open the warehouse in {settings.warehouse}: {error}") from error


def _refresh(settings: Settings, is_this_release: bool) -> Path:
    warehouse, started = settings.warehouse, time.monotonic()
    with publish.building(warehouse):
        last = start_draft(settings)
        if not is_this_release:
            for note in update(settings, last, lambda: last, started=started).notes:
                warnings.warn(note, stacklevel=1)
            return warehouse / DATABASE
        names = [part.name for part in last.parts]
        with connect_to_draft(draft_folder(warehouse) / DATABASE, settings) as con:
            for table in tables.stored_tables(warehouse, names):
                table.create_view(con)
            con.execute(f"update builds set folder = {quote_text(stored_path(str(warehouse)))}; checkpoint")
        publish.publish(warehouse, names, last.database)
    return warehouse / DATABASE


def _stand_in(warehouse: Path) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="queuescope-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy_database(warehouse, folder)
    for name in parts_on_disk(warehouse):
        (folder / CURRENT / name).parent.mkdir(parents=True, exist_ok=True)
        os.symlink(warehouse / CURRENT / name, folder / CURRENT / name)
    return folder
