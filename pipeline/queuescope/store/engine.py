"""How DuckDB is set up."""

from pathlib import Path

import duckdb

from queuescope import threads
from queuescope.config import Settings
from queuescope.quoting import quote_text

_SMALL_BYTES = 256 << 10
# Our models have many columns and few joins, so these take longer than they save.
_IDLE_OPTIMIZERS = """
    statistics_propagation common_subplan projection_pullup projection_placement compressed_materialization
    join_elimination self_join_aggregate window_self_join distinct_aggregate_rewrite
""".split()
_IDLE_WHEN_SMALL = """
    join_filter_pushdown late_materialization partial_aggregate_pushdown column_lifetime build_side_probe_side
    reorder_filter join_order
""".split()
# Small groups are compressed side by side, and a night's new rows have less to be written again with.
_ROW_GROUP_ROWS = 16_384
_DRAFT = {
    "storage_compatibility_version": "v1.4.0",
    # Left alone, every checkpoint writes the large tables again to close small holes, and the file doubles.
    "max_vacuum_tasks": "1",
    "enable_external_file_cache": "false",  # The system has the parts in memory already.
    # A draft that does not finish is thrown away, so it needs no log on disk until it is published.
    "fsync_mode": "none",
    "checkpoint_threshold": "1TB",
}


def connect_to_draft(draft: Path, settings: Settings) -> duckdb.DuckDBPyConnection:
    # Parts never change, so their footers can be kept. ALP-RD takes long to try on each column, and never wins.
    tuning = "set global parquet_metadata_cache = true; set disabled_compression_methods = 'alprd'"
    con = duckdb.connect(config=_DRAFT | duckdb_limits(settings) | {"temp_directory": f"{draft}.tmp"})
    try:  # Only `attach` takes a size for the row groups.
        attach = f"attach {quote_text(str(draft))} as warehouse (type duckdb, row_group_size {_ROW_GROUP_ROWS})"
        return con.execute(f"{tuning}; {attach}; use warehouse; detach memory")
    except duckdb.Error:
        con.close()
        raise


def tune_to_size(con: duckdb.DuckDBPyConnection, stored_bytes: int) -> None:
    """On a few logs, planning a query well and sharing it among threads take longer than running it."""
    is_small = stored_bytes < _SMALL_BYTES
    idle = _IDLE_OPTIMIZERS + _IDLE_WHEN_SMALL * is_small
    # Naming one that another DuckDB lacks would be an error.
    known = [name for (name,) in con.execute("from duckdb_optimizers()").fetchall() if name in idle]
    con.execute(f"set disabled_optimizers = '{','.join(known)}'; {'set threads = 1' * is_small}")


def duckdb_limits(settings: Settings) -> dict[str, str | bool | int | float | list[str]]:
    memory = {"memory_limit": f"{settings.memory}B"} if settings.memory else {}
    return {**threads.duckdb_options(settings.jobs), **memory}
