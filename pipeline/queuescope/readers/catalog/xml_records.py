"""The catalog's query.xml. Neither generation escapes `&` or `<`, so an XML parser would refuse real files."""

import re
from dataclasses import replace

import polars as pl

from queuescope.readers.base import Batch, Format, Tables, merge
from queuescope.readers.catalog import json_records, rows
from queuescope.readers.records import TABLES

_CATALOG = re.compile(r"<catalog>\s*(?:<object>\s*<pair>|</catalog>|<item>)")

# From 5.4 the XML is JSON under other punctuation. Newlines are kept, for line numbers; \x1f is a comma to be.
_AS_JSON = (
    (r'["\\]', r"\$0"),
    (r"<(?:value|item)>(\s*)<object>(\s*(?:<pair>|</object>))", " {$1$2"),
    (r"<(?:value|item)>(\s*)<array>(\s*(?:<item>|</array>| \{))", " [$1$2"),
    (r"</object>(\s*)(?:</value>(\s*)</pair>|</item>)", "\x1e}$1$2\x1f"),
    (r"</array>(\s*)(?:</value>(\s*)</pair>|</item>)", "\x1e]$1$2\x1f"),
    (r"<pair>(\s*)<key>(.*?)</key>", '$1"$2":'),
    (r"<value>(.*?)</value>(\s*)</pair>|<item>(.*?)</item>", '"$1$3"\x1f$2'),
    (r'"(-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false)"\x1f', "$1\x1f"),
    (r"(?m)^[ \t]*<object>", "{"),
    (r"(?m)</object>[ \t]*$", "\x1e}"),
    (r"\x1f?(\s*)\x1e", "$1"),
    (r"\x1f", ","),
)


def recognise(head: str) -> object:
    return _CATALOG.search(head) and ("<item>" not in head or "<pair>" in head or "<lastheardfrom>" in head)


def cut(text: str) -> int:
    return text.rfind("\n<object>" if "<pair>" in text else "\n<item>")


def _read_pairs(batch: Batch) -> Tables:
    texts = batch.texts()
    for pattern, replacement in _AS_JSON:
        texts = texts.with_columns(pl.col("text").str.replace_all(pattern, replacement))
    tables = json_records.read(replace(batch, pieces=texts.drop("line").rows()))
    return {
        name: found.with_columns(format=pl.lit(FORMAT.name)) if "format" in found else found
        for name, found in tables.items()
    }


def _read_elements(batch: Batch) -> Tables:
    """Before 5.4: one element per field, on a line of its own."""
    cells = pl.col("text").str.extract_groups(r"^\s*<(?<key>[^\s<>/]+)>(?<value>.*)</[^<>]+>\s*$")
    return rows.tabulate(batch, batch.lines().select("doc", "line", cells.struct.unnest()), FORMAT.name)


def read(batch: Batch) -> Tables:
    newer = {doc for doc, text in batch.pieces if "<pair>" in text}
    parts = (
        (_read_pairs, [piece for piece in batch.pieces if piece[0] in newer]),
        (_read_elements, [piece for piece in batch.pieces if piece[0] not in newer]),
    )
    return merge(*(reader(replace(batch, pieces=pieces)) for reader, pieces in parts if pieces))


FORMAT = Format("xml", recognise, read, cut, TABLES, version=2)
