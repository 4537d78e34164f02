"""What a build tells its caller, while it runs and at the end."""

from collections.abc import Callable
from dataclasses import dataclass

Progress = Callable[[str, int, int], None]  # Label, done, total.


@dataclass(frozen=True)
class Summary:
    """The totals describe the whole warehouse, not only what this build read."""

    files: int
    runs: int
    snapshots: int
    traces: int
    problems: int
    skipped: int  # The problems that lost something, as opposed to repairs.
    is_samples: bool
    files_added: int = 0
    files_changed: int = 0
    files_removed: int = 0
    is_unchanged: bool = False
