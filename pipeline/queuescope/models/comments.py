"""Copies the comments of the SQL files into the database, where `duckdb_columns()` and any SQL client show them."""

from duckdb import DuckDBPyConnection

from queuescope.models.graph import Graph
from queuescope.models.model import Model
from queuescope.quoting import quote_name, quote_text


class Comments:
    """A column with no comment takes that of the column it came from."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._known: dict[str, dict[str, str]] = {}

    def write(self, con: DuckDBPyConnection, model: Model) -> None:
        """Describe a table or view that has just been created."""
        statements = [f"comment on {model.kind} {model.target} is {quote_text(model.description)}"] + [
            f"comment on column {model.target}.{quote_name(column)} is {quote_text(text)}"
            for column, text in self._of(con, model.name).items()
        ]
        con.execute(";".join(["begin", *statements, "commit"]))

    def _of(self, con: DuckDBPyConnection, name: str) -> dict[str, str]:
        if name not in self._known:
            model = self._graph.models[name]
            comments = {c: text for read in sorted(self._graph.reads[name]) for c, text in self._of(con, read).items()}
            comments |= model.outline.column_comments
            if comments and model.kind != "macro":
                own = {column.lower() for column in con.sql(f"from {model.target}").columns}
                comments = {column: text for column, text in comments.items() if column in own}
            self._known[name] = comments
        return self._known[name]
