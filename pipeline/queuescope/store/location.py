"""What lies where in a warehouse. Asking loads neither DuckDB nor the lock."""

import contextlib
import glob
import os
import re
from pathlib import Path

from queuescope.config import Settings
from queuescope.errors import UserError

FORMAT = 2  # Raise it, and add a migration, whenever an older release's warehouse could not be used as it is.
DATABASE = "warehouse.duckdb"
RECEIPT = "last-build.json"
LOG = f"{DATABASE}.wal"  # Where DuckDB keeps what a session has written, until it closes.

# A part is written in PENDING, is CURRENT once published, and is RETIRED until the build after the one that replaced
# it. So a glob over parquet/ gives each row once, and a session that was opened earlier still finds its parts.
CURRENT, PENDING, RETIRED = PART_FOLDERS = "parquet", "pending", "retired"
_ANY_PART_FOLDER = "".join(f"[{''.join(letters)}]" for letters in zip(*PART_FOLDERS, strict=True))
_PART_NAME = re.compile(r"part-[0-9a-f]{32}\.parquet")

Parts = dict[str, list[Path]]  # The Parquet files of each stored table.


def existing_database(settings: Settings) -> Path:
    database = settings.warehouse / DATABASE
    if settings.warehouse.is_file():
        raise UserError(f"{settings.warehouse} is a file. A warehouse is the folder that holds {DATABASE}.")
    if not database.is_file():
        raise UserError(f"There is no warehouse in {settings.warehouse}. Run `queuescope build`, or pass --warehouse.")
    return database


def draft_folder(warehouse: Path) -> Path:
    """Where a build keeps its unfinished database and whatever it spills."""
    return warehouse / ".queuescope-draft"


def new_part(warehouse: Path, table: str) -> Path:
    """A name that no build has used, so that a published Parquet file never changes."""
    folder = warehouse / PENDING / table
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"part-{os.urandom(16).hex()}.parquet"


def part_name(part: Path) -> str:
    """`table/file`, which still holds after the part or the warehouse is moved."""
    return f"{part.parent.name}/{part.name}"


def part_pattern(warehouse: Path, name: str) -> str:
    """A glob that finds the part in whichever folder it is."""
    return f"{glob.escape(str(warehouse))}/{_ANY_PART_FOLDER}/{name}"


def parts_on_disk(warehouse: Path, folder: str = CURRENT) -> set[str]:
    """The parts that builds wrote. Other people's files are not ours to touch."""
    return {part_name(part) for part in (warehouse / folder).glob("*/*.parquet") if _PART_NAME.fullmatch(part.name)}


def stored_bytes(warehouse: Path) -> int:
    """The size of the parts, with those of a build that is under way."""
    size = 0
    for folder in (CURRENT, PENDING):
        for name in parts_on_disk(warehouse, folder):
            with contextlib.suppress(OSError):  # A build may just have moved it.
                size += (warehouse / folder / name).stat().st_size
    return size


def identity(file: Path) -> list[int]:
    """Changes when the file is written or replaced."""
    status = file.stat()
    return [status.st_ino, status.st_size, status.st_mtime_ns]
