"""Put what was fetched into the archive: compressed, whole or not at all, and never in place of more."""

import gzip
import hashlib
import io
import shutil
import tempfile
import zlib
from pathlib import Path

from queuescope.files import replacing


def catalog_folder(raw: Path, url: str) -> Path:
    """One folder per catalog. Its name hides the address, because the site lists file names."""
    return raw / f"catalog-{hashlib.sha256(url.encode()).hexdigest()[:6]}"


class Download:
    """Compressed content that has no name yet, so that a failed fetch leaves nothing behind."""

    def __init__(self) -> None:
        self.size = 0
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115 - closed by __exit__
        self._packer = gzip.GzipFile("", "wb", compresslevel=6, fileobj=self._spool, mtime=0)

    def __enter__(self) -> "Download":
        return self

    def __exit__(self, *_: object) -> None:
        with self._spool:
            self._packer.close()

    def write(self, data: bytes) -> None:
        self.size += self._packer.write(data)

    def keep_as(self, target: Path) -> None:
        if content_size(target) >= self.size:
            return
        self._packer.close()
        self._spool.seek(0)
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target, durable=True) as draft, draft.open("wb") as file:
            shutil.copyfileobj(self._spool, file)


def content_size(file: Path) -> int:
    """How much a gzip file holds: 0 if it is missing or damaged."""
    try:
        with gzip.open(file) as content:
            return content.seek(0, io.SEEK_END)
    except (FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error):
        return 0
