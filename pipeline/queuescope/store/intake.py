"""Bring the parts up to date with the raw files. Rows go only when a later file has them, or by request."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field

import polars as pl

from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.sources.scan import RawFile, stored_path
from queuescope.sources.units import unit_of
from queuescope.store.batches import cut_into_batches, read_batch
from queuescope.store.changes import Manifest, find_changes
from queuescope.store.executors import read_all
from queuescope.store.moves import find_moved
from queuescope.store.roots import Listing, holds_any
from queuescope.store.shelf import Shelf
from queuescope.store.summary import Progress
from queuescope.store.tables import SCHEMAS


@dataclass(frozen=True)
class Intake:
    added: int = 0
    changed: int = 0
    read_again: int = 0
    moved: int = 0
    removed: int = 0
    missing: set[str] = field(default_factory=set)
    must_retry: bool = False  # Some file could not be read.


def take_in(
    shelf: Shelf,
    manifest: Manifest,
    listing: Listing,
    read_again: Collection[str],
    settings: Settings,
    progress: Progress,
) -> Intake:
    changes = find_changes(listing, manifest, read_again)
    fresh = _read(changes.units_to_read, settings, progress)
    just_read = {stored_path(path) for unit in changes.units_to_read for path, _ in unit}

    # What was read before is worth more than a failed try, and a history day's two files stand or fall together.
    failed = set(fresh.rows("files").filter(pl.col("stamp").is_null()).collect()["path"])
    causes = dict(
        fresh.rows("problems", of=failed & manifest.with_rows).select("path", "message").collect().iter_rows()
    )
    if held_back := set(map(unit_of, causes)):
        left_as_they_were = {path for path in just_read if unit_of(path) in held_back}
        fresh.forget(left_as_they_were)
        just_read -= left_as_they_were

    earlier = _keep_as_they_were(shelf, changes.to_keep_as_they_were & just_read)
    shelf.forget(just_read | changes.to_forget)
    shelf.take_from(fresh)
    _require_something_read(shelf, listing)

    gone = changes.gone | earlier
    was_missing = set(shelf.rows("absences").filter("is_missing").collect()["path"])
    moved = find_moved(shelf, gone, gone - was_missing, just_read) if gone else set()
    moved |= _moved_along(listing.vanished, gone - moved, moved, manifest)
    shelf.forget(moved)
    missing = (gone - moved) | causes.keys()
    messages = causes | {stored_path(path): _why_unreachable(path) for path in changes.unreachable}
    absences = [(path, path in missing, messages.get(path)) for path in sorted(missing | messages.keys())]
    shelf.replace("absences", pl.DataFrame(absences, SCHEMAS["absences"], orient="row"))
    added = max(0, len(changes.added) - len(moved))
    again = len(just_read.intersection({*read_again, *manifest.outdated}) - changes.changed)
    return Intake(added, len(changes.changed), again, len(moved), len(changes.to_forget), missing, bool(failed))


def _read(units: list[list[RawFile]], settings: Settings, progress: Progress) -> Shelf:
    fresh = Shelf(settings.warehouse)
    if not units:
        return fresh
    done, total = 0, sum(map(len, units))
    progress("Reading files", done, total)

    def count(files: int) -> None:
        nonlocal done
        done += files
        progress("Reading files", done, total)

    for parts in read_all(settings, read_batch, list(cut_into_batches(units)), count):
        fresh.add(parts)
    return fresh


def _moved_along(vanished: list[str], missing: set[str], moved: set[str], manifest: Manifest) -> set[str]:
    """Files that gave no rows, under a path whose others have all turned up elsewhere."""
    rowless = missing - manifest.with_rows
    roots = [root for root in map(stored_path, vanished) if holds_any(root, moved)]
    emptied = tuple(os.path.join(root, "") for root in roots if not holds_any(root, missing - rowless))
    return {path for path in rowless if path.startswith(emptied)}


def _keep_as_they_were(shelf: Shelf, paths: set[str]) -> set[str]:
    if not paths:
        return set()
    modified = shelf.rows("files", of=paths).select("path", "modified_at").collect()
    names = {path: f"{path} (as of {at})" for path, at in modified.iter_rows()}
    shelf.rename(names)
    return set(names.values())


def _why_unreachable(path: str) -> str:
    what = "This link leads nowhere that can be read" if os.path.islink(path) else "This folder cannot be listed"
    return f"{what}. Files that an earlier build found under it are kept."


def _require_something_read(shelf: Shelf, listing: Listing) -> None:
    if shelf.rows("documents").select((pl.col("status") == "read").any()).collect().item():
        return
    first = shelf.rows("problems").sort("path", "line").select("path", "message").head(1).collect()
    cause = "{}: {}".format(*first.row(0)) if first.height else "No file there holds scheduler records."
    raise UserError(f"Nothing could be read in {', '.join(listing.roots)}. {cause}")
