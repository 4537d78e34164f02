"""The library: what a notebook or a script calls. Each call does what the command of its name does, and prints nothing.

Nothing heavy is imported until a call needs it.
"""

import contextlib
import dataclasses
import os
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeGuard

from queuescope import values
from queuescope.config import Settings
from queuescope.errors import UserError, file_and_cause, first_line
from queuescope.settings_file import read_settings
from queuescope.text import counted

if TYPE_CHECKING:
    import altair as alt
    import polars as pl

    from queuescope.answers.compare import Comparison
    from queuescope.answers.digest import Digest
    from queuescope.answers.explain import Explanation
    from queuescope.store.summary import Summary

PathLike = str | os.PathLike[str]

_SET_BY_POLARS = "_RJEM_MALLOC_CONF"  # Its import sets this for its allocator, which has read it once that is over.


def open(
    warehouse: PathLike | None = None,
    *,
    config: PathLike | None = None,
    jobs: int | None = None,
    memory: int | str | None = None,
) -> "Warehouse":
    """What the last build published in this folder. To see a later build, open it again."""
    with _library_call():
        return Warehouse(_settings(config, jobs, memory, warehouse=_path(warehouse)))


def read(
    paths: PathLike | Iterable[PathLike],
    *more: PathLike,
    config: PathLike | None = None,
    models: PathLike | None = None,
    exclude: str | Iterable[str] | None = None,
    jobs: int | None = None,
    memory: int | str | None = None,
) -> "Warehouse":
    """A warehouse of just these files and folders, which is gone once it is closed or dropped, or Python exits."""
    from queuescope.building import reading

    with _library_call(), contextlib.ExitStack() as cleanup:
        if not (raw := _paths(paths) + _paths(more)):
            raise UserError("Name at least one file or folder to read.")
        settings = _settings(config, jobs, memory, models=_path(models), exclude=_globs(exclude))
        return Warehouse(cleanup.enter_context(reading(raw, settings)), settings, cleanup)


def build(
    paths: PathLike | Iterable[PathLike] | None = None,
    *,
    warehouse: PathLike | None = None,
    site: PathLike | None = None,
    config: PathLike | None = None,
    models: PathLike | None = None,
    exclude: str | Iterable[str] | None = None,
    prune: bool | None = None,
    full: bool = False,
    anonymize: bool | None = None,
    jobs: int | None = None,
    memory: int | str | None = None,
) -> "Summary":
    """Add these files and folders to a warehouse, and write the site if `site` names a folder for it.

    With no paths, look again at those that the warehouse remembers.
    """
    from queuescope.building import ingest
    from queuescope.report import write_site

    with _library_call():
        folders = {"warehouse": _path(warehouse), "site": _path(site), "models": _path(models)}
        choices = {"exclude": _globs(exclude), "prune": prune, "full": full, "anonymize": anonymize}
        raw = None if paths is None else _paths(paths)
        if raw == ():  # A pattern that matched nothing must not come to mean the default folder.
            raise UserError("There are no paths to build from. To look again at the remembered ones, pass None.")
        settings = _settings(config, jobs, memory, raw=raw, **folders, **choices)
        summary = ingest(settings)
        if site is not None:
            write_site(settings)
        return summary


class Warehouse:
    """The tables of one build, from `open` or `read`.

    A run is named by its label, its id or the start of that, its project, or a file or folder. A file that this
    warehouse does not hold is read just for that call.
    """

    def __init__(
        self, settings: Settings, lasting: Settings | None = None, cleanup: "contextlib.ExitStack | None" = None
    ) -> None:
        from queuescope.answers.query import open_session

        self._settings = dataclasses.replace(settings, warehouse=settings.warehouse.absolute())
        self._lasting = lasting or self._settings  # A temporary warehouse cannot keep the key to pseudonyms.
        self._con = open_session(self._settings)
        cleanup = cleanup.pop_all() if cleanup else contextlib.ExitStack()
        cleanup.enter_context(self._con)
        self._close = weakref.finalize(self, cleanup.close)

    def sql(self, query: str, parameters: Sequence[Any] | Mapping[str, Any] | None = None) -> "pl.DataFrame":
        """The rows of a DuckDB query, or of the last of several statements. `parameters` fill in `?` or `$name`."""
        from queuescope.answers.query import as_frame, select

        with self._in_use(), select(self._con, query, parameters) as rows:
            return as_frame(rows)

    def explain(self, run: PathLike | None = None) -> "Explanation":
        """The figures and findings of a run, or of the runs in a file or folder; by default, of every run."""
        from queuescope.answers.explain import TABLES, explain
        from queuescope.answers.finding import chosen_runs

        with self._in_use(), chosen_runs(_targets(run), self._settings, TABLES, con=self._con) as chosen:
            return explain(chosen)

    def compare(
        self, *runs: PathLike | Iterable[PathLike], output: PathLike | None = None, anonymize: bool | None = None
    ) -> "Comparison":
        """These runs side by side; by default, all of them. With `output`, also write the page with its charts."""
        from queuescope.answers.compare import compare, runs_to_compare, write_comparison

        page = _path(output)
        with (
            self._in_use(),
            runs_to_compare(_targets(*runs), self._settings, with_page=bool(page), con=self._con) as chosen,
        ):
            if page:
                write_comparison(chosen, self._for_others(anonymize), page)
            return compare(chosen)

    def digest(self, since: str = "7d", *, owner: str | None = None, anonymize: bool | None = None) -> "Digest":
        """Whom to contact and what changed in this time before the archive's end; or a message to one owner."""
        from queuescope.answers.digest import digest

        with self._in_use():
            return digest(self._con, self._for_others(anonymize), values.duration_in_seconds(str(since)), owner)

    def charts(self, run: PathLike | None = None) -> list[str]:
        """The names of the charts for which a run has data. A warehouse of one run needs no name for it."""
        from queuescope.answers.finding import chosen_runs
        from queuescope.report.notebook import run_chart_names

        with self._in_use(), chosen_runs(_targets(run), self._settings, con=self._con) as chosen:
            return run_chart_names(chosen.con, chosen.only_run())

    def chart(self, name: str, run: PathLike | None = None) -> "alt.TopLevelMixin":
        """One of a run's charts, as an Altair chart that holds its data."""
        from queuescope.answers.finding import chosen_runs
        from queuescope.report.notebook import run_chart

        with self._in_use(), chosen_runs(_targets(run), self._settings, con=self._con) as chosen:
            return run_chart(chosen.con, name, chosen.only_run())

    def close(self) -> None:
        """Let go of the database, and remove it if `read` made it."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        if not self._close.alive:
            return "<queuescope.Warehouse, closed>"
        [(runs, files)] = self._con.execute("select (select count(*) from runs), files from builds").fetchall()
        return f"<queuescope.Warehouse of {counted(runs, 'run')} from {counted(files, 'file')}>"

    def _for_others(self, anonymize: bool | None) -> Settings:
        return self._lasting if anonymize is None else dataclasses.replace(self._lasting, anonymize=anonymize)

    @contextlib.contextmanager
    def _in_use(self) -> Iterator[None]:
        import duckdb

        from queuescope.store.connect import reach_internals

        if not self._close.alive:
            raise UserError("This warehouse is closed.")
        try:
            reach_internals(self._con)  # A user's query may have put them out of reach.
            with _library_call():
                yield
        except duckdb.Error as error:
            raise UserError(f"Cannot read the warehouse; try opening it again. {first_line(error)}") from error


@contextlib.contextmanager
def _library_call() -> Iterator[None]:
    """Raise only the documented error, and leave the environment as it was."""
    allocator_options = os.environ.get(_SET_BY_POLARS)
    try:
        yield
    except values.BadValue as error:
        raise UserError(f"A wrong argument: {error}.") from None
    except OSError as error:
        raise UserError(file_and_cause(error)) from error
    finally:
        if allocator_options is None:
            os.environ.pop(_SET_BY_POLARS, None)
        else:
            os.environ[_SET_BY_POLARS] = allocator_options


def _settings(config: PathLike | None, jobs: int | None, memory: int | str | None, **chosen: Any) -> Settings:
    """Those of the settings file, if there is one, with whatever the caller chose in their place."""
    chosen["jobs"] = None if jobs is None else values.positive_int(str(jobs))
    size = values.size_in_bytes if isinstance(memory, str) else values.positive_int
    chosen["memory"] = None if memory is None else size(str(memory))
    given = {name: value for name, value in chosen.items() if value is not None}
    return dataclasses.replace(read_settings(_path(config)), **given)


def _path(path: PathLike | None) -> Path | None:
    return None if path is None else _paths([path])[0]


def _paths(paths: PathLike | Iterable[PathLike]) -> tuple[Path, ...]:
    texts = _targets(paths)
    if "" in texts:  # An unset variable must not come to mean the current folder.
        raise UserError("Expected a path, not an empty string.")
    return tuple(map(Path, texts))


def _targets(*given: PathLike | Iterable[PathLike] | None) -> list[str]:
    flat: list[Any] = [each for some in given if some is not None for each in (some if _is_several(some) else [some])]
    if wrong := [each for each in flat if not isinstance(each, str | os.PathLike) or "\0" in str(each)]:
        raise UserError(f"Expected text or a path, not {wrong[0]!r}.")
    return [os.path.expanduser(each) for each in flat]


def _is_several(given: object) -> TypeGuard[Iterable[PathLike]]:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes)


def _globs(globs: str | Iterable[str] | None) -> tuple[str, ...] | None:
    return None if globs is None else (globs,) if isinstance(globs, str) else tuple(globs)
