#!/usr/bin/env python3
"""Write a synthetic catalog archive of any size, in any raw format, with the right answers beside it.

    make_archive.py OUT --format history --days 30 --managers 30 --seed 1

OUT/raw/ holds the archive. OUT/truth.csv holds one row per manager run, with the last
counters that the archive shows for it and how many distinct snapshots it has. The same
seed gives the same runs in every format. Standard library only.

Formats:
  history  DeltaDB: YEAR/DAY.log and DAY.ckpt, one update a minute, with chirp servers mixed in
  tables   one `| key | value |` file per snapshot, every --every seconds
  json     one query.json dump of the whole catalog, every --every seconds
  text     the same as query.text
  perf     one performance log per run, one row a minute
"""

import argparse
import csv
import json
import random
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

Record = dict[str, Any]
DAY = 86_400
MICROS = 1_000_000
EXPIRY = 1_800
PROJECTS = ["forcebalance", "dihedral", "topeft", "blast", "lobster", "awe", "coffea", "bwa", "hecil", "shrimp"]
TRUTH = """
    tasks_done tasks_failed time_polling time_workers_execute time_workers_execute_good bytes_sent bytes_received
""".split()
COUNTERS = """
    workers_joined workers_removed workers_released workers_idled_out workers_lost tasks_submitted tasks_dispatched
    tasks_done tasks_failed tasks_cancelled tasks_exhausted_attempts time_send time_receive time_send_good
    time_receive_good time_status_msgs time_internal time_polling time_application time_workers_execute
    time_workers_execute_good time_workers_execute_exhaustion bytes_sent bytes_received
""".split()
GAUGES = """
    workers_connected workers_init workers_idle workers_busy workers_able tasks_waiting tasks_on_workers
    tasks_running tasks_with_results capacity_tasks capacity_cores capacity_memory capacity_disk
    capacity_instantaneous capacity_weighted
""".split()
RESOURCES = [
    f"{r}_{s}"
    for r in ("workers", "cores", "memory", "disk", "gpus")
    for s in ("inuse", "total", "smallest", "largest")
]
PERF_NAMES = {
    f"{new}_{r}": f"{r}_{old}"
    for new, old in (("total", "total"), ("committed", "inuse"))
    for r in ("cores", "memory", "disk")
}


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


class Manager:
    """One run of a manager on one host and port. A later run in the same slot may reuse both."""

    def __init__(self, rng: random.Random, slot: int, start: int) -> None:
        self.rng = rng
        self.start = start
        self.end = start + 60 + int(min(rng.lognormvariate(9.2, 1.5), 40 * DAY))
        self.pool = max(1, int(rng.lognormvariate(3, 1.3)))
        self.cores = rng.choice([1, 1, 4, 8])
        self.task_seconds = rng.lognormvariate(5, 1.5)
        self.failure = rng.choice([0, 0, 0, 0.01, 0.05, 0.6])
        self.task_bytes = int(rng.lognormvariate(12, 2))
        self.owed = 0.0
        self.seen = 0
        address, owner, vine = f"10.{slot // 250}.{slot % 250}.7", f"user{slot % 23:02}", rng.random() < 0.3
        self.record: Record = {
            "name": f"node{slot}.site{slot % 7}.example.edu",
            "address": address,
            "port": 9000 + rng.randrange(3),
            "type": "vine_manager" if vine else "wq_master",
            "project": f"{rng.choice(PROJECTS)}-{slot % 5}",
            "owner": owner,
            "working_dir": f"/home/{owner}/run{rng.randrange(10**5)}",
            "priority": 0,
            "version": "7.11.1 FINAL" if vine else rng.choice(["7.0.0", "7.3.3 FINAL", "7.8.2 FINAL"]),
            "starttime": start,
            "time_when_started": start * MICROS + rng.randrange(MICROS),
            "lastheardfrom": start,
            "manager_preferred_connection": "by_ip",
            "manager_load": 0,
            "tasks_left": 0,
            "workers": 0,
            "tasks_complete": 0,
            "network_interfaces": [{"family": "AF_INET", "host": address, "interface": "eth0"}],
            "categories": [],
            "workers_slow" if vine else "workers_fast_aborted": 0,
            **{f"tasks_total_{r}": 0 for r in ("cores", "memory", "disk", "gpus")},
            **dict.fromkeys(COUNTERS + GAUGES + RESOURCES, 0),
        }
        self.key = f"{address}:{self.record['port']}:{self.record['name']}"

    def step(self, now: int) -> None:
        rng, r = self.rng, dict(self.record)
        seconds = now - r["lastheardfrom"]
        lost = int(r["workers"] > 0 and rng.random() < 0.03)
        joined = min(self.pool - r["workers"] + lost, rng.randrange(5))
        workers = r["workers"] + joined - lost
        busy = workers if rng.random() < 0.9 else rng.randrange(workers + 1)
        self.owed += busy * seconds / self.task_seconds
        done, self.owed = int(self.owed), self.owed % 1
        failed = min(done, int(done * self.failure + rng.random())) if self.failure else 0
        each = int(self.task_seconds * MICROS * rng.uniform(0.9, 1.1))
        send = min(done * (500 + self.task_bytes // 100), seconds * MICROS // 2) + rng.randrange(900)
        rest = [rng.randrange(200, 9_000) for _ in range(4)]
        gained = {
            "workers_joined": joined,
            "workers_lost": lost,
            "workers_removed": lost,
            "tasks_done": done,
            "tasks_complete": done,
            "tasks_failed": failed,
            "time_send": send,
            "time_receive": rest[0],
            "time_status_msgs": rest[1],
            "time_internal": rest[2],
            "time_application": rest[3],
            "time_polling": seconds * MICROS - send - sum(rest),
            "time_workers_execute": done * each,
            "time_workers_execute_good": (done - failed) * each,
            "bytes_sent": done * self.task_bytes,
            "bytes_received": (done - failed) * rng.randrange(1 + self.task_bytes // 8),
        }
        for name, amount in gained.items():
            r[name] += amount
        waiting = max(0, r["tasks_waiting"] - done) or rng.randrange(2000) * (rng.random() < 0.3)
        r.update(
            lastheardfrom=now,
            workers=workers,
            workers_connected=workers,
            workers_able=workers,
            workers_total=workers,
            workers_busy=busy,
            workers_idle=workers - busy,
            tasks_running=busy,
            tasks_on_workers=busy,
            tasks_waiting=waiting,
            tasks_dispatched=max(r["tasks_dispatched"], r["tasks_done"] + busy + r["workers_lost"]),
            tasks_submitted=max(r["tasks_submitted"], r["tasks_done"] + busy + waiting),
            cores_total=workers * self.cores,
            cores_inuse=busy * self.cores,
            cores_largest=self.cores,
            memory_total=workers * 16_000,
            memory_inuse=busy * 16_000,
            memory_largest=16_000,
            disk_total=workers * 90_000,
            disk_inuse=busy * 90_000,
            disk_largest=90_000,
            tasks_total_cores=(busy + waiting) * self.cores,
        )
        if done:
            capacity = max(10, each * done // send)
            r.update(
                capacity_tasks=capacity,
                capacity_cores=capacity * self.cores,
                capacity_weighted=capacity + rng.randrange(99),
            )
        r["categories"] = [
            {
                "max_allocation_count": waiting + busy,
                "first_allocation_count": 0,
                "workers_able": workers,
                "tasks_cancelled": 0,
                "tasks_failed": r["tasks_failed"],
                "tasks_done": r["tasks_done"] - r["tasks_failed"],
                "tasks_dispatched": 0,
                "tasks_on_workers": busy,
                "tasks_running": busy,
                "tasks_waiting": waiting,
                "category": "default",
            }
        ]
        self.record = r


def updates(args: argparse.Namespace) -> Iterator[tuple[int, Manager]]:
    """Every update that reaches the catalog, in time order."""
    rngs = [random.Random(f"{args.seed}/{slot}") for slot in range(args.managers)]
    phases = sorted((slot * 7 % 60, slot) for slot in range(args.managers))
    slots = {slot: Manager(rngs[slot], slot, args.start + phase) for phase, slot in phases}
    for minute in range(args.start, args.start + int(args.days * DAY), 60):
        for phase, slot in phases:
            now, manager = minute + phase, slots[slot]
            if now > manager.end:
                manager = slots[slot] = Manager(rngs[slot], slot, now + 60 * rngs[slot].choice([0, 2, 45]))
            if now > manager.start:
                manager.step(now)
            if now >= manager.start:
                yield now, manager


def write_history(args: argparse.Namespace, raw: Path) -> Iterator[Manager]:
    rng, live, heard = random.Random(args.seed), dict[str, Record](), dict[str, int]()
    log: TextIO | None = None
    day = clock = swept = 0

    def put(key: str, record: Record, now: int) -> None:
        assert log
        old, live[key], heard[key] = live.get(key), record, now
        if old is None:
            log.write(f"C {key} {compact(record)}\n")
            return
        log.writelines(f"R {key} {name}\n" for name in sorted(old.keys() - record.keys()))
        changed = {k: v for k, v in record.items() if k != "lastheardfrom" and old.get(k) != v}
        log.write(f"M {key} {compact(changed)}\n")

    for now, manager in updates(args):
        if now // DAY != day:
            day, date = now // DAY, time.gmtime(now)
            stem = raw / str(date.tm_year) / str(date.tm_yday - 1)
            stem.parent.mkdir(exist_ok=True)
            # Like the real server's, the checkpoint already holds the day's first update.
            body = ",\n".join(f'"{k}":\n{compact(r)}' for k, r in {**live, manager.key: manager.record}.items())
            stem.with_suffix(".ckpt").write_text(f"{{\n{body}}}\n")
            if log:
                log.close()
            log = stem.with_suffix(".log").open("w")
            log.write(f"T {now}\n")
        elif log and now != clock:
            log.write(f"t {now - clock}\n")
        clock = now
        put(manager.key, manager.record, now)
        yield manager
        if log and now - swept >= 60:
            swept = now
            for n in range(now // 60 % 5, 2 * args.managers, 5):
                put(
                    f"10.200.{n // 250}.{n % 250}:9094:disk{n}.example.edu",
                    {
                        "name": f"disk{n}.example.edu",
                        "lastheardfrom": now,
                        "address": f"10.200.{n // 250}.{n % 250}",
                        "port": 9094,
                        "type": "chirp",
                        "owner": "storage",
                        "version": "7.3.3",
                        "starttime": args.start,
                        "total": 4 * 10**12,
                        "avail": rng.randrange(4 * 10**12),
                        "load1": round(rng.random() * 8, 2),
                        "memory_avail": rng.randrange(10**10),
                    },
                    now,
                )
            for key in [key for key, at in heard.items() if now - at > EXPIRY]:
                del live[key], heard[key]
                log.write(f"D {key}\n")
    if log:
        log.close()


def as_text(record: Record, pattern: str) -> str:
    return "".join(pattern.format(k, v if isinstance(v, (str, int)) else compact(v)) for k, v in record.items())


def write_polls(args: argparse.Namespace, raw: Path) -> Iterator[Manager]:
    """What a cron job that polls the catalog keeps. A finished run stays listed, unchanged, until it expires."""
    live, counted, due = dict[str, Manager](), dict[str, int](), args.start + args.every
    for now, manager in updates(args):
        live[manager.key] = manager
        if now < due:
            continue
        due += args.every
        live = {key: m for key, m in live.items() if now - m.record["lastheardfrom"] <= EXPIRY}
        folder = raw / time.strftime("%Y-%m-%d", time.gmtime(now))
        folder.mkdir(exist_ok=True)
        records = [m.record for m in live.values()]
        if args.format == "json":
            (folder / f"{now}.json").write_text("[\n" + ",\n".join(map(compact, records)) + "\n]\n")
        elif args.format == "text":
            (folder / f"{now}.text").write_text("".join(as_text(r, "{} {}\n") + "\n" for r in records))
        else:
            for n, r in enumerate(records):
                (folder / f"{now}_{n:03}.txt").write_text(as_text(r, "| {} | {} |\n").rstrip("\n"))
        for key, m in live.items():
            if counted.get(key) != m.record["lastheardfrom"]:
                counted[key] = m.record["lastheardfrom"]
                yield m


def write_perf(args: argparse.Namespace, raw: Path) -> Iterator[Manager]:
    names = GAUGES + COUNTERS + list(PERF_NAMES)
    logs: dict[str, tuple[Manager, TextIO]] = {}
    for _, manager in updates(args):
        r = manager.record
        if r["name"] not in logs or logs[r["name"]][0] is not manager:
            if r["name"] in logs:
                logs[r["name"]][1].close()
            log = (raw / f"{r['project']}-{r['name'].split('.')[0]}-{manager.start}.wqlog").open("w")
            log.write("# timestamp " + " ".join(names) + "\n")
            logs[r["name"]] = manager, log
        stamp = r["time_when_started"] + (r["lastheardfrom"] - manager.start) * MICROS
        logs[r["name"]][1].write(f"{stamp} " + " ".join(str(r[PERF_NAMES.get(n, n)]) for n in names) + "\n")
        yield manager
    for _, unfinished in logs.values():
        unfinished.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--format", choices=["history", "tables", "json", "text", "perf"], default="history")
    parser.add_argument("--days", type=float, default=1)
    parser.add_argument("--managers", type=int, default=30, help="how many are alive at a time")
    parser.add_argument("--every", type=int, default=300, help="seconds between polls")
    parser.add_argument("--start", type=int, default=1_734_652_800, help="epoch seconds (default: 2024-12-20 UTC)")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    raw = args.out / "raw"
    raw.mkdir(parents=True)
    write = {"history": write_history, "perf": write_perf}.get(args.format, write_polls)
    truth: dict[tuple[str, int], list[Any]] = {}
    for manager in write(args, raw):
        manager.seen += 1
        r = manager.record
        truth[manager.key, manager.start] = [
            r["name"],
            r["port"],
            r["project"],
            r["owner"],
            manager.start,
            r["lastheardfrom"],
            manager.seen,
            *(r[n] for n in TRUTH),
        ]
    with (args.out / "truth.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [["name", "port", "project", "owner", "starttime", "last_seen", "snapshots", *TRUTH], *truth.values()]
        )
    print(f"{len(truth)} runs, {sum(row[6] for row in truth.values())} distinct snapshots")


if __name__ == "__main__":
    main()
