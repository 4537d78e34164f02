"""The byte scanners on arbitrary input. Compiled or not, they check every index and give the same."""

import math
import os
import random
import subprocess
import sys

import numpy as np
import pytest

from queuescope import compiled
from queuescope.readers.base import Batch
from queuescope.readers.catalog import history, json_records, jx, tables, text
from queuescope.readers.catalog.keys import Keys
from queuescope.readers.catalog.spans import Text
from queuescope.readers.catalog.values import NOT_A_NUMBER, Values
from tests.formats.writers import EXPORTS, LEGACY, PAGES

SAMPLES = [
    (history.FORMAT, LEGACY / "history/2027/1.log"),
    (json_records.FORMAT, LEGACY / "query.json"),
    (text.FORMAT, LEGACY / "query.text"),
    (tables.FORMAT, PAGES / "dihedral.txt"),
]
FRAGMENTS = [*'{}[]":,\\|> \t\n\0-0é\u00a0', "\nR a b", "\nU a b ", "\nC a\n", "\nM ", "T 1700000000", "9" * 20, '{"']


def mangled(rng, sample):
    parts = []
    for _ in range(rng.randrange(1, 30)):
        start = rng.randrange(len(sample))
        noise = rng.randbytes(rng.randrange(9)).decode(errors="replace").replace("\r", "")
        parts.append(rng.choice([sample[start : start + 300], noise, *rng.sample(FRAGMENTS, 4)]))
    return "".join(parts)


@pytest.mark.parametrize(("format", "sample"), SAMPLES, ids=[format.name for format, _ in SAMPLES])
def test_arbitrary_text_is_read_alike_compiled_and_not(format, sample, monkeypatch):
    rng, sample = random.Random(format.name), sample.read_text()
    for documents in (1, 1, 1, 1, 1, 1, 400):
        texts = [mangled(rng, sample) for _ in range(documents)] + [sample, ""] * (documents > 1)
        results = []
        for limit in (math.inf, 0):
            monkeypatch.setattr(compiled, "INTERPRETED_BYTES", limit)
            found = format.read(Batch({}, [(str(n), None) for n in range(len(texts))], list(enumerate(texts))))
            results.append({name: sorted(map(str, rows.iter_rows())) for name, rows in found.items()})
        assert results[0] == results[1]
    assert results[0]["records"]


@pytest.mark.parametrize("limit", [math.inf, 0], ids=["interpreted", "compiled"])
def test_spans_give_back_their_text(limit, monkeypatch):
    monkeypatch.setattr(compiled, "INTERPRETED_BYTES", limit)
    words = ["", "-", "0", "-0", "007", "-12", "+1", "1e3", str(2**63 - 1), str(2**63), "é" * 9]
    words += [f"key_number_{n % 5000}" for n in range(7000)]
    lines = Text([(0, "\n".join(words))], {})
    assert Keys.at(lines, lines.spans).as_enum().to_list() == words
    values = Values.at(lines, lines.spans)
    assert values.texts(np.arange(len(words)))["value"].to_list() == words
    assert values.numbers[:11].tolist() == [NOT_A_NUMBER] * 2 + [0, 0, 7, -12] + [NOT_A_NUMBER] * 5
    assert values.whole_numbers(np.arange(6, 11)).to_list() == [1, None, 2**63 - 1, None, None]


READ = """
import sys
from queuescope import compiled
from tests.formats.writers import Path, read
compiled.INTERPRETED_BYTES = {limit}
print(len(read(Path({path!r}))["records"]), "numba" in sys.modules)
"""


def test_a_small_input_does_not_load_numba():
    script = READ.format(limit=compiled.INTERPRETED_BYTES, path=str(EXPORTS / "query.json"))
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["10", "False"]


def test_code_is_compiled_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "loop.py").write_text("def double(n):\n    return 2 * n\n")
    (tmp_path / "__pycache__").write_text("A file, so that no folder can have its name.")
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(tmp_path / "loop.py"))
    script = "import loop; from queuescope.compiled import compiled; print(compiled(loop.double)(21))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | nowhere) == b"42\n"


@pytest.mark.parametrize("limit", [math.inf, 0], ids=["interpreted", "compiled"])
def test_text_that_is_denser_than_usual_gets_more_room(limit, monkeypatch):
    monkeypatch.setattr(compiled, "INTERPRETED_BYTES", limit)
    dense = Text([(0, "\n" * 100_000 + "{" + '"":1,' * 150_000 + '"a":2}')], {})
    objects, members = jx.find_objects(dense, dense.documents)
    assert (len(dense.lines), len(objects.starts), len(members.objects)) == (100_001, 1, 150_001)
