"""A record's two-column table after a spreadsheet has saved it, with commas, semicolons or quoted cells."""

import re

import polars as pl

from queuescope.readers.base import Batch, Format, Tables
from queuescope.readers.catalog import rows
from queuescope.readers.records import TABLES

_RULE = r"[,;|\t]"
_FILLER = r'[,;|\t "]'
_TELLING_ROW = re.compile(rf'(?i)\n{_FILLER}*+(?:{rows.TELLING_KEY}[" ]*+{_RULE}[" ]*+-?\d|categories"?{_RULE}"\[\{{)')
_ROW = rf'^{_FILLER}*(?<key>[\w.-]+)[" ]*{_RULE} *(?:"(?<quoted>(?:[^"]|"")*)"|(?<plain>.*?))(?:{_RULE}(?:"")?| )*$'


def recognise(head: str) -> object:
    return _TELLING_ROW.search("\n" + head)


def read(batch: Batch) -> Tables:
    cells = batch.lines().with_columns(pl.col("text").str.extract_groups(_ROW).struct.unnest())
    value = pl.coalesce(pl.col("quoted").str.replace_all('""', '"', literal=True), "plain").str.strip_chars()
    is_header = value.str.contains(r"(?i)^values?$")
    return rows.tabulate(
        batch, cells.select("doc", "line", key=pl.when(~is_header).then("key"), value=value), FORMAT.name
    )


FORMAT = Format("csv", recognise, read, rows.at_blank_line, TABLES, version=2)
