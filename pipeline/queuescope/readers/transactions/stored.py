"""The stored tables of task detail. Warehouses keep them for good, so columns may be added but never changed."""

from collections.abc import Mapping
from hashlib import blake2b

import polars as pl

from queuescope.readers.base import Tables

_TEXT, _WHOLE, _REAL, _TIME, _FLAG = pl.String(), pl.Int64(), pl.Float64(), pl.Datetime("us"), pl.Boolean()
_LINE = {"run_key": _TEXT, "line": _WHOLE, "logged_at": _TIME}
_SIZE = {"cores": _REAL, "memory_mb": _REAL, "disk_mb": _REAL}

# What a document holds of one run. A long document has a row for each stretch that was read at once.
_TASK_LOGS = {
    "run_key": _TEXT,
    "format": _TEXT,
    "pid": _WHOLE,
    "is_taskvine": _FLAG,
    "has_start": _FLAG,
    "has_end": _FLAG,
    "first_at": _TIME,
    "last_at": _TIME,
    # Where the run began in the document, if in an earlier stretch too. It tells two copies in one file apart.
    "first_line": _WHOLE,
    "last_line": _WHOLE,
    "lines": _WHOLE,
    "lines_skipped": _WHOLE,
}

LOG_TABLES: dict[str, Mapping[str, pl.DataType]] = {
    "task_logs": _TASK_LOGS,
    # The resources are those requested on a WAITING line, allocated on RUNNING and measured on RETRIEVED.
    "task_events": {
        **_LINE,
        "task_id": _WHOLE,
        "event": _TEXT,
        "category": _TEXT,
        "try_number": _WHOLE,
        "worker": _TEXT,
        "result": _TEXT,
        "exit_code": _WHOLE,
        "exceeded": _TEXT,
        **_SIZE,
        "gpus": _REAL,
        "cpu_s": _REAL,
        "send_us": _WHOLE,
        "worker_started_at": _TIME,
        "worker_finished_at": _TIME,
    },
    "worker_events": {**_LINE, "worker": _TEXT, "event": _TEXT, "address": _TEXT, "reason": _TEXT, **_SIZE},
    # A line names either the worker or the task.
    "transfer_events": {
        **_LINE,
        "worker": _TEXT,
        "task_id": _WHOLE,
        "kind": _TEXT,
        "file": _TEXT,
        "bytes": _REAL,
        "duration_us": _WHOLE,
    },
    "other_events": {**_LINE, "subject": _TEXT, "text": _TEXT},
}

GRAPH_TABLES: dict[str, Mapping[str, pl.DataType]] = {
    "task_logs": _TASK_LOGS,
    "graph_edges": {"run_key": _TEXT, "task_id": _WHOLE, "file": _TEXT, "is_output": _FLAG},
    "graph_files": {"run_key": _TEXT, "file": _TEXT, "source": _TEXT},
}


def run_key(identity: str) -> str:
    return blake2b(identity.encode(errors="replace"), digest_size=6).hexdigest()


def as_stored(table: str, rows: pl.DataFrame) -> Tables:
    """The rows with just the table's columns, NULL where they have none."""
    columns = (LOG_TABLES | GRAPH_TABLES)[table]
    typed = {name: (pl.col(name) if name in rows else pl.lit(None)).cast(dtype) for name, dtype in columns.items()}
    return {table: rows.select("doc", **typed)}
