"""Key-value pairs, from any catalog format, to one typed row per record.

Pairs are a frame of record, key (an Enum), number, value and quoted. A plain whole number needs no `value`, a pair
with neither removes its field, and `quoted` marks a value that is known to be a string.
Keys that the registry knows become columns (grid.py), and the others one JSON object (extras.py).
"""

import polars as pl

from queuescope.fields import SYSTEMS, TYPES
from queuescope.readers import records
from queuescope.readers.base import Tables, merge, problems
from queuescope.readers.catalog import extras
from queuescope.readers.catalog.grid import Grid
from queuescope.readers.catalog.keys import as_keys, field_of, spellings, where_key

_SERVICE_FIELDS = [name for name in records.SERVICES if name in TYPES] + ["lastheardfrom"]
# 1,234 and 12.0, but not 1.000, which may be a thousand.
_WHOLE_NUMBER = r"^-?(\d+|\d{1,3}([, \u00a0\u202f]\d{3})+)(\.0{0,2}|\.0{4,})?$"


def tabulate(updates: pl.DataFrame, pairs: pl.DataFrame, format: str | pl.Expr) -> Tables:
    """Turn pairs, whose `record` is a row of `updates` (doc, line), into stored tables.

    A history adds three columns. A row that is not `is_first` inherits from the row before it, and rows so joined
    are a chain. A row that is not `is_sampled` only passes its fields on. `clock` is the time in seconds.
    """
    if updates.is_empty():
        return {}
    if "is_first" not in updates:
        updates = updates.with_columns(is_first=True, is_sampled=True, clock=pl.lit(None, pl.Int64))
    updates = updates.with_columns(format=pl.lit(format) if isinstance(format, str) else format)
    pairs, not_numbers = _with_numbers_mended(_with_case_restored(pairs))
    grid = Grid(pairs, updates["is_first"])

    type = grid.columns(["type"], pl.arange(len(updates), dtype=pl.UInt32, eager=True))[0].str.to_lowercase()
    updates = updates.with_columns(type=type, chain=pl.col("is_first").cum_sum())
    is_manager = type.is_in(list(SYSTEMS)).fill_null(False)
    is_service = type.is_not_null() & ~is_manager

    def rows(is_wanted: pl.Series, fields: list[str], others: str) -> pl.DataFrame:
        """The wanted updates, with a column for each of `fields` and their other pairs as JSON in one more."""
        wanted = (is_wanted & updates["is_sampled"]).arg_true()
        if wanted.is_empty():
            return pl.DataFrame()
        is_loose = where_key(pairs["key"], lambda key: field_of(key) not in fields)
        loose = pairs.filter(is_loose & _shares_a_chain(updates, is_wanted).gather(pairs["record"]))
        columns = grid.columns((name for name in fields if name != "type"), wanted)
        return updates[wanted].hstack([*columns, extras.as_json(updates["is_first"], loose, wanted).alias(others)])

    return merge(
        records.finish_managers(rows(is_manager, list(TYPES), "extra")),
        records.finish_services(rows(is_service, _SERVICE_FIELDS, "fields")),
        problems(updates.filter("is_sampled", type.is_null()), "record has no `type` field, so it may be incomplete"),
        _report_not_numbers(updates, is_manager, not_numbers),
    )


def _with_case_restored(pairs: pl.DataFrame) -> pl.DataFrame:
    """Where a record's known keys have changed their case, its unknown ones have too."""

    def is_recased(key: str) -> bool:
        return key != key.lower() and field_of(key) is not None

    if not any(map(is_recased, spellings(pairs["key"]))):
        return pairs
    key = pl.col("key").cast(pl.String)
    in_recased_record = pl.col("record").is_in(pairs["record"].filter(where_key(pairs["key"], is_recased)).implode())
    keys = pairs.select(pl.when(in_recased_record).then(key.str.to_lowercase()).otherwise(key)).to_series()
    return pairs.with_columns(key=as_keys(keys))


def _with_numbers_mended(pairs: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Accept other spellings of a number in integer fields. Also returns the pairs that hold no number at all."""
    at = pairs["number"].is_null().arg_true()
    at = at.filter(where_key(pairs["key"].gather(at), lambda key: TYPES.get(field_of(key) or "") == "integer"))
    texts = pairs["value"].gather(at).str.strip_chars(' "')
    digits = pl.when(texts.str.contains(_WHOLE_NUMBER)).then(texts.str.replace_all(r"\..*|[^\d-]", ""))
    numbers = pl.select(digits.cast(pl.Int64, strict=False)).to_series()
    if numbers.count():
        pairs = pairs.with_columns(pairs["number"].scatter(at, numbers))
    return pairs, pairs[at.filter(numbers.is_null() & (texts != ""))]


def _shares_a_chain(updates: pl.DataFrame, is_wanted: pl.Series) -> pl.Series:
    """Which updates a wanted one may inherit from."""
    return updates["chain"].is_in(updates["chain"].filter(is_wanted).unique().implode())


def _report_not_numbers(updates: pl.DataFrame, is_manager: pl.Series, pairs: pl.DataFrame) -> Tables:
    if pairs.is_empty():
        return {}
    pairs = pairs.filter(_shares_a_chain(updates, is_manager).gather(pairs["record"]))
    rows = updates[pairs["record"]].select("doc", "line").hstack(pairs.select("key", "value"))
    return problems(rows, pl.format("{} is not a whole number: {}", "key", pl.col("value").str.head(40)))
