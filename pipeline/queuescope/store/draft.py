"""The copy of the database on which a build works. The original may be locked by an analyst's session."""

import contextlib
import shutil
from dataclasses import replace
from pathlib import Path

import duckdb

from queuescope import threads
from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.store import ledger
from queuescope.store.engine import connect_to_draft
from queuescope.store.last_build import LastBuild, Part
from queuescope.store.location import DATABASE, FORMAT, LOG, draft_folder, identity, parts_on_disk
from queuescope.store.sessions import set_log_aside


def copy_database(warehouse: Path, folder: Path) -> Path:
    """With its log, which holds what a session that is still open has written."""
    copied = identity(warehouse / DATABASE)
    shutil.copyfile(warehouse / DATABASE, folder / DATABASE)
    with contextlib.suppress(FileNotFoundError):
        shutil.copyfile(warehouse / LOG, folder / LOG)
        if _has_foreign_log(folder / DATABASE):
            (folder / LOG).unlink()
            if identity(warehouse / DATABASE) == copied:
                with contextlib.suppress(OSError):  # Only stock DuckDB needs it out of the way.
                    set_log_aside(warehouse)
    return folder / DATABASE


def _has_foreign_log(database: Path) -> bool:
    """A session that outlives a build logs its writes beside the new database, which DuckDB then refuses to open."""
    try:
        duckdb.connect(database, read_only=True, config={**threads.duckdb_options(1)}).close()
    except duckdb.IOException as error:
        return "WAL" in str(error)
    return False


def refuse_later_format(store_format: object, warehouse: Path) -> None:
    if not isinstance(store_format, int) or store_format > FORMAT:
        raise UserError(f"{warehouse} has format {store_format}, and this release knows {FORMAT}. Upgrade queuescope.")


def start_draft(settings: Settings) -> LastBuild:
    """Copy the database. If there is none, the parts that are there are taken up: they may be all that is left."""
    warehouse = settings.warehouse
    database, folder = warehouse / DATABASE, draft_folder(warehouse)
    if database.exists():
        copied = identity(database)
        try:
            return replace(_read(copy_database(warehouse, folder), settings), database=copied)
        except (duckdb.Error, ValueError):
            if not parts_on_disk(warehouse):
                raise UserError(
                    f"{database} was not built by queuescope. Move it, or choose another --warehouse."
                ) from None
            if not settings.full:
                raise UserError(f"{database} is damaged. Build it again with --full.") from None
        # It may hold a user's tables, which somebody could still save.
        shutil.move(folder / DATABASE, warehouse / f"{DATABASE}.damaged")
        (folder / LOG).unlink(missing_ok=True)
    return LastBuild(parts=[Part(name) for name in sorted(parts_on_disk(warehouse))])


def _read(draft: Path, settings: Settings) -> LastBuild:
    with connect_to_draft(draft, settings) as con:
        store_format = ledger.facts(con)["store_format"]
        refuse_later_format(store_format, settings.warehouse)
        if store_format == FORMAT:
            return ledger.read_last_build(con)
        from queuescope.store.migrations import read_format_1

        return read_format_1(con)
