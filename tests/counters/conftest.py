import functools
from pathlib import Path

import duckdb
import pytest

from queuescope.config import Settings
from queuescope.models.graph import load_graph
from queuescope.models.runner import run_model

TASKS = Path(__file__).parents[1] / "data/tasks"


@pytest.fixture(scope="session")
def model(recording):
    """model(name, table=[rows]) gives one model's rows from the given rows of its inputs.

    A row names only the columns that matter, and belongs to the run "r". Inputs that are not given are empty.
    """
    graph = load_graph(Settings())

    @functools.cache
    def columns_of(table):
        return {name: type for name, type, *_ in recording.execute(f"describe {table}").fetchall()}

    def run(name, **given):
        con = duckdb.connect(config={"threads": 1})
        inputs = {read for read in graph.models[name].outline.table_names if read in graph.models or "_" in read}
        for table in {*inputs, *given, "changed_runs"}:
            columns = columns_of(table)
            con.execute(f"create table {table} ({', '.join(f'{c} {type}' for c, type in columns.items())})")
            for row in given.get(table, [{}] if table == "changed_runs" else []):
                row = ({"run_id": "r"} if "run_id" in columns else {}) | row
                marks = ", ".join("?" * len(row))
                con.execute(f"insert into {table} ({', '.join(row)}) values ({marks})", list(row.values()))
        run_model(con, name)
        return con.table(name)

    return run


@pytest.fixture(scope="session")
def with_task_detail(build):
    """The thirty recorded runs, each from both of its logs."""
    return build(TASKS)


@pytest.fixture(scope="session")
def counters_alone(build):
    """The same runs from their performance logs alone."""
    return build(*TASKS.rglob("performance*"), *TASKS.rglob("stats.log*"))
