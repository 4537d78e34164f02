"""A record as a two-column table: `| key | value |` rows, or tab-separated as copied from a browser."""

import re

import polars as pl

from queuescope.fields import CURRENT_NAMES
from queuescope.readers.base import Batch, Format, Tables, merge, problems
from queuescope.readers.catalog import cells, rows
from queuescope.readers.catalog.keys import field_of, renamed, where_key
from queuescope.readers.catalog.spans import SOFT_BREAK, Text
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


def _lines(batch: Batch) -> pl.DataFrame:
    pieces = [(doc, _unescaped(text)) for doc, text in batch.pieces]
    lines = cells.of_table(Text(pieces, {0: batch.first_line}))
    if not lines["value"].drop_nulls().str.contains("||", literal=True).any():
        return lines
    # `cat` glues a file's last row to the next file's first.
    parted = [(doc, _GLUED_ROWS.sub(rf"\1{SOFT_BREAK * 2}\2", text)) for doc, text in pieces]
    return cells.of_table(Text(parted, {0: batch.first_line}))


def _plain_key(cell: str) -> str | None:
    """Without its markup, and with "Tasks done" read as tasks_done."""
    key = cell.strip("*`" + _PADDING)
    joined = key.lower().replace(" ", "_")
    return joined if " " in key and joined in CURRENT_NAMES else key or None


def _with_plain_values(lines: pl.DataFrame) -> pl.DataFrame:
    """Values without empty cells, columns of notes, no-break spaces or a spreadsheet's quotes."""
    if not lines["value"].drop_nulls().str.contains(r'[|\u00a0]|""').any():
        return lines
    text = _value.fill_null(pl.col("number").cast(pl.String))
    # Where every row of a document has more cells, those are notes and not part of the value.
    parts = text.str.strip_chars_start("|" + _PADDING).str.split("|")
    is_filled = _key.is_not_null() & text.str.contains(r"^[|\s]*[^|\s]")
    notes = pl.when(is_filled).then(parts.list.len() - 1).min().over(_doc).fill_null(0)
    kept = parts.list.head((parts.list.len().cast(pl.Int64) - notes).clip(1)).list.join("|")
    # A spreadsheet puts quotes around a cell that holds any, and doubles those inside.
    inside = _value.str.extract(r'^"((?:[^"]*"")+[^"]*)"$').str.replace_all('""', '"').str.strip_chars()
    return (
        lines.with_columns(value=kept.str.strip_chars("|" + _PADDING))
        .with_columns(value=pl.coalesce(inside, _value))
        .with_columns(number=_value.cast(pl.Int64, strict=False))
    )


def _headers(lines: pl.DataFrame, is_ruler: pl.Series) -> pl.Series:
    """The header rows. A converter may have made the first field the header, and that one is kept."""
    is_above_ruler = is_ruler.shift(-1, fill_value=False)
    at = (lines.select(rows.follows_gap()).to_series() | is_above_ruler).arg_true()
    is_titled = lines["value"].gather(at).str.contains(r"(?i)^[*`]*values?[*`]*$")
    return at.filter(is_titled | (is_above_ruler.gather(at) & ~where_key(lines["key"].gather(at), field_of)))


def read(batch: Batch) -> Tables:
    lines = _lines(batch)
    # A table may leave out every closing pipe, but not just one.
    is_cut = lines["pipes"] == cells.OPENING_PIPE
    if is_cut.any():
        is_cut &= lines["doc"].is_in(lines["doc"].filter(lines["pipes"] == cells.BOTH_PIPES).unique().implode())
    is_prose = (lines["pipes"] == cells.NO_PIPES) & ~where_key(lines["key"], _BARE_KEY.fullmatch)
    keys = pl.when(~is_cut & ~is_prose).then(renamed(lines["key"], _plain_key))
    lines = _with_plain_values(lines.with_columns(key=keys))
    is_ruler = where_key(lines["key"], lambda key: key[0] in "-:")
    no_fields = pl.concat([is_ruler.arg_true(), _headers(lines, is_ruler)])
    return merge(
        rows.tabulate(batch, lines.with_columns(lines["key"].scatter(no_fields, None)).drop("pipes"), FORMAT.name),
        problems(lines.filter(is_cut), "table row has no closing |, so it is cut short or wrapped"),
    )


FORMAT = Format("table", recognise, read, cut, TABLES, version=2)
