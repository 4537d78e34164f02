import shutil
from pathlib import Path

import duckdb
import pytest

from queuescope.config import Settings
from queuescope.store.connect import open_warehouse

ROOT = Path(__file__).parents[2]


def rounded(value):
    """Sums of floats differ in their last digits with the order of the rows. Rounding twice settles a tie."""
    return f"{float(f'{value:.12g}'):.8g}" if isinstance(value, float) else repr(value)


def read_tables(warehouse):
    by_the_clock = "['heard_ago_s', 'status']"
    with duckdb.connect(warehouse / "warehouse.duckdb", read_only=True) as con:
        names = [name for (name,) in con.execute("show tables").fetchall() if not name.startswith("build")]
        steady = dict.fromkeys(("runs", "run_verdicts"), f"columns(lambda c: c not in {by_the_clock})")
        rows = {name: con.execute(f"select {steady.get(name, '*')} from {name}").fetchall() for name in names}
    return {name: sorted(tuple(map(rounded, row)) for row in table) for name, table in rows.items()}


@pytest.fixture(scope="session")
def tables():
    """The content of every table and view of a warehouse folder, in a form that can be compared."""
    return read_tables


@pytest.fixture(scope="session")
def query():
    def query(settings, sql):
        with open_warehouse(settings) as con:
            return con.execute(sql).fetchall()

    return query


@pytest.fixture(scope="session")
def logs():
    """The recording's performance logs: one run each."""
    files = (ROOT / "tests/data/recording/perf").rglob("*")
    return sorted(file for file in files if file.is_file() and file.read_bytes().startswith(b"# timestamp"))


@pytest.fixture
def settings(tmp_path, logs):
    """An archive of two runs, not yet built, under a name that needs quoting."""
    raw = tmp_path / "it's [raw] é"
    (raw / "old").mkdir(parents=True)
    shutil.copy(logs[0], raw / "first")
    shutil.copy(logs[1], raw / "old/second")
    return Settings(raw=(raw,), warehouse=tmp_path / "it's a [warehouse] é")
