"""One update of a warehouse: its parts, then the models on a copy of the database, which is then published."""

import contextlib
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path

import duckdb
import polars as pl

from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.models.graph import load_graph
from queuescope.models.runner import build_models
from queuescope.models.state import redirect_views
from queuescope.sources.scan import stored_path
from queuescope.store import ledger, migrations, publish, receipt, tables
from queuescope.store.blank import start_database
from queuescope.store.changes import Manifest
from queuescope.store.damage import files_to_mend_from, is_damaged
from queuescope.store.engine import connect_to_draft, first_line, tune_to_size
from queuescope.store.intake import Intake, take_in
from queuescope.store.last_build import LastBuild
from queuescope.store.location import CURRENT, DATABASE, FORMAT, draft_folder
from queuescope.store.roots import Listing, Remembered, holds_any
from queuescope.store.shelf import Shelf
from queuescope.store.summary import Progress, Summary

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


def update(
    settings: Settings,
    last: LastBuild,
    await_draft: Callable[[], LastBuild],
    listing: Listing | None = None,
    intact_parts: Collection[str] = (),
    progress: Progress = lambda label, done, total: None,
    *,
    started: float,
) -> Summary:
    """With no listing, the raw files are not looked at, and users' models that the settings do not name stay.

    `await_draft` returns once the database has been copied, with what the copy says of the last build.
    """
    warehouse = settings.warehouse
    publish.arrange(warehouse, [part.name for part in last.parts])
    publish.sweep(warehouse)
    with _leaving_all_as_it_was(warehouse):
        shelf, intake, notes = _updated_parts(settings, last, listing, intact_parts, progress)
        parts = shelf.finish()
        names = [part.name for part in parts]
        remembered = _to_remember(listing, intake) if listing else last.remembered
        progress("Building tables", 0, 1)

        stored = tables.stored_tables(warehouse, names)
        graph, draft = load_graph(settings, stored), draft_folder(warehouse) / DATABASE
        copied = await_draft().database
        if last.store_format == 1:
            migrations.from_format_1(draft, graph, settings)
        elif not draft.exists():
            start_database(draft, graph, stored, settings)
        with connect_to_draft(draft, settings) as con:
            if not settings.models:  # Those may read anything.
                tune_to_size(con, shelf.size_in_bytes())
            renamed = build_models(con, graph, stored, settings, keep_others=not listing)
            if renamed:
                redirect_views(con, renamed, graph.models)
            notes += [f"Your own `{old}` is now `{new}`, since a model has its name." for old, new in renamed.items()]
            # A warehouse of only some tables may lack those that are counted, and nobody asks for its totals.
            totals = (0,) * 6 if settings.only else con.execute(_TOTALS).fetchall()[0]
            summary = _summary(totals, last, listing, remembered, intake)
            version, duration_s = tables.columns_version(), time.monotonic() - started
            ledger.record_build(con, warehouse, version, remembered.roots, parts, summary, duration_s)
            con.execute("checkpoint")  # Closing would do it too, but would keep quiet about a full disk.
        progress("Building tables", 1, 1)

    if kept := publish.publish(warehouse, names, copied, durable=not settings.is_throwaway):
        notes.append(
            f"A DuckDB session has used the old database. What it writes after this build began goes to {kept}."
        )
    if listing and not settings.is_throwaway:
        found = replace(listing, roots=remembered.roots, vanished=summary.vanished)
        fingerprint = "" if intake.must_retry else receipt.fingerprint(found, settings)
        with contextlib.suppress(OSError):  # The build stands without its shortcut.
            receipt.write(warehouse, fingerprint, LastBuild(FORMAT, version, remembered, parts), summary)
    return replace(summary, notes=notes)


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
