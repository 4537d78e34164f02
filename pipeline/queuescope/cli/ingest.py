"""Read new and changed raw files into the warehouse, then build the tables and run the audits.

A build adds. It also looks at every path that earlier builds were given, and a file that is gone keeps its rows.
"""

import argparse
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from queuescope.cli import options
from queuescope.cli.terminal import progress_bars, say
from queuescope.config import Settings
from queuescope.errors import ExitCode
from queuescope.text import counted

if TYPE_CHECKING:
    from queuescope.building import Summary

_MOST_LISTED = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("raw", nargs="*", type=options.path, metavar="RAW", help="files or folders (default: raw)")
    options.add_warehouse(parser)
    parser.add_argument("--exclude", action="append", metavar="GLOB", help="leave out these files; may be repeated")
    parser.add_argument(
        "--prune", action=argparse.BooleanOptionalAction, help="forget what is not named or no longer there"
    )
    parser.add_argument("--models", type=options.path, metavar="DIR", help="a folder of your own SQL models")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="read the files on this Dask cluster")
    parser.add_argument("--full", action="store_true", help="read every file that is still there again")
    parser.add_argument("--strict", action="store_true", help="exit with 3 if any input was skipped")


def run(args: argparse.Namespace, settings: Settings, *, allow_samples: bool = True, quiet: bool = False) -> int:
    """A `quiet` run speaks only of new trouble, so that cron has something to mail only then."""
    from queuescope.building import ingest

    started = time.monotonic()
    with progress_bars() as progress:
        summary = ingest(settings, progress, allow_samples=allow_samples)
    if not quiet:
        say(f"{_contents(summary)} in {settings.warehouse} ({_changes(summary)}; {time.monotonic() - started:.1f} s).")
        if summary.is_samples:
            say("This is the sample data. Put your own files in raw/, or name them: queuescope build PATH")
        if summary.files_missing:
            say(f"{counted(summary.files_missing, 'file')} missing: gone or unreadable, with all rows kept.")
    if summary.skipped and (summary.has_new_skips or args.strict or not quiet):
        say(f"{counted(summary.skipped, 'problem')}: some input was skipped. `queuescope status` says where and why.")
    for line in (*summary.notes, *_vanished(summary.vanished, settings)):
        say(line)
    if summary.vanished:
        return ExitCode.PATH_VANISHED
    return ExitCode.INPUT_SKIPPED if args.strict and summary.skipped else ExitCode.OK


def _contents(summary: "Summary") -> str:
    found = [counted(summary.runs, "run"), counted(summary.snapshots, "snapshot")]
    if summary.traces:
        found.append(counted(summary.traces, "trace"))
    return f"{', '.join(found)} from {counted(summary.files, 'file')}"


def _changes(summary: "Summary") -> str:
    counts = {
        "new": summary.files_added,
        "changed": summary.files_changed,
        "read again": summary.files_read_again,
        "moved": summary.files_moved,
        "removed": summary.files_removed,
    }
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "nothing new"


def _vanished(paths: list[str], settings: Settings) -> Iterator[str]:
    for path in paths[:_MOST_LISTED]:
        yield f"queuescope: {path} is gone or empty. Its data is kept. Is the disk mounted?"
    if rest := paths[_MOST_LISTED:]:
        yield f"queuescope: and so {'is' if len(rest) == 1 else 'are'} {counted(len(rest), 'more path')}."
    if paths:
        also = ", and take it out of `raw` if the settings file names it" if settings.file_names_raw else ""
        yield f"To keep the data and stop looking there, build once with --exclude PATH{also}."
