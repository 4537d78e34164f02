"""Small catalog records and performance logs of one manager, which finishes `pace` tasks a second."""

import json

from queuescope.fields import BUCKETS

START = 1_700_000_000
MICROS = 1_000_000


def lean(age, **fields):
    identity = {"type": "wq_master", "project": "oak", "name": "a.example", "address": "10.0.0.1", "port": 9000}
    return identity | {"starttime": START, "lastheardfrom": START + age, "workers": 2, "tasks_complete": age} | fields


def counters(age, pace=1):
    done = age * pace
    buckets = dict.fromkeys(BUCKETS, 0) | {"time_polling": age * (MICROS - pace), "time_send": age * pace}
    tasks = {"tasks_done": done, "tasks_dispatched": done + 2, "tasks_on_workers": 2, "tasks_failed": 0}
    work = {"time_workers_execute": done * 2 * MICROS, "bytes_sent": done * 10}
    return buckets | tasks | work | {"workers_connected": 2, "workers_released": 0}


def full(age, pace=1, **fields):
    return lean(age) | {"time_when_started": START * MICROS} | counters(age, pace) | fields


def write_polls(raw, *records):
    for record in records:
        (raw / f"{len(list(raw.iterdir()))}.json").write_text(json.dumps([record]))


def write_log(path, ages, pace=1, delay_us=100, **fields):
    rows = [{"timestamp": (START + age) * MICROS + delay_us} | counters(age, pace) | fields for age in ages]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("# " + " ".join(rows[0]) + "\n" + "".join(" ".join(map(str, row.values())) + "\n" for row in rows))
