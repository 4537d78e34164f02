"""From raw folders to a published warehouse. Finding that nothing changed loads neither polars nor DuckDB."""

import contextlib
import dataclasses
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.sources.scan import Listing, scan
from queuescope.store import publish, receipt
from queuescope.store.summary import Progress, Summary

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

__all__ = ["Summary", "ingest", "temporary_warehouse"]


def ingest(settings: Settings, progress: Progress | None = None, *, allow_samples: bool = True) -> Summary:
    """Make the warehouse mirror `settings.raw`, or raise and leave it as it was."""
    started = time.monotonic()
    settings = dataclasses.replace(
        settings, raw=settings.raw or (settings.default_raw,), warehouse=settings.warehouse.resolve()
    )
    listing = scan(settings.raw, outputs=(settings.warehouse, settings.site))
    if listing.is_samples and not allow_samples:
        raise UserError(f"There are only the samples in {', '.join(map(str, settings.raw))}. Is the disk mounted?")
    try:
        with publish.locked(settings.warehouse):
            return _update(settings, listing, progress or (lambda label, done, total: None), started)
    except OSError as error:
        raise UserError(f"Cannot build the warehouse in {settings.warehouse}: {error}") from error


def _update(settings: Settings, listing: Listing, progress: Progress, started: float) -> Summary:
    draft = publish.draft_folder(settings.warehouse)
    shutil.rmtree(draft, ignore_errors=True)
    fingerprint = receipt.fingerprint(listing, settings)
    if not settings.full and (summary := receipt.redeem(settings.warehouse, fingerprint)):
        return summary

    from queuescope.store.update import build

    draft.mkdir()
    try:
        return build(settings, listing, fingerprint, progress, started)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextlib.contextmanager
def temporary_warehouse(paths: Iterable[Path], settings: Settings) -> Iterator["DuckDBPyConnection"]:
    """A connection to a warehouse of just these files, which is gone afterwards."""
    from queuescope.store.connect import open_warehouse

    with tempfile.TemporaryDirectory(prefix="queuescope-") as folder:
        settings = dataclasses.replace(settings, raw=tuple(paths), warehouse=Path(folder), scheduler=None)
        ingest(settings)
        with open_warehouse(settings) as connection:
            yield connection
