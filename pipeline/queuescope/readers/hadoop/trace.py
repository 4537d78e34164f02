"""A trace as both readers deliver it."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import polars as pl

from queuescope.readers.hadoop.objects import Fault, Object

# What the Scheduler Load Simulator assumes where a trace is silent.
CONTAINER_MB, CONTAINER_VCORES = 1024, 1
NODE_MB, NODE_VCORES = 10240, 10

_CHUNK_TASKS = 20_000

JOBS = pl.Schema(
    {
        "job_number": pl.Int64,
        "line": pl.Int64,
        "job_id": pl.String,
        "job_name": pl.String,
        "queue": pl.String,
        "user": pl.String,
        "am_type": pl.String,
        "am_memory_mb": pl.Int64,
        "am_vcores": pl.Int64,
        "outcome": pl.String,
        "copies": pl.Int64,
        "submit_ms": pl.Int64,
        "after_job_id": pl.String,
        "end_ms": pl.Int64,
        "extra": pl.String,
    }
)
TASKS = pl.Schema(
    {
        "entry": pl.Int64,
        "job_number": pl.Int64,
        "task_id": pl.String,
        "attempt": pl.Int64,
        "type": pl.String,
        "phase": pl.Int64,
        "count": pl.Int64,
        "duration_ms": pl.Int64,
        "memory_mb": pl.Int64,
        "vcores": pl.Int64,
        "is_default_size": pl.Boolean,
        "host": pl.String,
        "priority": pl.Int64,
        "execution_type": pl.String,
        "request_delay_ms": pl.Int64,
        "start_ms": pl.Int64,
        "end_ms": pl.Int64,
        "result": pl.String,
        "extra": pl.String,
        "heap_mb": pl.Int64,
    }
)


@dataclass(frozen=True)
class Trace:
    format: str
    jobs: pl.DataFrame
    tasks: pl.DataFrame
    faults: list[Fault]
    nodes: int  # The size of the cluster that the trace names.
    origin_ms: int | None = None  # The epoch time of 0 ms, if the trace has dates.
    repairs: list[Fault] = field(default_factory=list)

    @cached_property
    def content_id(self) -> str:
        """Equal for the same jobs, however their file is laid out."""
        return self._digest(self.tasks)

    @property
    def id(self) -> str:
        """The trace's address, which is the same in every release. A Rumen job enters it by its heap, not its size."""
        if self.format != "rumen":
            return self.content_id
        return self._digest(_sized(self.tasks.with_columns(memory_mb="heap_mb", vcores=pl.lit(None, pl.Int64))))

    def _digest(self, tasks: pl.DataFrame) -> str:
        digest = hashlib.sha256(f"{self.nodes} {self.origin_ms}".encode())
        for rows in (self.jobs.drop("line"), tasks.drop("heap_mb")):
            for piece in rows.iter_slices(100_000):
                digest.update(piece.write_csv().encode())
        return digest.hexdigest()[:12]


class Job(NamedTuple):
    number: int
    line: int
    fields: Object
    tasks: list[Object]


def chunks(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    """At least one list of jobs. Decoded JSON is ten times the size of its columns, so little is held at once."""
    chunk, size = [], 0
    for job in jobs:
        chunk.append(job)
        size += len(job.tasks) + 1
        if size >= _CHUNK_TASKS:
            yield chunk
            chunk, size = [], 0
    yield chunk


def positions(chunk: list[Job]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The job_number and line of each job, and the job_number of each task."""
    numbers = {"job_number": [job.number for job in chunk], "line": [job.line for job in chunk]}
    jobs = pl.DataFrame(numbers, dict.fromkeys(numbers, pl.Int64))
    sizes = pl.Series([len(job.tasks) for job in chunk], dtype=pl.Int64)
    return jobs, jobs.select(pl.col("job_number").repeat_by(sizes).explode()).drop_nulls()


def sound_rows(
    parts: Iterable[tuple[pl.DataFrame, pl.DataFrame]], faults: list[Fault]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Joins the chunks, moving each job that has a `fault`, or a task with one, to `faults`."""
    jobs, tasks = (pl.concat(frames, rechunk=True) for frames in zip(*parts, strict=True))
    found = pl.concat(rows.select("job_number", "fault").drop_nulls() for rows in (jobs, tasks))
    broken = jobs.drop("fault").join(found.unique("job_number", keep="first"), "job_number", maintain_order="left")
    faults.extend(skipped(*row) for row in broken.select("line", "job_id", "fault").iter_rows())
    is_sound = ~pl.col("job_number").is_in(broken["job_number"].implode())
    tasks = _sized(tasks.filter(is_sound).with_row_index("entry", 1))
    return _conform(jobs.filter(is_sound), JOBS), _conform(tasks, TASKS)


def _sized(tasks: pl.DataFrame) -> pl.DataFrame:
    return tasks.with_columns(
        pl.col("memory_mb").replace(0, None).fill_null(CONTAINER_MB),
        pl.col("vcores").replace(0, None).fill_null(CONTAINER_VCORES),
        is_default_size=pl.col("memory_mb").fill_null(0) == 0,
    )


def skipped(line: int, job_id: object, cause: str) -> Fault:
    name = "" if job_id is None else f" {str(job_id)[:80].encode(errors='replace').decode()}"
    return line, f"job{name} skipped: {cause}"


def objects_in(value: object) -> list[Object] | None:
    """The value, if it is a list of objects."""
    return value if isinstance(value, list) and {dict}.issuperset(map(type, value)) else None


def _conform(rows: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    return pl.concat([pl.DataFrame(schema=schema), rows], how="diagonal_relaxed").select(list(schema))
