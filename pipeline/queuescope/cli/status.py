"""Show what the warehouse holds, how fresh it is, its gaps and problems, and the last build."""

import argparse

from queuescope.cli import options
from queuescope.cli.terminal import say
from queuescope.config import Settings
from queuescope.errors import ExitCode


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument(
        "--max-age",
        type=options.duration_in_seconds,
        metavar="AGE",
        help="exit with 4 if the newest data is older than this, such as 36h",
    )
    options.add_warehouse(parser)


def run(args: argparse.Namespace, settings: Settings) -> int:
    from queuescope.answers.status import as_json, as_text, read_status, staleness

    status = read_status(settings)
    print(as_json(status) if args.format == "json" else as_text(status))
    if args.max_age and (complaint := staleness(status, args.max_age)):
        say(f"queuescope: {complaint}")
        return ExitCode.STALE
    return ExitCode.OK
