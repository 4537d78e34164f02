"""Values as people type them, on the command line or in the settings file."""

import re
from datetime import date
from pathlib import Path

_BYTES = {"k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12, "ki": 2**10, "mi": 2**20, "gi": 2**30, "ti": 2**40}
_SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 604_800}


class BadValue(ValueError):
    """Its message says what was expected."""


def path(text: str) -> Path:
    if not text:  # An unset shell variable must not come to mean the current folder.
        raise BadValue("expected a path, not an empty string")
    return Path(text).expanduser() if text.startswith("~/") else Path(text)


def positive_int(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text) or int(text) == 0:
        raise BadValue(f"expected a whole number above 0, not {text!r}")
    return int(text)


def size_in_bytes(text: str) -> int:
    return _quantity(text.lower().removesuffix("b"), _BYTES, f"expected a size such as 800MB or 2GiB, not {text!r}")


def duration_in_seconds(text: str) -> int:
    return _quantity(text.lower(), _SECONDS, f"expected a duration such as 90m, 36h or 7d, not {text!r}")


def day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise BadValue(f"expected a date such as 2026-01-31, not {text!r}") from None


def month_number(text: str) -> int:
    if not re.fullmatch("0?[1-9]|1[0-2]", text):
        raise BadValue(f"expected a month from 1 to 12, not {text!r}")
    return int(text)


def _quantity(text: str, units: dict[str, int], complaint: str) -> int:
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([a-z]+)", text)
    amount = round(float(match[1]) * units.get(match[2], 0)) if match else 0
    if not amount:
        raise BadValue(complaint)
    return amount
