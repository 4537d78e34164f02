"""Compare the raw files with the manifest of the last build."""

import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from queuescope.sources.scan import UNREACHABLE, Listing, RawFile, stored_path
from queuescope.sources.units import unit_of
from queuescope.store.parts import scan_parts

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
    out_of_reach = tuple(stored_path(path) + os.sep for path, stamp in listing.files.items() if stamp == UNREACHABLE)
    units: dict[str, list[RawFile]] = defaultdict(list)
    touched, not_seen, added, changed = set(), set(manifest), 0, 0
    for path in sorted(listing.files):
        stored, stamp = stored_path(path), listing.files[path]
        unit = unit_of(stored)
        units[unit].append((path, stamp))
        not_seen.discard(stored)
        if stored not in manifest:
            added += 1
            touched.add(unit)
        elif manifest[stored] != str(stamp):
            changed += 1
            touched.add(unit)

    removed = [path for path in not_seen if not path.startswith(out_of_reach)]
    touched.update(map(unit_of, removed))
    to_read = [files for unit, files in units.items() if unit in touched]
    read_again = [stored for files in to_read for path, _ in files if (stored := stored_path(path)) in manifest]
    return Changes(to_read, removed + read_again, added, changed, len(removed))
