"""Settings from three layers: the defaults, then queuescope.toml, then the command line."""

import argparse
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

from queuescope.cli import options
from queuescope.config import Settings
from queuescope.errors import UserError

DEFAULT_FILE = Path("queuescope.toml")
_DEFAULT_FOLDERS: dict[str, Any] = {name: getattr(Settings, name) for name in ("default_raw", "warehouse", "site")}

# For each key, the TOML types that it takes and how its value is read.
_KEYS: dict[str, tuple[tuple[type, ...], Callable[[Any], Any]]] = {
    "raw": ((str, list), lambda value: _paths([value] if isinstance(value, str) else value)),
    "warehouse": ((str,), options.path),
    "site": ((str,), options.path),
    "models": ((str,), options.path),
    "catalog": ((str,), str),
    "since": ((date, str), lambda value: options.day(str(value))),
    "jobs": ((int,), lambda value: options.positive_int(str(value))),
    "memory": ((str,), options.size_in_bytes),
    "scheduler": ((str,), str),
    "anonymize": ((bool,), bool),
    "prune": ((bool,), bool),
    "digest": ((bool,), bool),
    "year_start_month": ((int,), int),
    "thresholds": ((dict,), dict),
}
_TYPE_NAMES = {str: "text in quotes", list: "a list", date: "a date", int: "a number", bool: "true or false"}


def load_settings(args: argparse.Namespace) -> Settings:
    file = DEFAULT_FILE if args.config is None else Path(args.config)
    chosen = _read(file) if args.config is not None or file.is_symlink() or file.exists() else {}
    for name in Settings.__dataclass_fields__:
        if (value := getattr(args, name, None)) not in (None, []):
            chosen[name] = tuple(value) if name == "raw" else value
    return Settings(**chosen)


def _read(file: Path) -> dict[str, Any]:
    import tomllib

    try:
        table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{file} is not valid TOML: {error}") from None
    chosen = _DEFAULT_FOLDERS | {key: _checked(file, key, value) for key, value in table.items()}
    # Folders are found from the file, so that cron needs no working directory.
    folders = {key: file.parent / value for key, value in chosen.items() if isinstance(value, Path)}
    return (
        chosen
        | folders
        | {"raw": tuple(file.parent / folder for folder in chosen.get("raw", ())), "file_names_raw": "raw" in table}
    )


def _checked(file: Path, key: str, value: object) -> Any:
    if key not in _KEYS:
        raise UserError(f"{file}: there is no setting named {key}. The settings are {', '.join(_KEYS)}.")
    types, read = _KEYS[key]
    if type(value) not in types:
        expected = " or ".join(_TYPE_NAMES.get(kind, "a table") for kind in types)
        raise UserError(f"{file}: {key} must be {expected}, not {value!r}.")
    try:
        return read(value)
    except argparse.ArgumentTypeError as error:
        raise UserError(f"{file}: {key}: {error}.") from None


def _paths(values: list[Any]) -> tuple[Path, ...]:
    if not values or not all(isinstance(value, str) for value in values):
        raise argparse.ArgumentTypeError(f"expected one or more paths in quotes, not {values!r}")
    return tuple(map(options.path, values))
