import functools
from pathlib import Path

import duckdb
import pytest

from queuescope.config import Settings
from queuescope.models.graph import load_graph
from queuescope.models.runner import run_model

TASKS = Path(__file__).parents[1] / "data/tasks"
THE_RUN = {"run_id": "r", "run_number": 1}


@pytest.fixture(scope="session")
def model(recording):
    """model(name, table=[rows]) gives one model's rows from the given rows of its inputs.

    A row names only the columns that matter, and belongs to the run "r", number 1. An input that is not given is
    empty, but for the lists of runs.
    """
    graph = load_graph(Settings())

    @functools.cache
    def columns_of(table):
        return {name: type for name, type, *_ in recording.execute(f"describe {table}").fetchall()}

    def run(name, **given):
        con = duckdb.connect(config={"threads": 1})
        inputs = graph.models[name].outline.table_names
        for table in {*inputs, *given}:
            columns = columns_of(table)
            con.execute(f"create table {table} ({', '.join(f'{c} {type}' for c, type in columns.items())})")
            for row in given.get(table, [{}] if table in ("changed_runs", "int_run_numbers") else []):
                row = {key: value for key, value in THE_RUN.items() if key in columns} | row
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
