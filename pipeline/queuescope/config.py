"""Everything that a user can choose, with its default."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class NamedPath:
    """The owner and project of the runs under a path, since logs name neither."""

    path: Path
    owner: str | None = None
    project: str | None = None


@dataclass(frozen=True)
class Settings:
    raw: tuple[Path, ...] = ()  # None named means the paths that the warehouse remembers, or else `default_raw`.
    default_raw: Path = Path("raw")
    file_names_raw: bool = False  # Whether `raw` was set in the settings file.
    warehouse: Path = Path("warehouse")
    site: Path = Path("reports/site")
    models: Path | None = None  # A folder of the user's own SQL models.
    thresholds: dict[str, Any] = field(default_factory=dict)  # Overrides of thresholds.toml, nested in the same way.
    is_throwaway: bool = False  # Whether the warehouse is deleted after this one use.
    only: tuple[str, ...] = ()  # For a throwaway warehouse: just these tables and their upstream.
    # For a throwaway warehouse: where traces are replayed, as nodes (None for the trace's own), memory and vcores.
    clusters: tuple[tuple[int | None, int, int], ...] = ()
    policy: str = "fifo"
    jobs: int | None = None
    memory: int | None = None  # Bytes.
    scheduler: str | None = None  # Address of a Dask scheduler.
    full: bool = False
    prune: bool = False  # Forget what is not named or no longer there.
    exclude: tuple[str, ...] = ()  # Globs of files to leave out.
    anonymize: bool | None = None  # None leaves a site as it is; a new one shows names.
    year_start_month: int = 1  # For fiscal and grant years.
    named_paths: tuple[NamedPath, ...] = ()
    digest: bool = False  # Whether `nightly` prints the digest when something new needs attention.
    catalog: str | None = None  # A URL, or CCTools' "host:port,host:port".
    since: date | None = None  # The first day of history to fetch from the catalog.
