"""Recognises Hadoop's workload files, and turns a trace into its stored tables."""

import re
from dataclasses import asdict
from itertools import islice

import polars as pl

from queuescope.readers.hadoop import rumen, sls
from queuescope.readers.hadoop.objects import STRING, Fault
from queuescope.readers.hadoop.trace import JOBS, TASKS, Trace
from queuescope.replay.hadoop import plan
from queuescope.replay.hadoop.plan import CannotReplay, Cluster
from queuescope.replay.hadoop.replay import SCHEDULE, Policy, replay

READERS = {"sls": sls.read, "rumen": rumen.read}
NO_JOBS = {
    "synth": "this SYNTH file is a recipe from which the simulator draws a workload; it holds no jobs",
    "topology": "this topology file lists racks and nodes; it holds no jobs",
}

_FILES = pl.Schema(
    {
        "format": pl.String,
        "origin_ms": pl.Int64,
        "policy": pl.String,
        "nodes": pl.Int64,
        "node_memory_mb": pl.Int64,
        "node_vcores": pl.Int64,
        "replay_error": pl.String,
    }
)
_COLUMNS = {"trace_files": _FILES, "trace_jobs": JOBS | plan.ORDER, "trace_tasks": TASKS, "trace_schedule": SCHEDULE}
SCHEMAS = {name: pl.Schema({"trace_id": pl.String(), **columns}) for name, columns in _COLUMNS.items()}
_PROBLEMS = pl.Schema({"line": pl.Int64, "kind": pl.String, "message": pl.String})

# The keys of a format's outermost objects.
_SIGNS = {
    "sls": {"job.tasks", "job.start.ms", "job.queue.name", "num.nodes"},
    "rumen": {"jobID", "mapTasks"},
    "synth": {"workloads"},
    "topology": {"rack", "children"},
}
# Strings are stepped over whole, so that a manager's record is not taken for a trace on account of its project name.
_OPENING = re.compile(rf'^[^"|{{\n]*+\{{((?:{STRING}|//.*+|[^{{"])*+)', re.MULTILINE)
_KEY = re.compile(rf"({STRING}|'[^'\n]*+'|[\w.-]++)(\s*+:)?|//.*")
_OPENINGS_TRIED = 5


def recognise(head: str) -> str | None:
    for opening in islice(_OPENING.finditer(head), _OPENINGS_TRIED):
        for format, signs in _SIGNS.items():
            if any(sign in opening[1] for sign in signs) and signs & _keys(opening[1]):
                return format
    return None


def _keys(text: str) -> set[str]:
    return {word.strip("\"'") for word, colon in _KEY.findall(text) if colon}


def read(format: str, text: str) -> dict[str, pl.DataFrame]:
    """The stored tables of one file, with its replay by FIFO on the cluster that it names."""
    if format in NO_JOBS:
        return {"problems": _problems([(1, NO_JOBS[format])], "skipped")}
    trace = READERS[format](text)
    if trace.jobs.is_empty():
        return {"problems": _problems(trace.faults or [(1, "this trace holds no jobs")], "skipped")}
    jobs, cluster = plan.ordered_jobs(trace), Cluster(trace.nodes)
    problems = _problems(sorted(trace.faults), "skipped")
    try:
        schedule, failure = replay(jobs, trace.tasks, cluster, "fifo"), None
    except CannotReplay as error:
        schedule, failure = pl.DataFrame(schema=SCHEDULE), str(error)
        problems = pl.concat([problems, _problems([(error.line, f"not replayed: {error}")], "repaired")])
    return {**stored_tables(trace, jobs, cluster, "fifo", schedule, failure), "problems": problems}


def stored_tables(
    trace: Trace,
    jobs: pl.DataFrame,
    cluster: Cluster,
    policy: Policy,
    schedule: pl.DataFrame,
    failure: str | None = None,
) -> dict[str, pl.DataFrame]:
    file = {"format": trace.format, "origin_ms": trace.origin_ms, "policy": policy, "replay_error": failure}
    frames = (pl.DataFrame([file | asdict(cluster)], _FILES), jobs, trace.tasks, schedule)
    return {
        name: rows.with_columns(trace_id=pl.lit(trace.id)).select(list(schema))
        for (name, schema), rows in zip(SCHEMAS.items(), frames, strict=True)
    }


def _problems(faults: list[Fault], kind: str) -> pl.DataFrame:
    return pl.DataFrame([(line, kind, message) for line, message in faults], _PROBLEMS, orient="row")
