"""Digests that tell whether something must be made again."""

import hashlib
import os
from pathlib import Path

_SOURCE_SUFFIXES = (".py", ".sql", ".toml", ".html", ".css", ".js")


def digest(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:32]


def digest_sources(*sources: Path) -> str:
    """Changes with any code, query, threshold or template in these files and folders."""
    found = hashlib.sha256()
    for source in sources:
        for name in source_files(source) if source.is_dir() else [""]:
            with open(os.path.join(source, name) if name else source, "rb", buffering=0) as file:
                found.update(os.fsencode(name) + b"\0" + file.read() + b"\0")
    return found.hexdigest()[:16]


def source_files(folder: Path, suffixes: tuple[str, ...] = _SOURCE_SUFFIXES) -> list[str]:
    """Their paths from `folder`, in order. Every command lists hundreds, for which pathlib is too slow."""
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        prefix = os.path.join(parent, "")[len(os.path.join(folder, "")) :]
        found += [prefix + name for name in files if name.lower().endswith(suffixes) and not name.startswith(".")]
    return sorted(found)
