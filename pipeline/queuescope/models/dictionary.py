"""The data dictionary, generated from the comments that the models leave in the database."""

from typing import NamedTuple

from duckdb import DuckDBPyConnection

from queuescope.models.state import read_state

_TABLES = """
    with described as (
        select database_name, schema_name, table_name, comment from duckdb_tables()
        union all
        select database_name, schema_name, view_name, comment from duckdb_views()
    )
    select
        table_name,
        described.comment,
        list((column_name, data_type, coalesce(columns.comment, '')) order by column_index)
    from described
    inner join duckdb_columns() as columns using (database_name, schema_name, table_name)
    where database_name = current_database() and schema_name = 'main' and described.comment is not null
    group by table_name, described.comment
    order by list_position(['runs', 'findings', 'snapshots'], table_name), table_name like 'build%', table_name
"""

_INTRODUCTION = """\
# Data dictionary

Every table that `queuescope sql` can query. Times are UTC, MB is 2^20 bytes, and NULL means unknown.
The tables in the schema `internal` may change in any release.

This page is generated from the comments in `sql/` by `make dictionary`.
"""


class Column(NamedTuple):
    name: str
    type: str
    description: str


class Table(NamedTuple):
    name: str
    description: str
    columns: list[Column]
    is_built_in: bool  # False for the models and tables of users.


def read_dictionary(con: DuckDBPyConnection) -> list[Table]:
    """The public tables of a warehouse, a user's own included, by name."""
    ours = {name for name, built in read_state(con).items() if built.is_ours} | {"builds", "build_parts"}
    return [
        Table(name, description, [Column(*column) for column in columns], name in ours)
        for name, description, columns in con.execute(_TABLES).fetchall()
    ]


def as_markdown(tables: list[Table]) -> str:
    lines = [_INTRODUCTION, " · ".join(f"[{table.name}](#{table.name})" for table in tables)]
    for table in tables:
        lines += ["", f"## {table.name}", "", table.description, "", "| Column | Type | Meaning |", "|---|---|---|"]
        for column in table.columns:
            meaning = column.description.replace("|", r"\|")
            lines.append(f"| `{column.name}` | {column.type} | {meaning} |")
    return "\n".join(lines) + "\n"
