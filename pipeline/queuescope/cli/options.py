"""Options that several commands share, and the types of option values.

An option named after a field of `Settings` has no default here, so that the settings file shows through.
"""

import argparse
from collections.abc import Callable
from typing import TypeVar

from queuescope import values

Value = TypeVar("Value")


def _option_type(read: Callable[[str], Value]) -> Callable[[str], Value]:
    def convert(text: str) -> Value:
        try:
            return read(text)
        except values.BadValue as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


path = _option_type(values.path)
positive_int = _option_type(values.positive_int)
size_in_bytes = _option_type(values.size_in_bytes)
duration_in_seconds = _option_type(values.duration_in_seconds)
day = _option_type(values.day)


def add_warehouse(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--warehouse", type=path, metavar="DIR", help="the warehouse (default: warehouse)")
    parser.add_argument("--site", type=path, metavar="DIR", help="the site (default: reports/site)")
    parser.add_argument(
        "--jobs", type=positive_int, metavar="N", help="things to do at once (default: one per core, at most 8)"
    )
    parser.add_argument("--memory", type=size_in_bytes, metavar="SIZE", help="memory to work within, such as 2GB")


def add_anonymize(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--anonymize",
        action=argparse.BooleanOptionalAction,
        help="show pseudonyms for owners, hosts, projects, categories and file names",
    )
