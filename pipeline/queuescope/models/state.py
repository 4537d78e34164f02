"""The runner's record of what each object in the database was made from."""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from queuescope.models.model import INTERNAL, Model
from queuescope.quoting import quote_name, quote_text

STATE_TABLE = (
    f"create schema if not exists {INTERNAL}; create table if not exists {INTERNAL}.build_state (objects text)"
)


class Built(NamedTuple):
    kind: str
    target: str
    is_ours: bool
    recipe: str = ""  # SQL and settings, counting everything upstream. A new recipe redoes every row.
    data: str = ""  # The same for Parquet parts. New data redoes only the rows that follow from it.
    is_empty: bool = False


def read_state(con: DuckDBPyConnection) -> dict[str, Built]:
    found = con.execute(f"from {INTERNAL}.build_state").fetchall()
    return {name: Built(*built) for (objects,) in found for name, built in json.loads(objects).items()}


def write_state(con: DuckDBPyConnection, state: Mapping[str, Built]) -> None:
    con.execute(f"create or replace table {INTERNAL}.build_state as select {quote_text(json.dumps(state))} as objects")


def make_way(con: DuckDBPyConnection, newcomers: Iterable[Model]) -> dict[str, str]:
    """Rename the tables and views that a user made by hand under the names of these models. Returns the new names."""
    wanted = {model.name for model in newcomers if model.kind in ("table", "view") and not model.is_internal}
    if not wanted:
        return {}
    found = con.execute("""
        select lower(table_name), if(table_type = 'VIEW', 'view', 'table') from information_schema.tables
        where table_catalog = current_database() and table_schema = 'main'
    """)
    kinds, renamed = dict(found.fetchall()), {}
    for name in sorted(wanted & kinds.keys()):
        renamed[name] = f"my_{name}"
        while renamed[name] in kinds:
            renamed[name] = f"my_{renamed[name]}"
        con.execute(f"alter {kinds[name]} main.{quote_name(name)} rename to {quote_name(renamed[name])}")
    return renamed
