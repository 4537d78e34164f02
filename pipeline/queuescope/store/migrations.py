"""Databases of earlier formats. Parquet parts need no step here: a build gives them any columns that they lack."""

import os
import re
from pathlib import Path

from duckdb import DuckDBPyConnection

from queuescope.config import Settings
from queuescope.models.graph import Graph
from queuescope.models.state import STATE_TABLE, Built, write_state
from queuescope.quoting import quote_name, quote_text
from queuescope.store.engine import connect_to_draft
from queuescope.store.ledger import LastBuild, Part, create_ledger
from queuescope.store.roots import Remembered, Root

# Format 1 kept these among the public tables, and did not note which models were a user's.
_INTERNAL_IN_FORMAT_1 = re.compile(
    r"stored_\w+|changed_(part_records|records|runs|snapshots)|stg_(rule_.+|trace_(files|jobs|scopes|totals)"
    r"|copies|counter_matches|covered_hours|factory_updates|keys|log_names|milestones|part_keys|run_hours|run_keys"
    r"|situations|spans|start_matches)"
)


def read_format_1(con: DuckDBPyConnection) -> LastBuild:
    [(paths, is_samples)] = con.execute("select raw, is_samples from builds").fetchall()
    parts = [Part(name) for (name,) in con.execute("select name from build_parts order by position").fetchall()]
    return LastBuild(1, "", Remembered({path: Root([], os.path.isfile(path)) for path in paths}, is_samples), parts)


def from_format_1(draft: Path, graph: Graph, settings: Settings) -> None:
    """Move what is the user's into a file that DuckDB 1.4 can read. The models then make all the rest again."""
    old = draft.replace(draft.with_name("format_1.duckdb"))
    with connect_to_draft(draft, settings) as con:
        con.execute(f"attach {quote_text(str(old))} as format_1")
        users_models = {}
        for name, kind in con.execute("select name, kind from format_1.build_state where kind != 'audit'").fetchall():
            if kind == "input":
                kind = "view" if name.startswith("stored_") else "table" if name == "thresholds" else "macro"
            if name in graph.models or _INTERNAL_IN_FORMAT_1.fullmatch(name):
                con.execute(f"drop {kind} if exists format_1.{quote_name(name)}")
            else:
                users_models[name] = Built(kind, f"main.{quote_name(name)}", is_ours=False)
        for table in ("builds", "build_parts", "build_state"):
            con.execute(f"drop table format_1.{table}")
        con.execute(f"copy from database format_1 to {quote_name(draft.stem)}; detach format_1; {STATE_TABLE}")
        write_state(con, users_models)
        create_ledger(con)
