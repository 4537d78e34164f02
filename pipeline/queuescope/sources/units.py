"""Which files must be read together."""

import re

_DAY_FILE = re.compile(r"(.*)\.(ckpt|log)(?:\.(?:gz|zst|zstd|xz|bz2))?", re.IGNORECASE | re.DOTALL)


def unit_of(path: str) -> str:
    """A name that a history day's checkpoint and log share, compressed or not, and no other file has."""
    day = _DAY_FILE.fullmatch(path)
    return f"{day[1]}.log" if day else path


def is_checkpoint(path: str) -> bool:
    day = _DAY_FILE.fullmatch(path)
    return bool(day and day[2].lower() == "ckpt")
