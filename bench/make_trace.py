"""Write a synthetic SLS trace of any size: about 160 bytes a task, on a cluster that is kept nearly full."""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

NODES = 100
# A job holds about 3.5 million MB-seconds, so this rate asks for nine tenths of the cluster's memory.
MEAN_ARRIVAL_GAP_MS = 4000


def jobs(tasks: int, seed: int) -> Iterator[dict[str, Any]]:
    rng = random.Random(seed)
    number = now_ms = 0
    while tasks:
        size = min(tasks, 1 + int(rng.lognormvariate(3.2, 1.2)))
        reduces = size // 5 if rng.random() < 0.6 else 0
        yield {
            "am.type": "mapreduce",
            "job.start.ms": now_ms,
            "job.queue.name": f"queue_{rng.randrange(4)}",
            "job.id": f"job_{number}",
            "job.user": f"user_{int(rng.paretovariate(1)) % 40}",
            "job.tasks": [*_phase(rng, "map", size - reduces), *_phase(rng, "reduce", reduces)],
        }
        tasks, number, now_ms = tasks - size, number + 1, now_ms + int(rng.expovariate(1 / MEAN_ARRIVAL_GAP_MS))


def _phase(rng: random.Random, kind: str, size: int) -> Iterator[dict[str, Any]]:
    memory_mb, usual_ms = rng.choice([1024, 1024, 1536, 2048, 3072, 4096]), rng.lognormvariate(10, 0.8)
    for _ in range(size):
        yield {
            "container.host": f"/rack0/node{rng.randrange(NODES)}",
            "container.duration.ms": 1 + int(usual_ms * rng.lognormvariate(0, 0.3)),
            "container.memory-mb": memory_mb,
            "container.priority": 20 if kind == "map" else 10,
            "container.type": kind,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the file to write")
    parser.add_argument("--tasks", type=int, default=250_000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    args.output.parent.mkdir(parents=True, exist_ok=True)
    with args.output.open("w") as output:
        print(json.dumps({"num.nodes": NODES, "num.racks": 1}), file=output)
        for job in jobs(args.tasks, args.seed):
            print(json.dumps(job), file=output)


if __name__ == "__main__":
    main()
