"""Random records, written in every format, read back with the same values."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from queuescope.fields import BUCKETS, FIELDS
from tests.formats.writers import WRITERS, read, skipped, values

START = 1_700_000_000
AMOUNTS = [f.name for f in FIELDS if f.type == "integer" and f.kind != "identity" and f.name not in BUCKETS]
FRAGMENTS = [*"ab z09'\"\\|&<>{}[]:,;=#é中🙂", "<b>", "&amp;", "<td>", "\\n", " | ", "type", "</a>"]

# Formats without quotes cannot keep blanks at the ends of a string, or tell its type from its first character.
words = st.lists(st.sampled_from(FRAGMENTS), max_size=6).map(lambda parts: "w" + "".join(parts) + "x")
amounts = st.integers(0, 2**62)
# Larger gauges and counts than a manager can have are set aside.
possible = st.integers(0, 1000)
category = st.fixed_dictionaries(
    {"category": words, "tasks_done": amounts},
    optional={"max_seen": st.fixed_dictionaries({}, optional={"c": amounts})},
)


@st.composite
def record(draw, port):
    identity = {
        "type": draw(st.sampled_from(["wq_master", "vine_manager"])),
        "address": "192.0.2.1",
        "port": port,
        "starttime": START,
        "lastheardfrom": START + 10_000 + port,
    }
    optional = {
        "project": words | st.sampled_from(["123", "007", "true", "1.50"]),
        "owner": words,
        "bytes_sent": amounts,
        "ssl": st.booleans(),
        "manager_load": st.integers(0, 1000).map(lambda n: n / 1000),
        "time_polling": st.integers(0, 10**9),
        "categories": st.lists(category, max_size=2),
        "workers_blocked": st.lists(words, max_size=2),
        "x_note": words,
        "x_größe": amounts,
    }
    fields = draw(st.fixed_dictionaries({}, optional=optional))
    fields |= draw(st.dictionaries(st.sampled_from(AMOUNTS), possible, max_size=4))
    return dict(draw(st.permutations(list((identity | fields).items()))))


files = st.integers(1, 3).flatmap(lambda count: st.tuples(*(record(9000 + n) for n in range(count))))


@pytest.mark.parametrize("format", WRITERS)
@settings(max_examples=20)
@given(st.lists(files, min_size=1, max_size=4))
def test_catalog_records(format, written):
    tables = read(*map(WRITERS[format], written))
    assert skipped(tables) == []
    rows = values(tables)
    if "history" in format:
        rows = rows[1::2]
    for row, sent in zip(rows, [record for file in written for record in file], strict=True):
        row |= row.pop("extra", {})
        derived = {"observed_at", "started_at", "run_key", "system"}
        derived |= {
            long
            for short, long in [("workers", "workers_connected"), ("tasks_complete", "tasks_done")]
            if short in sent and long not in sent
        }
        assert {key: value for key, value in row.items() if key not in derived} == sent


@st.composite
def run(draw):
    names = [name for name in AMOUNTS if name not in ("tasks_complete", "workers", "tasks_done", "workers_connected")]
    chosen = draw(st.lists(st.sampled_from(names), min_size=4, max_size=12, unique=True))
    header = draw(st.permutations([*chosen, "tasks_done", "workers_connected"]))
    return draw(st.lists(st.fixed_dictionaries(dict.fromkeys(header, possible)), min_size=1, max_size=4)), header


@settings(max_examples=25)
@given(st.lists(st.lists(run(), min_size=1, max_size=3), min_size=1, max_size=3), st.sampled_from([" ", "   ", "\t"]))
def test_performance_logs(logs, blank):
    texts, sent, clock = [], [], START * 10**6
    for runs in logs:
        lines = []
        for rows, header in runs:
            lines.append(["#", "timestamp", *header])
            for row in rows:
                clock += 1
                lines.append([clock, *(row[name] for name in header)])
            sent += rows
        texts.append("".join(blank.join(map(str, line)) + "\n" for line in lines))
    tables = read(*texts)
    assert skipped(tables) == []
    assert [{key: row[key] for key in AMOUNTS if key in row} for row in values(tables)] == sent
    assert tables["records"]["run_key"].n_unique() == sum(map(len, logs))
