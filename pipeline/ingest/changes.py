"""Compare the raw files with the manifest of the last build."""

import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from pipeline.ingest.scan import UNREACHABLE, Listing, RawFile, stored_path
from pipeline.ingest.store import scan_parts
from pipeline.units import unit_of

Manifest = dict[str, str | None]  # The stamp of each file when it was read.


@dataclass(frozen=True)
class Changes:
    units_to_read: list[list[RawFile]]
    stale_paths: list[str]  # Their stored rows must go.
    added: int
    changed: int
    removed: int


def read_manifest(parts: list[Path]) -> Manifest:
    return dict(scan_parts(parts).select("path", "stamp").collect().iter_rows()) if parts else {}


def find_changes(listing: Listing, manifest: Manifest) -> Changes:
    """A unit is read again as a whole when any of its files came, went or changed."""
    stamps = {stored_path(path): stamp for path, stamp in listing.files.items()}
    out_of_reach = tuple(path + os.sep for path, stamp in stamps.items() if stamp == UNREACHABLE)
    added = stamps.keys() - manifest.keys()
    removed = [path for path in manifest.keys() - stamps.keys() if not path.startswith(out_of_reach)]
    changed = [path for path in manifest.keys() & stamps.keys() if manifest[path] != str(stamps[path])]

    touched = {unit_of(path) for path in (*added, *removed, *changed)}
    units: dict[str, list[RawFile]] = defaultdict(list)
    stale = list(removed)
    for path in sorted(listing.files):
        stored = stored_path(path)
        if (unit := unit_of(stored)) in touched:
            units[unit].append((path, listing.files[path]))
            if stored in manifest:
                stale.append(stored)
    return Changes(list(units.values()), stale, len(added), len(changed), len(removed))
