"""List the raw files, with a stamp that changes whenever a file does."""

import os
import stat
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from queuescope.sources.exclude import excluder

SAMPLES_MARKER = ".queuescope-samples"

# Size, modification time and inode change time. The last one exposes a rewrite that kept the other two (cp -p).
Stamp = tuple[int, int, int]
RawFile = tuple[str, Stamp]
Excluder = Callable[[str], object]
UNREACHABLE: Stamp = (-1, -1, -1)


def scan(roots: Mapping[str, Sequence[str]], outputs: Iterable[Path] = ()) -> tuple[dict[str, Stamp], list[str]]:
    """Every file under these absolute paths once, and the folders of samples that were passed over.

    Each root has its patterns to exclude. Hidden names and the `outputs` folders are passed over too. A folder that
    cannot be listed, or a dangling link, is a file stamped UNREACHABLE.
    """
    walk = _Walk(seen={os.path.realpath(folder) for folder in outputs})
    walk.visit({root: excluder(roots[root]) for root in sorted(roots)})
    return walk.files, walk.samples


def stored_path(path: str) -> str:
    """A file name as text: Parquet and DuckDB cannot hold bytes that are not UTF-8."""
    return path if path.isascii() else path.encode(errors="surrogateescape").decode(errors="backslashreplace")


def why_unusable(root: str) -> str | None:
    """What is wrong with a path that should hold raw files."""
    try:
        mode = os.stat(root).st_mode
        if stat.S_ISDIR(mode):
            with os.scandir(root) as entries:
                return None if any(entries) else no_files(root)
        return None if stat.S_ISREG(mode) else f"{root} is not a file or a folder. Save its content to a file first."
    except FileNotFoundError:
        return f"No such file or folder: {root}."
    except OSError as error:
        return f"Cannot read {root}: {error.strerror}."


def no_files(where: str) -> str:
    return f"No files in {where}. If the archive is on another disk, check that it is mounted."


def is_in_samples(root: str) -> bool:
    return any(os.path.exists(folder / SAMPLES_MARKER) for folder in (Path(root), *Path(root).parents))


@dataclass
class _Walk:
    seen: set[str]  # Real paths of the folders entered, and of the files reached through a link or named directly.
    files: dict[str, Stamp] = field(default_factory=dict)
    samples: list[str] = field(default_factory=list)

    def visit(self, roots: Mapping[str, Excluder]) -> None:
        """Folders come before links to them, and those before single files, so a file keeps its plainest path."""
        waiting = deque((root, roots[root]) for root in sorted(roots, key=os.path.islink))
        single_files = []
        while waiting:
            path, is_excluded = waiting.popleft()
            if os.path.isdir(path):
                waiting += [(link, is_excluded) for link in sorted(self._enter(path, is_excluded, path in roots))]
            else:
                single_files.append(path)
        for path in single_files:
            self._add_single_file(path)

    def _enter(self, top: str, is_excluded: Excluder, is_root: bool) -> list[str]:
        """Add the files below `top`, and return the links found there."""
        links = []
        folders = [(top, os.path.realpath(top))]
        while folders:
            folder, real = folders.pop()
            if real in self.seen:
                continue
            if not (is_root and folder == top) and os.path.exists(os.path.join(folder, SAMPLES_MARKER)):
                self.samples.append(folder)
                continue
            self.seen.add(real)
            try:
                for entry in self._entries(folder):
                    if is_excluded(entry.path):
                        continue
                    if entry.is_file(follow_symlinks=False):
                        self._add(entry.path, entry)
                    elif entry.is_symlink():
                        links.append(entry.path)
                    elif entry.is_dir():
                        folders.append((entry.path, os.path.join(real, entry.name)))
            except OSError:
                self.files[folder] = UNREACHABLE
        return links

    @staticmethod
    def _entries(folder: str) -> list[os.DirEntry[str]]:
        with os.scandir(folder) as entries:
            return [entry for entry in entries if entry.name[0] != "."]

    def _add_single_file(self, path: str) -> None:
        real = os.path.realpath(path)
        found_in_folder = os.path.dirname(real) in self.seen and not os.path.basename(real).startswith(".")
        if not os.path.exists(path):
            self.files[path] = UNREACHABLE
        elif os.path.isfile(path) and real not in self.seen and not found_in_folder:
            self.seen.add(real)
            self._add(path, Path(path))

    def _add(self, path: str, entry: os.DirEntry[str] | Path) -> None:
        try:
            status = entry.stat()
        except FileNotFoundError:  # Deleted since it was listed.
            return
        self.files[path] = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
