from pathlib import Path

import pytest

RECORDED = Path(__file__).parents[1] / "data/tasks"
TASK_MODELS = ("int_task_totals", "run_core_time", "hosts", "other_events", "run_sources", "problems", "sources")


@pytest.fixture(scope="session")
def recorded(build):
    """A warehouse of the thirty recorded runs, each with all its logs."""
    return build(RECORDED)


@pytest.fixture(scope="session")
def read_logs(build, tmp_path_factory):
    """read_logs({name: text}) builds the task models once, and gives rows(name, table, columns, where)."""

    def read_logs(logs):
        folder = tmp_path_factory.mktemp("logs")
        for name, text in logs.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        con = build(folder, only=TASK_MODELS)

        def rows(name, table, columns, where="true"):
            own = "path = $path"
            if table not in ("problems", "sources"):
                own = f"run_id in (select run_id from run_sources where {own})"
            query = f"select {columns} from {table} where {own} and {where} order by all"
            return con.execute(query, {"path": str(folder / name)}).fetchall()

        return rows

    return read_logs
