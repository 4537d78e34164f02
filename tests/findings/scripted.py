"""Catalog records of managers that do what a script says, so that the right findings are known beforehand."""

import json
from collections import Counter

START = 1_700_000_000
BUCKETS = ("polling", "send", "receive", "status_msgs", "internal", "application")

# Four workers of two cores, all busy, with nothing waiting. Counters are per minute, buckets are shares.
HEALTHY = {
    "minutes": 30,
    "workers": 4, "cores_each": 2, "waiting": 0, "placed": 8, "task_cores": 1,
    "memory": 0.25, "gpus": 0, "gpus_held": 0,
    "done": 8, "failed": 0, "task_s": 60, "failure_s": 60, "exhausted": 0, "lost": 0, "idled_out": 0, "evicted": 0,
    "send": 0.01, "application": 0.0, "bytes": 1000,
}  # fmt: skip


def script(project, *phases, start=START, without=(), shutdown=False, only_last=False, **fixed):
    """One record a minute. Each phase says how it differs from HEALTHY; `without` drops fields by prefix."""
    totals, records, most_workers = Counter(), [], 0
    for changes in ({"minutes": 1, "workers": 0, "placed": 0, "done": 0, "waiting": 5}, *(phases or [{}])):
        phase = HEALTHY | changes
        most_workers = max(most_workers, phase["workers"])
        for _ in range(phase["minutes"]):
            totals.update({name: amount * bool(records) for name, amount in _minute(phase).items()})
            record = _identity(project, start) | _gauges(phase) | {name: round(totals[name]) for name in totals}
            record["lastheardfrom"] = start + 60 * len(records)
            record["workers_joined"] = most_workers + record["workers_removed"]
            record["tasks_dispatched"] += phase["placed"]
            record["tasks_submitted"] = record["tasks_done"] + phase["placed"] + phase["waiting"]
            records.append(record | fixed)
    if shutdown:
        last = records[-1]
        ending = _gauges(phase | {"workers": 0, "placed": 0, "waiting": phase["waiting"] + phase["placed"]})
        ending |= {"lastheardfrom": last["lastheardfrom"] + 1, "time_polling": last["time_polling"] + 10**6}
        ending |= {"workers_released": last["workers"], "workers_removed": last["workers_removed"] + last["workers"]}
        records.append(last | ending)
    kept = records[-1:] if only_last else records
    return [{name: value for name, value in record.items() if not name.startswith(without)} for record in kept]


def save(folder, runs):
    """Write each list of records as a dump of its own."""
    for number, records in enumerate(runs):
        lines = ",\n".join(json.dumps(record | {"port": 9000 + number}) for record in records)
        (folder / f"{number}.json").write_text(f"[\n{lines}\n]\n")
    return folder


def _identity(project, start):
    return {
        "type": "wq_master", "project": project, "owner": "ada", "name": "head.example.edu", "address": "192.0.2.1",
        "version": "7.8.2", "starttime": start, "time_when_started": start * 10**6,
    }  # fmt: skip


def _minute(phase):
    good_s = (phase["done"] - phase["failed"]) * phase["task_s"]
    shares = dict.fromkeys(BUCKETS, 0) | {"send": phase["send"], "application": phase["application"]}
    shares["polling"] = 1 - sum(shares.values())
    return {
        **{f"time_{bucket}": share * 60e6 for bucket, share in shares.items()},
        "tasks_done": phase["done"],
        "tasks_failed": phase["failed"],
        "tasks_dispatched": phase["done"] + phase["evicted"],
        "tasks_exhausted_attempts": phase["exhausted"],
        "time_workers_execute": (good_s + phase["failed"] * phase["failure_s"]) * 1e6,
        "time_workers_execute_good": good_s * 1e6,
        "time_workers_execute_exhaustion": phase["exhausted"] * phase["failure_s"] * 1e6,
        "workers_lost": phase["lost"],
        "workers_idled_out": phase["idled_out"],
        "workers_removed": phase["lost"] + phase["idled_out"],
        "workers_released": 0,
        "bytes_sent": phase["done"] * phase["bytes"],
        "bytes_received": 0,
    }


def _gauges(phase):
    workers, placed = phase["workers"], phase["placed"]
    return {
        "workers": workers,
        "workers_connected": workers,
        "tasks_waiting": phase["waiting"],
        "tasks_on_workers": placed,
        "tasks_running": placed,
        "tasks_total_cores": (phase["waiting"] + placed) * phase["task_cores"],
        "cores_total": workers * phase["cores_each"],
        "cores_largest": phase["cores_each"] if workers else 0,
        "cores_inuse": placed * phase["task_cores"],
        "memory_total": workers * 1000,
        "memory_inuse": round(workers * 1000 * phase["memory"]) if placed else 0,
        "gpus_total": phase["gpus"],
        "gpus_inuse": phase["gpus_held"],
    }
