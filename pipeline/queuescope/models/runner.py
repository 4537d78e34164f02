"""The model runner: brings a database up to date with the stored tables, the models and the settings."""

import functools
import threading
from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from queuescope import threads
from queuescope.config import Settings
from queuescope.digests import digest
from queuescope.models import steps
from queuescope.models.comments import Comments
from queuescope.models.graph import Graph, load_graph
from queuescope.models.model import Model
from queuescope.models.schedule import Work, run_in_order
from queuescope.models.schema import INTERNAL, REACH_INTERNALS
from queuescope.models.slices import AT_ONCE, BOOKKEEPING, EVERYTHING, PartSlices, RunSlices, Slice
from queuescope.models.state import STATE_TABLE, Built, make_way, read_state, write_state
from queuescope.models.stored import RUN_KEYS, StoredTable


class Casualties(NamedTuple):
    """What a build did to things of the user's."""

    renamed: dict[str, str]  # Tables made by hand that stood in the way, with their new names.
    dropped: list[str]  # Models that an earlier build was given, and this one was not.


def build_models(
    con: DuckDBPyConnection,
    graph: Graph,
    stored: Sequence[StoredTable],
    settings: Settings,
    *,
    keep_others: bool = False,
) -> Casualties:
    """Update `con`: an empty database, or a copy of an earlier build's. A failed audit raises UserError.

    What an earlier build made and the graph lacks is dropped, unless `keep_others`.
    """
    con.execute(f"{STATE_TABLE}; {BOOKKEEPING}; {REACH_INTERNALS}; attach ':memory:' as scratch")
    built = read_state(con)
    renamed = make_way(con, (model for name, model in graph.models.items() if name not in built))
    recipes = graph.recipes
    others = {name: Built(*old[:3]) for name, old in built.items() if keep_others and name not in graph.models}
    reusable = {name: old for name, old in built.items() if old.recipe == recipes.get(name)}
    if settings.full:  # A user's model may read files that no build watches.
        for name, model in graph.models.items():
            if not model.is_ours or not graph.reads[name] <= reusable.keys():
                reusable.pop(name, None)
    for name, old in built.items():
        if name not in reusable and name not in others and old.kind != "audit":
            con.execute(f"drop {old.kind} if exists {old.target}")

    wanted = graph.upstream_of([*settings.only, RUN_KEYS]) if settings.only else graph
    at_once = min(threads.jobs(settings.jobs), AT_ONCE)
    with ThreadPoolExecutor(at_once) as beside:
        run = _Run(con, wanted, stored, recipes, reusable, beside)
        needs = {name: wanted.reads[name] for name in wanted.models}
        run_in_order(needs, run.work_for, threads=at_once, interrupt=run.interrupt)
    if not settings.is_throwaway:
        run.run_slices.record(con)
        write_state(con, others | run.state)
    con.execute("detach scratch")
    dropped = [name for name, old in built.items() if not (old.is_ours or name in graph.models or name in others)]
    return Casualties(renamed, dropped)


class _Run:
    def __init__(
        self,
        con: DuckDBPyConnection,
        graph: Graph,
        stored: Sequence[StoredTable],
        recipes: dict[str, str],
        reusable: dict[str, Built],
        beside: Executor,
    ) -> None:
        self.state: dict[str, Built] = {}
        self._con, self._graph, self._recipes, self._reusable = con, graph, recipes, reusable
        self._beside = beside
        self._stored = {table.view: table for table in stored}
        self._comments = Comments(graph)
        self._cursors: dict[int, DuckDBPyConnection] = {}
        known_parts = [part for (part,) in con.execute("select distinct part from build_part_keys").fetchall()]
        self.run_slices = RunSlices(stored, known_parts, graph)
        self._part_slices = PartSlices(stored, known_parts)

    def work_for(self, name: str) -> Work | None:
        """What is left to do for a model whose inputs are ready."""
        model, old = self._graph.models[name], self._reusable.get(name)
        new = Built(model.kind, model.target, model.is_ours, self._recipes[name], *self._data_of(model))
        self.state[name] = new
        if name in self._stored:  # Its text names the warehouse's folder, which may have moved.
            return None if old == new and new.is_empty else functools.partial(self._make, model)
        if old and old.data == new.data:
            self.state[name] = old
            return None
        has_nothing_to_do = old and (model.kind in ("view", "macro") or (old.is_empty and new.is_empty))
        return None if has_nothing_to_do else functools.partial(self._make, model)

    def interrupt(self) -> None:
        for cursor in list(self._cursors.values()):
            cursor.interrupt()

    def _data_of(self, model: Model) -> tuple[str, bool]:
        """A digest of the parts behind a model, and whether it is sure to be empty.

        An empty input counts as the same whatever lies behind it, so models that read only empty tables never run.
        """
        if table := self._stored.get(model.name):
            return digest(*table.parts), not table.parts
        if any(self.state[name].is_empty for name in model.requires if name in self.state):
            return "", True
        inputs = (self.state[name] for name in sorted(self._graph.reads[model.name]))
        return digest(*("" if each.is_empty else each.data for each in inputs)), False

    def _make(self, model: Model) -> None:
        con, is_new = self._cursor(), model.name not in self._reusable
        with steps.blame(model):
            if model.name in self._stored:
                self._stored[model.name].create_view(con)
            elif model.kind == "audit":
                for slice in self._slices(con, model, everything=is_new):
                    steps.audit(con, model, self._graph, slice)
            elif model.kind != "table":
                steps.create(con, model, self._graph)
            else:
                # The columns of a user's model may depend on the data, as a pivot's do.
                is_new = is_new or not (model.is_ours or model.incremental)
                self._fill(con, model, is_new)
            if is_new and model.is_described:
                self._comments.write(con, model)

    def _fill(self, con: DuckDBPyConnection, model: Model, is_new: bool) -> None:
        is_sure_to_be_empty = self.state[model.name].is_empty
        slices = self._slices(con, model, everything=is_new)
        if is_new:
            steps.create(con, model, self._graph, slices[0])
            slices = slices[1:]
        elif not self._reusable[model.name].is_empty:
            stale = "true" if is_sure_to_be_empty or not model.incremental else self._is_stale(con, model)
            con.execute(f"delete from {model.target} where {stale}")
        if not is_sure_to_be_empty:
            # Side by side, since planning and ordered passes keep only one core busy.
            each = self._beside.map if len(slices) > 1 else map
            list(each(lambda slice: steps.insert(self._cursor(), model, self._graph, slice), slices))
        is_empty = not con.execute(f"select 1 from {model.target} limit 1").fetchall()
        self.state[model.name] = self.state[model.name]._replace(is_empty=is_empty)

    def _slices(self, con: DuckDBPyConnection, model: Model, *, everything: bool) -> list[Slice]:
        if model.incremental == "part":
            return self._part_slices.slices(everything=everything)
        return self.run_slices.slices(con, model, everything=everything) if model.incremental else [EVERYTHING]

    def _is_stale(self, con: DuckDBPyConnection, model: Model) -> str:
        return self._part_slices.is_stale() if model.incremental == "part" else self.run_slices.is_stale(con)

    def _cursor(self) -> DuckDBPyConnection:
        """The calling thread's own."""
        if threading.get_ident() not in self._cursors:
            self._cursors[threading.get_ident()] = self._con.cursor().execute(REACH_INTERNALS)
        return self._cursors[threading.get_ident()]


def run_model(con: DuckDBPyConnection, name: str) -> None:
    """Create one model, and the macros that it uses, over tables that the caller made: rows in, rows out."""
    graph = load_graph(Settings())
    con.execute(f"create schema if not exists {INTERNAL}; {REACH_INTERNALS}")

    def create_macros(user: str) -> None:
        for other in graph.reads[user]:
            if graph.models[other].kind == "macro":
                create_macros(other)
                steps.create(con, graph.models[other], graph)

    create_macros(name)
    con.execute(f"create or replace table {graph.models[name].target} as {graph.models[name].sql}")
