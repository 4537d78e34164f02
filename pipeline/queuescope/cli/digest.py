"""Print whom to contact, what changed and the gaps in the data, ready to mail, or a message to one owner."""

import argparse

from queuescope.cli import options
from queuescope.config import Settings
from queuescope.errors import ExitCode


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--since",
        dest="period_s",  # The setting `since` is the first day to fetch.
        type=options.duration_in_seconds,
        default="7d",
        metavar="DURATION",
        help="how far back from the archive's end to look, such as 36h or 4w (default: 7d)",
    )
    parser.add_argument("--owner", metavar="NAME", help="write to this person, about their runs alone")
    parser.add_argument("--format", choices=["text", "markdown", "json"], default="text")
    options.add_anonymize(parser)
    options.add_warehouse(parser)


def run(args: argparse.Namespace, settings: Settings) -> int:
    from queuescope.answers.digest import digest
    from queuescope.store.connect import open_warehouse

    with open_warehouse(settings) as con:
        found = digest(con, settings, args.period_s, args.owner)
    print({"text": found.__repr__, "markdown": found.to_markdown, "json": found.to_json}[args.format]())
    return ExitCode.OK
