"""Print a run's figures and findings, short enough to paste into a ticket. A file or folder needs no warehouse."""

import argparse

from queuescope.cli import options
from queuescope.cli.terminal import say_skipped
from queuescope.config import Settings
from queuescope.errors import ExitCode


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="RUN", help="a log or folder of logs; or a label, or the start of an id")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--run", dest="wanted", metavar="LABEL", help="of the runs in a file or folder, only this one")
    which.add_argument("--all", action="store_true", help="every run in full, however many there are")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    options.add_warehouse(parser)


def run(args: argparse.Namespace, settings: Settings) -> int:
    from queuescope.answers.explain import TABLES, explain
    from queuescope.answers.finding import chosen_runs

    with chosen_runs([args.target], settings, TABLES) as chosen:
        answer = explain(chosen if args.wanted is None else chosen.narrowed(args.wanted), in_full=args.all)
    say_skipped(answer.skipped)
    print(answer.to_json() if args.format == "json" else answer)
    return ExitCode.OK
