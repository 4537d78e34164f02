"""One build: bring the parts up to date, run the models on a copy of the database, and publish the copy."""

import contextlib
import glob
import shutil
import time
from concurrent.futures import as_completed
from pathlib import Path

import duckdb
import polars as pl

from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.models.graph import load_graph
from queuescope.models.runner import build_models
from queuescope.models.stored import StoredTable
from queuescope.sources.scan import Listing
from queuescope.store import ledger, publish, receipt
from queuescope.store import parts as store
from queuescope.store.batches import SCHEMAS, cut_into_batches, read_batch
from queuescope.store.blank import start_database
from queuescope.store.changes import Changes, find_changes, read_manifest
from queuescope.store.connect import connect_to_draft
from queuescope.store.executors import open_executor
from queuescope.store.location import DATABASE
from queuescope.store.publish import Parts
from queuescope.store.summary import Progress, Summary

_SUMMARY = """
    select
        files,
        (select count(*) from runs),
        (select coalesce(sum(snapshots), 0) from runs),
        (select count(distinct trace_id) from stored_trace_jobs),
        (select count(*) from problems),
        (select count(*) from problems where kind = 'skipped'),
        is_samples, files_added, files_changed, files_removed
    from builds
"""


def build(settings: Settings, listing: Listing, fingerprint: str, progress: Progress, started: float) -> Summary:
    warehouse = settings.warehouse
    draft = publish.draft_folder(warehouse) / DATABASE
    last = _copy_last_build(warehouse, draft, settings.full)
    if listing.is_samples and last.has_real_data:
        raise UserError(f"Only the samples were found, and {warehouse} holds real data. Is the archive's disk mounted?")
    publish.sweep(warehouse, keep=last.parts)

    parts: Parts = {table: [] for table in SCHEMAS}
    is_reusable = last.store_version == receipt.store_version() and publish.parts_on_disk(warehouse) >= set(last.parts)
    if is_reusable and not settings.full:
        for name in last.parts:
            parts[Path(name).parent.name].append(warehouse / "parquet" / name)
    else:
        draft.unlink(missing_ok=True)

    try:
        changes = find_changes(listing, read_manifest(parts["files"]))
        parts = _updated_parts(settings, parts, changes, progress)
        _require_something_read(parts, listing)
        names = publish.part_names(parts)
        progress("Building tables", 0, 1)
        stored = [
            StoredTable(table, SCHEMAS[table], {part.name: glob.escape(str(part)) for part in files})
            for table, files in parts.items()
        ]
        graph = load_graph(settings, stored)
        if not draft.exists():
            start_database(draft, graph, stored, settings)
        with connect_to_draft(draft, settings) as con:
            build_models(con, graph, stored, settings)
            ledger.record_build(con, listing, changes, names, time.monotonic() - started)
            summary = Summary(*con.execute(_SUMMARY).fetchall()[0])
            must_retry = con.execute("from stored_files where stamp is null limit 1").fetchall()
            con.execute("checkpoint")  # Closing would do it too, but would keep quiet about a full disk.
        progress("Building tables", 1, 1)
    except BaseException as error:
        publish.sweep(warehouse, keep=last.parts)
        if str(error) == "Query interrupted":  # How DuckDB reports a Ctrl-C.
            raise KeyboardInterrupt from None
        if isinstance(error, duckdb.OperationalError | duckdb.FatalException | pl.exceptions.ComputeError):
            cause = str(error).splitlines()[0]
            raise UserError(f"The build failed and {warehouse} is as it was: {cause}") from error
        raise

    publish.publish(warehouse, new_parts=set(names) - set(last.parts))
    publish.sweep(warehouse, keep=last.parts + names)
    with contextlib.suppress(OSError):  # The build stands without its shortcut.
        receipt.write(warehouse, "" if must_retry else fingerprint, names, summary)
    return summary


def _copy_last_build(warehouse: Path, draft: Path, is_full: bool) -> ledger.LastBuild:
    """Only the copy is ever opened, because an analyst's session may hold DuckDB's lock on the original."""
    database = warehouse / DATABASE
    if not database.exists():
        return ledger.LastBuild()
    shutil.copy(database, draft)
    try:
        return ledger.read_last_build(draft)
    except duckdb.Error:
        parts = publish.parts_on_disk(warehouse)
        if not parts:
            raise UserError(
                f"{database} was not built by queuescope. Move it, or choose another --warehouse."
            ) from None
        if not is_full:
            raise UserError(f"{database} is damaged. Build it again with --full.") from None
        return ledger.LastBuild(parts=list(parts))


def _updated_parts(settings: Settings, parts: Parts, changes: Changes, progress: Progress) -> Parts:
    warehouse = settings.warehouse
    if changes.stale_paths:
        is_stale = pl.col("path").is_in(changes.stale_paths)
        parts = {table: store.without_rows(warehouse, table, files, is_stale) for table, files in parts.items()}
    written = _read(settings, changes, progress) if changes.units_to_read else []
    updated = {}
    for table, kept in parts.items():
        files = kept + [part for batch in written for part in batch.get(table, [])]
        updated[table] = store.compacted(warehouse, table, files)
    return updated


def _read(settings: Settings, changes: Changes, progress: Progress) -> list[Parts]:
    done, total = 0, sum(map(len, changes.units_to_read))
    progress("Reading files", done, total)
    batches = list(cut_into_batches(changes.units_to_read))
    with open_executor(settings, len(batches)) as executor:
        sizes = {executor.submit(read_batch, settings.warehouse, batch): len(batch) for batch in batches}
        try:
            for future in as_completed(sizes):
                future.result()
                done += sizes[future]
                progress("Reading files", done, total)
        finally:
            for future in sizes:
                future.cancel()
    return [future.result() for future in sizes]


def _require_something_read(parts: Parts, listing: Listing) -> None:
    if store.scan_parts(parts["documents"]).select((pl.col("status") == "read").any()).collect().item():
        return
    first = (
        (store.scan_parts(parts["problems"]) if parts["problems"] else pl.LazyFrame(schema=SCHEMAS["problems"]))
        .sort("path", "line")
        .select("path", "message")
        .head(1)
        .collect()
    )
    cause = "{}: {}".format(*first.row(0)) if first.height else "No file there holds scheduler records."
    raise UserError(f"Nothing could be read in {', '.join(listing.roots)}. {cause}")
