"""From what a user calls a run (an id or its start, a label, a project, a file or a folder) to the runs meant."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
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
    select run_id
    from run_sources, unnest($paths) as wanted (wanted)
    where path = wanted or starts_with(path, rtrim(wanted, '/') || '/')
    group by run_id
    order by min(first_seen_at), run_id
"""


@dataclass(frozen=True)
class Chosen:
    """Some runs, and the warehouse that holds them."""

    con: DuckDBPyConnection
    settings: Settings
    run_ids: list[str]
    skipped: Sequence[str] = ()  # What could not be read of the files that were read just for this.

    def only_run(self) -> str:
        if len(self.run_ids) > 1:
            query = "select label from runs where list_contains($1, run_id) order by started_at, run_id"
            labels = [label for (label,) in self.con.execute(query, [self.run_ids]).fetchall()]
            raise UserError(f"That is {counted(len(labels), 'run')}, such as {_some(labels)}. Name one of them.")
        return self.run_ids[0]


@contextlib.contextmanager
def chosen_runs(targets: Sequence[Target], settings: Settings, only: tuple[str, ...] = ()) -> Iterator[Chosen]:
    """Files and folders are read afresh, into just the tables `only` if given. Names are found in the warehouse."""
    paths = [Path(target) for target in targets if os.path.exists(target)]
    if not paths:
        with _open_for(targets[0], settings) as con:
            yield Chosen(con, settings, find_runs(con, targets))
        return
    with reading(paths, replace(settings, only=only)) as temporary, open_warehouse(temporary) as con:
        run_ids = [run_id for (run_id,) in con.execute("select run_id from runs").fetchall()]
        if not run_ids:
            raise _no_run_in(paths[0])
        yield Chosen(con, temporary, run_ids, _skipped(con))


@contextlib.contextmanager
def reading(paths: Sequence[Path], settings: Settings) -> Iterator[Settings]:
    """The settings of a warehouse of just these files, which is gone afterwards."""
    from queuescope.building import ingest

    with tempfile.TemporaryDirectory(prefix="queuescope-") as folder:
        settings = replace(settings, raw=tuple(paths), warehouse=Path(folder), scheduler=None)
        ingest(settings)
        yield settings


def find_runs(con: DuckDBPyConnection, targets: Sequence[Target]) -> list[str]:
    """The ids of this warehouse's runs that the targets name, each once. Every target must name some."""
    return list(dict.fromkeys(run_id for target in targets for run_id in _find(con, os.fspath(target))))


def runs_under(con: DuckDBPyConnection, path: Target) -> list[str]:
    """The runs that were read from this file, or from files in this folder."""
    paths = [stored_path(os.path.abspath(path)), stored_path(os.path.realpath(path))]
    return [run_id for (run_id,) in con.execute(_BY_PATH, {"paths": paths}).fetchall()]


def _find(con: DuckDBPyConnection, target: str) -> list[str]:
    matches = con.execute(_BY_NAME, {"name": stored_path(target)}).fetchall()
    if len(matches) > 1 and matches[0][2] != "project":
        labels = [label for _, label, _ in matches]
        raise UserError(f"'{target}' fits {counted(len(labels), 'run')}, such as {_some(labels)}. Give more of it.")
    if found := [run_id for run_id, _, _ in matches] or (target and runs_under(con, target)):
        return found
    raise UserError(f"There is no file or run named '{target}'. {_LIST_THEM}")


def _open_for(target: Target, settings: Settings) -> DuckDBPyConnection:
    try:
        return open_warehouse(settings)
    except UserError as error:
        raise UserError(f"There is no file named '{os.fspath(target)}'. {error}") from None


def _skipped(con: DuckDBPyConnection) -> list[str]:
    query = """
        select concat_ws(':', path, member, line) || ': ' || message
        from problems where kind = 'skipped' order by path, member, line
    """
    return [problem for (problem,) in con.execute(query).fetchall()]


def _no_run_in(path: Target) -> UserError:
    return UserError(f"{path} holds no Work Queue or TaskVine run. For a Hadoop trace, use `queuescope replay`.")


def _some(labels: list[str]) -> str:
    return ", ".join(f"'{label}'" for label in labels[:_EXAMPLES])
