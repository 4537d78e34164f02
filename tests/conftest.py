"""Fixtures that every area shares: warehouses, generated archives, and the real CCTools programs."""

import functools
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import duckdb
import hypothesis
import pytest

from queuescope.building import ingest
from queuescope.config import Settings
from queuescope.models.graph import load_graph
from queuescope.models.runner import run_model
from queuescope.store.connect import open_warehouse

ROOT = Path(__file__).parent.parent
RECORDING = (ROOT / "raw/samples/history", ROOT / "tests/data/recording")
THE_RUN = {"run_id": "r", "run_number": 1}

hypothesis.settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """build(*paths, **settings) gives a read-only connection to a fresh warehouse of those paths."""

    def build(*paths, **choices):
        folder = tmp_path_factory.mktemp("build")
        defaults = {"raw": tuple(map(Path, paths)), "warehouse": folder / "warehouse", "site": folder / "site"}
        settings = Settings(**defaults | choices)
        ingest(settings)
        return open_warehouse(settings)

    return build


@pytest.fixture(scope="session")
def recording(build):
    """A warehouse of the whole recording: history, polls, performance logs and exports."""
    return build(*RECORDING)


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
def public():
    """Other people's logs and traces, which are not ours to ship."""
    folder = Path(os.environ.get("PUBLIC_SAMPLES", ROOT.parent / "shared/samples/public"))
    if not folder.is_dir():
        pytest.skip("set PUBLIC_SAMPLES to the folder of public logs and traces")
    return folder


@pytest.fixture(scope="session")
def cctools():
    """The folder that holds catalog_server, deltadb_query and the rest."""
    folders = [os.environ.get("CCTOOLS_BIN", ""), str(ROOT / ".cctools/bin"), os.environ["PATH"]]
    program = shutil.which("catalog_server", path=os.pathsep.join(filter(None, folders)))
    if not program:
        pytest.skip("run `make cctools`, or set CCTOOLS_BIN")
    return Path(program).parent


@pytest.fixture(scope="session", autouse=True)
def no_public_catalog():
    """Left to their defaults, the CCTools programs report to a public host. Point them at a port of our own instead."""
    with socket.socket(type=socket.SOCK_DGRAM) as sink, pytest.MonkeyPatch.context() as patch:
        sink.bind(("127.0.0.1", 0))
        patch.setenv("CATALOG_HOST", f"127.0.0.1:{sink.getsockname()[1]}")
        yield


@pytest.fixture(scope="session")
def make_archive(tmp_path_factory):
    """make_archive(format, days, seed, managers=..., ...) gives a folder with raw/ and truth.csv. Do not change it."""

    @functools.cache
    def make(format="history", days=1, seed=1, **options):
        folder = tmp_path_factory.mktemp("archive")
        flags = [f"--{name}={value}" for name, value in dict(options, format=format, days=days, seed=seed).items()]
        subprocess.run(
            [sys.executable, ROOT / "bench/make_archive.py", folder, *flags], check=True, capture_output=True
        )
        return folder

    return make
