"""What a build needs to know of the one before it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from queuescope.store.location import FORMAT
from queuescope.store.roots import Remembered


class Part(NamedTuple):
    """Only the name is known of a part of format 1, or of one whose database was lost."""

    name: str
    checksum: int | None = None
    first_path: str | None = None
    last_path: str | None = None

    def may_hold(self, path: str) -> bool:
        return self.first_path is None or self.last_path is None or self.first_path <= path <= self.last_path


@dataclass(frozen=True)
class LastBuild:
    store_format: int = FORMAT
    columns_version: str = ""
    remembered: Remembered = field(default_factory=Remembered)
    parts: list[Part] = field(default_factory=list)
    skipped: int = 0
    database: list[int] | None = None  # Identity of the file that it was read from.
