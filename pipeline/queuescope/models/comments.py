"""Copies the comments of the SQL files into the database, where `duckdb_columns()` and any SQL client show them."""

from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from queuescope.models.graph import Graph
from queuescope.models.inputs import Input
from queuescope.quoting import quote_name, quote_text


class Comments:
    """A column with no comment takes that of the column it came from."""

    def __init__(self, con: DuckDBPyConnection, graph: Graph, inputs: Mapping[str, Input]) -> None:
        self._con, self._graph, self._inputs = con, graph, inputs
        self._known = {name: dict(one.column_comments) for name, one in inputs.items()}

    def write(self, name: str) -> None:
        """Describe a table or view that has just been created, if it is public."""
        if model := self._graph.models.get(name):
            kind, description, is_public = model.kind, model.description, model.is_public and model.kind != "macro"
        else:
            kind, description = "table", self._inputs[name].description
            is_public = bool(description)
        if not is_public:
            return
        with self._con.cursor() as con:
            statements = [f"comment on {kind} {quote_name(name)} is {quote_text(description)}"] + [
                f"comment on column {quote_name(name)}.{quote_name(column)} is {quote_text(text)}"
                for column, text in self._of(con, name).items()
            ]
            con.execute(";".join(["begin", *statements, "commit"]))

    def _of(self, con: DuckDBPyConnection, name: str) -> dict[str, str]:
        if name not in self._known:
            model = self._graph.models[name]
            comments = {c: text for read in sorted(self._graph.reads[name]) for c, text in self._of(con, read).items()}
            comments |= model.outline.column_comments
            if comments and model.kind != "macro":
                own = {column.lower() for column in con.table(quote_name(name)).columns}
                comments = {column: text for column, text in comments.items() if column in own}
            self._known[name] = comments
        return self._known[name]
