"""Bring the warehouse up to date with the raw files, then write the site."""

import argparse

from queuescope.cli import ingest, options, report
from queuescope.config import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    ingest.add_arguments(parser)
    options.add_anonymize(parser)


def run(args: argparse.Namespace, settings: Settings, *, allow_samples: bool = True, quiet: bool = False) -> int:
    code = ingest.run(args, settings, allow_samples=allow_samples, quiet=quiet)
    report.write_whole_site(settings, quiet=quiet)
    return code
