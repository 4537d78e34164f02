"""A note of what the last build was made from, so that a build with nothing to do stops at once.

It is only a shortcut. The database itself names its parts, and without the note a build reaches the same result.
"""

import dataclasses
import hashlib
import json
import marshal
from pathlib import Path

from queuescope.config import Settings
from queuescope.digests import digest_sources
from queuescope.resources import SQL_DIR
from queuescope.sources.scan import Listing
from queuescope.store import publish
from queuescope.store.location import DATABASE
from queuescope.store.summary import Summary

RECEIPT = "last-build.json"

_PACKAGE = Path(__file__).parent.parent


def store_version() -> str:
    """Changes with any code that decides what is stored, so nobody has to remember to raise a number."""
    names = ("fields.py", "sources", "readers", "replay", "store", "models")
    return digest_sources(*(_PACKAGE / name for name in names))


def fingerprint(listing: Listing, settings: Settings) -> str:
    """Everything that the content of the warehouse depends on."""
    models = [SQL_DIR, _PACKAGE / "thresholds.toml", *filter(None, [settings.models])]
    recipe = [
        store_version(),
        digest_sources(*models),
        settings.thresholds,
        settings.year_start_month,
        settings.named_paths,
        settings.clusters,
        str(settings.warehouse),
        listing.roots,
    ]
    digest = hashlib.sha256(json.dumps([*recipe, listing.is_samples], sort_keys=True, default=str).encode())
    digest.update(marshal.dumps(listing.files, 2))  # Version 2 encodes values alone, whatever their identity.
    return digest.hexdigest()


def write(warehouse: Path, fingerprint: str, parts: list[str], summary: Summary) -> None:
    again = dataclasses.replace(summary, files_added=0, files_changed=0, files_removed=0, is_unchanged=True)
    note = {"fingerprint": fingerprint, "database": _identity(warehouse), "parts": parts, "summary": vars(again)}
    draft = publish.draft_folder(warehouse) / RECEIPT
    draft.write_text(json.dumps(note, indent=1))
    draft.replace(warehouse / RECEIPT)


def redeem(warehouse: Path, fingerprint: str) -> Summary | None:
    """The last build's summary if its result is still current and whole, after clearing away what it superseded."""
    try:
        note = json.loads((warehouse / RECEIPT).read_text())
        is_current = note["fingerprint"] == fingerprint and note["database"] == _identity(warehouse)
    except (OSError, ValueError, KeyError, TypeError):
        return None
    if not is_current or not publish.parts_on_disk(warehouse).issuperset(note["parts"]):
        return None
    publish.sweep(warehouse, keep=note["parts"])
    (warehouse / RECEIPT).touch()
    return Summary(**note["summary"])


def _identity(warehouse: Path) -> list[int]:
    status = (warehouse / DATABASE).stat()
    return [status.st_ino, status.st_size, status.st_mtime_ns]
