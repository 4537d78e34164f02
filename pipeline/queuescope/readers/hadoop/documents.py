"""Hadoop traces as formats: each is read whole, on its own, into its stored tables."""

from functools import partial

import polars as pl

from queuescope.readers.base import Batch, Format, Tables, merge
from queuescope.readers.hadoop import order, rumen, sls
from queuescope.readers.hadoop.objects import Fault
from queuescope.readers.hadoop.recognition import recognise
from queuescope.readers.hadoop.trace import JOBS, NODE_MB, NODE_VCORES, TASKS

_READERS = {"sls": sls.read, "rumen": rumen.read}
_RECIPE = "this SYNTH file is a recipe from which the simulator draws a workload; it holds no jobs"

_FILES = pl.Schema(
    {
        "format": pl.String,
        "origin_ms": pl.Int64,
        "nodes": pl.Int64,
        "node_memory_mb": pl.Int64,
        "node_vcores": pl.Int64,
        "content_id": pl.String,
    }
)
_COLUMNS = {"trace_files": _FILES, "trace_jobs": JOBS | order.JOB_ORDER, "trace_tasks": TASKS | order.TASK_ORDER}
_SCHEMAS = {name: pl.Schema({"trace_id": pl.String(), **columns}) for name, columns in _COLUMNS.items()}
_PROBLEMS = pl.Schema({"line": pl.Int64, "message": pl.String, "kind": pl.String})


def _is(name: str, head: str) -> bool:
    return recognise(head) == name


def _read(name: str, batch: Batch) -> Tables:
    return merge(
        *(
            {table: rows.with_columns(doc=pl.lit(doc, pl.UInt32))}
            for doc, text in batch.pieces
            for table, rows in _tables(name, text).items()
        )
    )


def _tables(format: str, text: str) -> Tables:
    if format not in _READERS:
        return _problems([(1, _RECIPE)], [])
    trace = _READERS[format](text)
    if trace.jobs.is_empty():
        return _problems(trace.faults or [(1, "this trace holds no jobs")], [])
    file = (format, trace.origin_ms, trace.nodes, NODE_MB, NODE_VCORES, trace.content_id)
    tasks, trace_id = order.ordered_tasks(trace), pl.lit(trace.id)
    frames = (pl.DataFrame([file], _FILES, orient="row"), order.ordered_jobs(trace.jobs, tasks), tasks)
    return _problems(trace.faults, trace.repairs) | {
        name: rows.with_columns(trace_id=trace_id).select(list(schema))
        for (name, schema), rows in zip(_SCHEMAS.items(), frames, strict=True)
    }


def _problems(skipped: list[Fault], repaired: list[Fault]) -> Tables:
    rows = [(*fault, "skipped") for fault in skipped] + [(*fault, "repaired") for fault in repaired]
    return {"problems": pl.DataFrame(sorted(rows), _PROBLEMS, orient="row")}


FORMATS = (
    *(
        Format(name, partial(_is, name), partial(_read, name), tables=_SCHEMAS, counted=("trace_jobs",), version=2)
        for name in (*_READERS, "synth")
    ),
    Format("topology", partial(_is, "topology")),
)
