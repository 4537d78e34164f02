"""Write the site from the warehouse, or one run's page as a single file to mail."""

import argparse
import time

from queuescope.cli import options
from queuescope.cli.terminal import progress_bars, say
from queuescope.config import Settings
from queuescope.errors import ExitCode, UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_warehouse(parser)
    options.add_anonymize(parser)
    parser.add_argument("--run", dest="run_id", metavar="RUN_ID", help="write only this run's page, to --output")
    parser.add_argument("--output", type=options.path, metavar="FILE", help="the self-contained page for --run")


def run(args: argparse.Namespace, settings: Settings) -> int:
    if (args.run_id is None) != (args.output is None):
        raise UserError("--run and --output go together: queuescope report --run RUN_ID --output FILE")
    if args.run_id is None:
        write_whole_site(settings)
    else:
        from queuescope.report import write_run_page

        write_run_page(settings, args.run_id, args.output)
        say(f"Page: {args.output}")
    return ExitCode.OK


def write_whole_site(settings: Settings) -> None:
    started = time.monotonic()
    from queuescope.report import write_site

    with progress_bars() as progress:
        write_site(settings, progress)
    say(f"Site: {settings.site / 'index.html'} ({time.monotonic() - started:.1f} s)")
