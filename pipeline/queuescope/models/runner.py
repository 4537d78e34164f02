"""The model runner: brings a database up to date with the Parquet files, the SQL and the thresholds."""

import contextlib
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection

from queuescope.config import Settings
from queuescope.digests import digest
from queuescope.errors import UserError
from queuescope.models.comments import Comments
from queuescope.models.graph import Graph, Model, load_graph
from queuescope.models.inputs import Input, all_inputs, generated_macros
from queuescope.models.schedule import run_in_order
from queuescope.models.slices import PartSlices, RunSlices
from queuescope.models.thresholds import load_thresholds
from queuescope.quoting import quote_name, quote_text

Slices = PartSlices | RunSlices


class Version(NamedTuple):
    """What one object in the database was made from, counting everything upstream of it."""

    kind: str
    recipe: str  # SQL and thresholds. A new recipe redoes every row.
    data: str  # Parquet files. New data redoes only the rows that follow from them.


def build_models(con: DuckDBPyConnection, parts: Mapping[str, list[Path]], settings: Settings) -> None:
    """Update `con`, an empty database or a copy of the previous build's. A failed audit raises UserError."""
    inputs = all_inputs(parts, load_thresholds(settings.thresholds), settings)
    graph = load_graph(settings.models, inputs)
    if settings.only:
        graph = graph.upstream_of(settings.only)
    wanted = _versions(graph, inputs)

    con.execute("create table if not exists build_state (name text, kind text, recipe text, data text)")
    built = {name: Version(*version) for name, *version in con.execute("from build_state").fetchall()}
    # An object whose recipe still holds can be kept, or updated in place.
    reusable = {name for name in built.keys() & wanted.keys() if built[name].recipe == wanted[name].recipe}
    outdated = {name for name in wanted if built.get(name) != wanted[name]}
    slicers = (PartSlices(con, parts["records"]), RunSlices(con, has_previous_build="int_run_keys" in reusable))
    for name, version in built.items():
        if name not in reusable and version.kind in {"table", "view", "macro"}:
            con.execute(f"drop {version.kind} if exists {quote_name(name)}")
    comments = Comments(con, graph, inputs)
    # Slices are temporary views of the one connection, so the models that use them take turns.
    turns = threading.Lock()
    connections = [con]

    def own_connection() -> DuckDBPyConnection:
        connections.append(cursor := con.cursor())
        return cursor

    def interrupt() -> None:
        for connection in connections:
            connection.interrupt()

    def bring_up_to_date(name: str) -> bool:
        """Returns whether the object is new, and so has no comments yet."""
        model = graph.models.get(name)
        if name not in outdated or (model and name in reusable and model.kind in {"view", "macro"}):
            return False
        if not model:
            own_connection().execute(inputs[name].sql)
            return True
        slices = next((one for one in slicers if one.views & graph.reads[name]), None)
        with _blame(model), turns if slices else contextlib.nullcontext():
            return _run(con if slices else own_connection(), model, slices, is_reusable=name in reusable)

    needs = {name: graph.reads[name] if name in graph.models else set() for name in wanted}
    describe = (lambda name: None) if settings.only else comments.write
    run_in_order(needs, bring_up_to_date, describe, threads=min(settings.jobs or 2, 2), interrupt=interrupt)
    rows = ", ".join(f"({', '.join(map(quote_text, (name, *version)))})" for name, version in wanted.items())
    con.execute(f"delete from build_state; insert into build_state values {rows}")


def _run(con: DuckDBPyConnection, model: Model, slices: Slices | None, *, is_reusable: bool) -> bool:
    if model.kind == "audit":
        _audit(con, model, slices, everything=not is_reusable)
        return False
    if model.kind != "table" or not slices:
        _create(con, model)
    elif is_reusable:
        _update(con, model, slices)
        return False
    else:
        _create_in_slices(con, model, slices)
    return True


def run_model(con: DuckDBPyConnection, name: str) -> None:
    """Create one model, and the macros that it uses, over tables that the caller made. For tests with given rows."""
    generated = generated_macros(load_thresholds({}))
    graph = load_graph(given=generated)

    def create(needed: str) -> None:
        for other in graph.reads[needed]:
            if other in generated:
                con.execute(generated[other].sql)
            elif graph.models[other].kind == "macro":
                create(other)
        _create(con, graph.models[needed])

    create(name)


def _versions(graph: Graph, inputs: Mapping[str, Input]) -> dict[str, Version]:
    versions = {name: Version("input", digest(one.recipe), digest(one.sql)) for name, one in inputs.items()}
    for name, model in graph.models.items():
        upstream = [versions[read] for read in sorted(graph.reads[name])]
        recipe = digest(duckdb.__version__, model.sql, *(version.recipe for version in upstream))
        versions[name] = Version(model.kind, recipe, digest(*(version.data for version in upstream)))
    return versions


def _create(con: DuckDBPyConnection, model: Model) -> None:
    if model.kind == "macro":
        con.execute(f"drop macro if exists {quote_name(model.name)}; {model.sql}")
    else:
        con.execute(f"create or replace {model.kind} {quote_name(model.name)} as {model.sql}")


def _create_in_slices(con: DuckDBPyConnection, model: Model, slices: Slices) -> None:
    for number, _ in enumerate(slices.each(model.name, everything=True)):
        (_insert if number else _create)(con, model)
    if slices.key not in con.table(quote_name(model.name)).columns:
        raise UserError(f"{model.path} reads only what changed, so it must select the column {slices.key}.")


def _update(con: DuckDBPyConnection, model: Model, slices: Slices) -> None:
    slices.delete_stale(model.name)
    for _ in slices.each(model.name, everything=False):
        _insert(con, model)


def _insert(con: DuckDBPyConnection, model: Model) -> None:
    con.execute(f"insert into {quote_name(model.name)} select * from ({model.sql}\n)")


def _audit(con: DuckDBPyConnection, audit: Model, slices: Slices | None, *, everything: bool) -> None:
    for _ in slices.each(audit.name, everything=everything) if slices else [None]:
        result = con.execute(f"select columns(*)::text from ({audit.sql}\n) limit 1")
        if row := result.fetchone():
            values = ", ".join(f"{column[0]}={value}" for column, value in zip(result.description, row, strict=True))
            raise UserError(f"The audit {audit.path} failed on the row {values}. {audit.description}".strip())


@contextlib.contextmanager
def _blame(model: Model) -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        cause = " ".join(str(error).split("\n\n")[0].split())
        raise UserError(f"{model.path}: {cause}") from error
