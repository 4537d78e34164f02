"""Lets a model see only what changed, a bounded amount at a time.

The `changed_` views hold everything, so every model runs as it stands. While a model is filled, temporary views
hide `stored_records` and `changed_runs`, and with them all those views narrow to one slice of the data.
"""

from collections.abc import Iterator
from pathlib import Path

from duckdb import DuckDBPyConnection

from queuescope.models.inputs import select_parts
from queuescope.quoting import quote_name

# About a month of a busy catalog. Sorting this many snapshots stays well under a gigabyte.
RECORDS_PER_SLICE = 1_500_000


class PartSlices:
    """For models that read `changed_part_records`: their rows belong to the Parquet file in their column `part`."""

    views = frozenset({"changed_part_records"})
    key = "part"

    def __init__(self, con: DuckDBPyConnection, parts: list[Path]) -> None:
        self._con = con
        self._parts = {str(part.absolute()) for part in parts}

    def delete_stale(self, table: str) -> None:
        self._con.execute(f"delete from {quote_name(table)} where part not in (select unnest(?))", [list(self._parts)])

    def each(self, table: str, *, everything: bool) -> Iterator[None]:
        if everything:
            yield
            return
        known = {part for (part,) in self._con.execute(f"select distinct part from {quote_name(table)}").fetchall()}
        if new := self._parts - known:
            self._con.execute(f"create temp view stored_records as {select_parts('records', map(Path, new))}")
            yield
            self._con.execute("drop view temp.stored_records")


class RunSlices:
    """For models that read another `changed_` view: their rows belong to a run, named in their column `run_id`."""

    views = frozenset({"changed_records", "changed_snapshots", "changed_runs"})
    key = "run_id"

    def __init__(self, con: DuckDBPyConnection, *, has_previous_build: bool) -> None:
        self._con = con
        self._plans: dict[bool, list[tuple[int, list[str]]]] = {}
        if has_previous_build:
            con.execute("create or replace temp table previous_keys as from int_run_keys")

    def delete_stale(self, table: str) -> None:
        self._plan(everything=False)
        self._con.execute(f"delete from {quote_name(table)} where run_id in (from stale_runs)")

    def each(self, table: str, *, everything: bool) -> Iterator[None]:
        plan = self._plan(everything)
        if everything and len(plan) <= 1:
            yield
            return
        for number, parts in plan:
            keys = f"from {_plan_name(everything)} where slice = {number}"
            self._con.execute(f"""
                create temp view changed_runs as select distinct run_id {keys};
                create temp view stored_records as
                {select_parts("records", map(Path, parts))} where run_key in (select run_key {keys})
            """)
            yield
            self._con.execute("drop view temp.changed_runs; drop view temp.stored_records")

    def _plan(self, everything: bool) -> list[tuple[int, list[str]]]:
        """Each slice with the files that hold it. Runs that are close in time share a slice, and so share files."""
        if everything not in self._plans:
            if not everything:
                self._con.execute("""
                    create or replace temp table stale_runs as
                    select run_id from (from previous_keys except from int_run_keys)
                    union select run_id from (from int_run_keys except from previous_keys)
                """)
            self._plans[everything] = self._con.execute(f"""
                create or replace temp table {_plan_name(everything)} as
                select run_id, run_key, parts, slice
                from int_run_keys
                join (
                    select
                        run_id,
                        sum(sum(records)) over (order by min(first_at), run_id) // {RECORDS_PER_SLICE} as slice
                    from int_run_keys
                    {"" if everything else "where run_id in (from stale_runs)"}
                    group by run_id
                ) using (run_id);
                select slice, list(distinct part)
                from (select slice, unnest(parts) as part from {_plan_name(everything)})
                group by slice order by slice
            """).fetchall()
        return self._plans[everything]


def _plan_name(everything: bool) -> str:
    return "slices_of_all" if everything else "slices_of_stale"
