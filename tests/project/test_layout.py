"""Data flows one way through the package, and there is room to add to it."""

import ast
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import polars as pl
import pytest

import queuescope
from queuescope.building import ingest
from queuescope.config import Settings
from queuescope.models.graph import load_graph
from queuescope.models.parsing import header
from queuescope.replay.model import PythonModel
from queuescope.store.connect import open_warehouse
from queuescope.store.tables import stored_tables

ROOT = Path(__file__).parents[2]
PACKAGE = Path(queuescope.__file__).parent
# Each may import those after it. A top-level module that is not listed comes last of all.
LAYERS = "__main__ cli api fetch answers building report store models replay readers sources".split()


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def depth(layer):
    return LAYERS.index(layer) if layer in LAYERS else len(LAYERS)


def test_every_folder_has_its_place():
    assert {folder.parent.name for folder in PACKAGE.glob("*/__init__.py")} <= set(LAYERS)


def test_no_import_runs_against_the_layout():
    against = []
    for file in PACKAGE.rglob("*.py"):
        layer = file.relative_to(PACKAGE).parts[0].removesuffix(".py").replace("__init__", "api")
        ours = [name.split(".")[1] for name in imports_of(file) if name.startswith("queuescope.")]
        against += [(str(file.relative_to(PACKAGE)), other) for other in ours if depth(other) < depth(layer)]
    assert against == []


def test_only_the_command_line_prints_or_parses_arguments():
    for file in set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("cli/*.py")):
        calls = {node.id for node in ast.walk(ast.parse(file.read_text())) if isinstance(node, ast.Name)}
        assert "print" not in calls and "argparse" not in imports_of(file), file


@pytest.fixture(scope="module")
def graph():
    return load_graph(Settings(), stored_tables(Path("warehouse"), []))


def test_our_incremental_models_declare_their_key(graph):
    files = [model for model in graph.models.values() if model.incremental and model.path]
    assert [model.name for model in files if f"incremental: {model.incremental}" not in header(model.sql)] == []


def test_staging_reads_only_what_is_stored(graph):
    for name, model in graph.models.items():
        if model.path and model.path.parent.name == "staging":
            assert all(read.startswith(("stored_", "changed_")) for read in model.outline.table_names), name


def test_a_python_model_runs_in_the_graph_and_only_for_new_runs(tmp_path, monkeypatch):
    given = []

    def longest_queues(snapshots):
        given.append(snapshots)
        return snapshots.group_by("run_id").agg(longest=pl.col("tasks_waiting").max())

    monkeypatch.setitem(sys.modules, "simulation", SimpleNamespace(longest_queues=longest_queues))
    inputs = {"snapshots": "select run_id, tasks_waiting from changed_snapshots"}
    model = PythonModel(
        "int_queues", "simulation:longest_queues", inputs, {"run_id": "text", "longest": "bigint"}, "run_id"
    )
    monkeypatch.setattr("queuescope.replay.MODELS", (*queuescope.replay.MODELS, model))
    settings = Settings(raw=(tmp_path / "raw",), warehouse=tmp_path / "warehouse")
    settings.raw[0].mkdir()
    for log in ("aspen", "birch"):
        shutil.copy(ROOT / f"tests/data/recording/perf/{log}.wqlog", settings.raw[0])
        ingest(settings)
    with open_warehouse(settings) as con:
        expected = con.execute("select run_id, max(tasks_waiting) from snapshots group by all order by all").fetchall()
        assert con.execute("from int_queues order by all").fetchall() == expected
    assert [frame["run_id"].n_unique() for frame in given] == [1, 1]
