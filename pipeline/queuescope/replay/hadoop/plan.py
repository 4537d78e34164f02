"""What has to be known before a replay: the cluster, and whether the trace can finish on it."""

from dataclasses import dataclass

import polars as pl

from queuescope.readers.hadoop.trace import NODE_MB, NODE_VCORES

# A replay takes time for each container, and a short file can ask for any number of them.
MAX_ADDED_CONTAINERS = 5_000_000
MAX_ADDED_JOBS = 1_000_000


@dataclass(frozen=True)
class Cluster:
    nodes: int
    node_memory_mb: int = NODE_MB
    node_vcores: int = NODE_VCORES


class CannotReplay(Exception):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


def check(jobs: pl.DataFrame, tasks: pl.DataFrame, cluster: Cluster) -> None:
    """Raises CannotReplay, naming the job, unless the replay is sure to finish."""
    stuck = jobs.filter(pl.col("ideal_start_ms").is_null()).sort(pl.col("after_job_number").is_not_null(), "job_number")
    for job in stuck.head(1).to_dicts():
        why = "is not in the trace" if job["after_job_number"] is None else "never ends: jobs wait in a circle"
        raise _never(job, f"it starts after job {job['after_job_id']}, which {why}")

    tasks = tasks.join(jobs["job_number", "job_id", "line", "copies"], "job_number").sort("entry")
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
