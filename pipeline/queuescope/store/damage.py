"""Parts that are no longer as they were written, and the raw files that can make up for them."""

from collections.abc import Collection
from pathlib import Path

import polars as pl

from queuescope.errors import UserError
from queuescope.store.last_build import Part
from queuescope.store.location import CURRENT
from queuescope.store.parts import scan_parts
from queuescope.store.shelf import checksum
from queuescope.text import counted


def is_damaged(warehouse: Path, part: Part) -> bool:
    file = warehouse / CURRENT / part.name
    try:
        if part.checksum is not None:
            return checksum(file) != part.checksum
        scan_parts([file]).collect()
    except (FileNotFoundError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return True
    return False


def files_to_mend_from(
    warehouse: Path, damaged: list[Part], known: Collection[str], present: Collection[str], *, may_lose: bool
) -> set[str]:
    """The raw files to read again. If some are gone, only a backup has their rows, so the build stops unless told."""
    to_read = set()
    for part in damaged:
        if part.name.startswith("absences/"):  # Every build writes these anew.
            continue
        paths = {path for path in (*known, part.first_path, part.last_path) if path and part.may_hold(path)}
        to_read |= paths
        if (gone := sorted(paths.difference(present))) and not may_lose and not part.name.startswith("files/"):
            raise UserError(
                f"{warehouse / CURRENT / part.name} is damaged or gone, and may hold rows of "
                f"{counted(len(gone), 'raw file')} that cannot be read again, such as {gone[0]}. "
                "Restore the part or those files, or pass --full to go on without these rows."
            )
    return to_read
