"""Files that depend on the code alone and take long to make, kept between runs of the program."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from queuescope.files import replacing

_VERSIONS_KEPT = 24  # Several installations may share a home folder.


def cached_file(kind: str, version: str, write: Callable[[Path], object]) -> Path | None:
    """The file, which `write` makes the first time. None where it cannot be kept, as in a read-only home."""
    file = user_cache_path("queuescope") / kind / version
    try:
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(file) as draft:
                draft.touch()  # Fails before the work, if it is to fail.
                draft.unlink()
                write(draft)
            _drop_oldest(file.parent)
    except OSError:
        return None
    return file


def _drop_oldest(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Another process may be at it too.
        for file in sorted(folder.glob("[!.]*"), key=lambda file: file.stat().st_mtime)[:-_VERSIONS_KEPT]:
            file.unlink()
