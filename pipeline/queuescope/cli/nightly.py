"""Fetch if a catalog is configured, then build. Made for cron: it never falls back on the samples."""

import argparse
import sys

from queuescope.cli import build, fetch
from queuescope.cli.terminal import say
from queuescope.config import Settings
from queuescope.errors import ExitCode, UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    build.add_arguments(parser)
    parser.add_argument("--catalog", metavar="URL", help="a URL, or HOST:PORT,HOST:PORT (default: $CATALOG_HOST)")
    fetch.add_request_arguments(parser)
    parser.add_argument(
        "--digest",
        action=argparse.BooleanOptionalAction,
        help="print the digest if something new needs attention, and otherwise nothing but trouble",
    )


def run(args: argparse.Namespace, settings: Settings) -> int:
    quiet = settings.digest and not sys.stderr.isatty()  # Cron mails whatever is printed.
    fetch_code = ExitCode.OK
    if fetch.configured_catalog(settings):
        try:
            fetch.run(args, settings, quiet=quiet)
        except UserError as error:  # Files that came by other routes still deserve their build.
            say(f"queuescope: {error}")
            fetch_code = error.exit_code
    build_code = build.run(args, settings, allow_samples=False, quiet=quiet)
    if settings.digest:
        _tell_news(settings)
    return fetch_code or build_code


def _tell_news(settings: Settings) -> None:
    from queuescope.answers.digest import news
    from queuescope.store.connect import open_warehouse

    with open_warehouse(settings) as con:
        found = news(con, settings)
    if found.digest:
        print(found.digest, flush=True)
    found.remember()
