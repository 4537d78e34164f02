"""Turn a raw file into documents: itself, what it decompresses to, or the members of the archive that it is."""

import bz2
import io
import lzma
import os
import posixpath
import re
import shutil
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, cast

from isal import igzip, isal_zlib

from queuescope.sources.scan import stored_path
from queuescope.sources.units import unit_of

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# A file may unpack to FREE_BYTES plus MAX_RATIO times the part of it read so far. Real archives shrink 5 to 50 times.
FREE_BYTES = 64 << 20
MAX_RATIO = 500
MAX_LAYERS = 6  # A .tar.gz of .gz files has three.

_BLOCK = 1 << 16
_SMALL_FILE = 1 << 18
_SIGNATURE = re.compile(
    rb"(?P<gzip>\x1f\x8b\x08)|(?P<zstd>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)|(?P<xz>\xfd7zXZ\0)"
    rb"|(?P<bzip2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))|(?P<zip>PK\x03\x04|PK\x05\x06)|(?P<tar>.{257}ustar(?:\0|  \0))",
    re.DOTALL,
)
_SIGNATURE_BYTES = 265
_DECOMPRESSORS: dict[str, Callable[[BinaryIO], Any]] = {
    "gzip": igzip.open,
    "zstd": zstd.open,
    "xz": lzma.open,
    "bzip2": bz2.open,
}
_DAMAGE = (
    EOFError,
    OSError,
    ValueError,
    RuntimeError,  # An encrypted zip member, or a method that Python lacks.
    lzma.LZMAError,
    zstd.ZstdError,
    zlib.error,
    cast(type[Exception], isal_zlib.error),  # Its stub calls it an instance.
    zipfile.BadZipFile,
    tarfile.TarError,
)


class Document(NamedTuple):
    """One decompressed file, or one member of an archive."""

    path: str
    member: str | None
    stream: BinaryIO


class Place(NamedTuple):
    path: str
    member: str | None


class Failure(NamedTuple):
    place: Place
    message: str
    spoils_content: bool = False  # What was read before the failure cannot be trusted.


@dataclass
class Unpacker:
    """Opens files one after another. Its streams never raise: they end early, and `failures` says why."""

    scratch: Path
    failures: list[Failure] = field(default_factory=list)
    unreadable: set[str] = field(default_factory=set)  # The system's fault and not the content's: worth another try.
    _file: BinaryIO = field(default_factory=io.BytesIO)
    _allowance: int = 0
    _furthest: int = 0

    def documents(self, path: str) -> Iterator[Document]:
        place = Place(stored_path(path), None)
        try:
            self._file, head = _open_raw(path)
        except OSError as error:
            self._note(place, error)
            return
        with self._file:
            self._allowance, self._furthest = FREE_BYTES, 0
            yield from self._expand(place, self._file, head, layers=0)

    def _expand(self, place: Place, stream: BinaryIO, head: bytes, layers: int) -> Iterator[Document]:
        signature = _SIGNATURE.match(head)
        kind = signature.lastgroup if signature else None
        if kind is None:
            is_on_disk = isinstance(stream, io.BufferedReader) and stream is self._file
            yield Document(*place, self._guard(place, stream)[0] if is_on_disk else stream)
        elif layers == MAX_LAYERS:
            self.failures.append(Failure(place, f"Packed more than {MAX_LAYERS} layers deep."))
        elif kind in _DECOMPRESSORS:
            yield from self._open(place, partial(_DECOMPRESSORS[kind], stream), layers + 1)
        elif stream.seekable():
            yield from self._members(place, stream, kind, layers + 1)
        else:
            # Members are read in order of name, which takes seeking. This file has no name and cannot be left behind.
            with tempfile.TemporaryFile(dir=self.scratch) as archive:
                shutil.copyfileobj(stream, archive)
                archive.seek(0)
                yield from self._members(place, archive, kind, layers + 1)

    def _open(self, place: Place, opener: Callable[[], Any], layers: int) -> Iterator[Document]:
        try:
            source = opener()
        except _DAMAGE as error:
            self._note(place, error)
            return
        with source:
            failures = len(self.failures)
            stream, head = self._guard(place, source)
            if head or len(self.failures) == failures:
                yield from self._expand(place, stream, head, layers)

    def _members(self, place: Place, archive: BinaryIO, kind: str, layers: int) -> Iterator[Document]:
        members: list[tuple[str, Callable[[], Any]]] = []
        try:
            for name, opener in (_zip_members if kind == "zip" else _tar_members)(archive):
                name = stored_path(posixpath.normpath(name))
                if not any(step.startswith((".", "__MACOSX")) and step != ".." for step in name.split("/")):
                    members.append((f"{place.member}/{name}" if place.member else name, opener))
        except _DAMAGE as error:
            self.failures.append(Failure(place, f"The {kind} archive is damaged or cut short: {error}."))
        copies: Counter[str] = Counter()  # Appending to an archive can repeat a name.
        for name, opener in sorted(members, key=lambda member: (unit_of(member[0]), member[0])):
            if self._allowance < 0:
                return
            copies[name] += 1
            member = name if copies[name] == 1 else f"{name} ({copies[name]})"
            yield from self._open(Place(place.path, member), opener, layers)

    def _guard(self, place: Place, source: Any) -> tuple[BinaryIO, bytes]:
        """`source` as a buffered stream that keeps to the limit and does not raise, and its first bytes."""
        stream = io.BufferedReader(_Stream(partial(self._read, place, source)), _BLOCK)
        return stream, stream.peek(_SIGNATURE_BYTES)

    def _read(self, place: Place, source: io.BufferedIOBase, size: int) -> bytes:
        if self._allowance < 0:
            return b""
        try:
            data = source.read1(size)
        except _DAMAGE as error:
            self._note(place, error)
            return b""
        furthest = max(self._furthest, self._file.tell())
        self._allowance += MAX_RATIO * (furthest - self._furthest) - len(data)
        self._furthest = furthest
        if self._allowance < 0:
            message = f"Unpacks to more than {FREE_BYTES >> 20} MB and {MAX_RATIO} times its size. Unpack it yourself."
            self.failures.append(Failure(Place(place.path, None), message, spoils_content=True))
        return data

    def _note(self, place: Place, error: Exception) -> None:
        if isinstance(error, OSError) and error.errno:
            self.unreadable.add(place.path)
            failure = Failure(place, f"Cannot be read: {error.strerror}.", spoils_content=True)
        elif isinstance(error, EOFError | tarfile.ReadError):
            failure = Failure(place, "The packed data is cut short. What comes before the cut is read.")
        else:
            failure = Failure(place, f"Cannot be unpacked: {error}.", spoils_content=True)
        self.failures.append(failure)


def _open_raw(path: str) -> tuple[BinaryIO, bytes]:
    """A file and its first bytes. Most files are so small that a buffered file object costs more than reading them."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        head = os.read(descriptor, _BLOCK)
        more = os.read(descriptor, _SMALL_FILE if len(head) == _BLOCK else 1)
        is_whole = not more or not os.read(descriptor, 1)
    finally:
        os.close(descriptor)
    return io.BytesIO(head + more) if is_whole else open(path, "rb", _BLOCK), head


def _zip_members(stream: BinaryIO) -> Iterator[tuple[str, Callable[[], Any]]]:
    archive = zipfile.ZipFile(stream)
    for member in archive.infolist():
        is_link = member.external_attr >> 28 == 0xA
        if not member.is_dir() and not is_link:
            yield member.filename, partial(archive.open, member)


def _tar_members(stream: BinaryIO) -> Iterator[tuple[str, Callable[[], Any]]]:
    archive = tarfile.TarFile(fileobj=stream)
    for member in archive:
        if member.isfile():
            yield member.name, partial(archive.extractfile, member)
    # tarfile takes a missing or damaged header for the end of the archive.
    stream.seek(archive.offset)
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError("it has no end marker")


class _Stream(io.RawIOBase):
    """A read function as a file. It fills each buffer, so that one peek sees a whole signature."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read
        self._has_ended = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view, filled = memoryview(cast(bytearray, buffer)), 0
        while filled < len(view) and not self._has_ended:
            data = self._read(min(len(view) - filled, 1 << 20))
            view[filled : filled + len(data)] = data
            filled += len(data)
            self._has_ended = not data
        return filled
