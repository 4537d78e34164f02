"""New database files: empty, or holding every model over no data, so that a first build runs only what has input."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from queuescope.cache import cached_file
from queuescope.config import Settings
from queuescope.digests import digest, digest_sources
from queuescope.models.given import given_models
from queuescope.models.graph import Graph, load_graph
from queuescope.models.runner import build_models
from queuescope.models.stored import StoredTable
from queuescope.store import engine, ledger
from queuescope.store.engine import connect_to_draft


def start_database(draft: Path, graph: Graph, stored: Sequence[StoredTable], settings: Settings) -> None:
    """`graph` is that of `settings`. The blank itself is made with the defaults, so that all sites can share it."""
    no_data = [replace(table, parts={}) for table in stored]
    defaults = Settings(jobs=settings.jobs, memory=settings.memory)
    if list(given_models(settings)) != list(given_models(defaults)) or settings.models:
        graph = load_graph(defaults, no_data)

    def write(blank: Path) -> None:
        with connect_to_draft(blank, defaults) as con:
            engine.tune_to_size(con, 0)
            ledger.create_ledger(con)
            build_models(con, graph, no_data, defaults)
            con.execute("checkpoint")

    version = digest(*graph.recipes.items(), digest_sources(Path(ledger.__file__), Path(engine.__file__)))
    if blank := cached_file("blanks", f"{version}.duckdb", write):
        shutil.copyfile(blank, draft)
    else:
        with connect_to_draft(draft, settings) as con:
            ledger.create_ledger(con)
