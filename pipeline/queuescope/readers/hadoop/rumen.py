"""Reads Rumen traces, which record every attempt of every task of jobs that really ran."""

from collections.abc import Iterator

import polars as pl

from queuescope.readers.hadoop import trace
from queuescope.readers.hadoop.columns import columns
from queuescope.readers.hadoop.objects import Fault, Object, find_objects
from queuescope.readers.hadoop.trace import Job, Trace

# Each list of tasks, with its type and the phase in which it is replayed.
_TASK_LISTS = {"mapTasks": ("map", 1), "reduceTasks": ("reduce", 2), "otherTasks": (None, None)}
_JOB_KEYS = frozenset({"jobID", "submitTime", *_TASK_LISTS})
_JOB_NUMBERS = {"submit_ms": ["submitTime"], "end_ms": ["finishTime"]}
# The Java heap is not the container's size, which is among the job's properties.
_HEAPS = {"map_heap_mb": ["jobMapMB"], "reduce_heap_mb": ["jobReduceMB"]}
_SIZES = {
    "map_memory_mb": ["mapreduce.map.memory.mb", "mapred.job.map.memory.mb"],
    "reduce_memory_mb": ["mapreduce.reduce.memory.mb", "mapred.job.reduce.memory.mb"],
    "map_vcores": ["mapreduce.map.cpu.vcores"],
    "reduce_vcores": ["mapreduce.reduce.cpu.vcores"],
}
_JOB_TEXTS = {
    "job_id": ["jobID"],
    "job_name": ["jobName"],
    "queue": ["queue"],
    "user": ["user"],
    "outcome": ["outcome"],
}
_TASK_NUMBERS = {"start_ms": ["startTime"], "end_ms": ["finishTime"], "attempt": ["attempt"], "phase": ["phase"]}
_TASK_TEXTS = {"task_id": ["taskID"], "type": ["type"], "host": ["hostName"], "result": ["result"]}


def read(text: str) -> Trace:
    faults: list[Fault] = []
    jobs, tasks = trace.sound_rows(map(_frames, trace.chunks(_jobs(text, faults))), faults)
    origin_ms = jobs.select(pl.col("submit_ms").min()).item() or tasks.select(pl.col("start_ms").min()).item()
    jobs = jobs.with_columns(pl.col("submit_ms", "end_ms") - (origin_ms or 0))
    tasks = tasks.with_columns(pl.col("start_ms", "end_ms") - (origin_ms or 0))
    nodes = tasks["host"].str.extract("([^/]+)$").drop_nulls().n_unique()  # A host is named with or without its rack.
    return Trace("rumen", jobs, tasks, faults, max(nodes, 1), origin_ms)


def _jobs(text: str, faults: list[Fault]) -> Iterator[Job]:
    for number, (line, fields) in enumerate(find_objects(text, _JOB_KEYS, faults), 1):
        try:
            yield Job(number, line, fields, list(_attempts(fields)))
        except ValueError as error:
            faults.append(trace.skipped(line, fields.get("jobID"), str(error)))


def _attempts(job: Object) -> Iterator[Object]:
    """A task that was never attempted is kept too, as attempt 0."""
    for key, (kind, phase) in _TASK_LISTS.items():
        for task in _list(job, key):
            shared = {"taskID": task.get("taskID"), "type": kind or task.get("taskType") or "other", "phase": phase}
            attempts = _list(task, "attempts")
            for number, attempt in enumerate(attempts or [{}], 1 if attempts else 0):
                yield {**attempt, **shared, "attempt": number}


def _list(parent: Object, key: str) -> list[Object]:
    objects = trace.objects_in(parent.get(key) or [])
    if objects is None:
        raise ValueError(f"{key} is not a list of objects")
    return objects


def _frames(chunk: list[Job]) -> tuple[pl.DataFrame, pl.DataFrame]:
    job_positions, task_positions = trace.positions(chunk)
    jobs = columns([job.fields for job in chunk], _JOB_NUMBERS | _HEAPS, _JOB_TEXTS).hstack(job_positions)
    # A property that is no number, such as ${size}, leaves the size unknown and the job sound.
    jobs = jobs.hstack(columns([_properties(job.fields) for job in chunk], _SIZES, {}).select(list(_SIZES)))
    jobs = jobs.with_columns(*map(_known, _JOB_NUMBERS | _HEAPS | _SIZES), copies=pl.lit(1, pl.Int64))
    tasks = columns([task for job in chunk for task in job.tasks], _TASK_NUMBERS, _TASK_TEXTS).hstack(task_positions)
    tasks = tasks.join(jobs.select("job_number", *_HEAPS, *_SIZES), "job_number", maintain_order="left")
    duration = _known("end_ms") - _known("start_ms")
    return jobs, tasks.with_columns(
        _known("start_ms"),
        _known("end_ms"),
        pl.col("type").str.to_lowercase(),
        pl.col("host").str.replace_all(r"\.", ".", literal=True).replace("", None),
        duration_ms=pl.when(duration >= 0).then(duration),
        phase=pl.when(duration > 0).then("phase"),
        count=pl.col("attempt").clip(0, 1),
        **{
            size: pl.when(phase=1).then(f"map_{size}").when(phase=2).then(f"reduce_{size}")
            for size in ("memory_mb", "vcores", "heap_mb")
        },
    )


def _properties(job: Object) -> Object:
    properties = job.get("jobProperties")
    return properties if isinstance(properties, dict) else {}


def _known(name: str) -> pl.Expr:
    """Rumen writes -1, and at times 0, for a time or size that it does not know."""
    return pl.when(pl.col(name) > 0).then(name).alias(name)
