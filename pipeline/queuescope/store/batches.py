"""Cut the files to read into batches, and turn one batch into Parquet parts."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_
from pathlib import Path

import polars as pl

from queuescope.readers import dispatch
from queuescope.sources.scan import UNREACHABLE, RawFile, stored_path
from queuescope.sources.unpack import Failure, Place, Unpacker
from queuescope.store.parts import without_rows, write_tables
from queuescope.store.publish import Parts, draft_folder

BATCH_BYTES = 28 << 20
BATCH_FILES = 10_000
# Only to even out the batches: how a file is read depends on its content.
_PACKED_SUFFIXES = (".gz", ".tgz", ".zst", ".xz", ".bz2", ".zip")
_USUAL_RATIO = 6

FILES_SCHEMA = pl.Schema(
    {"path": pl.String(), "bytes": pl.Int64(), "modified_at": pl.Datetime("us"), "stamp": pl.String()}
)
SCHEMAS = {**dispatch.SCHEMAS, "files": FILES_SCHEMA}


def cut_into_batches(units: Iterable[list[RawFile]]) -> Iterator[list[RawFile]]:
    """The files of a unit are read together, so they stay side by side in one batch."""
    batch: list[RawFile] = []
    size = 0
    for unit in units:
        batch += unit
        for path, (file_bytes, _, _) in unit:
            size += file_bytes * _USUAL_RATIO if path.endswith(_PACKED_SUFFIXES) else file_bytes
        if size >= BATCH_BYTES or len(batch) >= BATCH_FILES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def read_batch(warehouse: Path, batch: list[RawFile]) -> Parts:
    """Shares nothing with other batches and may run twice, so it suits any executor."""
    unpacker = Unpacker(scratch=draft_folder(warehouse))
    documents = (document for path, stamp in batch if stamp != UNREACHABLE for document in unpacker.documents(path))
    parts = write_tables(warehouse, dispatch.read_documents(documents))

    spoiled = [failure.place for failure in unpacker.failures if failure.spoils_content]
    if spoiled:
        parts = {table: without_rows(warehouse, table, files, _comes_from(spoiled)) for table, files in parts.items()}
    failures = unpacker.failures + [_unreachable(path) for path, stamp in batch if stamp == UNREACHABLE]
    own_tables = {"files": _files(batch, unpacker.unreadable), **_failure_tables(failures)}
    for table, files in write_tables(warehouse, [own_tables]).items():
        parts.setdefault(table, []).extend(files)
    return parts


def _comes_from(places: list[Place]) -> pl.Expr:
    tests = [pl.col("path").is_in([path for path, member in places if member is None])]
    for archive in {path for path, member in places if member is not None}:
        members = [member for path, member in places if path == archive and member is not None]
        tests.append((pl.col("path") == archive) & pl.col("member").is_in(members).fill_null(False))
    return reduce(or_, tests)


def _unreachable(path: str) -> Failure:
    what = "This link leads nowhere that can be read" if Path(path).is_symlink() else "This folder cannot be listed"
    message = f"{what}. Files that an earlier build found under it are kept."
    return Failure(Place(stored_path(path), None), message, spoils_content=True)


def _files(batch: list[RawFile], unreadable: set[str]) -> pl.DataFrame:
    """The manifest. A file that could not be read gets no stamp, so that the next build tries it again."""
    paths = [stored_path(path) for path, _ in batch]
    stamps = [stamp for _, stamp in batch]
    columns = {
        "path": paths,
        "bytes": [None if stamp == UNREACHABLE else stamp[0] for stamp in stamps],
        "modified_at": [None if stamp == UNREACHABLE else stamp[1] // 1000 for stamp in stamps],
        "stamp": [None if path in unreadable else str(stamp) for path, stamp in zip(paths, stamps, strict=True)],
    }
    return pl.DataFrame(columns, schema=FILES_SCHEMA)


def _failure_tables(failures: list[Failure]) -> dict[str, pl.DataFrame]:
    problems = [{**failure.place._asdict(), "kind": "skipped", "message": failure.message} for failure in failures]
    failed = dict.fromkeys(failure.place for failure in failures if failure.spoils_content)
    documents = [{**place._asdict(), "status": "failed", "records": 0} for place in failed]
    return {
        "problems": pl.DataFrame(problems, schema=SCHEMAS["problems"]),
        "documents": pl.DataFrame(documents, schema=SCHEMAS["documents"]),
    }
