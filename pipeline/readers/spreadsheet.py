"""A record's two-column table after a spreadsheet has saved it, with commas or semicolons."""

import re

import polars as pl

from pipeline.readers import rows
from pipeline.readers.base import Batch, Format, Tables

_TELLING_ROW = re.compile(rf'(?i)\n[,; "]*+(?:{rows.TELLING_KEY}[" ]*+[,;][" ]*+-?\d|categories"?[,;]"\[\{{)')
_ROW = r'^[,; "]*(?<key>[\w.-]+)[" ]*[,;] *(?:"(?<quoted>(?:[^"]|"")*)"|(?<plain>.*?))[,; ]*$'


def recognise(head: str) -> object:
    return _TELLING_ROW.search("\n" + head)


def read(batch: Batch) -> Tables:
    cells = batch.lines().with_columns(pl.col("text").str.extract_groups(_ROW).struct.unnest())
    value = pl.coalesce(pl.col("quoted").str.replace_all('""', '"', literal=True), "plain").str.strip_chars()
    is_header = value.str.contains(r"(?i)^values?$")
    return rows.tabulate(cells.select("doc", "line", key=pl.when(~is_header).then("key"), value=value), FORMAT.name)


FORMAT = Format("csv", recognise, read, rows.at_blank_line)
