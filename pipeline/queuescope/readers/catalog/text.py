"""The catalog's query.text: `key value` lines, with a blank line after each record."""

import re

from queuescope.readers.base import Batch, Format, Tables
from queuescope.readers.catalog import cells, rows
from queuescope.readers.catalog.spans import Text
from queuescope.readers.records import TABLES

_TELLING_LINE = re.compile(rf'(?im)\n[ \t]*+(?:{rows.TELLING_KEY} ++-?\d+[ \t]*$|categories \[\{{")')


def recognise(head: str) -> object:
    return _TELLING_LINE.search("\n" + head)


def read(batch: Batch) -> Tables:
    text = Text(batch.pieces, {0: batch.first_line})
    keys, values = cells.of_text(text)
    return rows.tabulate(batch, text.lines.with_columns(keys.as_enum(lambda key: key or None)), FORMAT.name, values)


FORMAT = Format("text", recognise, read, rows.at_blank_line, TABLES, version=2)
