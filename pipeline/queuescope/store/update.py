"""One update of a warehouse: its parts, then the models on a copy of the database, which is then published."""

import contextlib
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import duckdb
import polars as pl

from queuescope.config import Settings
from queuescope.errors import UserError, first_line
from queuescope.models.graph import load_graph
from queuescope.models.runner import build_models
from queuescope.models.state import redirect_views
from queuescope.sources.scan import stored_path
from queuescope.store import ledger, migrations, publish, receipt, tables
from queuescope.store.blank import start_database
from queuescope.store.changes import Manifest
from queuescope.store.damage import files_to_mend_from, is_damaged
from queuescope.store.engine import connect_to_draft, tune_to_size
from queuescope.store.intake import Intake, take_in
from queuescope.store.last_build import LastBuild
from queuescope.store.location import CURRENT, DATABASE, FORMAT, draft_folder, stored_bytes
from queuescope.store.roots import Listing, Remembered, holds_any
from queuescope.store.shelf import Shelf
from queuescope.store.summary import Progress, Summary, silent
from queuescope.text import counted

_TOTALS = """
    select
        (select count(*) from stored_files),
        (select count(*) from run_totals),
        (select coalesce(sum(snapshots), 0) from run_totals),
        (select count(distinct trace_id) from stored_trace_files),
        count(*),
        count(*) filter (kind = 'skipped')
    from problems
"""


class Draft(NamedTuple):
    """A build that is finished, but not yet on the disk or published."""

    con: duckdb.DuckDBPyConnection
    built: LastBuild  # What the next build will know of it.
    summary: Summary
    must_retry: bool  # Some file could not be read.


def update(
    settings: Settings,
    last: LastBuild,
    await_copy: Callable[[], LastBuild],
    listing: Listing | None = None,
    intact_parts: Collection[str] = (),
    progress: Progress = silent,
    *,
    started: float,
) -> Summary:
    """With no listing, the raw files are not looked at, and users' models that the settings do not name stay.

    `await_copy` returns once the database has been copied, with what the copy says of the last build.
    """
    warehouse = settings.warehouse
    publish.arrange(warehouse, [part.name for part in last.parts])
    publish.sweep(warehouse)
    draft = make_draft(settings, last, await_copy, listing, intact_parts, progress, started=started)
    with _leaving_all_as_it_was(warehouse), draft.con:
        draft.con.execute("checkpoint")  # Closing would do it too, but would keep quiet about a full disk.
    progress("Building tables", 1, 1)

    summary, names = draft.summary, [part.name for part in draft.built.parts]
    if kept := publish.publish(warehouse, names, await_copy().database, durable=not settings.is_throwaway):
        summary.notes.append(
            f"A DuckDB session has used the old database. What it writes after this build began goes to {kept}."
        )
    if listing and not settings.is_throwaway:
        found = replace(listing, roots=draft.built.remembered.roots, vanished=summary.vanished)
        fingerprint = "" if draft.must_retry else receipt.fingerprint(found, settings)
        with contextlib.suppress(OSError):  # The build stands without its shortcut.
            receipt.write(warehouse, fingerprint, draft.built, summary)
    return summary


def make_draft(
    settings: Settings,
    last: LastBuild,
    await_copy: Callable[[], object],
    listing: Listing | None,
    intact_parts: Collection[str] = (),
    progress: Progress = silent,
    *,
    started: float,
) -> Draft:
    """The caller closes its connection."""
    warehouse = settings.warehouse
    with _leaving_all_as_it_was(warehouse), contextlib.ExitStack() as on_failure:
        shelf, intake, notes = _updated_parts(settings, last, listing, intact_parts, progress)
        parts = shelf.finish()
        remembered = _to_remember(listing, intake) if listing else last.remembered
        progress("Building tables", 0, 1)

        stored = tables.stored_tables(warehouse, [part.name for part in parts])
        graph, database = load_graph(settings, stored), draft_folder(warehouse) / DATABASE
        await_copy()
        if last.store_format == 1:
            migrations.from_format_1(database, graph, settings)
        elif not database.exists():
            start_database(database, graph, stored, settings)
        con = on_failure.enter_context(connect_to_draft(database, settings))
        if not settings.models:  # Those may read anything.
            tune_to_size(con, stored_bytes(warehouse))
        renamed, dropped = build_models(con, graph, stored, settings, keep_others=not listing)
        if renamed:
            redirect_views(con, renamed, graph.models)
        notes += [f"Your own `{old}` is now `{new}`, since a model has its name." for old, new in renamed.items()]
        if dropped and not settings.models:
            notes.append(f"Dropped {counted(len(dropped), 'model')} of yours. To keep them, pass --models each time.")
        # A warehouse of only some tables may lack those that are counted, and nobody asks for its totals.
        totals = (0,) * 6 if settings.only else con.execute(_TOTALS).fetchall()[0]
        summary = replace(_summary(totals, last, listing, remembered, intake), notes=notes)
        built = LastBuild(FORMAT, tables.columns_version(), remembered, parts, summary.skipped)
        ledger.record_build(con, warehouse, built, summary, time.monotonic() - started)
        on_failure.pop_all()
    return Draft(con, built, summary, intake.must_retry)


def _updated_parts(
    settings: Settings, last: LastBuild, listing: Listing | None, intact_parts: Collection[str], progress: Progress
) -> tuple[Shelf, Intake, list[str]]:
    warehouse = settings.warehouse
    declared = [part for part in last.parts if part.name.partition("/")[0] in tables.SCHEMAS]
    damaged = [part for part in declared if part.name not in intact_parts and is_damaged(warehouse, part)]
    if damaged and not listing:
        raise UserError(f"{warehouse / CURRENT / damaged[0].name} is damaged or gone. Run `queuescope build`.")
    shelf = Shelf(warehouse, (part for part in declared if part not in damaged))
    if last.columns_version != tables.columns_version():
        shelf.conform()
    if not listing:
        return shelf, Intake(missing=set(shelf.rows("absences").filter("is_missing").collect()["path"])), []

    manifest = Manifest.of(shelf)
    read_again = set(manifest.stamps) if settings.full else set()
    if damaged:
        present = set(map(stored_path, listing.files))
        may_lose = settings.full or listing.prune
        read_again |= files_to_mend_from(warehouse, damaged, manifest.stamps, present, may_lose=may_lose)
        unlisted = manifest.stamps.keys() - set(shelf.rows("files").collect()["path"])
        shelf.put("files", pl.DataFrame({"path": sorted(unlisted)}, {"path": pl.String}))
    notes = [
        f"{warehouse / CURRENT / part.name} was damaged or gone. Its raw files were read again." for part in damaged
    ]
    return shelf, take_in(shelf, manifest, listing, read_again, settings, progress), notes


def _to_remember(listing: Listing, intake: Intake) -> Remembered:
    """A path whose files have all turned up elsewhere is not missed."""
    emptied = [root for root in listing.vanished if not holds_any(stored_path(root), intake.missing)]
    return Remembered({root: each for root, each in listing.roots.items() if root not in emptied}, listing.is_samples)


def _summary(
    totals: tuple[int, ...], last: LastBuild, listing: Listing | None, remembered: Remembered, intake: Intake
) -> Summary:
    files, runs, snapshots, traces, problems, skipped = totals
    return Summary(
        *(files, runs, snapshots, traces, problems, skipped),
        is_samples=remembered.is_samples,
        files_missing=len(intake.missing),
        vanished=[root for root in listing.vanished if root in remembered.roots] if listing else [],
        files_added=intake.added,
        files_changed=intake.changed,
        files_read_again=intake.read_again,
        files_moved=intake.moved,
        files_removed=intake.removed,
        has_new_skips=skipped > last.skipped,
    )


@contextlib.contextmanager
def _leaving_all_as_it_was(warehouse: Path) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        publish.sweep(warehouse)
        if str(error) == "Query interrupted":  # How DuckDB reports a Ctrl-C.
            raise KeyboardInterrupt from None
        if isinstance(error, duckdb.Error | pl.exceptions.ComputeError):
            raise UserError(f"The build failed and {warehouse} is as it was: {first_line(error)}") from error
        raise
