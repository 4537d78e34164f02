"""Save a catalog's current records into the archive and, with --since, each whole day of its history."""

import argparse
import itertools
import os
import re
from datetime import date

from queuescope.cli import options
from queuescope.cli.terminal import progress_bars, say
from queuescope.config import Settings
from queuescope.errors import ExitCode, UserError
from queuescope.text import counted

_OUTCOMES = {
    "WHOLE": "Saved the history of {}.",
    "PARTIAL": "The history of {} is not yet whole on the server. Saved what there is; the next fetch asks again.",
    "WITHHELD": "The server has records of {} but sends no updates. Copy those days from its history folder.",
    "ABSENT": "The server has no history for {}.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "catalog", nargs="?", metavar="URL", help="a URL, or HOST:PORT,HOST:PORT (default: $CATALOG_HOST)"
    )
    parser.add_argument("--raw", nargs=1, type=options.path, metavar="DIR", help="the archive (default: raw)")
    add_request_arguments(parser)
    options.add_warehouse(parser)


def add_request_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--since", type=options.day, metavar="DATE", help="also fetch history from this UTC day on")
    parser.add_argument("--until", type=options.day, metavar="DATE", help="the last day of it (default: yesterday)")
    parser.add_argument(
        "--timeout", type=options.positive_int, default=30, metavar="SECONDS", help="silence to wait out (default: 30)"
    )
    parser.add_argument(
        "--retries", type=int, choices=range(10), default=2, metavar="N", help="further tries per server (default: 2)"
    )


def configured_catalog(settings: Settings) -> str | None:
    """A settings file that names the archive also says what goes into it, whatever the shell happens to export."""
    return settings.catalog or (None if settings.file_names_raw else os.environ.get("CATALOG_HOST"))


def run(args: argparse.Namespace, settings: Settings, *, quiet: bool = False) -> int:
    from queuescope.fetch.backfill import backfill, days_between
    from queuescope.fetch.catalog import DEFAULT_PORT, Catalog
    from queuescope.fetch.destination import archive_folder, files_kept
    from queuescope.fetch.files import catalog_folder
    from queuescope.fetch.snapshot import save_snapshot

    addresses = configured_catalog(settings)
    if not addresses and settings.file_names_raw:
        raise UserError(
            "Name a catalog: give its URL, or put `catalog` in the settings file. "
            "CATALOG_HOST does not count once that file names `raw`."
        )
    if not addresses:
        raise UserError("Name a catalog: give its URL, set CATALOG_HOST, or put `catalog` in queuescope.toml.")
    if args.until and not settings.since:
        raise UserError("--until needs --since.")
    port = _exported_port() if args.catalog or not settings.file_names_raw else None
    catalog = Catalog(addresses, args.timeout, args.retries, port or DEFAULT_PORT)
    days = days_between(settings.since, args.until) if settings.since else []
    folder = catalog_folder(archive_folder(settings), catalog.url)
    snapshot = save_snapshot(catalog, folder)
    if not quiet:
        say(f"Saved {snapshot}")
    kept = files_kept(folder, settings) if days and not settings.prune else set()
    outcomes: dict[date, str] = {}
    try:
        with progress_bars() as progress:
            for day, outcome in backfill(catalog, folder, days, kept, progress):
                outcomes[day] = outcome.name
    finally:
        if not quiet:  # A day that could not be had is a gap, which the digest tells once and not every night.
            _say_outcomes(days, outcomes)
    return ExitCode.OK


def _exported_port() -> int | None:
    port = os.environ.get("CATALOG_PORT", "").strip()
    if port and not (re.fullmatch("[0-9]{1,5}", port) and 0 < int(port) <= 65_535):
        raise UserError(f"CATALOG_PORT must be a port from 1 to 65535, not {port!r}.")
    return int(port) if port else None


def _say_outcomes(days: list[date], outcomes: dict[date, str]) -> None:
    for outcome, group in itertools.groupby(days, outcomes.get):
        if outcome:
            alike = list(group)
            span = f"{alike[0]} to {alike[-1]} ({counted(len(alike), 'day')})" if alike[1:] else alike[0]
            say(_OUTCOMES[outcome].format(span))
