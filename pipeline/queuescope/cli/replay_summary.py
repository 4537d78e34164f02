"""A replay's results as text for a terminal."""

from collections.abc import Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from queuescope.text import counted, plain
from queuescope.text_table import aligned

JOBS_SHOWN = 20
ASSUMPTION = "The size of a node is assumed; --node-memory and --node-vcores set it."
CAVEAT = "This is a model: no heartbeats, locality, application masters or memory elasticity."

Row = dict[str, Any]


def summary(con: DuckDBPyConnection, name: str, is_node_assumed: bool) -> list[str]:
    """For one cluster its figures and jobs; for several, a sizing table."""
    replays = con.sql("from trace_replays order by nodes").to_dicts()
    (trace,), first = con.sql("from traces limit 1").to_dicts(), replays[0]
    nodes = counted(first["nodes"], "node") if len(replays) == 1 else "nodes"
    title = (
        f"{plain(name)}: {counted(trace['jobs'], 'job')}, {counted(trace['containers'], 'container')}, "
        f"{first['policy']} on {nodes} of {first['node_memory_mb']:,} MB and {counted(first['node_vcores'], 'vcore')}"
    )
    body = [*_figures(first), "", *_jobs(con)] if len(replays) == 1 else _sizing(replays)
    if trace["jobs_skipped"]:
        title += f" ({counted(trace['jobs_skipped'], 'broken job')} skipped)"
    return [title, "", *body, "", *[ASSUMPTION] * is_node_assumed, CAVEAT]


def _figures(replay: Row) -> list[str]:
    def spread(what: str) -> str:
        return ", ".join(f"{kind} {_seconds(replay[f'{kind}_{what}_s'])}" for kind in ("mean", "p95", "max"))

    bounds = {"memory": "memory_bound_s", "vcores": "vcore_bound_s", "unlimited cluster": "ideal_makespan_s"}
    each_bound = ", ".join(f"{label} {_seconds(replay[column])}" for label, column in bounds.items())
    return aligned(
        [
            ("Makespan", _seconds(replay["makespan_s"])),
            ("Lower bound", f"{_seconds(replay['lower_bound_s'])} ({each_bound})"),
            ("Job wait", spread("wait")),
            ("Job completion", spread("completion")),
            ("Utilisation", f"memory {replay['memory_utilisation']:.1%}, vcores {replay['vcore_utilisation']:.1%}"),
            (
                "Stranded memory",
                f"{replay['stranded_share']:.1%} ({replay['stranded_mb_s']:,.0f} MB-seconds free while work waited)",
            ),
        ]
    )


def _jobs(con: DuckDBPyConnection) -> list[str]:
    slowest = "select *, count(*) over () as jobs from trace_replay_jobs order by completion_s desc, job_number, copy"
    jobs = con.sql(f"from ({slowest} limit {JOBS_SHOWN}) order by job_number, copy").to_dicts()
    times = {"submitted": "submit_s", "wait": "wait_s", "completion": "completion_s", "ideal": "ideal_s"}
    rows = [[_job_name(job), plain(job["queue"] or "-"), *(_seconds(job[c]) for c in times.values())] for job in jobs]
    lines = _table(["job", "queue", *times], rows, texts=2)
    if jobs[0]["jobs"] > len(jobs):
        lines.append(f"(the {len(jobs)} slowest of {jobs[0]['jobs']:,} jobs; --per-job lists them all)")
    return lines


def _job_name(job: Row) -> str:
    return plain(job["job_id"] or "-") + (f" (copy {job['copy']})" if job["copy"] > 1 else "")


def _sizing(replays: list[Row]) -> list[str]:
    times = {
        "makespan": "makespan_s",
        "lower bound": "lower_bound_s",
        "mean wait": "mean_wait_s",
        "mean completion": "mean_completion_s",
    }
    shares = {"memory used": "memory_utilisation", "vcores used": "vcore_utilisation", "stranded": "stranded_share"}
    rows = [
        [f"{row['nodes']:,}", *(_seconds(row[c]) for c in times.values()), *(f"{row[c]:.1%}" for c in shares.values())]
        for row in replays
    ]
    return _table(["nodes", *times, *shares], rows, texts=0)


def _table(header: list[str], rows: Sequence[list[str]], texts: int) -> list[str]:
    return aligned([header, *rows], right=[column >= texts for column in range(len(header))], has_header=True)


def _seconds(seconds: float) -> str:
    """Always in seconds, so that rows compare at a glance."""
    return f"{seconds:,.1f}".removesuffix(".0") + " s" if seconds >= 1 else f"{seconds:.3g} s"
