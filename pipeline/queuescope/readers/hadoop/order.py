"""The order that a trace itself imposes, on any cluster: which container and which job waits for what."""

import polars as pl

from queuescope.readers.hadoop.trace import Trace

TASK_ORDER = pl.Schema({"delay_ms": pl.Int64})
JOB_ORDER = pl.Schema(dict.fromkeys(["after_job_number", "map_ms", "reduce_ms", "ideal_start_ms"], pl.Int64))


def ordered_tasks(trace: Trace) -> pl.DataFrame:
    """A dag job has one phase, and request delays are its only order. Other jobs ignore them, as Hadoop does."""
    kind = pl.col("am_type").str.normalize("NFKC").str.strip_chars(" .").str.to_lowercase()
    is_dag = pl.col("job_number").is_in(trace.jobs.filter(kind == "dag")["job_number"].implode())
    return trace.tasks.with_columns(
        phase=pl.when(is_dag).then(1).otherwise("phase"),
        delay_ms=pl.when(is_dag).then(pl.col("request_delay_ms").clip(0)).fill_null(0),
    )


def ordered_jobs(jobs: pl.DataFrame, tasks: pl.DataFrame) -> pl.DataFrame:
    """The jobs with the length of each phase and their start, on an unlimited cluster."""
    end_ms = pl.col("delay_ms") + pl.col("duration_ms")
    longest = tasks.group_by("job_number").agg(
        map_ms=end_ms.filter(phase=1).max(), reduce_ms=end_ms.filter(phase=2).max()
    )
    named = jobs.group_by(after_job_id="job_id").agg(after_job_number=pl.col("job_number").min())
    jobs = (
        jobs.join(longest, "job_number", "left", maintain_order="left")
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
