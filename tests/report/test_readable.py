"""Text, charts and findings say a number the same way."""

import duckdb
import pytest

from queuescope.report.readable import FILTERS
from queuescope.resources import SQL_DIR, TEMPLATES_DIR

CASES = [
    ("duration", 1_642_728, "19 d"),
    ("duration", 87_358, "24 h"),
    ("duration", 3737.7, "62 min"),
    ("duration", 0.005, "5 ms"),
    ("duration", 0, "0 s"),
    ("bytes", 2_108_252, "2.1 MB"),
    ("bytes", 999_900, "1 MB"),
    ("bytes", 512, "512 B"),
    ("percent", 0.9747, "97%"),
    ("percent", 0.998746, "99.9%"),
    ("percent", 0.99999, ">99.9%"),
    ("percent", 0.000027, "<0.1%"),
    ("percent", 1, "100%"),
    ("number", 0.7402, "0.74"),
    ("number", 4586.2, "4,586"),
]


@pytest.mark.parametrize(("unit", "value", "said"), CASES)
def test_in_text_and_in_findings(unit, value, said):
    con = duckdb.connect().execute((SQL_DIR / "macros/units.sql").read_text())
    [(in_findings,)] = con.execute(f"select readable_{unit.replace('percent', 'share')}({value}::double)").fetchall()
    assert FILTERS[unit](value) == in_findings == said


def test_in_charts(browser):
    script = (TEMPLATES_DIR / "scripts/1-readable.js").read_text()
    say = f"(cases) => {{ {script}; return cases.map(([unit, value]) => readable(value, unit)); }}"
    assert browser.new_page().evaluate(say, [list(case) for case in CASES]) == [said for _, _, said in CASES]
