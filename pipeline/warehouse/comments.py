"""Copies the comments of the SQL files into the database, where `duckdb_columns()` and any SQL client show them."""

from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from pipeline.warehouse.graph import Graph
from pipeline.warehouse.inputs import Input
from pipeline.warehouse.sql_text import quote_name, quote_text

_COLUMNS = """
    select lower(table_name), list(column_name) from duckdb_columns()
    where database_name = current_database() and schema_name = 'main' and not internal
    group by all
"""


def write_comments(con: DuckDBPyConnection, graph: Graph, inputs: Mapping[str, Input], created: set[str]) -> None:
    """Describe the public objects among `created`. A column with no comment takes that of the column it came from."""
    columns: dict[str, list[str]] = dict(con.execute(_COLUMNS).fetchall())
    known = {name: dict(one.column_comments) for name, one in inputs.items()}
    public = {name: ("table", one.description) for name, one in inputs.items() if one.description}
    for name, model in graph.models.items():
        comments = {column: text for read in sorted(graph.reads[name]) for column, text in known[read].items()}
        comments |= model.outline.column_comments
        own = {column.lower() for column in columns.get(name, comments)}
        known[name] = {column: text for column, text in comments.items() if column in own}
        if model.is_public and model.kind != "macro":
            public[name] = (model.kind, model.description)

    statements = []
    for name in sorted(created & public.keys()):
        kind, description = public[name]
        statements.append(f"comment on {kind} {quote_name(name)} is {quote_text(description)}")
        statements += [
            f"comment on column {quote_name(name)}.{quote_name(column)} is {quote_text(text)}"
            for column in columns[name]
            if (text := known[name].get(column.lower()))
        ]
    con.execute(";".join(statements))
