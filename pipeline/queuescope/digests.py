"""Digests that tell whether something must be made again."""

import hashlib
from pathlib import Path

_SOURCE_SUFFIXES = (".py", ".sql", ".toml", ".html", ".css", ".js")


def digest(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:32]


def digest_sources(*sources: Path) -> str:
    """Changes with any code, query, threshold or template in these files and folders."""
    found = hashlib.sha256()
    for source in sources:
        for file in sorted([source, *source.rglob("*")]):
            if file.suffix.lower() in _SOURCE_SUFFIXES and file.is_file():
                found.update(bytes(file.relative_to(source.parent)) + b"\0" + file.read_bytes() + b"\0")
    return found.hexdigest()[:16]
