"""What the formats with one field to a row share: telling rows from page text, and one record from the next."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import polars as pl

from queuescope.fields import CURRENT_NAMES
from queuescope.readers.base import ZEROED, Batch, Tables, merge, problems
from queuescope.readers.catalog import tabulation
from queuescope.readers.catalog.keys import Keys, as_enum, where_key
from queuescope.readers.catalog.pairs import NO_RECORD, Pairs
from queuescope.readers.catalog.values import Values

# Every kind of catalog record has one of these, and its value is a number.
TELLING_KEY = r"(?:lastheardfrom|starttime|port|tasks\\?_waiting)"

_SPELLED_LIKE_A_KEY = r"^(?:[a-z][a-z0-9.-]*|[A-Z][A-Z0-9]+|\w*_\w*)$"
_KNOWN = list(CURRENT_NAMES)

_doc, _key = pl.col("doc"), pl.col("key")


def at_blank_line(text: str) -> int:
    return text.rfind("\n\n")


def follows_gap() -> pl.Expr:
    return _key.is_null().shift(fill_value=True) | _doc.ne_missing(_doc.shift())


def _without_page_text(rows: pl.DataFrame) -> pl.DataFrame:
    """Drop titles and footers that happen to have the shape of a row."""
    gaps = rows["follows_gap"]
    edges = (gaps | gaps.shift(-1, fill_value=True)).arg_true()
    odd = edges.filter(~rows["key"].gather(edges).cast(pl.String).is_in(_KNOWN))
    if odd.is_empty():
        return rows
    lower = _key.str.to_lowercase()
    # "Project notes" is a title only where the document has a `project` as well.
    is_anchor = _key.is_in(_KNOWN) | (lower.is_in(_KNOWN) & ~(_key == lower).any().over(_doc, lower))
    is_inside = (pl.col("is_anchor").cum_max() & pl.col("is_anchor").cum_max(reverse=True)).over("stretch")
    page_text = (
        rows.with_row_index()
        .with_columns(stretch=gaps.cum_sum())
        .filter(_doc.is_in(rows["doc"].gather(odd).implode()))
        .with_columns(_key.cast(pl.String))
        .with_columns(is_anchor=is_anchor)
        .filter(~is_inside, ~_key.str.contains(_SPELLED_LIKE_A_KEY))
    )
    rows = rows.with_columns(rows["key"].scatter(page_text["index"], None))
    return rows.with_columns(follows_gap=pl.col("follows_gap") | follows_gap()).drop_nulls("key")


def _reopenings(rows: pl.DataFrame) -> pl.Series:
    """Rows that begin a document, or that follow a gap with the same two keys as began it."""
    at = rows["follows_gap"].arg_true()
    opening = pl.format("{} {}", _key, "second")
    after_gaps = rows[at].with_columns(at=at, second=rows["key"].gather((at + 1).clip(0, len(rows) - 1)))
    return after_gaps.filter(opening == opening.first().over(_doc))["at"]


def _starts_between_types(rows: pl.DataFrame) -> Iterator[int]:
    """Each record has one `type`. The next begins at the gap nearest the first repeated key, or else at that key."""
    # Managers write `project` and `type` last, so where a stretch ends that way its other records do too.
    is_ending = pl.col("is_type") & (_key.shift() == "project")
    columns = (
        rows.with_row_index()
        .with_columns(_key.cast(pl.String))
        .select(
            "follows_gap",
            "stretch",
            seen_at=pl.col("index").cast(pl.Int64).shift(fill_value=-1).over(_key.str.to_lowercase()),
            ends=is_ending & is_ending.last().over("stretch"),
        )
    )
    gaps, stretches, seen_at, ends = (column.to_list() for column in columns)
    start = 0
    for this, following in pairwise(rows["is_type"].arg_true()):
        between = range(this + 1, following + 1)
        if stretches[this] != stretches[following]:
            start = next(row for row in between if stretches[row] != stretches[this])
            continue
        repeat = this + 1 if ends[this] else next((row for row in between if seen_at[row] >= start), following)
        start = min(((abs(row - repeat), row) for row in between if gaps[row]), default=(0, repeat))[1]
        yield start


def _record_starts(rows: pl.DataFrame) -> pl.Series:
    """A blank line alone proves nothing, since people add and remove them; nor does a repeated key, as foremen show."""
    reopenings, is_type = _reopenings(rows), where_key(rows["key"], lambda key: key.lower() == "type")
    starts = pl.repeat(False, len(rows), eager=True).scatter(reopenings, True)
    holders = reopenings.search_sorted(is_type.arg_true(), side="right")
    crowded = holders.filter(holders.is_duplicated())
    if crowded.is_empty():
        return starts
    rows = rows.with_columns(is_type=is_type, stretch=starts.cum_sum())
    at = rows["stretch"].is_in(crowded.implode()).arg_true()
    return starts.scatter(at.gather(list(_starts_between_types(rows[at]))), True)


def _zeroed(batch: Batch) -> pl.DataFrame:
    """The lines that hold zero bytes, as a crash or a failing disk leaves them."""
    if not any("\0" in text for _, text in batch.pieces):
        return pl.DataFrame(schema={"doc": pl.UInt32, "line": pl.Int64})
    return batch.lines().filter(pl.col("text").str.contains("\0", literal=True)).drop("text")


def _is_beside(rows: pl.DataFrame, lines: pl.DataFrame) -> pl.Series:
    """Whether each row is the last before one of these lines, or the first after it."""
    rows = rows.select("doc", "line").with_row_index()
    beside = (
        lines.join_asof(rows, on="line", by="doc", strategy=side, check_sortedness=False)["index"].drop_nulls()
        for side in ("backward", "forward")
    )
    return rows["index"].is_in(pl.concat(beside).implode())


def tabulate(batch: Batch, lines: pl.DataFrame, format: str, values: Values | None = None) -> Tables:
    """Store lines of doc, line and key. One with a NULL key is a gap. With no `values`, the lines hold them too."""
    if values is None:
        lines, values = lines.with_columns(as_enum(lines["key"])), Values.of(lines)
    zeroed = _zeroed(batch)
    damage = problems(zeroed, f"{ZEROED}; the records beside it are skipped")
    rows = lines.select("doc", "line", "key", follows_gap=follows_gap()).with_row_index("pair")
    rows = _without_page_text(rows.drop_nulls("key").rechunk())
    if rows.is_empty():
        return damage
    starts = _record_starts(rows)
    if len(zeroed):
        # The zeros may hide the end of one record and the start of another, which would then be read as one.
        numbers = starts.cum_sum()
        is_sound = ~numbers.is_in(numbers.filter(_is_beside(rows, zeroed)).implode())
        starts, rows = starts.filter(is_sound), rows.filter(is_sound)
    sizes = np.diff(starts.arg_true().to_numpy(), append=len(starts))
    records = np.full(len(lines), NO_RECORD, np.int32)
    records[rows["pair"].to_numpy()] = np.arange(len(sizes), dtype=np.int32).repeat(sizes)
    pairs = Pairs(records, Keys.of(lines["key"]), values)
    return merge(tabulation.tabulate(rows[["doc", "line"]].filter(starts), pairs, format), damage)
