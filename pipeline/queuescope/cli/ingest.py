"""Read new and changed raw files into Parquet, then build the tables and run the audits."""

import argparse
import time
from typing import TYPE_CHECKING

from queuescope.cli import options
from queuescope.cli.terminal import progress_bars, say
from queuescope.config import Settings
from queuescope.errors import ExitCode
from queuescope.text import counted

if TYPE_CHECKING:
    from queuescope.building import Summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("raw", nargs="*", type=options.path, metavar="RAW", help="files or folders (default: raw)")
    options.add_warehouse(parser)
    parser.add_argument("--models", type=options.path, metavar="DIR", help="a folder of your own SQL models")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="read the files on this Dask cluster")
    parser.add_argument("--full", action="store_true", help="start over instead of reusing the last build")
    parser.add_argument("--strict", action="store_true", help="exit with 3 if any input was skipped")


def run(args: argparse.Namespace, settings: Settings, *, allow_samples: bool = True, quiet: bool = False) -> int:
    from queuescope.building import ingest

    started = time.monotonic()
    with progress_bars() as progress:
        summary = ingest(settings, progress, allow_samples=allow_samples)
    if not quiet:
        say(f"{_contents(summary)} in {settings.warehouse} ({_changes(summary)}; {time.monotonic() - started:.1f} s).")
    if summary.is_samples:
        say("This is the sample data. Put your own files in raw/, or name them: queuescope build PATH")
    if summary.skipped:
        say(f"{counted(summary.skipped, 'problem')}: some input was skipped. `queuescope status` says where and why.")
    return ExitCode.INPUT_SKIPPED if args.strict and summary.skipped else ExitCode.OK


def _contents(summary: "Summary") -> str:
    found = [counted(summary.runs, "run"), counted(summary.snapshots, "snapshot")]
    if summary.traces:
        found.append(counted(summary.traces, "trace"))
    return f"{', '.join(found)} from {counted(summary.files, 'file')}"


def _changes(summary: "Summary") -> str:
    counts = {"new": summary.files_added, "changed": summary.files_changed, "removed": summary.files_removed}
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "nothing new"
