"""Where the published database is. Asking loads neither DuckDB nor the lock."""

from pathlib import Path

from queuescope.config import Settings
from queuescope.errors import UserError

DATABASE = "warehouse.duckdb"


def existing_database(settings: Settings) -> Path:
    database = settings.warehouse / DATABASE
    if not database.is_file():
        raise UserError(f"There is no warehouse in {settings.warehouse}. Run `queuescope build`, or pass --warehouse.")
    return database
