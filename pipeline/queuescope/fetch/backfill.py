"""Fetch the days of history that the archive does not hold yet."""

import functools
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from queuescope.errors import UserError
from queuescope.fetch.catalog import Catalog
from queuescope.fetch.history import Day, is_saved, save_day

EARLIEST = date(2010, 1, 1)  # Well before any catalog kept history. A mistyped year must not flood the server.


def days_between(since: date, until: date | None) -> list[date]:
    """The days that have ended, from `since` to `until`."""
    today = datetime.now(UTC).date()
    last = min(until or today, today)
    if not EARLIEST <= since <= last:
        raise UserError(f"The first day to fetch must lie between {EARLIEST} and {last}, not {since}.")
    return [day for offset in range((last - since).days + 1) if (day := since + timedelta(offset)) < today]


def backfill(
    catalog: Catalog, folder: Path, days: list[date], kept: set[Path], progress: Callable[[str, int, int], None]
) -> Iterator[tuple[date, Day]]:
    """Each day that was not saved yet, with what came of it. The days before one that fails are kept."""
    for done, day in enumerate(days):
        progress("Fetching days", done, len(days))
        if not is_saved(folder, day, kept):
            yield day, catalog.ask(f"the history of {day}", functools.partial(save_day, folder=folder, day=day))
