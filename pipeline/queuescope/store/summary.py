"""What a build tells its caller, while it runs and at the end."""

from collections.abc import Callable
from dataclasses import dataclass, field

Progress = Callable[[str, int, int], None]  # Label, done, total.


@dataclass(frozen=True)
class Summary:
    # The whole warehouse:
    files: int
    runs: int
    snapshots: int
    traces: int
    problems: int
    skipped: int  # The problems that lost something, as opposed to repairs.
    is_samples: bool
    files_missing: int = 0  # Gone or unreadable. Their rows are kept.
    vanished: list[str] = field(default_factory=list)  # Remembered paths that are gone or empty.
    # This build:
    files_added: int = 0
    files_changed: int = 0
    files_read_again: int = 0  # Unchanged, but for a newer reader, a damaged part or --full.
    files_moved: int = 0  # Found again under another name, or compressed.
    files_removed: int = 0
    has_new_skips: bool = False
    notes: list[str] = field(default_factory=list)  # What it did that the user would not expect.
    is_unchanged: bool = False

    def repeated(self) -> "Summary":
        """That of a next build which finds nothing new."""
        counts = self.files, self.runs, self.snapshots, self.traces, self.problems, self.skipped
        return Summary(*counts, self.is_samples, self.files_missing, self.vanished, is_unchanged=True)


def silent(label: str, done: int, total: int) -> None:
    """A Progress that shows nothing."""
