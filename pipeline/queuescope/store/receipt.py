"""A note of what the last build was made from, so that a build with nothing to do stops at once.

It is only a shortcut. The database has all that it says, and without the note a build reaches the same result.
"""

import hashlib
import json
import marshal
from dataclasses import dataclass
from pathlib import Path

from queuescope.config import Settings
from queuescope.digests import digest_sources
from queuescope.files import write_whole
from queuescope.resources import SQL_DIR
from queuescope.store.last_build import LastBuild, Part
from queuescope.store.location import CURRENT, DATABASE, FORMAT, RECEIPT, identity
from queuescope.store.roots import Listing, Remembered, Root
from queuescope.store.summary import Summary

_PACKAGE = Path(__file__).parent.parent
_SETTINGS_OF_MODELS = ("thresholds", "year_start_month", "named_paths", "clusters", "policy", "warehouse")


@dataclass(frozen=True)
class Receipt:
    fingerprint: str
    last: LastBuild
    summary: Summary
    stamps: dict[str, list[int]]  # Of each part, when it was known to be whole.

    def intact_parts(self, warehouse: Path) -> set[str]:
        return {name for name, stamp in self.stamps.items() if _stamp(warehouse / CURRENT / name) == stamp}


def code_version() -> str:
    """Changes with any code that takes part in a build. It only decides whether to look closer."""
    names = ("fields.py", "thresholds.toml", "sources", "readers", "replay", "store", "models")
    return digest_sources(*(_PACKAGE / name for name in names))


def fingerprint(listing: Listing, settings: Settings) -> str:
    """Everything that the content of the warehouse depends on."""
    models = digest_sources(SQL_DIR, *filter(None, [settings.models]))
    choices = [getattr(settings, name) for name in _SETTINGS_OF_MODELS]
    recipe = [code_version(), models, choices, listing.roots, listing.vanished, listing.is_samples]
    digest = hashlib.sha256(json.dumps(recipe, sort_keys=True, default=str).encode())
    digest.update(marshal.dumps(listing.files, 2))  # Version 2 encodes values alone, whatever their identity.
    return digest.hexdigest()


def write(warehouse: Path, fingerprint: str, build: LastBuild, summary: Summary) -> None:
    note = {
        "database": identity(warehouse / DATABASE),
        "fingerprint": fingerprint,
        "roots": build.remembered.roots,
        "columns_version": build.columns_version,
        "summary": vars(summary.repeated()),
        "parts": build.parts,
        "stamps": {part.name: _stamp(warehouse / CURRENT / part.name) for part in build.parts},
    }
    write_whole(warehouse / RECEIPT, json.dumps(note))


def read(warehouse: Path) -> Receipt | None:
    """The note, if it is about the database that is there now."""
    try:
        note = json.loads((warehouse / RECEIPT).read_text())
        summary = Summary(**note["summary"])
        remembered = Remembered({path: Root(*root) for path, root in note["roots"].items()}, summary.is_samples)
        last = LastBuild(
            FORMAT, note["columns_version"], remembered, list(map(Part._make, note["parts"])), summary.skipped
        )
        is_current = note["database"] == identity(warehouse / DATABASE)
        return Receipt(note["fingerprint"], last, summary, note["stamps"]) if is_current else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _stamp(part: Path) -> list[int]:
    try:
        status = part.stat()
    except OSError:
        return []
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
