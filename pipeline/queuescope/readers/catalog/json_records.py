"""Catalog records as JSON objects: in an array, one to a line, indented, or in `deltadb_query --json` documents."""

import re

import polars as pl

from queuescope.readers.base import Batch, Format, Tables, merge, problems
from queuescope.readers.catalog import escapes, jx
from queuescope.readers.catalog.keys import Keys
from queuescope.readers.catalog.pairs import Pairs
from queuescope.readers.catalog.spans import Text
from queuescope.readers.catalog.tabulation import tabulate
from queuescope.readers.catalog.values import Values
from queuescope.readers.records import TABLES

_RECORD = re.compile(r'(?:^|\[)[ \t\u00a0]*\{\s*"[^"\n]+"\s*:', re.MULTILINE)
_CATALOG_KEY = re.compile(
    r'(?i)"(?:(?:lastheardfrom|tasks_waiting|time_when_started)"\s*:|categories"\s*:\s*\[\s*\{|starttime"\s*:\s*"?\d{10}\b)'
)
# In other formats a nested list follows its key on the same line.
_IN_A_CELL = re.compile(r'^[ \t]*[^\s\[{"][^\n]*\[\{"', re.MULTILINE)
_EMPTY = re.compile(r"\s*\[\s*\]\s*")
_OPENING = re.compile(r"\n *\{")
_STRING_WITH_QUOTES = re.compile(r'(?m)^("\w+": ?")(?!.*"\s*:.*",?$)([^\\\n]*".*)(",?)$')


def recognise(head: str) -> bool:
    first = _RECORD.search(head)
    if not first:
        return bool(_EMPTY.fullmatch(head))
    return not _IN_A_CELL.match(head, head.rfind("\n", 0, first.start()) + 1) and bool(_CATALOG_KEY.search(head))


def cut(text: str) -> int:
    opening = _OPENING.search(text)
    return text.rfind(opening[0]) if opening else -1


def _as_jx(text: str) -> str:
    """Mend what the layout of the first record shows to be needed."""
    opening = first[0] if (first := _RECORD.search(text)) else ""
    if "\u00a0" in opening:  # Indented by a browser.
        return re.sub(r"(?m)^[ \u00a0]+", " ", text)
    if '\n"' in opening:  # Catalogs before 5.4 write one pair to a line, and escape nothing in its value.
        return _STRING_WITH_QUOTES.sub(lambda pair: pair[1] + re.sub(r'["\\]', r"\\\g<0>", pair[2]) + pair[3], text)
    return text


def read(batch: Batch) -> Tables:
    text = Text([(doc, _as_jx(piece)) for doc, piece in batch.pieces], {0: batch.first_line})
    objects, members = jx.find_objects(text, text.documents)
    places, is_whole = text.lines[text.line_at(objects.starts)], pl.Series(objects.ends >= 0)
    keys = Keys.at(text, members.keys).respelled(escapes.unescaped)
    pairs = Pairs(members.objects, keys, Values.at(text, members.values, in_json=len(members.objects)))
    updates = places.with_columns(is_first=True, is_sampled=is_whole, clock=pl.lit(None, pl.Int64))
    broken = pl.concat([places.filter(~is_whole), text.lines[text.zeroed]]).unique(maintain_order=True)
    return merge(tabulate(updates, pairs, FORMAT.name), problems(broken, jx.BROKEN))


FORMAT = Format("json", recognise, read, cut, TABLES, version=3)
