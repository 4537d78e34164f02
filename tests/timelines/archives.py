"""Small archives of one steady manager, whose right answers follow by hand from its pace."""

import itertools
import json
from datetime import datetime, timedelta

MIDNIGHT = 1_735_689_600  # 2025-01-01, UTC
HOUR = 3600
DAY = 24 * HOUR
MICROS = 1_000_000
_file_numbers = itertools.count()


def at(seconds):
    return datetime(2025, 1, 1) + timedelta(seconds=seconds)


def lean(now, start=0, port=9000, **fields):
    """A task finishes every 10 s, and 6 run on 3 workers. Times count from MIDNIGHT."""
    identity = {"type": "wq_master", "project": "oak", "owner": "ann", "name": "a.example", "address": "10.0.0.1"}
    state = {"workers": 3, "tasks_running": 6, "tasks_on_workers": 6, "tasks_waiting": 50}
    times = {"port": port, "starttime": MIDNIGHT + start, "lastheardfrom": MIDNIGHT + now}
    return identity | state | times | {"tasks_complete": (now - start) // 10} | fields


def counters(age):
    """Each task takes 60 s and 1,000 bytes; the manager polls for 90% of its time."""
    done = age // 10
    idle = dict.fromkeys(["time_receive", "time_status_msgs", "time_internal", "time_application"], 0)
    return idle | {
        "time_polling": age * 900_000,
        "time_send": age * 100_000,
        "tasks_done": done,
        "tasks_failed": 0,
        "time_workers_execute": done * 60 * MICROS,
        "bytes_sent": done * 1000,
        "workers_connected": 3,
        "workers_lost": 0,
        "cores_total": 16,
        "cores_inuse": 12,
    }


def full(now, start=0, port=9000, **fields):
    started = {"time_when_started": (MIDNIGHT + start) * MICROS, "gpus_total": 4, "gpus_inuse": 3}
    return lean(now, start, port) | started | counters(now - start) | fields


def write_polls(folder, records):
    text = ",\n".join(map(json.dumps, records))
    (folder / f"poll{next(_file_numbers)}.json").write_text(f"[\n{text}\n]\n")
    return folder


def write_log(folder, times, **fields):
    """A performance log of the run that starts at MIDNIGHT."""
    rows = [
        {"timestamp": (MIDNIGHT + now) * MICROS + 100, "tasks_running": 6} | counters(now) | fields for now in times
    ]
    lines = ["# " + " ".join(rows[0]), *(" ".join(map(str, row.values())) for row in rows)]
    (folder / "oak.wqlog").write_text("\n".join(lines) + "\n")
    return folder


def rows(con, query, *parameters):
    return con.execute(query, parameters).fetchall()


def column(con, query, *parameters):
    return [value for (value,) in rows(con, query, *parameters)]
