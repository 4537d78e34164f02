"""What has to be known before a replay: who waits for whom, and whether the trace can finish at all."""

from dataclasses import dataclass

import polars as pl

from queuescope.errors import UserError
from queuescope.readers.hadoop.trace import NODE_MB, NODE_VCORES, Trace

# A replay takes time for each container, and a short file can ask for any number of them.
MAX_ADDED_CONTAINERS = 5_000_000
MAX_ADDED_JOBS = 1_000_000

ORDER = pl.Schema({"after_job_number": pl.Int64, "map_ms": pl.Int64, "reduce_ms": pl.Int64, "ideal_start_ms": pl.Int64})


@dataclass(frozen=True)
class Cluster:
    nodes: int
    node_memory_mb: int = NODE_MB
    node_vcores: int = NODE_VCORES


class CannotReplay(UserError):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


def ordered_jobs(trace: Trace) -> pl.DataFrame:
    """The jobs with the columns of ORDER: their longest map and reduce, and their start on an unlimited cluster."""
    longest = trace.tasks.group_by("job_number").agg(
        map_ms=pl.col("duration_ms").filter(phase=1).max(), reduce_ms=pl.col("duration_ms").filter(phase=2).max()
    )
    named = trace.jobs.group_by(after_job_id="job_id").agg(after_job_number=pl.col("job_number").min())
    jobs = (
        trace.jobs.join(longest, "job_number", "left", maintain_order="left")
        .join(named, "after_job_id", "left", maintain_order="left")
        .with_columns(pl.col("map_ms", "reduce_ms").fill_null(0))
    )
    lengths = dict(jobs.select("job_number", pl.col("map_ms") + pl.col("reduce_ms")).iter_rows())
    starts = dict(jobs.filter(pl.col("after_job_id").is_null())["job_number", "submit_ms"].fill_null(0).iter_rows())
    after = followers(jobs)
    reached = list(starts)
    for number in reached:  # Grows as it is walked. Jobs that wait in a circle are never reached.
        for follower in after.get(number, ()):
            starts[follower] = starts[number] + lengths[number]
            reached.append(follower)
    return jobs.with_columns(ideal_start_ms=pl.Series(map(starts.get, jobs["job_number"]), dtype=pl.Int64))


def followers(jobs: pl.DataFrame) -> dict[int, list[int]]:
    """By job number, the jobs that are submitted when it ends."""
    return dict(jobs.drop_nulls("after_job_number").group_by("after_job_number").agg("job_number").iter_rows())


def check(jobs: pl.DataFrame, tasks: pl.DataFrame, cluster: Cluster) -> None:
    """Raises CannotReplay, naming the job, unless the replay is sure to finish."""
    stuck = jobs.filter(pl.col("ideal_start_ms").is_null()).sort(pl.col("after_job_number").is_not_null(), "job_number")
    for job in stuck.head(1).to_dicts():
        why = "is not in the trace" if job["after_job_number"] is None else "never ends: jobs wait in a circle"
        raise _never(job, f"it starts after job {job['after_job_id']}, which {why}")

    tasks = tasks.join(jobs["job_number", "job_id", "line", "copies"], "job_number", maintain_order="left")
    too_large = (pl.col("memory_mb") > cluster.node_memory_mb) | (pl.col("vcores") > cluster.node_vcores)
    for task in tasks.filter(too_large).head(1).to_dicts():
        raise _never(
            task,
            f"a container needs {task['memory_mb']:,} MB and {task['vcores']:,} vcores, "
            f"and a node has {cluster.node_memory_mb:,} MB and {cluster.node_vcores:,} vcores",
        )

    for rows, added, limit, what in (
        (jobs, pl.col("copies") - 1, MAX_ADDED_JOBS, "jobs"),
        (tasks, pl.col("count") * pl.col("copies") - 1, MAX_ADDED_CONTAINERS, "containers"),
    ):
        for job in rows.filter(added.cum_sum() > limit).head(1).to_dicts():
            message = f"with job {job['job_id']}, counts add more than the replay's limit of {limit:,} {what}"
            raise CannotReplay(message, job["line"])


def _never(job: dict[str, int], cause: str) -> CannotReplay:
    return CannotReplay(f"job {job['job_id']} (line {job['line']}) can never finish: {cause}", job["line"])
