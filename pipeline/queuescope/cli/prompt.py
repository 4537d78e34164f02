"""The interactive prompt of `queuescope sql`."""

import readline

import duckdb

from queuescope.answers.query import without_semicolon
from queuescope.cli.results import run_query
from queuescope.cli.terminal import say
from queuescope.errors import UserError

_HELP = "End a query with ;   .tables lists the tables   .describe TABLE its columns   Tab completes   .quit leaves"
_TABLES = """
    select table_name as name, comment as description, schema_name from duckdb_tables()
    union all select view_name, comment, schema_name from duckdb_views() where not internal
"""
_PUBLIC_TABLES = f"select name, description from ({_TABLES}) where schema_name = 'main' order by name"
_COLUMNS = "select column_name as name, data_type as type, comment as description from duckdb_columns()"


def converse(con: duckdb.DuckDBPyConnection, format: str) -> None:
    _complete_names(con)
    say(_HELP)
    while True:
        try:
            entry = _read_entry()
            if entry.rstrip(";") in (".quit", ".exit", "\\q", "quit", "exit"):
                return
            run_query(con, _expand(entry), format)
        except UserError as error:
            say(str(error))
        except KeyboardInterrupt:
            say("")
        except EOFError:
            say("")
            return


def _read_entry() -> str:
    text = ""
    while not text:
        text = input("queuescope> ").strip()
    if text.startswith((".", "\\")) or text in ("quit", "exit"):
        return text
    while without_semicolon(text) == text:
        text += "\n" + input("       ...> ")
    return text


def _expand(entry: str) -> str:
    match entry.rstrip(";").split():
        case [".tables"]:
            return _PUBLIC_TABLES
        case [".describe", table]:
            return f"{_COLUMNS} where table_name = {duckdb.ConstantExpression(table.lower())} order by column_index"
        case _ if entry.startswith((".", "\\")):
            raise UserError(_HELP)
    return entry


def _complete_names(con: duckdb.DuckDBPyConnection) -> None:
    columns = f"{_COLUMNS} where not internal and schema_name = 'main'"
    query = f"select name from ({_PUBLIC_TABLES}) union select name from ({columns}) order by 1"
    names = [name for (name,) in con.sql(query).fetchall()]

    def complete(prefix: str, index: int) -> str | None:
        return [*(name for name in names if name.startswith(prefix)), None][index]

    readline.set_completer(complete)
    readline.parse_and_bind("tab: complete")
