"""A checkpoint, which holds every record at the start of a day, as the `C` lines that would create those records."""

import re

import numpy as np

from queuescope.readers.catalog import jx
from queuescope.readers.catalog.spans import SOFT_BREAK, Spans, Text
from queuescope.sources.decode import HEAD_BYTES

# The end of a key is the sender's, and may hold a line break or a quote.
_JSON = r'^[ \t]*+\{\s*+"[^"\n]+:-?\d+:(?:[^"]*"\s*:\s*|.*":\n)\{'
# Before 5.4 it is text. Only its very first line tells that from a listing.
_TEXT = re.compile(r"\s*+key \S+:-?\d+:")
_EMPTY = re.compile(r"\s*+\{\s*\}\s*")
_KEY = re.compile(rb'"([^"\0]+:-?\d+:[^"\0]*)"\s*:\s*\Z')
_LONGEST_KEY = 4096


def recognise(head: str) -> object:
    return re.search(_JSON, head[:HEAD_BYTES], re.MULTILINE) or _TEXT.match(head) or _EMPTY.fullmatch(head)


def as_log(checkpoint: str) -> tuple[str, list[int]]:
    """A log with each record on the line where it was, and the numbers of the lines that are damaged."""
    if _TEXT.match(checkpoint):
        return re.sub(r"(?m)^key ", "C ", checkpoint + "\n"), []
    text = Text([(0, checkpoint)], {})
    opening = re.search(_JSON.encode(), text.data, re.MULTILINE)
    start = text.data.index(b"{", opening.start() if opening else 0) + 1
    inside = Spans(np.array([start], np.int32), text.documents.ends)
    objects, _ = jx.find_objects(text, inside)
    lines: list[list[str]] = [[] for _ in range(len(text.lines))]
    damaged, previous_end = set(text.zeroed), 0
    for start, end, row in np.column_stack([*objects, text.line_at(objects.starts)]).tolist():
        key = _KEY.search(text.data, max(previous_end, start - _LONGEST_KEY), start)
        if key and end >= 0:
            lines[row].append(f"C {key[1].decode()} {text.data[start:end].decode()}".replace("\n", " "))
        else:
            damaged.add(row)
        previous_end = max(start, end)
    return "\n".join(map(SOFT_BREAK.join, lines)), sorted(row + 1 for row in damaged)
