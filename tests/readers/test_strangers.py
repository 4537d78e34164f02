"""Files that no format takes: ignored if they are plainly something else, and problems if they look like ours."""

import io

import pytest

from queuescope.readers.base import merge
from queuescope.readers.dispatch import read_documents
from queuescope.sources.unpack import Document
from tests.formats.writers import PAGES

TABLE = (PAGES / "forcebalance.txt").read_bytes()
STATUS = b"""\
PROJECT            HOST                   PORT WAITING  BUSY COMPLETE WORKERS
assembly           node7.example.edu      9000     512     5     3105     340
"""


def outcome(name, content):
    tables = merge(*read_documents([Document(f"/raw/{name}", None, io.BytesIO(content))]))
    return tables["documents"]["status"].item(), tables["problems"].filter(kind="skipped")["message"].to_list()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("doc/logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))),
        ("Makefile", b"all: plot\n\tplot --column tasks_waiting\n"),
        ("src/work_queue.c", b'jx_insert_integer(j, "tasks_waiting", info.tasks_waiting);\n'),
        ("tests/test_page.py", b"import re\n" + b'PAGE = """\n' + TABLE + b'"""\n'),
        ("templates/run.html", b"{% if run.tasks_waiting %}"),
        ("bin/plot", b"#!/usr/bin/perl\nprint $row{tasks_done};\n"),
        ("bin/worker", b"\x7fELF\x02\x01\x01\0tasks_waiting\0lastheardfrom\0"),
        ("doc/manual.md", b"The field `tasks_waiting` counts the queue.\n"),
        ("package/__init__.py", b""),
        ("out/task.stderr", b""),
        ("input.dat", bytes(9000)),
        ("package.json", b'{\n"type": "module",\n"categories": ["Other"],\n"startTime": "soon"\n}\n'),
        ("results.csv", b"a,b\n1,2\n"),
        ("job.makeflow.condorlog", b"000 (12.000.000) 01/02 10:00:00 Job submitted from host\n...\n"),
        ("vine-run-info/2027-01-02T113602/library-logs/library-1.debug.log", b"started\n"),
    ],
)
def test_what_is_plainly_something_else_is_ignored(name, content):
    assert outcome(name, content) == ("ignored", [])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("polls/1798761432.json", b"", "empty"),
        ("polls/2027-01-02.json", b"curl: (7) Failed to connect\n", "not in a format"),
        ("vine-logs/performance", b"", "empty"),
        ("history/2027/1.log", bytes(9000), "zero bytes"),
        ("history/2027/1.ckpt", b"\xff\x01garbage", "not in a format"),
        ("saved.html", b"<html><head><title>502 Bad Gateway</title>", "download failed"),
        ("run.txt", b"tasks_waiting,tasks_done\n4,5\n", "names manager fields"),
        ("status.txt", STATUS, "`work_queue_status -l`"),
        ("notes.md", b"$ vine_status\n" + STATUS, "`vine_status -l`"),
    ],
)
def test_what_looks_like_ours_is_a_problem(name, content, cause):
    status, [message] = outcome(name, content)
    assert status == "failed"
    assert cause in message


@pytest.mark.parametrize("name", ["page.py", "page.png", "README.md"])
def test_content_counts_for_more_than_a_name(name):
    assert outcome(name, TABLE) == ("read", [])
