"""Print a run's figures and findings, short enough to paste into a ticket. A file needs no warehouse."""

import argparse

from queuescope.cli import options
from queuescope.config import Settings
from queuescope.errors import ExitCode


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="RUN_ID|FILE", help="a run of the warehouse, or a file such as a log")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    options.add_warehouse(parser)


def run(args: argparse.Namespace, settings: Settings) -> int:
    from queuescope.answers.explain import explain

    print(explain(args.target, settings, args.format).rstrip("\n"))
    return ExitCode.OK
