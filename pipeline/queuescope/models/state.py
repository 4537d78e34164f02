"""The runner's record of what each object in the database was made from, and room for it among a user's own."""

import contextlib
import json
import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection

from queuescope.models.model import Model
from queuescope.models.parsing import outline
from queuescope.models.schema import INTERNAL
from queuescope.quoting import quote_name, quote_text

STATE_TABLE = (
    f"create schema if not exists {INTERNAL}; create table if not exists {INTERNAL}.build_state (objects text)"
)
_VIEW = re.compile(r'CREATE VIEW ((?:"[^"]*"|[^"])+?) AS (.*);\s*', re.DOTALL)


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
    """Rename what a user made by hand under the names of these models. Returns the new names."""
    models = [model for model in newcomers if not model.is_internal]
    tables = {model.name for model in models if model.kind in ("table", "view")}
    macros = {model.name for model in models if model.kind == "macro"}
    return (_rename_tables(con, tables) if tables else {}) | (_rename_macros(con, macros) if macros else {})


def _rename_tables(con: DuckDBPyConnection, wanted: set[str]) -> dict[str, str]:
    found = con.execute("""
        select lower(table_name), if(table_type = 'VIEW', 'view', 'table') from information_schema.tables
        where table_catalog = current_database() and table_schema = 'main'
    """)
    kinds = dict(found.fetchall())
    renamed = {name: _free_name(name, kinds) for name in sorted(wanted & kinds.keys())}
    for old, new in renamed.items():
        con.execute(f"alter {kinds[old]} main.{quote_name(old)} rename to {quote_name(new)}")
    return renamed


def _rename_macros(con: DuckDBPyConnection, wanted: set[str]) -> dict[str, str]:
    """DuckDB cannot rename one, so it is made again from its text."""
    found = con.execute("""
        select lower(function_name), list((parameters, if(function_type = 'macro', '', 'table '), macro_definition))
        from duckdb_functions() where database_name = current_database() and schema_name = 'main' group by all
    """)
    overloads = dict(found.fetchall())
    renamed = {name: _free_name(name, overloads) for name in sorted(wanted & overloads.keys())}
    for old, new in renamed.items():
        forms = (f"({', '.join(map(quote_name, names))}) as {kind}{body}" for names, kind, body in overloads[old])
        con.execute(f"create macro main.{quote_name(new)}{', '.join(forms)}")
    return renamed


def _free_name(name: str, taken: Collection[str]) -> str:
    return _free_name(f"my_{name}", taken) if name in taken else name


def redirect_views(con: DuckDBPyConnection, renamed: Mapping[str, str], models: Collection[str]) -> None:
    """Keep a user's views on the tables that made way. DuckDB would have them read the new holders of the names."""
    views = con.execute("""
        select schema_name, view_name, sql, comment from duckdb_views()
        where database_name = current_database() and not internal
    """).fetchall()
    for schema, name, sql, comment in views:
        if name.lower() in models or not (parts := _VIEW.fullmatch(sql)):
            continue
        if read := sorted(renamed.keys() & outline(con, parts[2]).table_names):
            aliases = ", ".join(f"{quote_name(old)} as (from main.{quote_name(renamed[old])})" for old in read)
            with contextlib.suppress(duckdb.BinderException, duckdb.CatalogException):  # It was broken already.
                con.execute(f"create or replace view {parts[1]} as with {aliases} from ({parts[2]})")
                if comment:
                    con.execute(f"comment on view {quote_name(schema)}.{quote_name(name)} is {quote_text(comment)}")
