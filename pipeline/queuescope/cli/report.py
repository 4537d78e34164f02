"""Write the site from the warehouse, or one page as a single file to mail."""

import argparse
import time

from queuescope.cli import options
from queuescope.cli.terminal import anonymity, progress_bars, say, say_skipped
from queuescope.config import Settings
from queuescope.errors import ExitCode, UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_warehouse(parser)
    options.add_anonymize(parser)
    page = parser.add_mutually_exclusive_group()
    page.add_argument("--run", dest="wanted", metavar="RUN", help="write only this run's page: an id, label or path")
    page.add_argument("--owner", metavar="NAME", help="write only this owner's page")
    parser.add_argument("--output", type=options.path, metavar="FILE", help="the single file for --run or --owner")


def run(args: argparse.Namespace, settings: Settings) -> int:
    if (args.wanted is None and args.owner is None) != (args.output is None):
        raise UserError("--output goes with --run or --owner: queuescope report --run RUN --output FILE")
    if args.output is None:
        write_whole_site(settings)
    else:
        _write_single_file(args, settings)
    return ExitCode.OK


def write_whole_site(settings: Settings, quiet: bool = False) -> None:
    started = time.monotonic()
    from queuescope.report import write_site

    with progress_bars() as progress:
        site = write_site(settings, progress)
    if not quiet:
        say(f"Site: {site.index} ({anonymity(site.is_anonymized)}; {time.monotonic() - started:.1f} s)")


def _write_single_file(args: argparse.Namespace, settings: Settings) -> None:
    from queuescope.answers.finding import chosen_runs
    from queuescope.report import write_page
    from queuescope.store.connect import open_warehouse

    if args.owner is None:
        with chosen_runs([args.wanted], settings) as chosen:
            say_skipped(chosen.skipped)
            is_anonymized = write_page(chosen.con, settings, args.output, "run", [chosen.only_run()])
    else:
        with open_warehouse(settings) as con:
            is_anonymized = write_page(con, settings, args.output, "owner", [args.owner])
    say(f"Page: {args.output} ({anonymity(is_anonymized)})")
