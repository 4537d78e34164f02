"""Save a catalog's current records into the archive and, with --since, each whole day of its history."""

import argparse
import os

from queuescope.cli import options
from queuescope.cli.terminal import say
from queuescope.config import Settings
from queuescope.errors import ExitCode, UserError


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
    return settings.catalog or os.environ.get("CATALOG_HOST")


def run(args: argparse.Namespace, settings: Settings) -> int:
    from queuescope.fetch.backfill import backfill, days_between
    from queuescope.fetch.catalog import Catalog
    from queuescope.fetch.destination import archive_folder
    from queuescope.fetch.files import catalog_folder
    from queuescope.fetch.snapshot import save_snapshot

    addresses = configured_catalog(settings)
    if not addresses:
        raise UserError("Name a catalog: give its URL, set CATALOG_HOST, or put `catalog` in queuescope.toml.")
    if args.until and not settings.since:
        raise UserError("--until needs --since.")
    catalog = Catalog(addresses, args.timeout, args.retries)
    days = days_between(settings.since, args.until) if settings.since else []
    folder = catalog_folder(archive_folder(settings), catalog.url)
    say(f"Saved {save_snapshot(catalog, folder)}")
    backfill(catalog, folder, days)
    return ExitCode.OK
