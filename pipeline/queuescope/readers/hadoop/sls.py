"""Reads traces of the YARN Scheduler Load Simulator, in the `container.*` and the short `c.*` spelling."""

from collections.abc import Iterator

import polars as pl

from queuescope.readers.hadoop import trace
from queuescope.readers.hadoop.columns import LARGEST_NUMBER, columns, whole_numbers
from queuescope.readers.hadoop.objects import Fault, Object, find_objects
from queuescope.readers.hadoop.trace import Job, Trace

MAX_CONTAINERS = 10**12  # In one task entry, so that sums stay within 64 bits.
MAX_DURATION_MS = 10**11

_JOB_NUMBERS = {
    "end_ms": ["job.end.ms"],
    "copies": ["job.count"],
    "am_memory_mb": ["am.memory-mb"],
    "am_vcores": ["am.vcores"],
}
_JOB_TEXTS = {
    "job_id": ["job.id"],
    "start": ["job.start.ms"],
    "queue": ["job.queue.name"],
    "user": ["job.user"],
    "am_type": ["yarn.sls.am.type", "am.type"],
}
_TASK_NUMBERS = {
    "count": ["count", "c.nr"],
    "duration_ms": ["container.duration.ms", "c.dur", "duration.ms"],
    "start_ms": ["container.start.ms"],
    "end_ms": ["container.end.ms"],
    "memory_mb": ["container.memory-mb", "c.mem", "container.memory"],
    "vcores": ["container.vcores", "c.cores"],
    "priority": ["container.priority", "c.prio"],
    "request_delay_ms": ["container.request.delay"],
}
_TASK_TEXTS = {
    "host": ["container.host", "c.host"],
    "type": ["container.type", "c.type"],
    "execution_type": ["container.execution.type"],
}
_JOB_KEYS = frozenset({"job.tasks"}.union(*_JOB_NUMBERS.values(), *_JOB_TEXTS.values()))
_HEADER_KEYS = {"nodes": ["num.nodes"], "racks": ["num.racks"]}


def read(text: str) -> Trace:
    faults: list[Fault] = []
    headers: list[tuple[int, Object]] = []
    jobs, tasks = trace.sound_rows(map(_frames, trace.chunks(_jobs(text, headers, faults))), faults)
    early = jobs.filter(pl.col("submit_ms") < 0)["line", "job_id", "submit_ms"].iter_rows()
    repairs = [(line, f"job {name[:80]} is submitted at 0: its job.start.ms is {start}") for line, name, start in early]
    jobs = jobs.with_columns(pl.col("submit_ms").clip(0))
    return Trace("sls", jobs, tasks, faults, _nodes(headers, tasks["host"], faults), repairs=repairs)


def _jobs(text: str, headers: list[tuple[int, Object]], faults: list[Fault]) -> Iterator[Job]:
    number = 0
    for line, fields in find_objects(text, _JOB_KEYS.union(*_HEADER_KEYS.values()), faults):
        if _JOB_KEYS.isdisjoint(fields):
            headers.append((line, fields))
            continue
        number += 1
        if tasks := trace.objects_in(fields.pop("job.tasks", None)):
            yield Job(number, line, fields, tasks)
        else:
            faults.append(
                trace.skipped(line, fields.get("job.id"), "job.tasks is missing, empty or not a list of tasks")
            )


def _frames(chunk: list[Job]) -> tuple[pl.DataFrame, pl.DataFrame]:
    job_positions, task_positions = trace.positions(chunk)
    jobs = columns([job.fields for job in chunk], _JOB_NUMBERS, _JOB_TEXTS, keep_extra=True)
    jobs = _complete_jobs(jobs.hstack(job_positions))
    tasks = columns([task for job in chunk for task in job.tasks], _TASK_NUMBERS, _TASK_TEXTS, keep_extra=True)
    tasks = tasks.hstack(task_positions).join(jobs["job_number", "copies"], "job_number", maintain_order="left")
    return jobs, _complete_tasks(tasks)


def _complete_jobs(jobs: pl.DataFrame) -> pl.DataFrame:
    start = pl.col("start").str.strip_chars().fill_null("0")
    start_ms = start.cast(pl.Float64, strict=False)  # A start that is not a number is the id of another job.
    out_of_range = pl.when(start_ms.abs() > LARGEST_NUMBER).then("job.start.ms is out of range: " + start)
    return jobs.with_columns(
        pl.col("job_id").fill_null((pl.col("job_number") - 1).cast(pl.String)),
        pl.col("user").fill_null("default"),
        pl.col("am_type").fill_null("mapreduce"),
        pl.col("am_memory_mb").fill_null(trace.CONTAINER_MB),
        pl.col("am_vcores").fill_null(trace.CONTAINER_VCORES),
        pl.col("copies").fill_null(1).clip(1),
        pl.col("fault").fill_null(out_of_range),
        submit_ms=start_ms.round().cast(pl.Int64, strict=False),
        after_job_id=pl.when(start_ms.is_null()).then(start),
    )


def _complete_tasks(tasks: pl.DataFrame) -> pl.DataFrame:
    duration = pl.col("duration_ms").fill_null(pl.col("end_ms") - pl.col("start_ms"))
    count = pl.col("count").fill_null(1).clip(1)
    kind = pl.col("type").fill_null("map").str.to_lowercase()
    faults = {
        "a task has neither a duration nor a start and an end": duration.is_null(),
        "a task's duration is not positive": duration <= 0,
        f"a task lasts over the limit of {MAX_DURATION_MS:,} ms": duration > MAX_DURATION_MS,
        "a task's memory or vcores is negative": pl.min_horizontal("memory_mb", "vcores") < 0,
        f"a task has over the limit of {MAX_CONTAINERS:,} containers": count > MAX_CONTAINERS // pl.col("copies"),
    }
    return tasks.with_columns(
        fault=pl.coalesce("fault", *(pl.when(is_wrong).then(pl.lit(why)) for why, is_wrong in faults.items())),
        duration_ms=duration,
        count=count,
        type=kind,
        phase=(kind == "reduce").cast(pl.Int64) + 1,
        priority=pl.col("priority").fill_null(20),
        execution_type=pl.col("execution_type").fill_null("GUARANTEED"),
    )


def _nodes(headers: list[tuple[int, Object]], hosts: pl.Series, faults: list[Fault]) -> int:
    """The header makes the nodes /rack0/node0, /rack1/node1 and so on. Any other host that a task names is added."""
    nodes, racks = 0, 1
    for (line, _), header in zip(headers, columns([h for _, h in headers], _HEADER_KEYS, {}).to_dicts(), strict=True):
        if header["fault"]:
            faults.append((line, f"header skipped: {header['fault']}"))
        else:
            nodes, racks = max(header["nodes"] or nodes, 0), max(header["racks"] or racks, 1)
    named = hosts.drop_nulls().unique()
    rack, node = (whole_numbers(named.str.extract(r"^/rack(\d+)/node(\d+)$", group).to_list()) for group in (1, 2))
    is_in_header = (node < nodes) & (rack == node % racks)
    return max(nodes + len(named) - int(is_in_header.sum()), 1)
