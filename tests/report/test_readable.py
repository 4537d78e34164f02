"""Text, charts and findings say a number the same way."""

import random

import duckdb
import pytest

from queuescope.report.readable import FILTERS
from queuescope.resources import SQL_DIR, TEMPLATES_DIR

EXAMPLES = [
    ("duration", 1_642_728, "19 d"),
    ("duration", 87_358, "24 h"),
    ("duration", 3737.7, "62 min"),
    ("duration", 750, "13 min"),
    ("duration", 10.5, "11 s"),
    ("duration", -150, "-2.5 min"),
    ("duration", 0.005, "5 ms"),
    ("duration", 0, "0 s"),
    ("bytes", 2_108_252, "2.1 MB"),
    ("bytes", 999_900, "1 MB"),
    ("bytes", 1_250, "1.3 kB"),
    ("bytes", 512, "512 B"),
    ("percent", 0.9747, "97%"),
    ("percent", 0.125, "13%"),
    ("percent", 0.145, "15%"),
    ("percent", 0.015, "1.5%"),
    ("percent", 0.02, "2%"),
    ("percent", 0.0996, "10%"),
    ("percent", 0.998746, "99.9%"),
    ("percent", 0.99999, ">99.9%"),
    ("percent", 0.000027, "<0.1%"),
    ("percent", 0, "0%"),
    ("percent", 1, "100%"),
    ("percent", 12.5, "1,250%"),
    ("number", 0.7402, "0.74"),
    ("number", 0.285, "0.29"),
    ("number", 9.95, "10"),
    ("number", 0.00004, "0"),
    ("number", 4586.5, "4,587"),
]


@pytest.fixture(scope="module")
def speakers(browser):
    """Each language's way from a list of (unit, value) to a list of texts."""
    con = duckdb.connect().execute((SQL_DIR / "macros/units.sql").read_text())
    ways = (f"when '{unit}' then readable_{unit.replace('percent', 'share')}(value)" for unit in UNITS)
    query = f"select case unit {' '.join(ways)} end from (select unnest(?) as unit, unnest(?::double[]) as value)"
    script = (TEMPLATES_DIR / "scripts/1-readable.js").read_text()
    say = f"(cases) => {{ {script}; return cases.map(([unit, value]) => readable(value, unit)); }}"
    page = browser.new_page()
    return {
        "python": lambda cases: [FILTERS[unit](value) for unit, value in cases],
        "sql": lambda cases: [
            said for (said,) in con.execute(query, list(map(list, zip(*cases, strict=True)))).fetchall()
        ],
        "javascript": lambda cases: page.evaluate(say, [list(case) for case in cases]),
    }


UNITS = sorted({unit for unit, _, _ in EXAMPLES})


@pytest.mark.parametrize("language", ["python", "sql", "javascript"])
def test_the_examples(speakers, language):
    assert speakers[language]([(unit, value) for unit, value, _ in EXAMPLES]) == [said for _, _, said in EXAMPLES]


def test_all_languages_agree_on_any_number(speakers):
    chance = random.Random(1)
    values = [chance.randrange(2000) * 5 * 10.0 ** chance.randint(-7, 8) for _ in range(1000)]  # Many are halves.
    cases = [(unit, value) for unit in UNITS for value in values]
    assert speakers["python"](cases) == speakers["sql"](cases) == speakers["javascript"](cases)


def test_a_count_takes_its_noun_from_what_is_said():
    con = duckdb.connect().execute((SQL_DIR / "macros/units.sql").read_text())
    for value, said in [(1, "1 task"), (1.2, "1 task"), (0, "0 tasks"), (2.5, "3 tasks"), (4586, "4,586 tasks")]:
        assert con.execute(f"select readable_count({value}, 'task')").fetchone() == (said,)
        assert FILTERS["counted"](value, "task") == said
