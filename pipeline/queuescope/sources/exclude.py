"""The patterns of --exclude."""

import os
import re
from collections.abc import Callable, Sequence

_WILDCARD = re.compile(r"\*\*/|\*\*|\*|\?|\[!?\w(?:-?\w)*\]|.", re.DOTALL)
_MEANINGS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def excluder(globs: Sequence[str]) -> Callable[[str], object]:
    """A test of absolute paths. A pattern matches the end of one, name by name: `*.png`, `old`, `2019/*.log`."""
    if not (globs := list(filter(None, globs))):
        return lambda path: False
    patterns = [_WILDCARD.sub(_as_regex, os.path.normpath(glob)) for glob in globs]
    # A path that was pasted means itself, though it holds brackets or starts with "..".
    patterns += [re.escape(as_path(glob)) for glob in globs for as_path in (os.path.normpath, os.path.abspath)]
    return re.compile(f"(?:^|/)(?:{'|'.join(patterns)})$", re.DOTALL).search


def _as_regex(piece: re.Match[str]) -> str:
    text = piece[0]
    if len(text) > 2 and text[0] == "[":
        return text.replace("[!", "[^")
    return _MEANINGS.get(text) or re.escape(text)
