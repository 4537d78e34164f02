"""Set runs side by side: which finished sooner, where the difference lies, and how the work scales.

Files and folders need no warehouse, and a folder stands for the runs in it.
"""

import argparse

from queuescope.cli import options
from queuescope.cli.terminal import anonymity, say, say_skipped
from queuescope.config import Settings
from queuescope.errors import ExitCode


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "targets", nargs="+", metavar="RUN", help="a log or folder of logs; or a label, a project or the start of an id"
    )
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--output", type=options.path, metavar="FILE", help="also write one HTML page with charts")
    options.add_warehouse(parser)
    options.add_anonymize(parser)


def run(args: argparse.Namespace, settings: Settings) -> int:
    from queuescope.answers.compare import compare, runs_to_compare, write_comparison

    with runs_to_compare(args.targets, settings, with_page=args.output is not None) as chosen:
        answer = compare(chosen)
        is_anonymized = args.output and write_comparison(chosen, settings, args.output)
    say_skipped(answer.skipped)
    print(answer.to_json() if args.format == "json" else answer)
    if args.output:
        say(f"Page: {args.output} ({anonymity(is_anonymized)})")
    return ExitCode.OK
