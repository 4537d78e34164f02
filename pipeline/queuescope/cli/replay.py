"""Place the containers of an SLS or Rumen trace on a cluster, and print how long that takes.

This is a model: no heartbeats, locality, application masters or memory elasticity. It needs no warehouse.
"""

import argparse
import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

from queuescope.cli import options
from queuescope.cli.terminal import say
from queuescope.config import Settings
from queuescope.errors import ExitCode, UserError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_LARGEST = 2**31 - 1  # YARN's own limit, which also keeps a cluster's memory within 64 bits.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("trace", type=options.path, metavar="TRACE", help="an SLS or Rumen file, compressed or not")
    parser.add_argument(
        "--nodes",
        type=_sizes,
        metavar="N[,N...]",
        help="nodes in the cluster; several sizes print a sizing table (default: those that the trace names)",
    )
    parser.add_argument("--node-memory", type=_size, metavar="MB", help="memory of a node (default: 10240)")
    parser.add_argument("--node-vcores", type=_size, metavar="V", help="virtual cores of a node (default: 10)")
    parser.add_argument(
        "--policy",
        choices=["fifo", "fair"],
        default="fifo",
        help="free room goes to the earliest job (fifo, the default) or to the job that holds least memory (fair)",
    )
    parser.add_argument("--per-job", action="store_true", help="print a row for each job in place of the summary")
    parser.add_argument("--format", choices=["table", "csv", "json"], default="table")


def run(args: argparse.Namespace, settings: Settings) -> int:
    from queuescope.building import temporary_warehouse
    from queuescope.cli.replay_summary import summary
    from queuescope.cli.results import write_result
    from queuescope.readers.hadoop.trace import NODE_MB, NODE_VCORES

    if args.trace.is_dir():
        raise UserError(f"{args.trace} is a folder; name one trace file.")
    node = args.node_memory or NODE_MB, args.node_vcores or NODE_VCORES
    clusters = tuple((nodes, *node) for nodes in args.nodes or [None])
    settings = dataclasses.replace(
        settings, only=("trace_replays", "trace_flags"), clusters=clusters, policy=args.policy
    )
    with temporary_warehouse([args.trace], settings) as con:
        _check(con, args.trace)
        if args.per_job:
            jobs = "trace_replay_jobs join int_trace_files using (trace) order by nodes, job_number, copy"
            write_result(con.sql(f"select nodes, trace_replay_jobs.* exclude (trace) from {jobs}"), args.format)
        elif args.format == "table":
            is_node_assumed = not (args.node_memory and args.node_vcores)
            print(*summary(con, args.trace.name, is_node_assumed), sep="\n")
        else:
            replays = con.sql("select * exclude (trace, replay_error) from trace_replays order by nodes")
            write_result(replays, args.format)
    return ExitCode.OK


def _check(con: "DuckDBPyConnection", path: Path) -> None:
    """Says what was skipped or repaired, and raises unless the file holds one trace that could be replayed."""
    problems = con.sql("select line, message from stored_problems order by all").fetchall()
    [(traces, refusal)] = con.sql("select count(distinct trace_id), min(replay_error) from int_trace_files").fetchall()
    if not traces:
        raise UserError(f"{path}: this is not an SLS or Rumen trace.")
    if traces > 1:
        raise UserError(f"{path} holds {traces} traces; unpack it and name one.")
    for line, message in problems:
        say(f"{path}{f':{line}' if line else ''}: {message}")
    for (message,) in con.sql("select distinct message from trace_flags where flag = 'unused_delays'").fetchall():
        say(f"{path}: {message}")
    if refusal:
        raise UserError(refusal)
    if not con.sql("from trace_schedule limit 1").fetchall():
        raise UserError(f"{path} holds no job with containers to replay.")


def _size(text: str) -> int:
    if (size := options.positive_int(text.strip())) > _LARGEST:
        raise argparse.ArgumentTypeError(f"expected at most {_LARGEST}, not {text!r}")
    return size


def _sizes(text: str) -> list[int]:
    return sorted({_size(size) for size in text.split(",")})
