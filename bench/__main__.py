"""Time whole queuescope processes beside their peers, and print a Markdown table. Exits 1 if a Must is missed."""

import argparse
import os
import platform
import socket
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil

from bench.archives import BENCH, Archives
from bench.cases import CASES, USUAL
from bench.measure import MissingPeer, Unmeasured
from bench.results import HEADER, MISSED, Row, markdown
from bench.workbench import Workbench


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m bench",
        description=__doc__,
        epilog="cases:\n" + "\n".join(f"  {name:14}{case.__doc__}" for name, case in CASES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("cases", nargs="*", metavar="CASE", default=[case.__name__ for case in USUAL])
    parser.add_argument("--seed", type=int, default=1, help="of the generated inputs (default: 1)")
    parser.add_argument("--scale", type=float, default=1, help="multiplies their sizes; the targets are meant for 1")
    parser.add_argument("--cache", type=Path, default=BENCH / "cache", help="keeps them (default: bench/cache)")
    args = parser.parse_args()
    if unknown := [name for name in args.cases if name not in CASES]:
        parser.error(f"no case named {unknown[0]}; choose from {', '.join(CASES)}")
    if not args.scale >= 0.001:
        parser.error("--scale must be at least 0.001")
    return args


def rows_of(name: str, bench: Workbench) -> Iterator[Row]:
    try:
        yield from CASES[name](bench)
    except Unmeasured as error:
        verdict = "skipped" if isinstance(error, MissingPeer) else MISSED
        yield Row(f"Case `{name}`", result=str(error), verdict=verdict)


def main() -> int:
    args = parse_arguments()
    cache = args.cache.absolute()
    cache.mkdir(parents=True, exist_ok=True)
    machine = f"{os.cpu_count()} cores, {psutil.virtual_memory().total / 1e9:.0f} GB, {platform.system()}"
    print(f"{machine}, Python {platform.python_version()}; seed {args.seed}, scale {args.scale:g}.")
    print("Each figure is a whole process with its children: best wall time, highest peak of memory.\n")
    print(markdown(HEADER), markdown(["---"] * len(HEADER)), sep="\n", flush=True)
    verdicts = set()
    with tempfile.TemporaryDirectory(dir=cache) as scratch, socket.socket(type=socket.SOCK_DGRAM) as sink:
        # Left to their defaults, the CCTools programs use a public catalog and the local time zone.
        sink.bind(("127.0.0.1", 0))
        os.environ.update(CATALOG_HOST=f"127.0.0.1:{sink.getsockname()[1]}", TZ="UTC")
        bench = Workbench(Archives(cache, args.seed), Path(scratch), args.scale)
        for name in args.cases:
            for row in rows_of(name, bench):
                print(markdown(row), flush=True)
                verdicts.add(row.verdict)
    return int(MISSED in verdicts)


if __name__ == "__main__":
    sys.exit(main())
