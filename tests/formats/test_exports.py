"""What real catalogs serve: every export of an instant agrees with query.json, which Python's parser checks."""

import json

import pytest

from tests.formats.writers import EXPORTS, LEGACY, PERF, WRITERS, read, skipped, values

MANAGER = {"name": "h", "lastheardfrom": 1_400_000_100, "port": 9123, "starttime": 1_400_000_000, "type": "wq_master"}


@pytest.mark.parametrize("name", ["query.text", "query.newclassads"])
def test_export_has_the_values_of_query_json(name):
    sent = [r for r in json.loads((EXPORTS / "query.json").read_text()) if r["type"] in ("wq_master", "vine_manager")]
    tables = read(EXPORTS / name)
    assert skipped(tables) == []
    for row, record in zip(values(tables), sent, strict=True):
        row["workers_slow"] = row["workers_fast_aborted"]
        assert {key: row[key] for key in record} == record
    assert values(tables, "services") == values(read(EXPORTS / "query.json"), "services")


def test_detail_pages_have_the_values_of_query_json():
    pages, dump = read(*EXPORTS.glob("detail-*.html")), read(EXPORTS / "query.json")
    assert skipped(pages) == []
    for table in ("records", "services"):
        assert {r["port"]: r for r in values(pages, table)} == {r["port"]: r for r in values(dump, table)}


@pytest.mark.parametrize("name", ["query.text", "query.xml", "query.oldclassads", "query.newclassads", "detail.html"])
def test_older_catalog_escapes_nothing(name):
    sent = json.loads((LEGACY / "query.json").read_text().replace("\\'", "'"))[0]
    tables = read(LEGACY / name)
    [row] = values(tables)
    assert skipped(tables) == []
    assert row["project"] == "o'hara R&D <b>"
    assert {key: row[key] for key in sent} == sent


def test_classads_before_5_4_quote_every_value():
    record = {key: str(value) for key, value in MANAGER.items()} | {"total_tasks_complete": "17", "efficiency": "0.5"}
    [row] = values(read(WRITERS["old classads"]([record])))
    assert (row["port"], row["tasks_done"], row["efficiency"]) == (9123, 17, 0.5)


@pytest.mark.parametrize("format", ["text", "new classads", "xml", "old xml", "table", "html"])
def test_a_record_cut_short_is_a_problem_and_costs_no_other(format):
    text = WRITERS[format]([MANAGER, MANAGER | {"port": 9124}])
    tables = read(text[: text.rindex("starttime") + 3])
    assert [row["port"] for row in values(tables)] == [9123]
    assert skipped(tables)


def test_an_empty_catalog_is_no_problem():
    tables = read('<?xml version="1.0" standalone="yes"?>\n<catalog>\n</catalog>\n')
    assert tables["documents"].select("status", "records").rows() == [("read", 0)]


@pytest.mark.parametrize("format", ["text", "old classads", "new classads", "xml", "old xml", "table", "html"])
def test_a_long_dump_read_in_parts_loses_nothing(format, monkeypatch):
    monkeypatch.setattr("queuescope.sources.decode.BLOCK_BYTES", 1 << 16)
    monkeypatch.setattr("queuescope.readers.dispatch.DOCUMENT_CHARS", 1 << 16)
    tables = read(WRITERS[format]([MANAGER | {"port": port} for port in range(4000)]))
    assert skipped(tables) == []
    assert [row["port"] for row in values(tables)] == list(range(4000))


def test_workflow_names_the_run():
    [ivy] = PERF.glob("ivy/**/workflow.json")
    owned = ivy.read_text().replace('"managerName":"ivy"', '"userId":"ada", "managerName":"o\\\'hara"')
    assert read(ivy, owned)["run_names"].select("project", "owner").rows() == [("ivy", None), ("o'hara", "ada")]


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("catalog_summary", EXPORTS / "query.html"),
        ("debug_log", "2026/12/31 23:56:44.24 vine_manager[812]vine: Manager is listening on port 9209.\n"),
        ("readme", "README\n\nLogs of the spring runs.\n| tasks_waiting | Tasks in the queue |\n"),
    ],
)
def test_companions_are_ignored(format, content):
    tables = read(content)
    assert tables["documents"].select("format", "status").rows() == [(format, "ignored")]
    assert tables["problems"].is_empty()
