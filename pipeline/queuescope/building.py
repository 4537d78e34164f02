"""From raw files to a published warehouse. Finding that nothing changed loads neither polars nor DuckDB."""

import contextlib
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.files import sync
from queuescope.store import publish, receipt
from queuescope.store.last_build import LastBuild
from queuescope.store.location import DATABASE, RECEIPT, draft_folder
from queuescope.store.receipt import Receipt
from queuescope.store.roots import Listing, Remembered, survey
from queuescope.store.summary import Progress, Summary, silent

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

__all__ = ["Summary", "ingest", "reading", "temporary_warehouse"]


def ingest(settings: Settings, progress: Progress = silent, *, allow_samples: bool = True) -> Summary:
    """Add what is new in `settings.raw` and the remembered paths to the warehouse, or raise and leave it as it was."""
    started = time.monotonic()
    settings = replace(settings, warehouse=settings.warehouse.resolve())

    def look(remembered: Remembered) -> Listing:
        listing = survey(settings, remembered)
        if listing.is_samples and not allow_samples:
            where = ", ".join(map(str, settings.raw or [settings.default_raw]))
            raise UserError(f"There are only the samples in {where}. Is the disk mounted?")
        return listing

    first_look = None if settings.warehouse.exists() else look(Remembered())  # A mistyped path leaves no folder.
    try:
        with publish.building(settings.warehouse):
            note = receipt.read(settings.warehouse)
            drafted = None if note else _start_draft(settings)
            remembered = note.last.remembered if note else drafted.remembered if drafted else Remembered()
            listing = first_look if first_look and not remembered.roots else look(remembered)
            intact_parts = note.intact_parts(settings.warehouse) if note and not settings.full else set()
            if note and intact_parts == note.stamps.keys() and _still_holds(note, listing, settings):
                return _nothing_new(note, settings.warehouse)

            from concurrent.futures import ThreadPoolExecutor

            from queuescope.store.draft import start_draft

            with ThreadPoolExecutor(1) as beside:  # A large database is copied while the new files are read.
                draft = beside.submit(lambda: drafted or start_draft(settings))
                beside.submit(_sync_early, settings)
                from queuescope.store.update import update

                last = note.last if note and not settings.full else draft.result()
                return update(settings, last, draft.result, listing, intact_parts, progress, started=started)
    except OSError as error:
        raise UserError(f"Cannot build the warehouse in {settings.warehouse}: {error}") from error


def _start_draft(settings: Settings) -> LastBuild:
    from queuescope.store.draft import start_draft

    return start_draft(settings)


def _sync_early(settings: Settings) -> None:
    """Publishing then has only the changes to wait for."""
    with contextlib.suppress(OSError):  # A first build has no copy.
        sync(draft_folder(settings.warehouse) / DATABASE)


def _still_holds(note: Receipt, listing: Listing, settings: Settings) -> bool:
    has_more_to_forget = listing.prune and note.summary.files_missing
    return not has_more_to_forget and note.fingerprint == receipt.fingerprint(listing, settings)


def _nothing_new(note: Receipt, warehouse: Path) -> Summary:
    publish.arrange(warehouse, note.stamps)
    publish.sweep(warehouse)
    (warehouse / RECEIPT).touch()
    return note.summary


@contextlib.contextmanager
def _throwaway(paths: Iterable[Path], settings: Settings) -> Iterator[Settings]:
    with tempfile.TemporaryDirectory(prefix="queuescope-") as folder:
        yield replace(settings, raw=tuple(paths), warehouse=Path(folder).resolve(), scheduler=None, is_throwaway=True)


@contextlib.contextmanager
def reading(paths: Iterable[Path], settings: Settings) -> Iterator[Settings]:
    """The settings of a warehouse of just these files, which is gone afterwards."""
    with _throwaway(paths, settings) as settings:
        ingest(settings)
        yield settings


@contextlib.contextmanager
def temporary_warehouse(paths: Iterable[Path], settings: Settings) -> Iterator["DuckDBPyConnection"]:
    """The tables of just these files, for one question. They are never written out."""
    started = time.monotonic()
    with _throwaway(paths, settings) as settings:
        listing = survey(settings, Remembered())
        from queuescope.store.update import make_draft

        draft_folder(settings.warehouse).mkdir()
        with make_draft(settings, LastBuild(), lambda: None, listing, started=started).con as con:
            yield con.execute("pragma disable_checkpoint_on_shutdown")
