"""Whatever a disk or a crash does to a file is reported, and no record gets values that were not sent with it."""

import json
import random

import pytest

from queuescope.readers import dispatch
from queuescope.sources import decode
from tests.formats.writers import WRITERS, read, skipped, values
from tests.readers.test_history_replay import CREATE, KEY, MANAGER, NOW, messages, timeline
from tests.readers.test_history_replay import read as read_day

COUNTERS = ("tasks_done", "tasks_failed", "bytes_sent", "bytes_received")


def day(rng, generation):
    """A checkpoint and a log of a few managers, and every (second, port, counters) that they sent."""

    def created(port, second):
        identity = {"type": "wq_master", "address": "h", "port": port, "starttime": NOW, "lastheardfrom": NOW + second}
        return identity | {name: rng.randrange(1000) for name in COUNTERS}

    live = {f"h:{port}:h": created(port, 0) for port in range(4)}
    checkpoint = "{\n" + ",\n".join(f'"{key}":\n{json.dumps(record)}' for key, record in live.items()) + "}\n"
    lines, sent = [f"T {NOW}"], set()
    for second in range(1, 120):
        lines.append("t 1" if generation == "M" else f"T {NOW + second}")
        port = rng.randrange(4 + second // 30)
        if (key := f"h:{port}:h") in live:
            change = {name: live[key][name] + rng.randrange(1, 99) for name in rng.sample(COUNTERS, 2)}
            live[key] |= change
            singly = [f"U {key} {name} {value}" for name, value in change.items()]
            lines += [f"M {key} {json.dumps(change)}"] if generation == "M" else singly
        else:
            live[key] = created(port, second)
            lines.append(f"C {key} {json.dumps(live[key])}")
        sent.add((second, port, *(live[key][name] for name in COUNTERS)))
    return checkpoint, "\n".join(lines) + "\n", sent


def is_well_formed(line):
    """Bytes that are cut out can leave a line that a catalog might have written, and then nothing shows it."""
    kind, key, rest = [*line.split(" ", 2), "", ""][:3]
    if kind in ("C", "M") and rest:
        try:
            return isinstance(json.loads(rest[rest.index("{") :]), dict)
        except ValueError:
            return False
    return not line.strip() or (key.isdigit() and not rest if kind in ("T", "t") else kind in ("C", "U") and key)


def damaged(rng, text, how):
    while True:
        start = rng.randrange(len(text) // 20, len(text))
        end = min(len(text), start + rng.choice([1, 9, 70, 512, 4096]))
        if how == "zeroed":
            return text[:start] + "\0" * (end - start) + text[end:]
        result = text[:start] + (text[end:] if how == "cut out" else "")
        seam = result.split("\n")[text.count("\n", 0, start)]
        looks_like_a_restart_or_footer = seam[:-10].endswith("T ") or result.endswith(f"\n{seam}\n")
        if not is_well_formed(seam) and not looks_like_a_restart_or_footer:
            return result


@pytest.mark.parametrize("generation", ["M", "U"])
@pytest.mark.parametrize("how", ["zeroed", "cut out", "cut off"])
def test_any_damage_to_a_log_is_reported_and_invents_no_snapshot(how, generation, monkeypatch):
    rng = random.Random(f"{how} {generation}")
    checkpoint, log, sent = day(rng, generation)
    assert set(timeline(read_day(log, checkpoint), "port", *COUNTERS)) == sent
    for trial in range(12):
        if trial == 9:
            for module, name in ((decode, "HEAD_BYTES"), (decode, "BLOCK_BYTES"), (dispatch, "DOCUMENT_CHARS")):
                monkeypatch.setattr(module, name, 1500)
        tables = read_day(damaged(rng, log, how), checkpoint)
        assert "skipped" in tables["problems"]["kind"]
        assert set(timeline(tables, "port", *COUNTERS)) <= sent


def test_any_zeros_in_a_checkpoint_are_reported_and_invent_no_snapshot():
    rng = random.Random(1)
    checkpoint, log, sent = day(rng, "M")
    for _ in range(8):
        tables = read_day(log, damaged(rng, checkpoint, "zeroed"))
        assert "2023/317.ckpt" in tables["problems"]["path"]
        assert set(timeline(tables, "port", *COUNTERS)) <= sent


@pytest.mark.parametrize("damage", ['{"tasks_done":2,' + "\0" * 4096 + '"bytes_sent":9}', '{"tasks_done":2,"by'])
def test_after_damage_only_new_records_are_read_and_they_set_the_clock(damage):
    newcomer = json.dumps(MANAGER | {"port": 7, "lastheardfrom": NOW + 900})
    log = f'{CREATE}t 60\nM {KEY} {damage}\nt 60\nM {KEY} {{"tasks_failed":1}}\n'
    tables = read_day(log + f'C a:7:b {newcomer}\nt 5\nM a:7:b {{"tasks_done":4}}\n')
    assert timeline(tables, "port", "tasks_done") == [(0, 9123, 1), (900, 7, 1), (905, 7, 4)]
    (line, _), (next_line, loss) = messages(tables)
    assert (line, next_line) == (4, 6)
    assert loss.startswith("1 update(s) skipped: after damage")


def test_a_sender_of_deep_json_costs_no_other():
    log = f'{CREATE}C a:7:b {{"x":{"[" * 99}{"]" * 99}}}\nt 1\nM {KEY} {{"tasks_done":2}}\n'
    assert timeline(read_day(log), "tasks_done") == [(0, 1), (1, 2)]


ODD_WORDS = ["x\ny", "x\ry", "x}", "x {y", "cost x", "x\nT 5", f"x\nD {KEY}", "x\n"]


@pytest.mark.parametrize("word", ODD_WORDS)
@pytest.mark.parametrize("begins_in", ["log", "checkpoint"])
def test_a_senders_odd_uuid_and_field_name_cost_nothing(word, begins_in):
    """A catalog escapes neither, outside JSON."""
    odd = json.dumps(MANAGER | {"port": 7, "name": "h", "uuid": word, word: 1, "lastheardfrom": NOW})
    key = f"10.0.0.1:7:h:{word}"
    checkpoint, created = (None, f"C {key} {odd}\n") if begins_in == "log" else (f'{{\n"{key}":\n{odd}}}\n', "")
    log = (
        f'{CREATE}{created}t 1\nR {key} {word}\nM {key} {{"tasks_done":5}}\nt 1\nD {key}\nM {KEY} {{"tasks_done":2}}\n'
    )
    tables = read_day(log, checkpoint)
    assert [row for row in timeline(tables, "port", "tasks_done") if row[0]] == [(1, 7, 5), (2, 9123, 2)]
    assert messages(tables) == []
    assert tables["records"].filter(format="history")["line"].max() == len(log.splitlines())


def test_a_log_that_begins_with_zeros_is_still_known_for_one():
    tables = read_day("\0" * 4096 + f"\n{CREATE}")
    assert timeline(tables, "port") == [(0, 9123)]
    assert "zero bytes" in messages(tables)[0][1]


@pytest.mark.parametrize("format", ["json", "indented json", "text", "table", "new classads", "old xml", "xml", "html"])
def test_zeros_in_a_listing_never_join_two_records(format):
    rng = random.Random(format)
    sent = [
        {"lastheardfrom": NOW, "port": port, "tasks_done": 10 + port, "bytes_sent": 20 + port, "type": "wq_master"}
        for port in range(9)
    ]
    for _ in range(5):
        text = WRITERS[format](sent)
        start = rng.randrange(len(text) // 3, len(text) * 2 // 3)
        size = rng.randrange(1, len(text) // 6)
        tables = read(text[:start] + "\0" * size + text[start + size :])
        found = [{name: row.get(name) for name in sent[0]} for row in values(tables)]
        assert skipped(tables)
        assert len(found) >= 5
        assert all(record in sent for record in found)
