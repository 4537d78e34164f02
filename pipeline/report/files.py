"""Digests, and writing a file whole or not at all."""

import hashlib
import os
from pathlib import Path


def digest(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:16]


def digest_sources(*folders: Path) -> str:
    """Changes with any code, query or template in these folders."""
    files = (file for folder in folders for file in sorted(folder.rglob("*")))
    return digest(*((f.name, f.read_bytes()) for f in files if f.suffix in (".py", ".sql", ".html", ".css", ".js")))


def write_whole(path: Path, text: str, mode: int = 0o666) -> None:
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        with open(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(text.encode())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
