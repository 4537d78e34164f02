"""Write an archive of an unusual shape, to show up work that grows faster than its input."""

import argparse
import json
import random
from pathlib import Path

from bench.make_archive import COUNTERS, GAUGES, MICROS, Manager

START = 1_734_652_800
RUNS_PER_FILE = 1000


def long_run(rng: random.Random, rows: int, folder: Path) -> None:
    """One performance log, with a row a second."""
    manager = Manager(rng, 0, START)
    names = GAUGES + COUNTERS
    with (folder / "long.wqlog").open("w") as log:
        print("# timestamp", *names, file=log)
        for now in range(START + 1, START + 1 + rows):
            manager.step(now)
            print(now * MICROS, *(manager.record[name] for name in names), file=log)


def lone_snapshots(rng: random.Random, runs: int, folder: Path) -> None:
    """Runs that were each seen once, ten minutes after they started."""
    for first in range(0, runs, RUNS_PER_FILE):
        records = []
        for number in range(first, min(runs, first + RUNS_PER_FILE)):
            manager = Manager(rng, number % 500, START + 60 * number)
            manager.step(manager.start + 600)
            records.append(json.dumps(manager.record))
        (folder / f"{first}.json").write_text("[\n" + ",\n".join(records) + "\n]\n")


def many_categories(rng: random.Random, categories: int, folder: Path) -> None:
    """One record with this many categories."""
    manager = Manager(rng, 0, START)
    manager.step(START + 600)
    (entry,) = manager.record["categories"]
    entries = [entry | {"category": f"step-{number}"} for number in range(categories)]
    (folder / "query.json").write_text(json.dumps([manager.record | {"categories": entries}]))


SHAPES = {shape.__name__: shape for shape in (long_run, lone_snapshots, many_categories)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder to write")
    parser.add_argument("--shape", choices=SHAPES, required=True)
    parser.add_argument("--size", type=int, required=True, help="rows, runs or categories")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    args.output.mkdir(parents=True)
    SHAPES[args.shape](random.Random(args.seed), args.size, args.output)


if __name__ == "__main__":
    main()
