"""Catalog records as JSON objects: in an array, one to a line, indented, or in `deltadb_query --json` documents."""

import re

import polars as pl

from queuescope.readers.base import Batch, Format, Tables, merge, problems
from queuescope.readers.catalog import jx, pairs
from queuescope.readers.records import TABLES

_RECORD = re.compile(r'(?:^|\[)[ \t]*\{\s*"[^"\n]+"\s*:', re.MULTILINE)
_CATALOG_KEY = re.compile(
    r'"(?:lastheardfrom|starttime|tasks_waiting|time_when_started|categories)"\s*:', re.IGNORECASE
)
# In other formats a nested list follows its key on the same line.
_IN_A_CELL = re.compile(r'^[ \t]*[^\s\[{"][^\n]*\[\{"', re.MULTILINE)
_EMPTY = re.compile(r"\s*\[\s*\]\s*")
_OPENING = re.compile(r"\n *\{")

BROKEN = f"JSON record is cut short, malformed or nested more than {jx.MAX_NESTING} deep"


def recognise(head: str) -> bool:
    first = _RECORD.search(head)
    if not first:
        return bool(_EMPTY.fullmatch(head))
    return not _IN_A_CELL.match(head, head.rfind("\n", 0, first.start()) + 1) and bool(_CATALOG_KEY.search(head))


def cut(text: str) -> int:
    opening = _OPENING.search(text)
    return text.rfind(opening[0]) if opening else -1


def _with_quotes_escaped(lines: pl.DataFrame) -> pl.DataFrame:
    """Catalogs before 5.4 write one pair to a line, and escape nothing in its value."""
    pair = lines["text"].str.extract_groups(r'^("\w+": ?")([^\\]*".*)(",?)$').struct
    key, value, end = pair[0], pair[1], pair[2]
    escaped = key + value.str.replace_all(r'["\\]', r"\$0") + end
    return lines.with_columns(text=pl.when(~value.str.contains(r'"\s*:')).then(escaped).otherwise("text"))


def _objects(lines: pl.DataFrame) -> pl.DataFrame:
    """One row per object, and one with a NULL text for each stretch that has keys but no whole object."""
    doc, text = pl.col("doc"), pl.col("text")
    is_one_line = text.str.starts_with('{"') & (text.str.ends_with("}") | text.str.ends_with("},"))
    # A bracket in the first column starts afresh, so that damage before it costs nothing after it.
    starts = text.str.head(1).is_in(["{", "["]) | is_one_line.shift() | doc.ne_missing(doc.shift())
    lines = lines.with_columns(block=starts.fill_null(True).cum_sum(), is_one_line=is_one_line)
    blocks = (
        _with_quotes_escaped(lines.filter(~pl.col("is_one_line")))
        .group_by("block", maintain_order=True)
        .agg(doc.first(), pl.col("line").first(), text.str.join("\n"))
        .filter(text.str.contains(r'"\s*:'))
    )
    objects = lines.filter("is_one_line").select(doc, "line", text.str.strip_suffix(","))
    if blocks.is_empty():
        return objects
    found = jx.find_objects(blocks.drop("block"))
    remains = found.filter(pl.col("lead").str.contains(r'\{\s*"[^"]*"\s*:')).with_columns(text=pl.lit("{"))
    return pl.concat([objects, found.drop_nulls("text").drop("lead"), remains.drop("lead")])


def read(batch: Batch) -> Tables:
    objects = _objects(batch.lines()).with_row_index("record")
    found, is_whole = jx.split_pairs(objects["text"], objects["record"])
    updates = objects.select("doc", "line", is_first=True, is_sampled=is_whole, clock=pl.lit(None, pl.Int64))
    return merge(pairs.tabulate(updates, found, FORMAT.name), problems(objects.filter(~is_whole), BROKEN))


FORMAT = Format("json", recognise, read, cut, TABLES)
