"""TaskVine's taskgraph, which says what files each task read and made. Version 2 is plain lines, version 1 Graphviz."""

import re

import polars as pl

from queuescope.readers.base import Batch, Format, Tables, at_any_line, merge, problems
from queuescope.readers.transactions.stored import GRAPH_TABLES, as_stored, run_key

_TELLING = re.compile(r'\s*+(?:digraph "?taskvine|# taskvine taskgraph)')
_KEY_CHARS = 4096

# A task that the manager made for itself, as to unpack a file, has a negative number and is not in the log.
_TASK = r'^TASK T(?<task_id>-*\d+) ".*" INPUTS(?<inputs>[^"]*) OUTPUTS(?<outputs>[^"]*)$'
_FILE = r'^FILE (?<file>[^ ]+) "(?<source>.*)" -?\d+$'
_DRAWN_INPUT = r'^"file-(?<file>[^"]+)" -> "task-(?<task_id>-?\d+)";$'
_DRAWN_OUTPUT = r'^"task-(?<task_id>-?\d+)" -> "file-(?<file>[^"]+)";$'
_DRAWN_FILE = r'^"file-(?<file>[^"]+)" \[.*label="(?<source>.*)"\];$'
_OF_NO_USE = r'^(?:$|#|digraph |node |\}$|"task-[^"]*" \[.*\];$)'

_text = pl.col("text")


def _keys(batch: Batch) -> pl.Series:
    """A key for each document. Nothing in a graph names its run: the models give it to the log that lies beside it."""
    openings = {doc: text[:_KEY_CHARS] for doc, text in reversed(batch.pieces)}
    keys = [run_key(f"graph {name} {openings.get(doc)}") for doc, name in enumerate(batch.names)]
    keys[0] = batch.memory.pop("under_way", keys[0])
    if batch.unfinished:
        batch.memory["under_way"] = keys[-1]
    return pl.Series(keys)


def _matches(lines: pl.DataFrame, pattern: str) -> pl.DataFrame:
    return lines.filter(_text.str.contains(pattern)).with_columns(_text.str.extract_groups(pattern).struct.unnest())


def _edges(rows: pl.DataFrame, *, is_output: bool) -> Tables:
    rows = rows.with_columns(pl.col("task_id").cast(pl.Int64, strict=False), is_output=is_output)
    return as_stored("graph_edges", rows.filter(pl.col("file") != "", pl.col("task_id") > 0))


def _listed(tasks: pl.DataFrame, column: str) -> pl.DataFrame:
    return tasks.select("doc", "run_key", "task_id", file=pl.col(column).str.split(" ")).explode("file")


def read(batch: Batch) -> Tables:
    lines = batch.lines()
    lines = lines.with_columns(_text.str.strip_chars(), run_key=_keys(batch).gather(lines["doc"]))
    known = "|".join(re.sub(r"\?<\w+>", "", each) for each in (_TASK, _FILE, _DRAWN_INPUT, _DRAWN_OUTPUT, _DRAWN_FILE))
    tasks = _matches(lines, _TASK)
    graphs = lines.group_by("doc", "run_key", maintain_order=True).agg(lines=(_text != "").sum())
    return merge(
        as_stored("task_logs", graphs.with_columns(format=pl.lit(FORMAT.name))),
        _edges(_listed(tasks, "inputs"), is_output=False),
        _edges(_listed(tasks, "outputs"), is_output=True),
        _edges(_matches(lines, _DRAWN_INPUT), is_output=False),
        _edges(_matches(lines, _DRAWN_OUTPUT), is_output=True),
        as_stored("graph_files", _matches(lines, _FILE)),
        as_stored("graph_files", _matches(lines, _DRAWN_FILE)),
        problems(lines.filter(~_text.str.contains(f"{known}|{_OF_NO_USE}")), "line is cut short or damaged"),
    )


FORMAT = Format(
    "task_graph", _TELLING.match, read, at_any_line, GRAPH_TABLES, ("graph_edges", "graph_files"), version=2
)
