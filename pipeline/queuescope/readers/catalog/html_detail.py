"""The catalog's /detail/ page: as served, with nothing closed or escaped, or as a browser saves it again."""

import html
import re

import polars as pl

from queuescope.readers.base import Batch, Format, Tables
from queuescope.readers.catalog import rows
from queuescope.readers.records import TABLES

_TELLING_CELL = re.compile(rf"<b>{rows.TELLING_KEY}</b>\s*(?:</td>\s*)?<td[^>]*>\s*-?\d", re.IGNORECASE)
# A served value is raw text to the end of its line, so `<tr` inside it starts no row.
_ROW_START = r"(?im)(?:^|</tr>|<tbody>|<table[^<>]*>)[ \t]*<tr\b|</tbody>"
_ROW = r"(?is)^[^>]*>\s*<td[^>]*>\s*<b>(?<key>[^<]+)</b>\s*(?<closed></td>)?\s*<td[^>]*>(?<rest>.*)"

_text, _rest = pl.col("text"), pl.col("rest")


def recognise(head: str) -> object:
    return _TELLING_CELL.search(head)


def cut(text: str) -> int:
    return text.rfind("\n<table")


def read(batch: Batch) -> Tables:
    newlines = _text.str.count_matches("\n", literal=True)
    cells = (
        batch.texts()
        .with_row_index("piece")
        .with_columns(_text.str.split(_ROW_START, literal=False))
        .explode("text")
        .select("doc", pl.col("line") + newlines.cum_sum().over("piece") - newlines, _text.str.extract_groups(_ROW))
        .unnest("text")
    )
    served = _rest.str.extract(r"^(.*)").str.replace(r"^<a href=[^>]*>(.*)</a>\s*$", "$1")
    saved = _rest.str.extract(r"(?is)^(.*?)</td>").str.replace_all(r"<[^>]*>", "")
    is_saved = cells["closed"].is_not_null()
    values = cells.select(pl.when(is_saved).then(saved).otherwise(served).str.strip_chars()).to_series()
    escaped = (is_saved & values.str.contains("&", literal=True)).arg_true()
    values.scatter(escaped, pl.Series([html.unescape(value) for value in values.gather(escaped)], dtype=pl.String))
    return rows.tabulate(batch, cells.select("doc", "line", "key", value=values), FORMAT.name)


FORMAT = Format("html", recognise, read, cut, TABLES, version=2)
