"""A catalog's `query.json`: every record that it holds at one moment."""

import re
from datetime import UTC, datetime
from pathlib import Path

from queuescope.fetch.catalog import BadReply, Catalog, Server
from queuescope.fetch.files import Download

MAX_BYTES = 1 << 30

# CCTools' JSON is not always JSON, so wholeness is judged by its frame. A list inside a record never starts a line.
_ENDING = re.compile(rb"(?:\A\[\s*|\}\s*\n\s*)\]\Z")


def save_snapshot(catalog: Catalog, folder: Path) -> Path:
    content = catalog.ask("the catalog's records", lambda server: read_snapshot(server, "/query.json"))
    target = folder / datetime.now(UTC).strftime("snapshots/%Y-%m-%d/%Y-%m-%dT%H%M%S.%fZ.json.gz")
    with Download() as download:
        download.write(content)
        download.keep_as(target)
    return target


def read_snapshot(server: Server, path: str) -> bytes:
    content = bytearray()
    for line in server.lines(path):
        content += line
        if len(content) > MAX_BYTES:
            raise BadReply(f"the reply is larger than {MAX_BYTES >> 30} GiB")
    text = bytes(content.strip())
    if text and not text.startswith(b"["):
        raise BadReply("the reply is not a catalog's list of records")
    if not _ENDING.search(text, max(0, len(text) - 1024)):
        raise BadReply(f"the reply was cut short after {len(content):,} bytes")
    return bytes(content)
