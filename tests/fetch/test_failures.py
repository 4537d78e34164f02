import gzip
import hashlib
import json
import shutil
import time
from pathlib import Path

import pytest

from queuescope.cli import main
from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.fetch.catalog import BadReply, Catalog, Server
from queuescope.fetch.snapshot import read_snapshot
from queuescope.store.connect import open_warehouse
from tests.conftest import ROOT

DUMP = (ROOT / "tests/data/recording/exports/query.json").read_bytes()
MIDNIGHT = 1_734_652_800
ONE_DAY = "--since", "2024-12-20", "--until", "2024-12-20"


def saved():
    return sorted(file for file in Path("raw").rglob("*") if file.is_file())


def stored_runs():
    with open_warehouse(Settings()) as con:
        return con.execute("select run_id, snapshots from runs order by all").fetchall()


def updates(start, minutes):
    return b"T %d\n" % start + b'M 10.0.0.1:9000:node {"tasks_done":12345}\nt 60\n' * minutes


def with_history(stream, at_midnight=DUMP):
    def reply(path):
        if path.startswith("/updates/"):
            return stream(int(path.split("/")[2]))
        return at_midnight if path.startswith("/history/") else DUMP

    return reply


def test_the_reply_is_saved_unchanged_and_never_over_an_earlier_one(fetch, scripted_server):
    address = scripted_server(lambda path: DUMP)
    assert fetch(address) == fetch(f"http://{address}/query.json") == 0
    assert [gzip.decompress(file.read_bytes()) for file in saved()] == [DUMP, DUMP]
    assert len(list(Path("raw").iterdir())) == 1


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (None, "timed out"),
        (DUMP[:9_000], "cut short"),
        (b"", "cut short"),
        (b"<html>Sign in</html>", "not a catalog"),
        (b"HTTP/1.1 503 Busy\n\n", "HTTP 503"),
        (b"HTTP/nonsense\n", "no proper HTTP reply"),
    ],
    ids=["hang", "cut", "empty", "web page", "error", "not HTTP"],
)
def test_a_bad_reply_is_one_line_and_leaves_nothing(fetch, scripted_server, capfd, reply, cause):
    address = scripted_server(lambda path: reply)
    assert fetch(address, "--timeout", 1 if reply is None else 30) == 1
    [line] = capfd.readouterr().err.splitlines()
    assert cause in line and address in line
    assert not Path("raw").exists()


@pytest.mark.parametrize(
    "opening",
    [
        b"HTTP/1.1 200 OK\nServer: ",
        b"HTTP/1.1 200 OK\n\n[",
        b"HTTP/1.1 200 OK\nTransfer-Encoding: chunked\n\nffff\r\n[",
    ],
    ids=["headers", "body", "chunk"],
)
def test_a_reply_that_drips_is_dropped_at_the_deadline(fetch, scripted_server, monkeypatch, capfd, opening):
    monkeypatch.setattr("queuescope.fetch.catalog.REPLY_TIMEOUTS", 0.01)
    ran_dry = []

    def drip(path):
        yield opening
        for _ in range(500):
            time.sleep(0.02)
            yield b" "
        ran_dry.append(path)

    assert fetch(scripted_server(drip)) == 1
    assert "did not end within 0.3 s" in capfd.readouterr().err
    assert not ran_dry and not Path("raw").exists()


def test_no_prefix_of_a_dump_passes_for_the_whole():
    whole = b'[\n{"a":[{"b":[]}],"c":"]"},\n{"d":[{}]}\n]'
    for length in range(len(whole)):
        server = Server("127.0.0.1", 1)
        server.lines = lambda path, length=length: iter([whole[:length]])
        with pytest.raises(BadReply):
            read_snapshot(server, "/query.json")


def test_a_dead_host(fetch, dead_address, capfd):
    assert fetch(dead_address) == 1
    assert "refused" in capfd.readouterr().err
    assert not Path("raw").exists()


def test_failover_through_catalog_host(fetch, scripted_server, dead_address, monkeypatch):
    cut, good = scripted_server(lambda path: DUMP[:100]), scripted_server(lambda path: DUMP)
    monkeypatch.setenv("CATALOG_HOST", f"{dead_address},{cut},{good}")
    assert fetch() == 0
    assert len(saved()) == 1


@pytest.mark.parametrize(("retries", "code"), [(1, 1), (2, 0)])
def test_retries_are_bounded(fetch, scripted_server, monkeypatch, retries, code):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    replies = iter([b"[", b"[", DUMP])
    assert fetch(scripted_server(lambda path: next(replies)), "--retries", retries) == code


def test_there_is_no_built_in_host(fetch, monkeypatch, capfd):
    monkeypatch.delenv("CATALOG_HOST")
    assert fetch() == 1
    assert "Name a catalog" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("address", "url"),
    [
        ("catalog.example.org", "http://catalog.example.org:9097"),
        ("[::1]:9000", "http://[::1]:9000"),
        ("HTTP://Catalog:9097/", "http://catalog:9097"),
        ("https://example.org/Lab/catalog/query.json", "https://example.org/Lab/catalog"),
    ],
)
def test_addresses(address, url):
    assert Catalog(address, 1, 0).url == url


@pytest.mark.parametrize("address", [",", "host:port", "host:70000", "ftp://host", "http://", "a..b"])
def test_what_is_not_an_address(address):
    with pytest.raises(UserError, match="not a catalog's address"):
        Catalog(address, 1, 0)


# A server that is killed stops after a whole block, just as one that has nothing more to send.
@pytest.mark.parametrize("length", [5_000, 4_096])
def test_a_cut_stream_of_updates_is_not_kept(fetch, scripted_server, capfd, length):
    address = scripted_server(with_history(lambda start: updates(start, 2_000)[:length]))
    assert fetch(address, *ONE_DAY) == 1
    assert "cut short" in capfd.readouterr().err
    assert [file.suffixes[-2:] for file in saved()] == [[".json", ".gz"]]


def test_backfill_resumes_at_the_day_that_failed(fetch, scripted_server):
    asked, failing = [], {MIDNIGHT + 86_400}

    def stream(start):
        asked.append(start)
        return b"HTTP/1.1 500 Error\n\n" if start in failing else updates(start, 2_000)

    command = scripted_server(with_history(stream)), "--since", "2024-12-20", "--until", "2024-12-22"
    assert fetch(*command) == 1
    failing.clear()
    assert fetch(*command) == 0
    assert [(start - MIDNIGHT) // 86_400 for start in asked] == [0, 1, 1, 2]


def test_a_day_saved_under_the_documented_name_is_not_asked_for_again(fetch, scripted_server):
    asked = []
    address = scripted_server(lambda path: asked.append(path) or DUMP)
    folder = Path(f"raw/catalog-{hashlib.sha256(f'http://{address}'.encode()).hexdigest()[:6]}/history/2024")
    folder.mkdir(parents=True)
    (folder / "2024-12-20.log.gz").write_bytes(gzip.compress(updates(MIDNIGHT, 10)))
    assert fetch(address, *ONE_DAY) == 0
    assert asked == ["/query.json"]


def test_a_day_that_was_rotated_away_after_a_build_is_not_asked_for_again(fetch, scripted_server):
    asked = []
    record = b'{"type":"wq_master","name":"node","address":"10.0.0.1","port":9000,"starttime":%d}' % (MIDNIGHT - 60)
    address = scripted_server(
        with_history(lambda start: asked.append(start) or updates(start, 2_000), b"[\n%s\n]" % record)
    )
    assert fetch(address, *ONE_DAY) == main(["ingest"]) == 0
    shutil.rmtree(next(Path("raw").rglob("history")))
    assert fetch(address, *ONE_DAY) == main(["ingest"]) == fetch(address, *ONE_DAY) == 0
    assert asked == [MIDNIGHT]


def test_checkpoint_keys_are_the_servers(fetch, scripted_server):
    records = (
        rb'{"name":"o\'hara","name":"second","address":"10.0.0.1","port":9000,"load":-nan,"dir":"a\\"}',
        rb'{"name":"disk","address":"10.0.0.2","uuid":"1-2"}',
    )
    address = scripted_server(with_history(lambda start: updates(start, 2_000), b"[\n%s,\n%s\n]\n" % records))
    assert fetch(address, *ONE_DAY) == 0
    lines = gzip.decompress(next(Path("raw").rglob("*.ckpt.gz")).read_bytes()).splitlines()
    assert [json.loads(line[:-1]) for line in lines[1::2]] == ["10.0.0.1:9000:o'hara", "10.0.0.2:0:disk:1-2"]


@pytest.mark.parametrize("since", ["0224-12-20", "9999-01-01"])
def test_an_impossible_first_day_asks_nothing(fetch, dead_address, capfd, since):
    assert fetch(dead_address, "--since", since) == 1
    assert "first day to fetch" in capfd.readouterr().err


def test_nightly_on_an_unmounted_disk_destroys_nothing(fetch, scripted_server, capfd):
    address = scripted_server(lambda path: DUMP)
    assert fetch(address) == main(["ingest"]) == 0
    runs = stored_runs()
    Path("raw").rename("elsewhere")
    Path("raw").mkdir()
    assert main(["nightly", "--catalog", address]) == 1
    assert "mounted" in capfd.readouterr().err
    assert saved() == []
    assert stored_runs() == runs != []


def test_nightly_builds_even_when_the_catalog_is_down(fetch, dead_address):
    Path("raw").mkdir()
    Path("raw/query.json").write_bytes(DUMP)
    assert main(["nightly", "--catalog", dead_address, "--retries", "0"]) == 1
    assert Path("reports/site/index.html").exists()
