"""Fetch if a catalog is configured, then build. Made for cron: it never falls back on the samples."""

import argparse

from queuescope.cli import build, fetch
from queuescope.cli.terminal import say
from queuescope.config import Settings
from queuescope.errors import ExitCode, UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    build.add_arguments(parser)
    parser.add_argument("--catalog", metavar="URL", help="a URL, or HOST:PORT,HOST:PORT (default: $CATALOG_HOST)")
    fetch.add_request_arguments(parser)


def run(args: argparse.Namespace, settings: Settings) -> int:
    fetch_code = ExitCode.OK
    if fetch.configured_catalog(settings):
        try:
            fetch.run(args, settings)
        except UserError as error:  # Files that came by other routes still deserve their build.
            say(f"queuescope: {error}")
            fetch_code = error.exit_code
    build_code = build.run(args, settings, allow_samples=False)
    return fetch_code or build_code
