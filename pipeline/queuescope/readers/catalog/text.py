"""The catalog's query.text: `key value` lines, with a blank line after each record."""

import re

import polars as pl

from queuescope.readers.base import Batch, Format, Tables
from queuescope.readers.catalog import rows
from queuescope.readers.records import TABLES

_TELLING_LINE = re.compile(rf'(?im)\n[ \t]*+(?:{rows.TELLING_KEY} ++-?\d+[ \t]*$|categories \[\{{")')


def recognise(head: str) -> object:
    return _TELLING_LINE.search("\n" + head)


def read(batch: Batch) -> Tables:
    lines = batch.lines()
    cells = lines["text"].str.strip_chars_start().str.splitn(" ", 2).struct
    value = cells["field_1"].str.strip_chars()
    found = lines.select("doc", "line", key=pl.when(value.is_not_null()).then(cells["field_0"]), value=value)
    return rows.tabulate(found, FORMAT.name)


FORMAT = Format("text", recognise, read, rows.at_blank_line, TABLES)
