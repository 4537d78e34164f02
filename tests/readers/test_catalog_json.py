import io
import json
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from queuescope.readers import dispatch
from queuescope.readers.base import merge
from queuescope.readers.catalog import jx
from queuescope.readers.dispatch import read_documents
from queuescope.sources import decode
from queuescope.sources.unpack import Document

START = 1_700_000_000
MANAGER = {"type": "wq_master", "address": "10.0.0.1", "port": 9123, "starttime": START, "lastheardfrom": START + 60}


def read(text):
    return merge(*read_documents([Document("file", None, io.BytesIO(text.encode()))]))


def line(more="", **fields):
    return "{" + more + json.dumps(MANAGER | fields, separators=(",", ":"))[1:]


def dump(*lines):
    return "[\n" + ",\n".join(lines) + "\n]\n"


def one(more="", **fields):
    return read(dump(line(more, **fields)))["records"].row(0, named=True)


@pytest.mark.parametrize(
    ("spelled", "meant"),
    [
        (r'"o\'hara"', "o'hara"),
        (r'"Jos\uffffffc3\uffffffa9"', "José"),
        (r'"Jos\u00c3\u00a9"', "José"),
        (r'"Jos\u00e9"', "José"),
        (r'"a\\\"b\\"', 'a\\"b\\'),
        (r'"\\uffffffc3"', r"\uffffffc3"),
        ('"a,"', "a,"),
        ('":[{"', ":[{"),
        ("123", "123"),
        ("true", "true"),
        ("null", None),
    ],
)
def test_names_keep_their_text(spelled, meant):
    assert one(f'"project":{spelled},')["project"] == meant


def test_the_first_of_two_equal_keys_wins():
    assert one('"disk_total":"5","disk_total":7,"x":1,"x":2,').items() >= {"disk_total": 5, "extra": '{"x":1}'}.items()


def test_nan_is_unknown_and_leaves_nested_values_valid():
    record = one('"manager_load":-nan,"categories":[{"x":nan,"category":"it\\\'s"}],')
    assert record["manager_load"] is None
    assert json.loads(record["categories"]) == [{"x": None, "category": "it's"}]


def test_a_word_for_a_number_costs_that_value():
    tables = read(dump(line(tasks_done="many", tasks_failed=2)))
    assert tables["records"].select("tasks_done", "tasks_failed").row(0) == (None, 2)
    assert tables["problems"].select("line", "message").rows() == [(2, "tasks_done is not a whole number: many")]


def test_old_names_and_lean_records():
    record = one(total_tasks_dispatched=9, master_load=0.5, tasks_complete=4, workers=3)
    assert [record[name] for name in ("tasks_submitted", "manager_load", "tasks_done")] == [9, 0.5, 4]
    assert (record["workers_connected"], record["bytes_sent"]) == (3, None)


def test_an_overflow_and_an_epoch_in_a_bucket_are_set_aside():
    tables = read(dump(line(capacity_disk=-(2**31), time_internal=START * 10**6, time_polling=59 * 10**6)))
    record = tables["records"].row(0, named=True)
    assert (record["capacity_disk"], record["time_internal"]) == (None, None)
    assert record["observed_at"] == datetime(2023, 11, 14, 22, 14, 20)
    assert tables["problems"]["kind"].to_list() == ["repaired", "repaired"]


def test_an_impossible_start_is_reported():
    tables = read(dump(line(starttime=7)))
    assert tables["records"].select("starttime", "started_at").row(0) == (None, None)
    assert tables["problems"]["message"].item().startswith("starttime set aside")


@pytest.mark.parametrize("separators", [(" , ", " : "), (",\t", ":\t")])
def test_spacing_does_not_matter(separators):
    assert (
        read(json.dumps([MANAGER], separators=separators))["records"]
        .drop("line")
        .equals(read(dump(line()))["records"].drop("line"))
    )


def test_no_break_spaces_may_indent():
    assert read(json.dumps([MANAGER] * 2, indent="\u00a0"))["records"]["port"].to_list() == [9123] * 2


def test_the_oldest_catalogs_escape_nothing():
    text = f'[\n{{\n"type": "wq_master",\n"project": "a "b" \\c",\n"lastheardfrom": {START}\n}}\n]\n'
    assert read(text)["records"]["project"].item() == 'a "b" \\c'


def test_a_stale_arrival_time_gives_way_to_the_managers_age():
    assert one(time_polling=3000 * 10**6, time_send=600 * 10**6)["observed_at"] == datetime(2023, 11, 14, 23, 13, 20)


def test_a_record_cut_anywhere_costs_only_itself():
    whole = line('"categories":[{"max":{"cores":1},"category":"a}"}],"o":{"p":{"q":1}},', port=2)
    cuts = [whole[:end] for end in range(whole.index(":") + 1, len(whole))]
    tables = read(dump(*(each for cut in cuts for each in (line(port=1), cut)), line(port=1)))
    assert tables["records"]["port"].to_list() == [1] * (len(cuts) + 1)
    assert set(tables["problems"]["line"]) == set(range(3, 2 * len(cuts) + 2, 2))


@pytest.mark.parametrize("nested", ["[" * 50_000 + "]" * 50_000, '{"a":' * 50_000 + "1" + "}" * 50_000], ids="LO")
def test_deep_nesting_is_refused(nested):
    tables = read(dump(line(port=1), line(f'"deep":{nested},')))
    assert tables["records"]["port"].to_list() == [1]
    assert tables["problems"].select("line", "message").rows() == [(3, jx.BROKEN)]


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(decode, "MAX_RECORD_CHARS", 1 << 20)
    tables = read(dump(line(), line(note="x" * (6 << 20))))
    assert "over the limit of 1 MB" in tables["problems"]["message"].item()


def test_other_services_keep_all_their_fields():
    tables = read(dump(line(type="chirp", memory_total=2**34, load1=0.25)))
    assert "records" not in tables
    assert json.loads(tables["services"]["fields"].item()) == {"memory_total": 2**34, "load1": 0.25}


@pytest.mark.parametrize("indent", [None, 2])
def test_a_long_dump_is_read_in_pieces(monkeypatch, indent):
    monkeypatch.setattr(decode, "BLOCK_BYTES", 20_000)
    monkeypatch.setattr(dispatch, "DOCUMENT_CHARS", 50_000)
    text = dump(*(json.dumps(MANAGER | {"port": port}, indent=indent) for port in range(3000)))
    records = read(text)["records"].sort("line")
    assert records["port"].to_list() == list(range(3000))
    assert records["line"].to_list() == [n for n, each in enumerate(text.split("\n"), 1) if each.startswith("{")]


scalars = st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.text(st.sampled_from("a1 ,:\"\\{}[]\n'é€"))
values = st.recursive(scalars, lambda each: st.lists(each, max_size=3) | st.dictionaries(st.text("ab ,{"), each))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.dictionaries(st.text('xy ,"é', min_size=1), values, min_size=1, max_size=4), st.sampled_from([None, 2]))
def test_unknown_fields_come_back_as_they_were(unknown, indent):
    tables = read(json.dumps([MANAGER | unknown], indent=indent))
    assert json.loads(tables["records"]["extra"].item()) == unknown
