"""What it takes to make one model: create it, or replace some or all of its rows."""

import contextlib
import pkgutil
import re
from collections.abc import Iterator

import duckdb
import polars as pl
from duckdb import DuckDBPyConnection

from queuescope.errors import UserError
from queuescope.models.graph import Graph
from queuescope.models.model import Model
from queuescope.models.parsing import with_schema
from queuescope.models.schema import INTERNAL
from queuescope.models.slices import EVERYTHING, Slice, narrowed
from queuescope.quoting import quote_name

_CREATE = re.compile(r"^\s*create\s+(?:or\s+replace\s+)?", re.IGNORECASE | re.MULTILINE)


def create(con: DuckDBPyConnection, model: Model, graph: Graph, slice: Slice = EVERYTHING) -> None:
    if model.python:
        columns = ", ".join(f"{quote_name(name)} {type}" for name, type in model.python.columns.items())
        con.execute(f"create or replace table {model.target} ({columns})")
        insert(con, model, graph, slice)
    elif model.kind == "table":
        select = narrowed(_rows_of(model.sql), model, slice, graph)
        con.execute(f"create or replace table {model.target} as {select}")
        if model.incremental and model.incremental not in con.sql(f"from {model.target}").columns:
            raise UserError(f"{model.path} is incremental, so it must select the column {model.incremental}.")
        if "changed_runs" in slice:
            con.execute(f"delete from {model.target} where run_id not in ({slice['changed_runs']})")
    else:
        # These are bound in the sessions of users, who have only the public schema on their path.
        internal = {name for name in graph.reads[model.name] if graph.models[name].is_internal}
        sql = with_schema(model.sql, model.outline, INTERNAL, internal)
        if model.kind == "macro":
            con.execute(_CREATE.sub("create or replace ", sql, count=1))
        else:
            con.execute(f"create or replace view {model.target} as {sql}")


def insert(con: DuckDBPyConnection, model: Model, graph: Graph, slice: Slice) -> None:
    # A model that forgets to join changed_runs is slow, but must not repeat the rows of other runs.
    own_rows = f"where run_id in ({slice['changed_runs']})" if "changed_runs" in slice else ""
    if not model.python:
        # Each level of `select *` is planned column by column, so none is added without need.
        rows = f"{_rows_of(model.sql)} {own_rows}" if own_rows else f"({model.sql}\n)"
        con.execute(narrowed(f"insert into {model.target} {rows}", model, slice, graph))
        return
    frames = {}
    for name, sql in model.python.inputs.items():
        frames[name] = pl.DataFrame(con.sql(narrowed(_rows_of(sql), model, slice, graph)))
        if len(frames) == 1 and frames[name].is_empty():
            return
    made = pkgutil.resolve_name(model.python.function)(**frames).select(list(model.python.columns))
    con.from_arrow(made.__arrow_c_stream__()).query("made", f"insert into {model.target} from made {own_rows}")


def audit(con: DuckDBPyConnection, model: Model, graph: Graph, slice: Slice) -> None:
    result = con.execute(narrowed(f"select columns(*)::text {_rows_of(model.sql)} limit 1", model, slice, graph))
    if rows := result.fetchall():
        values = ", ".join(f"{column[0]}={value}" for column, value in zip(result.description, rows[0], strict=True))
        raise UserError(f"The audit {model.path} failed on the row {values}. {model.description}".strip())


def _rows_of(select: str) -> str:
    return f"from ({select}\n)"


@contextlib.contextmanager
def blame(model: Model) -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        cause = " ".join(str(error).split("\n\n")[0].split())
        raise UserError(f"{model.path or model.name}: {cause}") from error
