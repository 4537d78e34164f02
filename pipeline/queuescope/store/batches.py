"""Cut the files to read into batches, and turn one batch into Parquet parts."""

import threading
import time
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing
from functools import reduce
from itertools import accumulate, takewhile
from operator import or_
from pathlib import Path
from typing import NamedTuple

import polars as pl

from queuescope.readers import dispatch
from queuescope.sources.scan import RawFile, stored_path
from queuescope.sources.unpack import Failure, Place, Unpacker
from queuescope.store.location import Parts, draft_folder
from queuescope.store.parts import without_rows, write_tables
from queuescope.store.tables import SCHEMAS, current_reader_version

BATCH_BYTES = 28 << 20
BATCH_FILES = 10_000
# While much is left to read, a batch is up to this many times as large, which makes for fewer parts.
_LARGEST = 3
_BATCHES_AHEAD = 16
_SMALL_FILE_BYTES = 16 << 10
# Only to even out the batches: how a file is read depends on its content.
_PACKED_SUFFIXES = (".gz", ".tgz", ".zst", ".xz", ".bz2", ".zip")
_USUAL_RATIO = 6

# Two threads that open small files at once mostly hand Python's lock to and fro, and take longer than one.
_opening_small_files = threading.Lock()


class FileBatch(NamedTuple):
    files: list[RawFile]
    text_bytes: int  # About how much there is to read.


def cut_into_batches(units: list[list[RawFile]]) -> Iterator[FileBatch]:
    """The files of a unit are read together, so they stay side by side in one batch."""
    files = [file for unit in units for file in unit]
    sizes = (size * _USUAL_RATIO if path.endswith(_PACKED_SUFFIXES) else size for path, (size, _, _) in files)
    bytes_before, unit_ends = list(accumulate(sizes, initial=0)), list(accumulate(map(len, units)))
    start = 0
    while start < len(files):
        left = bytes_before[-1] - bytes_before[start]
        size = BATCH_BYTES * max(1, min(_LARGEST, left // (_BATCHES_AHEAD * BATCH_BYTES)))
        end = min(bisect_left(bytes_before, bytes_before[start] + size), start + BATCH_FILES, len(files))
        end = unit_ends[bisect_left(unit_ends, end)]
        yield FileBatch(files[start:end], bytes_before[end] - bytes_before[start])
        start = end


def read_batch(warehouse: Path, batch: FileBatch, jobs: int = 1, stop: threading.Event | None = None) -> Parts:
    """Shares nothing with other batches and may run twice, so it suits any executor. `stop` abandons it."""
    unpacker = Unpacker(scratch=draft_folder(warehouse))
    documents = (document for path, _ in batch.files for document in unpacker.documents(path))
    are_small = batch.text_bytes < _SMALL_FILE_BYTES * len(batch.files)
    with closing(dispatch.read_documents(documents, jobs, _opening_small_files if are_small else None)) as chunks:
        wanted = takewhile(lambda _: not (stop and stop.is_set()), chunks)
        parts = write_tables(warehouse, map(_with_reader_version, wanted))

    spoiled = [failure.place for failure in unpacker.failures if failure.spoils_content]
    if spoiled:
        parts = {table: without_rows(warehouse, table, files, _comes_from(spoiled)) for table, files in parts.items()}
    own_tables = {"files": _files(batch.files, unpacker.unreadable), **_failure_tables(unpacker.failures)}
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
