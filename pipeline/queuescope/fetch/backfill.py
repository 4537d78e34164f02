"""Fetch the days of history that the archive does not hold yet."""

import functools
import itertools
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from queuescope.cli.terminal import progress_bars, say
from queuescope.errors import UserError
from queuescope.fetch.catalog import Catalog
from queuescope.fetch.history import Day, is_saved, save_day
from queuescope.text import counted

EARLIEST = date(2010, 1, 1)  # Well before any catalog kept history. A mistyped year must not flood the server.

_MESSAGES = {
    Day.WHOLE: "Saved the history of {}.",
    Day.PARTIAL: "The history of {} is not yet whole on the server. Saved what there is; the next fetch asks again.",
    Day.WITHHELD: "The server has records of {} but sends no updates. Copy those days from its history folder.",
    Day.ABSENT: "The server has no history for {}.",
}


def days_between(since: date, until: date | None) -> list[date]:
    """The days that have ended, from `since` to `until`."""
    today = datetime.now(UTC).date()
    last = min(until or today, today)
    if not EARLIEST <= since <= last:
        raise UserError(f"The first day to fetch must lie between {EARLIEST} and {last}, not {since}.")
    return [day for offset in range((last - since).days + 1) if (day := since + timedelta(offset)) < today]


def backfill(catalog: Catalog, folder: Path, days: list[date]) -> None:
    """Stop at the first day that fails. The days before it are kept, so the next call resumes there."""
    outcomes: dict[date, Day] = {}
    try:
        with progress_bars() as progress:
            for done, day in enumerate(days):
                progress("Fetching days", done, len(days))
                if not is_saved(folder, day):
                    save = functools.partial(save_day, folder=folder, day=day)
                    outcomes[day] = catalog.ask(f"the history of {day}", save)
    finally:
        for outcome, group in itertools.groupby(days, outcomes.get):
            if outcome:
                say(_MESSAGES[outcome].format(_span(list(group))))


def _span(days: list[date]) -> str:
    return str(days[0]) if len(days) == 1 else f"{days[0]} to {days[-1]} ({counted(len(days), 'day')})"
