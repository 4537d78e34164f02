"""The numbers that the rules judge by: our defaults, overlaid by a site's own."""

import difflib
import math
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from queuescope.errors import UserError

DEFAULTS = Path(__file__).parent.parent / "thresholds.toml"


def load_thresholds(overrides: Mapping[str, Any]) -> dict[str, float]:
    """Every threshold by its dotted name. A misspelt override is an error, since it would change nothing."""
    values = dict(_flatten(tomllib.loads(DEFAULTS.read_text(encoding="utf-8"))))
    for name, value in _flatten(overrides):
        if name not in values:
            hint = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(name, values, n=1))
            raise UserError(f"There is no threshold named {name}.{hint}")
        if isinstance(value, bool) or not isinstance(value, int | float) or math.isnan(value):
            raise UserError(f"The threshold {name} must be a number, not {value!r}.")
        values[name] = value
    return {name: float(value) for name, value in values.items()}


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
