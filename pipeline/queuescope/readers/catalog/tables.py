"""A record as a two-column table: `| key | value |` rows, or tab-separated as copied from a browser."""

import re

import polars as pl

from queuescope.fields import CURRENT_NAMES
from queuescope.readers.base import Batch, Format, Tables, merge, problems
from queuescope.readers.catalog import rows
from queuescope.readers.records import TABLES

_PADDING = " \t\u00a0"
_RULE = rf"[*` \u00a0]*+[|\t][|{_PADDING}]*+"
# A long list of categories may come first and fill all that we are shown.
_TELLING_ROW = re.compile(rf'(?i)\n[>|*`{_PADDING}]*+(?:{rows.TELLING_KEY}{_RULE}-?\d|categories{_RULE}\[\{{")')
_FIRST_CELL = re.compile(r"^[| ]*\w+ *[|\t]", re.MULTILINE)

_doc, _key, _text, _value = map(pl.col, ("doc", "key", "text", "value"))


def recognise(head: str) -> object:
    return _TELLING_ROW.search("\n" + head)


def cut(text: str) -> int:
    """At a blank line, or else where the first key comes round again."""
    first = _FIRST_CELL.search(text)
    blank = rows.at_blank_line(text)
    return blank if blank > len(text) // 2 or not first else text.rfind("\n" + first[0])


def _lines(batch: Batch) -> pl.DataFrame:
    """The batch's lines, with Markdown's escapes undone and rows that `cat` has glued together parted."""
    texts = batch.texts()["text"]
    lines = batch.lines()
    if texts.str.contains("\\", literal=True).any():
        is_escaped = _text.str.contains(r"^[|* ]*\w+\\_").any().over(_doc)
        unescaped = _text.str.replace_all(r"\\([[:punct:]])", "$1")
        lines = lines.with_columns(
            text=pl.when(is_escaped).then(unescaped).otherwise(_text.str.replace_all("\\|", "|", literal=True))
        )
    if texts.str.contains("||", literal=True).any():
        parted = _text.str.replace(r"^(\|[^|]+\|.* \|)(\| *\w+ *\|.*\|)$", "$1\n\n$2")
        lines = lines.with_columns(parted.str.split("\n")).explode("text")
    return lines


def _with_outer_pipes(lines: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Bring each row to the shape `|key|value|` and make other lines NULL. Also returns the rows that are cut short."""
    is_closed = _text.str.starts_with("|") & _text.str.ends_with("|")
    is_odd = lines.select(~is_closed).to_series()
    odd = (
        lines.with_row_index()
        .filter(is_odd)
        .with_columns(bare=_text.str.strip_chars_start(">" + _PADDING))
        .with_columns(text=pl.col("bare").str.strip_chars_end(_PADDING))
    )
    is_open = _text.str.starts_with("|") & ~is_closed
    # A table may leave out every closing pipe, but not just one.
    is_cut = is_open & (
        _doc.is_in(lines["doc"].filter(~is_odd).rle().struct["value"].implode()) | is_closed.any().over(_doc)
    )
    odd = odd.with_columns(is_cut=is_cut)
    tidy = (
        pl.when(is_closed)
        .then(_text)
        .when(is_open & ~pl.col("is_cut"))
        .then(_text + "|")
        .when(pl.col("bare").str.contains(r"^[*`]*[\w\\.-]+[*` \u00a0]*[|\t]"))
        .then("|" + pl.col("bare").str.replace(r"[|\t]", "|") + "|")
    )
    return lines.with_columns(lines["text"].scatter(odd["index"], odd.select(tidy).to_series())), odd.filter("is_cut")


def _without_headers(cells: pl.DataFrame) -> pl.DataFrame:
    """Blank the keys of rulers, empty rows and header rows. A converter may have made the first field the header."""
    keys = cells["key"]
    near_gaps = (keys.is_null().shift(fill_value=True) | cells["doc"].ne_missing(cells["doc"].shift())).arg_true()
    is_ruler = keys.str.starts_with("-") | keys.str.starts_with(":")
    suspects = pl.concat([near_gaps, is_ruler.shift(-1).arg_true()])
    is_header = _value.str.contains(r"(?i)^[*`]*values?[*`]*$") | (
        is_ruler.shift(-1).gather(suspects) & ~_key.str.to_lowercase().is_in(list(CURRENT_NAMES))
    )
    headers = cells[suspects].with_columns(at=suspects).filter(is_header)["at"]
    blank = (is_ruler | (keys == "") | cells["value"].is_null()).arg_true()
    return cells.with_columns(keys.scatter(pl.concat([headers, blank]), None))


def _joined_up(keys: pl.Series) -> pl.Series:
    """Read "Tasks done" as tasks_done."""
    at = keys.str.contains(" ", literal=True).arg_true()
    joined = keys.gather(at).str.to_lowercase().str.replace_all(" ", "_", literal=True)
    is_known = joined.is_in(list(CURRENT_NAMES))
    return keys.scatter(at.filter(is_known), joined.filter(is_known))


def _unquoted(values: pl.Series) -> pl.Series:
    """A spreadsheet puts quotes around a cell that holds any, and doubles those inside."""
    at = values.str.starts_with('"').arg_true()
    inside = values.gather(at).str.extract(r'^"((?:[^"]*"")+[^"]*)"$').str.replace_all('""', '"').str.strip_chars()
    return values.scatter(at, inside.fill_null(values.gather(at))) if len(at) else values


def _without_further_columns(docs: pl.Series, values: pl.Series) -> pl.Series:
    """Where every row of a document has more cells, those are columns of notes and not part of the value."""
    if not values.str.contains("|", literal=True).any():
        return values
    cells = _value.str.strip_chars_start("|" + _PADDING).str.split("|")
    further = pl.when(_value.str.contains(r"^[|\s]*[^|\s]")).then(cells.list.len() - 1).min().over(_doc)
    kept = cells.list.head((cells.list.len().cast(pl.Int64) - further.fill_null(0)).clip(1))
    return pl.DataFrame({"doc": docs, "value": values}).select(kept.list.join("|")).to_series()


def read(batch: Batch) -> Tables:
    lines, cut_short = _with_outer_pipes(_lines(batch))
    # Only the first inner pipe parts the cells, so a value may hold more. Those at its ends are empty cells.
    cells = lines["text"].str.strip_prefix("|").str.strip_suffix("|").str.splitn("|", 2).struct
    keys = _joined_up(cells["field_0"].str.strip_chars("*`" + _PADDING))
    values = _unquoted(_without_further_columns(lines["doc"], cells["field_1"]).str.strip_chars("|" + _PADDING))
    found = lines.select("doc", "line", key=keys, value=values)
    return merge(
        rows.tabulate(_without_headers(found), FORMAT.name),
        problems(cut_short, "table row has no closing |, so it is cut short or wrapped"),
    )


FORMAT = Format("table", recognise, read, cut, TABLES)
