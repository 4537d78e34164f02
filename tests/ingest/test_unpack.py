import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile

import pytest

from queuescope.sources import unpack
from queuescope.sources.unpack import Unpacker, zstd

COMPRESSORS = [gzip.compress, zstd.compress, lzma.compress, lambda data: bz2.compress(data, 1)]
TEXT = random.Random(1).randbytes(200_000).hex().encode()


def tar_of(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def zip_of(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "file").write_bytes(data)
        unpacker = Unpacker(scratch=tmp_path)
        documents = [(each.member, each.stream.read()) for each in unpacker.documents(str(tmp_path / "file"))]
        return documents, unpacker.failures

    return read


@pytest.mark.parametrize("size", [0, 10, 65_535, 65_536, 65_537, len(TEXT)])
@pytest.mark.parametrize("compress", [bytes, *COMPRESSORS])
def test_content_comes_back_whatever_the_packing(read, compress, size):
    assert read(compress(TEXT[:size])) == ([(None, TEXT[:size])], [])


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_streams_appended_to_one_file_are_all_read(read, compress):
    assert read(compress(b"one\n") + compress(b"two\n")) == ([(None, b"one\ntwo\n")], [])


@pytest.mark.parametrize("compress", [bytes, *COMPRESSORS])
@pytest.mark.parametrize("archive", [tar_of, zip_of])
def test_members_come_with_each_checkpoint_before_its_log(read, archive, compress):
    members = {"./2024/1.log": TEXT, "2024/2.log": b"b", "2024/1.ckpt.gz": gzip.compress(b"c"), "2024/._1.log": b"Mac"}
    expected = [("2024/1.ckpt.gz", b"c"), ("2024/1.log", TEXT), ("2024/2.log", b"b")]
    assert read(compress(archive(members))) == (expected, [])


def test_a_name_that_was_appended_twice_gives_two_members(read):
    twice = tar_of({"log": b"a"})[:1024] + tar_of({"log": b"ab"})
    assert read(twice) == ([("log", b"a"), ("log (2)", b"ab")], [])


def test_an_archive_inside_an_archive(read):
    assert read(zip_of({"inner.tgz": gzip.compress(tar_of({"log": b"a"}))})) == ([("inner.tgz/log", b"a")], [])


@pytest.mark.parametrize("compress", [*COMPRESSORS, lambda data: tar_of({"log": data})])
def test_a_cut_file_gives_what_came_before_the_cut(read, compress):
    packed = compress(TEXT)
    [(_, content)], failures = read(packed[: len(packed) * 3 // 4])
    assert len(content) > len(TEXT) // 4
    assert TEXT.startswith(content)
    assert failures
    assert all("cut short" in failure.message and not failure.spoils_content for failure in failures)


def test_a_tar_cut_between_members_is_noticed(read):
    documents, [failure] = read(tar_of({"a": b"a", "b": b"b"})[:1024])
    assert documents == [("a", b"a")]
    assert "cut short" in failure.message


@pytest.mark.parametrize("pack", [*COMPRESSORS, lambda data: zip_of({"log": data}), lambda data: tar_of({"log": data})])
def test_damage_anywhere_never_raises(read, pack):
    packed, chance = pack(TEXT[:2000]), random.Random(2)
    for position in range(12, len(packed), 7):
        read(packed[:position])
        read(packed[:position] + chance.randbytes(3) + packed[position + 3 :])


def test_a_wrong_checksum_spoils_the_content(read):
    _, [failure] = read(gzip.compress(TEXT)[:-8] + bytes(8))
    assert failure.spoils_content


@pytest.mark.parametrize("pack", [bz2.compress, lambda data: bz2.compress(tar_of({"a": data, "b": data}))])
def test_unpacking_stops_at_the_limit(read, monkeypatch, pack):
    monkeypatch.setattr(unpack, "FREE_BYTES", 1 << 20)
    documents, failures = read(pack(b"\n" * (8 << 20)))
    assert sum(len(content) for _, content in documents) < 3 << 20
    assert "Unpacks to more than 1 MB" in failures[0].message


def test_layers_are_limited(read):
    data = b"text"
    for _ in range(unpack.MAX_LAYERS):
        data = gzip.compress(data)
    assert read(data) == ([(None, b"text")], [])
    documents, [failure] = read(gzip.compress(data))
    assert documents == []
    assert "layers" in failure.message
