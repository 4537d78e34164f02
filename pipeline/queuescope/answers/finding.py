"""From what a user calls a run (an id or its start, a label, a project, a file or a folder) to the runs meant."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from duckdb import DuckDBPyConnection

from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.sources.scan import stored_path
from queuescope.store.connect import open_warehouse
from queuescope.text import counted

Target = str | os.PathLike[str]

_EXAMPLES = 3
_LIST_THEM = 'To list the runs: queuescope sql "select label, run_id from runs"'

# The first way that matches any run decides. A project stands for all its runs; the other ways must leave just one.
_BY_NAME = """
    select run_id, label, case
        when run_id = lower($name) or label = $name then 'exact'
        when project = $name then 'project'
        when lower(label) = lower($name) then 'label'
        when ends_with(lower(label), ' ' || lower($name)) then 'end of label'
        when starts_with(run_id, lower($name)) and $name != '' then 'start of id'
    end as way
    from runs
    where way is not null
    qualify rank() over (order by list_position(['exact', 'project', 'label', 'end of label', 'start of id'], way)) = 1
    order by started_at, run_id
"""
_BY_PATH = """
    select wanted, list(distinct run_id order by run_id)
    from (select distinct run_id, path from run_sources), unnest($paths) as paths (wanted)
    where path = wanted or starts_with(path, rtrim(wanted, '/') || '/')
    group by wanted
"""


@dataclass(frozen=True)
class Chosen:
    """Some runs, and a connection to the warehouse that holds them."""

    con: DuckDBPyConnection
    run_ids: list[str]
    skipped: Sequence[str] = ()  # What could not be read of the files that were read just for this.

    def only_run(self) -> str:
        if len(self.run_ids) > 1:
            query = "select label from runs where list_contains($1, run_id) order by started_at, run_id"
            labels = [label for (label,) in self.con.execute(query, [self.run_ids]).fetchall()]
            raise UserError(f"That is {counted(len(labels), 'run')}, such as {_some(labels)}. Name one of them.")
        return self.run_ids[0]

    def narrowed(self, name: str) -> "Chosen":
        if run_ids := [run_id for run_id in _named(self.con, name) if run_id in self.run_ids]:
            return replace(self, run_ids=run_ids)
        raise UserError(f"None of those runs is named '{name}'.")


@contextlib.contextmanager
def chosen_runs(
    targets: Sequence[Target],
    settings: Settings,
    only: tuple[str, ...] = (),
    *,
    con: DuckDBPyConnection | None = None,
    joined: Sequence[str] = (),
) -> Iterator[Chosen]:
    """The runs that the targets name, each once. With no target, all the runs of the warehouse.

    Files and folders are read afresh, into just the tables `only` if those are given, unless the open warehouse `con`
    holds them. Where some runs are in the warehouse and others only in files, the tables `joined` have them all.
    """
    texts = [os.fspath(target) for target in targets]
    paths = [text for text in texts if os.path.exists(text)]
    if con:
        paths = [path for path, run_ids in _runs_under(con, paths).items() if not run_ids]
    names = [text for text in texts if text not in paths]
    with contextlib.ExitStack() as stack:
        if names or not paths:
            con = con or stack.enter_context(_open_for(names, settings))
            known = Chosen(con, _find(con, names) if names else _every_run(con))
        if not paths:
            yield known
            return

        from queuescope.building import temporary_warehouse

        only = (*only, "problems", "run_sources") if only else ()
        fresh = stack.enter_context(temporary_warehouse(map(Path, paths), replace(settings, only=only)))
        borrowed = _borrow(known, joined, fresh) if names else []
        yield Chosen(fresh, list(dict.fromkeys([*borrowed, *_read_from(fresh, paths)])), _skipped(fresh))


def _find(con: DuckDBPyConnection, targets: Sequence[str]) -> list[str]:
    """A path counts even if the file is gone, since the warehouse keeps its runs."""
    found = {target: _named(con, target) for target in targets if not os.path.exists(target)}
    found |= _runs_under(con, [target for target in targets if target and not found.get(target)])
    if unknown := [target for target in targets if not found[target]]:
        raise UserError(f"There is no file or run named '{unknown[0]}'. {_LIST_THEM}")
    return list(dict.fromkeys(run_id for target in targets for run_id in found[target]))


def _named(con: DuckDBPyConnection, name: str) -> list[str]:
    matches = con.execute(_BY_NAME, {"name": stored_path(name)}).fetchall()
    if len(matches) > 1 and matches[0][2] != "project":
        labels = [label for _, label, _ in matches]
        raise UserError(f"'{name}' fits {counted(len(labels), 'run')}, such as {_some(labels)}. Give more of it.")
    return [run_id for run_id, _, _ in matches]


def _runs_under(con: DuckDBPyConnection, paths: Sequence[str]) -> dict[str, list[str]]:
    """For each path, the runs that were read from that file or from files in that folder, by either side of a link."""
    if not paths:
        return {}
    spellings = {path: [stored_path(os.path.abspath(path)), stored_path(os.path.realpath(path))] for path in paths}
    found = dict(con.execute(_BY_PATH, {"paths": sorted(set(chain(*spellings.values())))}).fetchall())
    return {path: found.get(given) or found.get(real) or [] for path, (given, real) in spellings.items()}


def _read_from(con: DuckDBPyConnection, paths: Sequence[str]) -> list[str]:
    """Every run of a warehouse that was made of these paths, each of which must have given some."""
    run_ids = _run_ids(con)
    found = _runs_under(con, paths) if len(paths) > 1 else {paths[0]: run_ids}
    if empty := [path for path in paths if not found[path]]:
        causes = [problem for problem in _skipped(con) if problem.startswith(stored_path(os.path.abspath(empty[0])))]
        cause = f"Skipped {causes[0]}" if causes else "For a Hadoop trace, use `queuescope replay`."
        raise UserError(f"{empty[0]} holds no Work Queue or TaskVine run. {cause}")
    return run_ids


def _every_run(con: DuckDBPyConnection) -> list[str]:
    if run_ids := _run_ids(con):
        return run_ids
    raise UserError("This warehouse holds no Work Queue or TaskVine run.")


def _run_ids(con: DuckDBPyConnection) -> list[str]:
    return [run_id for (run_id,) in con.execute("select run_id from runs").fetchall()]


def _borrow(known: Chosen, tables: Sequence[str], con: DuckDBPyConnection) -> list[str]:
    """Copy the rows of some runs into a temporary warehouse. A run that is in both stays as its files have it."""
    own = dict(con.execute("select run_id, label from runs").fetchall())
    ids = [run_id for run_id in known.run_ids if run_id not in own]
    for table in tables:
        rows = known.con.sql(f"from {table} where list_contains($1::varchar[], run_id)", params=[ids])
        con.register("theirs", rows.to_arrow_table())
        con.execute(f"create table joined_{table} as from {table} union all by name from theirs")
        if "label" in rows.columns:
            clash = "list_contains($1::varchar[], run_id) and list_contains($2::varchar[], label)"
            renaming = f"update joined_{table} set label = label || ' (warehouse)' where {clash}"
            con.execute(renaming, [ids, list(own.values())])
    views = [name for (name,) in con.execute("select view_name from duckdb_views()").fetchall()]
    for table in tables:
        con.execute(f"drop {'view' if table in views else 'table'} {table}")
        con.execute(f"alter table joined_{table} rename to {table}")
    return known.run_ids


def _open_for(names: Sequence[str], settings: Settings) -> DuckDBPyConnection:
    try:
        return open_warehouse(settings)
    except UserError as error:
        raise UserError(f"There is no file named '{names[0]}'. {error}" if names else str(error)) from None


def _skipped(con: DuckDBPyConnection) -> list[str]:
    query = """
        select concat_ws(':', path, member, line) || ': ' || message
        from problems where kind = 'skipped' order by path, member, line
    """
    return [problem for (problem,) in con.execute(query).fetchall()]


def _some(labels: list[str]) -> str:
    return ", ".join(f"'{label}'" for label in labels[:_EXAMPLES])
