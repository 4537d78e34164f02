"""A record as a two-column table: `| key | value |` rows, or tab-separated as copied from a browser."""

import re

import numpy as np
import polars as pl

from queuescope.fields import CURRENT_NAMES
from queuescope.readers.base import Batch, Format, Tables, merge, problems
from queuescope.readers.catalog import cells, rows
from queuescope.readers.catalog.keys import Keys, field_of, where_key
from queuescope.readers.catalog.spans import SOFT_BREAK, Text
from queuescope.readers.catalog.values import NOT_A_NUMBER, Values
from queuescope.readers.records import TABLES

_PADDING = " \t\u00a0"
_RULE = rf"[*` \u00a0]*+[|\t][|{_PADDING}]*+"
# A long list of categories may come first and fill all that we are shown.
_TELLING_ROW = re.compile(rf'(?i)\n[>|*`{_PADDING}]*+(?:{rows.TELLING_KEY}{_RULE}-?\d|categories{_RULE}\[\{{")')
_FIRST_CELL = re.compile(r"^[| ]*\w+ *[|\t]", re.MULTILINE)
_BARE_KEY = re.compile(r"[*`]*[\w\\.-]+[*` \u00a0]*")
_ESCAPED_KEY = re.compile(r"(?m)^[|* ]*\w+\\_")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_GLUED_ROWS = re.compile(r"(?m)^(\|[^|\n]+\|.* \|)(\| *\w+ *\|.*\|)$")

_doc, _key, _value = map(pl.col, ("doc", "key", "value"))


def recognise(head: str) -> object:
    return _TELLING_ROW.search("\n" + head)


def cut(text: str) -> int:
    """At a blank line, or else where the first key comes round again."""
    first = _FIRST_CELL.search(text)
    blank = rows.at_blank_line(text)
    return blank if blank > len(text) // 2 or not first else text.rfind("\n" + first[0])


def _unescaped(text: str) -> str:
    """Undo Markdown's escapes."""
    if "\\" not in text:
        return text
    return _ESCAPE.sub(r"\1", text) if _ESCAPED_KEY.search(text) else text.replace("\\|", "|")


def _lines(batch: Batch) -> tuple[pl.DataFrame, Keys, Values, pl.Series]:
    """Doc, line and pipes of each line; its key and value; and the values that are no numbers."""

    def split(pieces: list[tuple[int, str]]) -> tuple[pl.DataFrame, Keys, Values, pl.Series]:
        text = Text(pieces, {0: batch.first_line})
        keys, values, pipes = cells.of_table(text)
        words = values.texts(np.flatnonzero(values.numbers == NOT_A_NUMBER))["value"]
        return text.lines.with_columns(pipes=pipes), keys, values, words

    pieces = [(doc, _unescaped(text)) for doc, text in batch.pieces]
    found = split(pieces)
    if not found[-1].str.contains("||", literal=True).any():
        return found
    # `cat` glues a file's last row to the next file's first.
    return split([(doc, _GLUED_ROWS.sub(rf"\1{SOFT_BREAK * 2}\2", text)) for doc, text in pieces])


def _plain_key(cell: str) -> str | None:
    """Without its markup, and with "Tasks done" read as tasks_done."""
    key = cell.strip("*`" + _PADDING)
    joined = key.lower().replace(" ", "_")
    return joined if " " in key and joined in CURRENT_NAMES else key or None


def _plain_values(lines: pl.DataFrame, values: Values) -> Values:
    """Without empty cells, columns of notes, no-break spaces or a spreadsheet's quotes."""
    # Where every row of a document has more cells, those are notes and not part of the value.
    parts = _value.str.strip_chars_start("|" + _PADDING).str.split("|")
    is_filled = _key.is_not_null() & _value.str.contains(r"^[|\s]*[^|\s]")
    notes = pl.when(is_filled).then(parts.list.len() - 1).min().over(_doc).fill_null(0)
    kept = parts.list.head((parts.list.len().cast(pl.Int64) - notes).clip(1)).list.join("|")
    # A spreadsheet puts quotes around a cell that holds any, and doubles those inside.
    inside = _value.str.extract(r'^"((?:[^"]*"")+[^"]*)"$').str.replace_all('""', '"').str.strip_chars()
    lines = lines.hstack(values.texts(np.arange(len(lines)))).with_columns(value=kept.str.strip_chars("|" + _PADDING))
    return Values.of(lines.select(value=pl.coalesce(inside, _value)))


def _headers(lines: pl.DataFrame, values: Values, is_ruler: pl.Series) -> pl.Series:
    """The header rows. A converter may have made the first field the header, and that one is kept."""
    is_above_ruler = is_ruler.shift(-1, fill_value=False)
    at = (lines.select(rows.follows_gap()).to_series() | is_above_ruler).arg_true()
    is_titled = values.texts(at.to_numpy())["value"].str.contains(r"(?i)^[*`]*values?[*`]*$")
    return at.filter(is_titled | (is_above_ruler.gather(at) & ~where_key(lines["key"].gather(at), field_of)))


def read(batch: Batch) -> Tables:
    lines, keys, values, words = _lines(batch)
    # A table may leave out every closing pipe, but not just one.
    is_cut = lines["pipes"] == cells.OPENING_PIPE
    if is_cut.any():
        is_cut &= lines["doc"].is_in(lines["doc"].filter(lines["pipes"] == cells.BOTH_PIPES).unique().implode())
    is_prose = (lines["pipes"] == cells.NO_PIPES) & ~pl.Series(keys.where(_BARE_KEY.fullmatch))
    lines = lines.with_columns(key=pl.when(~is_cut & ~is_prose).then(keys.as_enum(_plain_key)))
    if words.str.contains(r'[|\u00a0]|""').any():
        values = _plain_values(lines, values)
    is_ruler = where_key(lines["key"], lambda key: key[0] in "-:")
    no_fields = pl.concat([is_ruler.arg_true(), _headers(lines, values, is_ruler)])
    return merge(
        rows.tabulate(batch, lines.with_columns(lines["key"].scatter(no_fields, None)), FORMAT.name, values),
        problems(lines.filter(is_cut), "table row has no closing |, so it is cut short or wrapped"),
    )


FORMAT = Format("table", recognise, read, cut, TABLES, version=2)
