"""A run's figures and findings, short enough to paste into a ticket."""

import json
import os
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from queuescope.cli.terminal import say
from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.resources import SQL_DIR
from queuescope.store.connect import open_warehouse
from queuescope.text import counted, plain

Run = dict[str, Any]

_TABLES = ("runs", "findings", "what_if", "run_scaling", "run_comparisons", "problems", "readable_bytes")
_WIDTH = 120
_MOST_RUNS = 20  # A dump of a whole catalog holds hundreds.
_MOST_LISTED = 3  # Problems, or ids that share a prefix.


def explain(target: str, settings: Settings, format: str = "text") -> str:
    """Explain every run in the file or folder `target`, or else the warehouse's run whose id starts with it."""
    runs = _runs_in(Path(target), settings) if os.path.exists(target) else [_run_named(target, settings)]
    if format == "json":
        return json.dumps([{key: value for key, value in run.items() if key != "figures"} for run in runs], indent=2)
    blocks = ["\n".join(_describe(run)) for run in runs[:_MOST_RUNS]]
    if rest := runs[_MOST_RUNS:]:
        blocks.append(f"And {counted(len(rest), 'more run')} with no worse findings; --format json lists them all.")
    return "\n\n".join(blocks)


def _runs_in(path: Path, settings: Settings) -> list[Run]:
    from queuescope.building import temporary_warehouse  # A run id needs none of it.

    with temporary_warehouse([path], replace(settings, only=_TABLES)) as con:
        runs = _select(con, prefix="")
        skipped = con.sql("""
            select concat_ws(':', path, member, line) || ': ' || message
            from problems where kind = 'skipped' order by path, member, line
        """).fetchall()
    for (problem,) in skipped[:_MOST_LISTED]:
        say(f"Skipped {problem}")
    if rest := skipped[_MOST_LISTED:]:
        say(f"And {counted(len(rest), 'more problem')}.")
    if not runs:
        raise UserError(f"{path} holds no Work Queue or TaskVine run. For a Hadoop trace, use `queuescope replay`.")
    return runs


def _run_named(prefix: str, settings: Settings) -> Run:
    if not prefix or prefix.lower().strip("0123456789abcdef"):
        raise UserError(f"There is no file named '{prefix}', and that is not a run id.")
    with open_warehouse(settings) as con:
        runs = _select(con, prefix.lower())
    if not runs:
        raise UserError(f"There is no file or run named {prefix}. To list the runs: queuescope sql 'from runs'")
    if len(runs) > 1:
        examples = ", ".join(run["run_id"] for run in runs[:_MOST_LISTED])
        raise UserError(f"{counted(len(runs), 'run id')} start with {prefix}, such as {examples}. Give more of it.")
    return runs[0]


def _select(con: DuckDBPyConnection, prefix: str) -> list[Run]:
    query = (SQL_DIR / "report" / "explain.sql").read_text(encoding="utf-8")
    return [json.loads(run) for (run,) in con.execute(query, {"prefix": prefix}).fetchall()]


def _describe(run: Run) -> Iterator[str]:
    yield from (_labelled(label, text) for label, text in run["figures"].items() if text)
    yield ""
    for finding in run["findings"]:
        yield _labelled(finding["severity"].upper(), f"{finding['title']}. {finding['evidence'] or ''}")
        if finding["advice"]:
            yield _labelled("", f"-> {finding['advice']}")
    if not run["findings"]:
        yield run["verdict"]


def _labelled(label: str, text: str) -> str:
    return textwrap.fill(
        plain(text), _WIDTH, initial_indent=f"{label:10}", subsequent_indent=" " * 10, break_on_hyphens=False
    )
