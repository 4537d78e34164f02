"""Compare the raw files with the manifest of the last build."""

import os
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

import polars as pl

from queuescope.sources.scan import UNREACHABLE, RawFile, stored_path
from queuescope.sources.units import is_checkpoint, unit_of
from queuescope.store.roots import Listing
from queuescope.store.shelf import Shelf
from queuescope.store.tables import current_reader_version


@dataclass(frozen=True)
class Manifest:
    stamps: dict[str, str | None]  # Of each file when it was read.
    with_rows: set[str]  # Files that gave something; the others were ignored or failed.
    outdated: set[str]  # Files that a reader has changed for.

    @classmethod
    def of(cls, shelf: Shelf) -> "Manifest":
        documents = shelf.rows("documents").collect()
        is_outdated = pl.col("reader_version").fill_null(1) != current_reader_version()
        stamps = dict.fromkeys(documents["path"]) | dict(
            shelf.rows("files").select("path", "stamp").collect().iter_rows()
        )
        return cls(stamps, set(documents.filter(status="read")["path"]), set(documents.filter(is_outdated)["path"]))


@dataclass
class Changes:
    units_to_read: list[list[RawFile]] = field(default_factory=list)
    added: set[str] = field(default_factory=set)
    changed: set[str] = field(default_factory=set)
    gone: set[str] = field(default_factory=set)  # Not there now. Their rows stay.
    to_forget: set[str] = field(default_factory=set)
    unreachable: list[str] = field(default_factory=list)  # Folders that cannot be listed, and dangling links.
    # History logs that changed after their checkpoint went. Read alone they give less, so their old rows stay too.
    to_keep_as_they_were: set[str] = field(default_factory=set)


def find_changes(listing: Listing, manifest: Manifest, read_again: Collection[str]) -> Changes:
    """A unit is read again as a whole when any of its files came or changed."""
    changes = Changes(unreachable=sorted(path for path, stamp in listing.files.items() if stamp == UNREACHABLE))
    units: dict[str, list[RawFile]] = defaultdict(list)
    stamps = {}
    for path in sorted(listing.files.keys() - changes.unreachable):
        stored, stamp = stored_path(path), listing.files[path]
        units[unit_of(stored)].append((path, stamp))
        stamps[stored] = stamp
    changes.added = stamps.keys() - manifest.stamps.keys()
    changes.changed = {path for path, stamp in manifest.stamps.items() if path in stamps and stamp != str(stamps[path])}
    not_seen = manifest.stamps.keys() - stamps.keys()

    out_of_reach = tuple(os.path.join(stored_path(path), "") for path in (*changes.unreachable, *listing.vanished))
    deleted = {path for path in not_seen if not (path + os.sep).startswith(out_of_reach)}
    # Deleting a file that gave nothing is how people clear its problem.
    changes.to_forget = deleted if listing.prune else deleted - manifest.with_rows
    changes.gone = not_seen - changes.to_forget

    lost_checkpoint = {unit_of(path) for path in changes.gone if is_checkpoint(path)}
    lost_checkpoint = {
        unit for unit in lost_checkpoint if not any(is_checkpoint(path) for path, _ in units.get(unit, ()))
    }
    changes.to_keep_as_they_were = {
        path for path in changes.changed & manifest.with_rows if unit_of(path) in lost_checkpoint
    }
    touched = set(map(unit_of, {*read_again, *manifest.outdated, *changes.to_forget})) - lost_checkpoint
    if not manifest.stamps:  # Spares a first build from naming each unit twice.
        touched = set(units)
    else:
        touched.update(map(unit_of, changes.added | changes.changed))
    changes.units_to_read = [files for unit, files in units.items() if unit in touched]
    return changes
