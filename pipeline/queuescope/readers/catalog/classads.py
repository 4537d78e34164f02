"""ClassAds: old (`key = value` lines) and new (`key=value;` lines between brackets)."""

import re

import polars as pl

from queuescope.readers.base import Batch, Format, Tables, merge, problems
from queuescope.readers.catalog import escapes, rows
from queuescope.readers.records import TABLES

_TELLING_LINE = re.compile(rf'^[ \t]*+{rows.TELLING_KEY} *= *"?-?\d+"?;?[ \t]*$', re.IGNORECASE | re.MULTILINE)
_HAS_A_STRING = re.compile(r'^[ \t]*+(?:type|name|address) *= *"', re.IGNORECASE | re.MULTILINE)
# Old ClassAds put a list or object between quotes without escaping the quotes inside it.
_QUOTED_JSON = r'^"(?:\[[\[{"\]].*|\[[-\d.,]+\]|\{["}].*)"$'

_value = pl.col("value")


def recognise(head: str) -> object:
    return "=" in head and _TELLING_LINE.search(head) and _HAS_A_STRING.search(head)


def cut(text: str) -> int:
    return max(rows.at_blank_line(text), text.rfind("\n[\n"))


def read(batch: Batch) -> Tables:
    cells = pl.col("text").str.extract_groups(r'^\s*(?<key>[^\s="]+)\s*=\s*(?<value>.*?)\s*;?\s*$')
    lines = batch.lines().select("doc", "line", cells.struct.unnest())
    is_cut = _value.str.starts_with('"') & ~_value.str.contains('.+"$')
    cut_short, lines = lines.filter(is_cut), lines.remove(is_cut)
    lines = lines.with_columns(
        quoted=_value.str.starts_with('"') & ~_value.str.contains(_QUOTED_JSON),
        value=pl.when(_value != "null").then(_value.str.strip_prefix('"').str.strip_suffix('"')),
    )
    strings = lines["quoted"].arg_true()
    lines = lines.with_columns(lines["value"].scatter(strings, escapes.unescape(lines["value"].gather(strings))))
    return merge(rows.tabulate(batch, lines, FORMAT.name), problems(cut_short, "value has no closing quote"))


FORMAT = Format("classads", recognise, read, cut, TABLES, version=2)
