"""Replays a trace outside a build, and measures it with the SQL models that a build uses."""

from collections.abc import Iterable

import duckdb
import polars as pl

from queuescope.models.graph import load_graph
from queuescope.readers.hadoop.formats import SCHEMAS, stored_tables
from queuescope.readers.hadoop.trace import Trace
from queuescope.replay.hadoop import plan
from queuescope.replay.hadoop.plan import Cluster
from queuescope.replay.hadoop.replay import Policy, replay


def measure(trace: Trace, clusters: Iterable[Cluster], policy: Policy) -> duckdb.DuckDBPyConnection:
    """A database of the trace models in which each cluster counts as a trace of its own."""
    jobs = plan.ordered_jobs(trace)
    stored: dict[str, list[pl.DataFrame]] = {name: [] for name in SCHEMAS}
    for number, cluster in enumerate(clusters):
        schedule = replay(jobs, trace.tasks, cluster, policy)
        for name, rows in stored_tables(trace, jobs, cluster, policy, schedule).items():
            stored[name].append(rows.with_columns(trace_id=pl.lit(str(number))))

    con = duckdb.connect()
    for name, frames in stored.items():
        relation = con.from_arrow(pl.concat(frames).__arrow_c_stream__())
        relation.project("*, 'trace' as path, null::text as member").to_table(f"stored_{name}")
    for name, model in load_graph().models.items():
        if model.path.parent.name == "traces":
            con.execute(f"create {model.kind} {name} as {model.sql}")
        elif model.path.stem == "arithmetic":
            con.execute(model.sql)
    return con
