import io
import json
from datetime import UTC

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from queuescope.readers import dispatch
from queuescope.readers.base import merge
from queuescope.readers.dispatch import read_documents
from queuescope.sources import decode
from queuescope.sources.unpack import Document

NOW = 1_700_000_000
KEY = "10.0.0.1:9123:host"
MANAGER = {"type": "wq_master", "address": "10.0.0.1", "port": 9123, "starttime": NOW, "tasks_done": 1}
CREATE = f"T {NOW}\nC {KEY} {json.dumps(MANAGER)}\n"


def read(log, checkpoint=None):
    files = {"2023/317.ckpt": checkpoint, "2023/317.log": log}
    return merge(*read_documents(Document(p, None, io.BytesIO(text.encode())) for p, text in files.items() if text))


def timeline(tables, *columns):
    rows = tables["records"].filter(format="history").sort("line").select("observed_at", *columns).rows()
    return [(at.replace(tzinfo=UTC).timestamp() - NOW, *rest) for at, *rest in rows]


def messages(tables):
    return tables["problems"].sort("line").select("line", "message").rows()


def test_the_lines_of_one_update_are_one_snapshot():
    log = f'{CREATE}t 60\nU {KEY} tasks_done 2\nU {KEY} project "a \\"b\\""\n'
    log += f"t 60\nR {KEY} project\nU {KEY} tasks_done 3\n"
    assert timeline(read(log), "tasks_done", "project") == [(0, 1, None), (60, 2, 'a "b"'), (120, 3, None)]


def test_text_blocks_and_text_checkpoints():
    block = "".join(f"{name} {value}\n" for name, value in MANAGER.items())
    log = (
        f"T {NOW + 5}\nU {KEY} project two words\nC a:1:b\n{block}project other\n\nT {NOW + 9}\nU a:1:b tasks_done 7\n"
    )
    tables = read(log, f"key {KEY}\n{block}lastheardfrom {NOW}\n\n")
    assert timeline(tables, "project", "tasks_done") == [(5, "two words", 1), (5, "other", 1), (9, "other", 7)]
    assert tables["records"].filter(format="checkpoint").height == 1
    assert messages(tables) == []


def test_a_glued_clock_still_moves():
    log = f'{CREATE}t 1\nM {KEY} {{"a":1,"bR":2}}\nt 1\nR {KEY} aR {KEY} bRt 8\nM {KEY} {{"tasks_done":2}}\n'
    assert timeline(read(log), "extra") == [(0, None), (1, '{"a":1,"bR":2}'), (2, None), (10, None)]


def test_a_repeated_creation_replaces_the_record():
    log = f'{CREATE}t 1\nM {KEY} {{"bytes_sent":5}}\nt 1\nC {KEY} {json.dumps(MANAGER)}\n'
    assert timeline(read(log), "bytes_sent") == [(0, None), (1, 5), (2, None)]


def test_a_restart_on_the_same_port_is_a_new_run():
    tables = read(f'{CREATE}t 9\nM {KEY} {{"starttime":{NOW + 9}}}\n')
    assert tables["records"]["run_key"].n_unique() == 2
    assert timeline(tables, "port") == [(0, 9123), (9, 9123)]


def test_updates_after_expiry_or_without_a_clock_are_problems():
    tables = read(f'C {KEY} {json.dumps(MANAGER)}\n{CREATE}D {KEY}\nM {KEY} {{"a":1}}\nt 1\nM {KEY} {{"a":2}}\n')
    assert timeline(tables) == [(0,)]
    (first, no_clock), (second, no_record) = messages(tables)
    assert (first, second) == (1, 5)
    assert "clock" in no_clock
    assert no_record.startswith("2 update(s)")


@pytest.mark.parametrize("last", [f'M {KEY} {{"tasks_done":12', f"U {KEY} tasks_done 12", "M"])
def test_a_cut_last_line_is_reported(last):
    tables = read(f"{CREATE}t 1\n{last}")
    assert timeline(tables, "tasks_done") == [(0, 1)]
    assert [line for line, _ in messages(tables)] == [4]


def test_a_restarted_server_writes_on_after_a_cut_line_which_costs_that_record_alone():
    other = CREATE.replace("9123", "9124")
    log = f'{CREATE}{other}M {KEY} {{"tasks_doT {NOW + 500}\nM {KEY} {{"bytes_sent":3}}\n'
    tables = read(log + 'M 10.0.0.1:9124:host {"tasks_done":3}\n')
    assert timeline(tables, "port", "tasks_done") == [(0, 9123, 1), (0, 9124, 1), (500, 9124, 3)]
    assert [line for line, _ in messages(tables)] == [5, 6]


def test_a_missing_checkpoint_is_one_problem_that_names_it(monkeypatch):
    monkeypatch.setattr(decode, "BLOCK_BYTES", 20_000)
    monkeypatch.setattr(dispatch, "DOCUMENT_CHARS", 20_000)
    log = CREATE + "".join(f't 1\nM a:{n % 89}:b {{"tasks_done":{n}}}\n' for n in range(4000))
    [(line, message)] = messages(read(log))
    assert line == 4
    assert message.startswith("4,000 update(s) skipped")
    assert "2023/317.ckpt, the checkpoint of 2023-11-14, is missing" in message


@pytest.mark.parametrize("lines", [1, 100, 3700])
def test_text_before_a_log_or_checkpoint_may_fill_most_of_64_kb(lines):
    notes = "Notes on the run\n" * lines
    tables = read(f'{notes}T {NOW}\nM {KEY} {{"tasks_done":2}}\n', notes + json.dumps({KEY: MANAGER}, indent=1))
    assert timeline(tables, "port", "tasks_done") == [(0, 9123, 2)]
    assert [message for _, message in messages(tables) if "usable time" not in message] == []


@pytest.mark.parametrize("saved", ["My log\n```\n{}```\n", "{}\n\nthe end"])
@pytest.mark.parametrize("padding", ["\n", "\t\n", "\n    ", "\u00a0\n"])
def test_text_around_a_log_and_padding_change_nothing(saved, padding):
    tables = read(saved.format(f'{CREATE}t 60\nM {KEY} {{"tasks_done":2}}\n'.replace("\n", padding)))
    assert timeline(tables, "tasks_done") == [(0, 1), (60, 2)]
    assert messages(tables) == []


NAMES = ["tasks_done", "bytes_sent", "project", "mine", "other"]
changes = st.dictionaries(st.sampled_from(NAMES), st.none() | st.integers(0, 99), min_size=1)
updates = st.lists(st.tuples(st.sampled_from([1, 2, 3]), st.sampled_from("CMMMMD"), changes), min_size=1, max_size=25)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(updates, st.booleans(), st.sampled_from([300, 10**6]))
def test_replay_equals_a_dictionary_however_the_log_is_parted(updates, is_glued, piece):
    log, live, expected = f"T {NOW}\nC z:0:z {json.dumps({'type': 'catalog'})}\n", {}, []
    for second, (port, kind, change) in enumerate(updates, 1):
        key, given = f"a:{port}:b", {name: value for name, value in change.items() if value is not None}
        log += "t 1\n"
        if kind == "D":
            log += f"D {key}\n"
            live.pop(key, None)
            continue
        if kind == "C" or key not in live:
            live[key] = given
            log += f"C {key} {json.dumps({'type': 'wq_master', 'port': port} | given)}\n"
        else:
            live[key] = {name: value for name, value in (live[key] | change).items() if value is not None}
            log += "".join(f"R {key} {name}" + "\n" * (not is_glued) for name in change if name not in given)
            log += f"M {key} {json.dumps(given)}\n"
        expected.append((second, port, live[key]))

    with pytest.MonkeyPatch.context() as patch:
        for module, name in ((decode, "HEAD_BYTES"), (decode, "BLOCK_BYTES"), (dispatch, "DOCUMENT_CHARS")):
            patch.setattr(module, name, piece)
        tables = read(log)
    found = []
    for second, port, done, sent, project, extra in timeline(tables, "port", *NAMES[:3], "extra") if expected else []:
        known = {"tasks_done": done, "bytes_sent": sent, "project": project and int(project)}
        found.append((second, port, {k: v for k, v in known.items() if v is not None} | json.loads(extra or "{}")))
    assert found == expected
    assert messages(tables) == []


def test_each_log_of_a_batch_keeps_its_own_clock():
    log = f'{CREATE}t 60\nM {KEY} {{"tasks_done":2}}\n'.encode()
    tables = merge(*read_documents(Document(name, None, io.BytesIO(log)) for name in "ab"))
    assert timeline(tables) == [(0,), (0,), (60,), (60,)]


def test_a_sender_whose_keys_are_not_strings_costs_nobody_anything():
    # As catalog_server 7.16.4 logs such a record.
    odd = 'C 10.0.0.2:2:host {"name":"host","type":"odd",7:2,true:1,null:3,[1]:2,{"a":1}:5,-1.5:2}'
    tables = read(f'{CREATE}{odd}\nt 60\nM {KEY} {{"tasks_done":2}}\n')
    assert (timeline(tables, "tasks_done"), messages(tables)) == ([(0, 1), (60, 2)], [])
    assert json.loads(tables["services"]["fields"].item()) == {
        "7": 2,
        "true": 1,
        "null": 3,
        "[1]": 2,
        '{"a":1}': 5,
        "-1.5": 2,
    }


@pytest.mark.parametrize("key", ["tasks_done", "name", "nulls"])
def test_a_key_that_has_lost_its_quotes_is_damage(key):
    [(line, message)] = messages(read(f'{CREATE}M {KEY} {{"port":1,{key}:2}}\n'))
    assert (line, "malformed" in message) == (3, True)
