"""Key-value pairs, from any catalog format, to one typed row per record.

Pairs are a frame of record, key (an Enum), number, value and quoted. A plain whole number needs no `value`, a pair
with neither removes its field, and `quoted` marks a value that is known to be a string.

No value moves until the end. A grid says which pair is in force for each field and record, and a column is those pairs:

    pair  record  key         number              record      0  1  2
    0     0       port        9123                is_first    y  n  n
    1     0       tasks_done  5                   port        0  0  0     ->  9123  9123  9123
    2     1       tasks_done  8                   tasks_done  1  2  3     ->  5     8     NULL
    3     2       tasks_done  NULL
"""

from collections.abc import Callable, Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from queuescope.compiled import expect, kernel
from queuescope.fields import CURRENT_NAMES, FIELDS, SYSTEMS
from queuescope.readers import records
from queuescope.readers.base import Tables, merge, problems
from queuescope.readers.catalog import escapes, extras

Indexes = NDArray[np.int32]

_ABSENT = -1
_NULL = -(2**63)
_TYPES = {field.name: field.type for field in FIELDS}
_SERVICE_FIELDS = [name for name in records.SERVICES if name in _TYPES] + ["lastheardfrom"]
# 1,234 and 12.0, but not 1.000, which may be a thousand.
_WHOLE_NUMBER = r"^-?(\d+|\d{1,3}([, \u00a0\u202f]\d{3})+)(\.0{0,2}|\.0{4,})?$"


def as_keys(strings: pl.Series) -> pl.Series:
    """For pairs that were not split by a scanner, which gives its keys as an Enum already."""
    expect(len(strings))
    return strings.cast(pl.Enum(strings.drop_nulls().unique(maintain_order=True)))


def spellings(keys: pl.Series) -> list[str]:
    assert isinstance(keys.dtype, pl.Enum)
    return keys.dtype.categories.to_list()


def renamed(keys: pl.Series, rename: Callable[[str], str | None]) -> pl.Series:
    """`rename` is called once for each distinct key."""
    old = spellings(keys)
    new = list(map(rename, old))
    return keys if new == old else as_keys(pl.Series(keys.name, new, pl.String)).gather(keys.to_physical())


def where_key(keys: pl.Series, test: Callable[[str], object]) -> pl.Series:
    """`test` is called once for each distinct key. A NULL key does not pass."""
    passes = np.array([bool(test(key)) for key in spellings(keys)] or [False])
    return pl.Series(passes.take(keys.to_physical().fill_null(0).to_numpy())) & keys.is_not_null()


def field_of(key: str) -> str | None:
    return CURRENT_NAMES.get(key.lower())


def tabulate(updates: pl.DataFrame, pairs: pl.DataFrame, format: str | pl.Expr) -> Tables:
    """Turn pairs, whose `record` is a row of `updates` (doc, line), into stored tables.

    A history adds three columns. A row that is not `is_first` inherits from the row before it. A row that is not
    `is_sampled` only passes its fields on. `clock` is the time in seconds.
    """
    if updates.is_empty():
        return {}
    if "is_first" not in updates:
        updates = updates.with_columns(is_first=True, is_sampled=True, clock=pl.lit(None, pl.Int64))
    updates = updates.with_columns(format=pl.lit(format) if isinstance(format, str) else format)
    pairs, not_numbers = _with_numbers_mended(_with_case_restored(pairs))
    grid = _grid(updates["is_first"], pairs)
    # One more at the end, where _ABSENT points.
    numbers = pairs["number"].fill_null(_NULL).append(pl.Series([_NULL])).to_numpy()

    type = _other_column("type", grid["type"], pairs).str.to_lowercase()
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
        at = wanted.to_numpy()
        in_force = {name: grid[name].take(at) for name in fields if name in grid and name != "type"}
        rest = extras.as_json(updates["is_first"], loose, wanted).alias(others)
        return updates[wanted].hstack([*_columns(in_force, pairs, numbers), rest])

    return merge(
        records.finish_managers(rows(is_manager, list(_TYPES), "extra")),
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
    at = at.filter(where_key(pairs["key"].gather(at), lambda key: _TYPES.get(field_of(key) or "") == "integer"))
    texts = pairs["value"].gather(at).str.strip_chars(' "')
    digits = pl.when(texts.str.contains(_WHOLE_NUMBER)).then(texts.str.replace_all(r"\..*|[^\d-]", ""))
    numbers = pl.select(digits.cast(pl.Int64, strict=False)).to_series()
    if numbers.count():
        pairs = pairs.with_columns(pairs["number"].scatter(at, numbers))
    return pairs, pairs[at.filter(numbers.is_null() & (texts != ""))]


def _grid(is_first: pl.Series, pairs: pl.DataFrame) -> dict[str, Indexes]:
    """For `type` and each other field that occurs, the pair that is in force at each record."""
    fields = list(map(field_of, spellings(pairs["key"])))
    rows = {name: row for row, name in enumerate(dict.fromkeys(["type", *filter(None, fields)]))}
    row_of_key = np.array([rows[name] if name else -1 for name in fields], np.int32)
    grid = np.full((len(rows), len(is_first)), _ABSENT, np.int32)
    keys = pairs["key"].to_physical().to_numpy()
    _place(row_of_key.take(keys), pairs["record"].to_numpy(writable=True), grid)
    if not is_first.all():
        _inherit(grid, is_first.to_numpy(writable=True))
    return dict(zip(rows, grid, strict=True))


@kernel
def _place(rows: Indexes, records: NDArray[np.uint32], grid: Indexes) -> None:
    for pair in range(len(rows)):
        # The first of two equal keys wins, as it does in CCTools.
        if rows[pair] >= 0 and grid[rows[pair], records[pair]] == _ABSENT:
            grid[rows[pair], records[pair]] = pair


@kernel
def _inherit(grid: Indexes, is_first: NDArray[np.bool_]) -> None:
    for row in range(len(grid)):
        in_force = _ABSENT
        for record in range(len(is_first)):
            if is_first[record] or grid[row, record] != _ABSENT:
                in_force = grid[row, record]
            grid[row, record] = in_force


def _columns(in_force: dict[str, Indexes], pairs: pl.DataFrame, numbers: NDArray[np.int64]) -> Iterator[pl.Series]:
    for name, places in in_force.items():
        if _TYPES[name] == "integer":
            column = pl.Series(name, numbers.take(places))
            yield column.set(column == _NULL, None) if column.min() == _NULL else column
        else:
            yield _other_column(name, places, pairs)


def _other_column(name: str, in_force: Indexes, pairs: pl.DataFrame) -> pl.Series:
    """A value is converted once, however long it stays in force."""
    changes = np.flatnonzero(np.diff(in_force, prepend=_ABSENT - 1))
    places = pl.Series(in_force.take(changes)).replace(_ABSENT, None)
    values, numbers = pairs["value"].gather(places), pairs["number"].gather(places)
    if numbers.count():
        values = values.fill_null(numbers.cast(pl.String))
    if _TYPES[name] == "json":
        values = escapes.to_json(values)
    elif _TYPES[name] == "real":
        values = values.cast(pl.Float64, strict=False).replace([float("inf"), float("-inf")], None).fill_nan(None)
    elif _TYPES[name] == "boolean":
        values = values.str.head(1).is_in(["t", "T", "1"])
    lengths = np.diff(changes, append=len(in_force))
    return values.gather(np.arange(len(changes), dtype=np.uint32).repeat(lengths)).alias(name)


def _shares_a_chain(updates: pl.DataFrame, is_wanted: pl.Series) -> pl.Series:
    """Which updates a wanted one may inherit from."""
    return updates["chain"].is_in(updates["chain"].filter(is_wanted).unique().implode())


def _report_not_numbers(updates: pl.DataFrame, is_manager: pl.Series, pairs: pl.DataFrame) -> Tables:
    if pairs.is_empty():
        return {}
    pairs = pairs.filter(_shares_a_chain(updates, is_manager).gather(pairs["record"]))
    rows = updates[pairs["record"]].select("doc", "line").hstack(pairs.select("key", "value"))
    return problems(rows, pl.format("{} is not a whole number: {}", "key", pl.col("value").str.head(40)))
