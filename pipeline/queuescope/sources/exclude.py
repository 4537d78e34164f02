"""The patterns of --exclude."""

import re
from collections.abc import Callable, Sequence

_WILDCARD = re.compile(r"\*\*/|\*\*|\*|\?|\[!?\w(?:-?\w)*\]|.", re.DOTALL)
_MEANINGS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def excluder(globs: Sequence[str]) -> Callable[[str], object]:
    """A test of absolute paths. A pattern matches the end of one, name by name: `*.png`, `old`, `2019/*.log`."""
    if not globs:
        return lambda path: False
    patterns = (_WILDCARD.sub(_as_regex, glob.removeprefix("./").rstrip("/")) for glob in globs)
    return re.compile(f"(?:^|/)(?:{'|'.join(patterns)})$", re.DOTALL).search


def _as_regex(piece: re.Match[str]) -> str:
    text = piece[0]
    if len(text) > 2 and text[0] == "[":
        return text.replace("[!", "[^")
    return _MEANINGS.get(text) or re.escape(text)
