"""Everything that a user can choose, with its default."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Settings:
    raw: tuple[Path, ...] = (Path("raw"),)
    warehouse: Path = Path("warehouse")
    site: Path = Path("reports/site")
    models: Path | None = None  # A folder of the user's own SQL models.
    thresholds: dict[str, Any] = field(default_factory=dict)  # Overrides of thresholds.toml, nested in the same way.
    only: tuple[str, ...] = ()  # For a throwaway warehouse: just these tables and their upstream, with no comments.
    jobs: int | None = None
    memory: int | None = None  # Bytes.
    scheduler: str | None = None  # Address of a Dask scheduler.
    full: bool = False
    anonymize: bool = False
    catalog: str | None = None  # A URL, or CCTools' "host:port,host:port".
    since: date | None = None  # The first day of history to fetch from the catalog.
