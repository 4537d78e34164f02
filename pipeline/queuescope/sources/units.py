"""Which files must be read together."""

import re

_DAY_FILE = re.compile(r"\.(ckpt|log)(?:\.(?:gz|zst|zstd|xz|bz2))?\Z", re.IGNORECASE)
_LONGEST_ENDING = len(".ckpt.zstd")


def unit_of(path: str) -> str:
    """A name that a history day's checkpoint and log share, compressed or not, and no other file has."""
    ending = _DAY_FILE.search(path, len(path) - _LONGEST_ENDING)
    return f"{path[: ending.start()]}.log" if ending else path


def is_checkpoint(path: str) -> bool:
    ending = _DAY_FILE.search(path)
    return bool(ending and ending[1].lower() == "ckpt")
