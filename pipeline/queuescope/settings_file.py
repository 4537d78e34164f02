"""queuescope.toml."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from queuescope import values
from queuescope.config import NamedPath, Settings
from queuescope.errors import UserError
from queuescope.values import BadValue

DEFAULT_FILE = Path("queuescope.toml")

# For each key, the TOML types that it takes and how its value is read.
_KEYS: dict[str, tuple[tuple[type, ...], Callable[[Any], Any]]] = {
    "raw": ((str, list), lambda value: tuple(map(values.path, _texts(value, "one or more paths", at_least=1)))),
    "exclude": ((str, list), lambda value: _texts(value, "patterns")),
    "prune": ((bool,), bool),
    "warehouse": ((str,), values.path),
    "site": ((str,), values.path),
    "models": ((str,), values.path),
    "catalog": ((str,), str),
    "since": ((date, str), lambda value: values.day(str(value))),
    "jobs": ((int,), lambda value: values.positive_int(str(value))),
    "memory": ((str,), values.size_in_bytes),
    "scheduler": ((str,), str),
    # A `false` left in the file must not bring the names back to a site that was made anonymous.
    "anonymize": ((bool,), lambda value: value or None),
    "digest": ((bool,), bool),
    "year_start_month": ((int,), lambda value: values.month_number(str(value))),
    "paths": ((list,), lambda tables: tuple(map(_named_path, tables))),
    "thresholds": ((dict,), dict),
}
_TYPE_NAMES = {str: "text in quotes", list: "a list", date: "a date", int: "a number", bool: "true or false"}


def read_settings(file: Path | None = None) -> Settings:
    """The settings in `file`, or else in queuescope.toml if there is one."""
    if file is None and not (DEFAULT_FILE.is_symlink() or DEFAULT_FILE.exists()):
        return Settings()
    import tomllib

    file = file or DEFAULT_FILE
    try:
        table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{file} is not valid TOML: {error}") from None
    chosen = {key: _checked(file, key, value) for key, value in table.items()}
    named_paths = chosen.pop("paths", ())
    return _seen_from(file.parent, Settings(**chosen, named_paths=named_paths, file_names_raw="raw" in table))


def _seen_from(folder: Path, settings: Settings) -> Settings:
    """Paths start from the file's folder, so that cron needs no working directory."""
    single: dict[str, Any] = {name: folder / each for name, each in vars(settings).items() if isinstance(each, Path)}
    named_paths = tuple(replace(named, path=folder / named.path) for named in settings.named_paths)
    return replace(settings, **single, raw=tuple(folder / path for path in settings.raw), named_paths=named_paths)


def _checked(file: Path, key: str, value: object) -> Any:
    if key not in _KEYS:
        raise UserError(f"{file}: there is no setting named {key}. The settings are {', '.join(_KEYS)}.")
    types, read = _KEYS[key]
    if type(value) not in types:
        expected = " or ".join(_TYPE_NAMES.get(kind, "a table") for kind in types)
        raise UserError(f"{file}: {key} must be {expected}, not {value!r}.")
    try:
        return read(value)
    except BadValue as error:
        raise UserError(f"{file}: {key}: {error}.") from None


def _texts(value: str | list[Any], what: str, at_least: int = 0) -> tuple[str, ...]:
    texts = (value,) if isinstance(value, str) else tuple(value)
    if len(texts) < at_least or not all(isinstance(text, str) for text in texts):
        raise BadValue(f"expected {what} in quotes, not {value!r}")
    return texts


def _named_path(table: object) -> NamedPath:
    if not (
        isinstance(table, dict)
        and {"path"} < table.keys() <= {"path", "owner", "project"}
        and all(isinstance(value, str) for value in table.values())
    ):
        raise BadValue(f"expected a path with an owner, a project or both, each in quotes, not {table!r}")
    return NamedPath(values.path(table["path"]), table.get("owner"), table.get("project"))
