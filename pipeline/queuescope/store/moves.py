"""Tell a raw file that was renamed, moved or compressed from one that is gone: a file read later has all its rows.

Comparing rows, not bytes, costs an ordinary build nothing, and also finds a log that grew before it was rotated.
"""

import os
from collections.abc import Collection

import polars as pl

from queuescope.models.stored import BOOKKEEPING
from queuescope.readers.transactions import graph
from queuescope.store.shelf import Shelf
from queuescope.store.tables import SCHEMAS

_FOLDER = pl.col("path").str.replace("/[^/]*$", "")
_IS_GRAPH = pl.col("format") == graph.FORMAT.name
_QUICK_TO_COMPARE = ("run_key", "trace_id", "observed_at", "line")


def find_moved(shelf: Shelf, gone: set[str], newly_gone: set[str], just_read: Collection[str]) -> set[str]:
    """Those of the `gone` files that need not be kept."""
    documents = shelf.rows("documents").filter(status="read").select("path", "format", "records").collect()
    # A file that has been missing for longer is looked for only when something like it arrives.
    arrivals = documents.filter(pl.col("path").is_in(list(just_read)))
    alike = documents.join(arrivals, on=("format", "records"), how="semi")["path"]
    suspects = (newly_gone & set(documents["path"])) | (gone & set(alike))
    if not suspects:
        return set()
    moved = _repeated(shelf, suspects, gone)

    # A task graph, or a file with no records such as workflow.json, tells of the logs in its folder: they go together.
    with_records = set(documents.filter(pl.col("records") > 0, ~_IS_GRAPH)["path"])
    companions = gone.intersection(documents["path"]) - with_records
    renamed_in_place = _repeated(shelf, moved & companions, gone, within_folder=True)
    held_by_companion = set(map(os.path.dirname, companions - moved))
    logs = {path for path in moved & with_records if os.path.dirname(path) not in held_by_companion}
    held_by_log = set(map(os.path.dirname, with_records - logs))
    return logs | renamed_in_place | {path for path in moved & companions if os.path.dirname(path) not in held_by_log}


def _repeated(shelf: Shelf, suspects: set[str], gone: set[str], *, within_folder: bool = False) -> set[str]:
    files = shelf.rows("files").select("path", read_at=pl.col("read_at").cast(pl.Int64).fill_null(0))
    present = files.filter(~pl.col("path").is_in(list(gone)))
    # A graph's key is made from its path, so it changes with a move.
    graph_keys = shelf.rows("task_logs").filter(_IS_GRAPH).select("run_key").collect().to_series()
    lasting_key = pl.when(~pl.col("run_key").is_in(graph_keys.implode())).then("run_key")
    for table in SCHEMAS.keys() - BOOKKEEPING:
        unplaced = [lasting_key] if table in graph.FORMAT.tables else []
        # A later reader may fill columns that an earlier one left unknown.
        known = shelf.rows(table, of=suspects).select(pl.exclude("path", "member").count()).collect()
        columns = [name for name in known.columns if known[name].item()] or known.columns
        quick = [name for name in _QUICK_TO_COMPARE if name in columns]
        for compared in filter(None, (quick, columns)):  # Most suspects are cleared by the first.
            row = pl.struct(*compared, *[_FOLDER] * within_folder).hash().alias("row")
            theirs = shelf.rows(table, of=suspects).with_columns(unplaced)
            keys = theirs.select(compared[0]).unique().collect()
            if keys.is_empty():
                break
            everyones = shelf.rows(table).with_columns(unplaced)
            others = everyones.join(keys.lazy(), on=compared[0], how="semi", nulls_equal=True)
            latest = others.select("path", row).join(present, on="path").group_by("row").agg(last=pl.max("read_at"))
            alone = theirs.select("path", row).join(files, on="path").join(latest, on="row", how="left")
            is_alone = pl.col("last").is_null() | (pl.col("last") <= pl.col("read_at"))
            suspects = suspects - set(alone.filter(is_alone).select("path").unique().collect()["path"])
    return suspects
