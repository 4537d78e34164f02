"""Cut the files to read into batches, and turn one batch into Parquet parts."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import reduce
from itertools import takewhile
from operator import or_
from pathlib import Path

import polars as pl

from queuescope.readers import dispatch
from queuescope.sources.scan import RawFile, stored_path
from queuescope.sources.unpack import Failure, Place, Unpacker
from queuescope.store.location import Parts, draft_folder
from queuescope.store.parts import without_rows, write_tables
from queuescope.store.tables import SCHEMAS, current_reader_version

BATCH_BYTES = 28 << 20
BATCH_FILES = 10_000
# Only to even out the batches: how a file is read depends on its content.
_PACKED_SUFFIXES = (".gz", ".tgz", ".zst", ".xz", ".bz2", ".zip")
_USUAL_RATIO = 6


def text_bytes(files: list[RawFile]) -> int:
    """About how much there is to read."""
    return sum(size * _USUAL_RATIO if path.endswith(_PACKED_SUFFIXES) else size for path, (size, _, _) in files)


def cut_into_batches(units: Iterable[list[RawFile]]) -> Iterator[list[RawFile]]:
    """The files of a unit are read together, so they stay side by side in one batch."""
    batch: list[RawFile] = []
    size = 0
    for unit in units:
        batch += unit
        size += text_bytes(unit)
        if size >= BATCH_BYTES or len(batch) >= BATCH_FILES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def read_batch(warehouse: Path, batch: list[RawFile], jobs: int = 1, stop: threading.Event | None = None) -> Parts:
    """Shares nothing with other batches and may run twice, so it suits any executor. `stop` abandons it."""
    unpacker = Unpacker(scratch=draft_folder(warehouse))
    documents = (document for path, _ in batch for document in unpacker.documents(path))
    with closing(dispatch.read_documents(documents, jobs)) as chunks:
        wanted = takewhile(lambda _: not (stop and stop.is_set()), chunks)
        parts = write_tables(warehouse, map(_with_reader_version, wanted))

    spoiled = [failure.place for failure in unpacker.failures if failure.spoils_content]
    if spoiled:
        parts = {table: without_rows(warehouse, table, files, _comes_from(spoiled)) for table, files in parts.items()}
    own_tables = {"files": _files(batch, unpacker.unreadable), **_failure_tables(unpacker.failures)}
    for table, files in write_tables(warehouse, [_with_reader_version(own_tables)]).items():
        parts.setdefault(table, []).extend(files)
    return parts


def _comes_from(places: list[Place]) -> pl.Expr:
    tests = [pl.col("path").is_in([path for path, member in places if member is None])]
    for archive in {path for path, member in places if member is not None}:
        members = [member for path, member in places if path == archive and member is not None]
        tests.append((pl.col("path") == archive) & pl.col("member").is_in(members).fill_null(False))
    return reduce(or_, tests)


def _with_reader_version(tables: dict[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    if "documents" in tables:
        return tables | {"documents": tables["documents"].with_columns(reader_version=current_reader_version())}
    return tables


def _files(batch: list[RawFile], unreadable: set[str]) -> pl.DataFrame:
    """The manifest. A file that could not be read gets no stamp, so that the next build tries it again."""
    paths = [stored_path(path) for path, _ in batch]
    stamps = [stamp for _, stamp in batch]
    columns = {
        "path": paths,
        "bytes": [stamp[0] for stamp in stamps],
        "modified_at": [stamp[1] // 1000 for stamp in stamps],
        "stamp": [None if path in unreadable else str(stamp) for path, stamp in zip(paths, stamps, strict=True)],
        "read_at": [time.time_ns() // 1000] * len(paths),
    }
    return pl.DataFrame(columns, schema=SCHEMAS["files"])


def _failure_tables(failures: list[Failure]) -> dict[str, pl.DataFrame]:
    problems = [{**failure.place._asdict(), "kind": "skipped", "message": failure.message} for failure in failures]
    failed = dict.fromkeys(failure.place for failure in failures if failure.spoils_content)
    documents = [{**place._asdict(), "status": "failed", "records": 0} for place in failed]
    return {
        "problems": pl.DataFrame(problems, schema=SCHEMAS["problems"]),
        "documents": pl.DataFrame(documents, schema=SCHEMAS["documents"]),
    }
