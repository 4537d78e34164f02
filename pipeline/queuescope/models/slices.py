"""Lets an incremental model see only what changed, a bounded amount at a time.

A slice is a set of common table expressions put before the model, which stand in for the `changed_` views. Nothing
else changes its meaning, so `snapshots` is the same inside a build and outside.
"""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from duckdb import DuckDBPyConnection

from queuescope.models.graph import Graph
from queuescope.models.model import Model
from queuescope.models.schema import INTERNAL
from queuescope.models.stored import RUN_KEYS, StoredTable, changed_snapshots
from queuescope.quoting import quote_list, quote_name, quote_text

# About two weeks of a busy catalog. Sorting this many snapshots takes some 300 MB.
ROWS_PER_SLICE = 700_000
# A model that reads only other models mostly sees fewer rows, and each slice costs it a plan and a scan.
SUMMARY_FACTOR = 2
# From this size it pays to find where in a table a slice's rows lie.
LARGE_TABLE_ROWS = 50_000
# Of models, and of the slices of one. Each query has threads of its own besides.
AT_ONCE = 2

Slice = Mapping[str, str]  # A select for each `changed_` view.
EVERYTHING: Slice = {}

BOOKKEEPING = f"""
    -- Which run keys each part holds.
    create table if not exists {INTERNAL}.build_part_keys (stored text, part text, run_key text, row_count bigint);
    -- A checksum of all that each run was made from.
    create table if not exists {INTERNAL}.build_runs (run_id text, inputs hugeint);
"""
_RUNS_NOW = f"""
    create table scratch.runs as
    with sources as (
        select run_key, sum(hash(part)) as parts, sum(row_count) as row_count from build_part_keys group by run_key
    ),
    now as (
        select run_id, sum(hash(keys, sources.parts)) as inputs, sum(row_count) as row_count, min(first_at) as first_at
        from {RUN_KEYS} as keys left join sources using (run_key)
        group by run_id
    )
    select run_id, now.inputs, row_count, first_at, now.inputs is distinct from build_runs.inputs as is_stale
    from now full join build_runs using (run_id)
"""


def narrowed(statement: str, model: Model, slice: Slice, graph: Graph) -> str:
    """A statement about `model`, which has no `with` of its own at the start, over one slice.

    Views that read what changed are written out, so that they narrow too. So is a view that is computed once, with the
    views that read it.
    """
    reached = _reached(model, graph, stop_at=slice)
    selects = {name: select for name, select in slice.items() if name in reached}
    reached -= {model.name, *slice}
    views = [other for name, other in graph.models.items() if name in reached]
    for view in views:
        if view.is_computed_once or (view.kind == "view" and graph.reads[view.name] & selects.keys()):
            selects[view.name] = view.sql
    return _under(selects, statement, once={view.name for view in views if view.is_computed_once})


def _reached(model: Model, graph: Graph, stop_at: Collection[str] = ()) -> set[str]:
    """What a model reads, itself or through views and macros."""
    reached = {model.name}
    for name in reversed(graph.models):
        if name in reached and name not in stop_at and (name == model.name or graph.models[name].kind != "table"):
            reached |= graph.reads[name]
    return reached


def _under(selects: Mapping[str, str], statement: str, once: Collection[str] = ()) -> str:
    ctes = ", ".join(
        f"{quote_name(name)} as {'' if name in once else 'not '}materialized ({select}\n)"
        for name, select in selects.items()
    )
    return f"with {ctes} {statement}" if ctes else statement


class PartSlices:
    """For models that read `changed_part_` views: their rows belong to the Parquet file in their column `part`."""

    def __init__(self, stored: Iterable[StoredTable], known_parts: Collection[str]) -> None:
        self._stored = [table for table in stored if table.is_read_by_part]
        self._parts = {part for table in self._stored for part in table.parts}
        self._new = self._parts.difference(known_parts)

    def is_stale(self) -> str:
        return f"part not in (select unnest({quote_list(self._parts - self._new)}))"

    def slices(self, *, everything: bool) -> list[Slice]:
        if everything or self._new == self._parts:
            return [EVERYTHING]
        new = {f"changed_part_{table.name}": table.select(self._new & table.parts.keys()) for table in self._stored}
        return [new] if self._new else []


class RunSlices:
    """For models whose rows belong to the run in their column `run_id`.

    A run is stale when a part that holds rows of it came or went, or when one of its rows in `int_run_keys` changed.
    """

    def __init__(self, stored: Iterable[StoredTable], known_parts: Collection[str], graph: Graph) -> None:
        self._stored = [table for table in stored if table.is_read_by_part]
        self._known_parts, self._graph = set(known_parts), graph
        self._lock = threading.RLock()
        self._counts: tuple[int, int, int] | None = None
        self._slices: dict[tuple[bool, int], list[Slice]] = {}
        self._answers: dict[str, tuple[int, ...]] = {}

    def is_stale(self, con: DuckDBPyConnection) -> str:
        self._compare(con)
        return "run_id in (select run_id from scratch.runs where is_stale)"

    def slices(self, con: DuckDBPyConnection, model: Model, *, everything: bool) -> list[Slice]:
        reached = _reached(model, self._graph) - {model.name}
        reads_stored = not reached.isdisjoint(table.view for table in self._stored)
        size = ROWS_PER_SLICE * (1 if reads_stored else SUMMARY_FACTOR)
        with self._lock:
            stale_runs, fresh_runs, rows = self._compare(con)
            everything = everything or not fresh_runs
            if everything and rows <= size:
                return [EVERYTHING]
            if (everything, size) not in self._slices:
                self._slices[everything, size] = self._cut(con, everything, size) if everything or stale_runs else []
            # A user's model may look at other runs than its own.
            inputs = [self._graph.models[name] for name in sorted(reached) if model.is_ours]
            large = [table for table in inputs if table.incremental == "run_id" and self._is_large(con, table)]
            return [
                {table.name: self._stretch(con, table, slice) for table in large} | {**slice}
                for slice in self._slices[everything, size]
            ]

    def record(self, con: DuckDBPyConnection) -> None:
        """Make this build the one that the next is compared with."""
        self._compare(con)
        con.execute("""
            delete from build_runs;
            insert into build_runs select run_id, inputs from scratch.runs where inputs is not null
        """)

    def _compare(self, con: DuckDBPyConnection) -> tuple[int, int, int]:
        """The stale runs, the other runs, and the stored rows of both."""
        with self._lock:
            if self._counts is None:
                self._index_parts(con)
                con.execute(_RUNS_NOW)
                [self._counts] = con.execute("""
                    select count(*) filter (is_stale), count(*) filter (not is_stale), coalesce(sum(row_count), 0)
                    from scratch.runs
                """).fetchall()
            return self._counts

    def _is_large(self, con: DuckDBPyConnection, table: Model) -> bool:
        return self._ask(con, f"select count(*) from {table.target}")[0] >= LARGE_TABLE_ROWS

    def _stretch(self, con: DuckDBPyConnection, table: Model, slice: Slice) -> str:
        """The part of a table that holds a slice's runs. They were written together, and no filter by id can skip."""
        own_rows = f"from {table.target} where run_id in ({slice['changed_runs']})"
        first, last = self._ask(con, f"select coalesce(min(rowid), 0), coalesce(max(rowid), 0) {own_rows}")
        return f"from {table.target} where rowid between {first} and {last}"

    def _ask(self, con: DuckDBPyConnection, query: str) -> tuple[int, ...]:
        """About a table that is finished, so that the answer holds for the rest of the build."""
        if query not in self._answers:
            [self._answers[query]] = con.execute(query).fetchall()
        return self._answers[query]

    def _index_parts(self, con: DuckDBPyConnection) -> None:
        if gone := self._known_parts.difference(*(table.parts for table in self._stored)):
            con.execute(f"delete from build_part_keys where part in (select unnest({quote_list(gone)}))")
        for table in self._stored:
            if new := table.parts.keys() - self._known_parts:
                key = "run_key" if table.has_runs else "null"
                con.execute(f"""
                    insert into build_part_keys
                    select {quote_text(table.name)}, part, {key}, count(*) from ({table.select(new)}) group by all
                """)

    def _cut(self, con: DuckDBPyConnection, everything: bool, size: int) -> list[Slice]:
        """Runs that are close in time share a slice, and so share parts."""
        plan = f"scratch.{'all' if everything else 'stale'}_keys_{size}"
        found = con.execute(f"""
            create table {plan} as
            with runs as (
                select
                    run_id,
                    coalesce(sum(row_count) over (order by first_at, run_id), 0) as rows_so_far,
                    coalesce(sum(row_count) over (), 0) + 1 as rows_in_all,
                    -- Slices of equal size, in a number that keeps every thread busy to the end.
                    if(rows_in_all > {size}, {AT_ONCE} * ceil(rows_in_all / {AT_ONCE * size}), 1) as slices
                from scratch.runs
                where is_stale or {everything}
            )
            select run_id, run_key, clock_ahead_us, slice
            from {RUN_KEYS}
            inner join (select run_id, slices::int * rows_so_far // rows_in_all as slice from runs) using (run_id);
            select distinct slice, stored, part from {plan} left join build_part_keys using (run_key) order by slice
        """).fetchall()
        parts: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for number, table, part in found:
            parts[number][table].append(part)
        return [self._slice(f"(from {plan} where slice = {number})", each) for number, each in parts.items()]

    def _slice(self, keys: str, parts: Mapping[str, list[str]]) -> Slice:
        tables = [table for table in self._stored if table.has_runs]
        rows = {table.name: table.select(parts.get(table.name, [])) for table in tables}
        selects = {f"changed_{table.name}": table.with_run_id(f"({rows[table.name]})", keys) for table in tables}
        if snapshots := self._graph.models.get("snapshots"):
            inputs = {
                "stored_records": rows["records"],
                RUN_KEYS: f"from {INTERNAL}.{RUN_KEYS} semi join {keys} using (run_key)",
            }
            selects["changed_snapshots"] = _under(inputs, changed_snapshots(f"({snapshots.sql}\n)"))
        return selects | {"changed_runs": f"select distinct run_id from {keys}"}
