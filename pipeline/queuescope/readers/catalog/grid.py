"""Columns from pairs. No value moves until the end: a grid says which pair is in force for each field and record.

    pair  record  key         number           record      0  1  2
    0     0       port        9123             is_first    y  n  n
    1     0       tasks_done  5                port        0  0  0     ->  9123  9123  9123
    2     1       tasks_done  8                tasks_done  1  2  3     ->  5     8     NULL
    3     2       tasks_done  NULL

Each pair is placed in its cell, and an empty cell inherits from its left unless the record `is_first`.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from queuescope.compiled import kernel, unsigned
from queuescope.fields import TYPES
from queuescope.readers.catalog import escapes
from queuescope.readers.catalog.keys import field_of, spellings

Indexes = NDArray[np.int32]
Records = NDArray[np.uint32]

_BLOCK = 64
_ABSENT = -1
_NULL = -(2**63)


class Grid:
    def __init__(self, pairs: pl.DataFrame, is_first: pl.Series) -> None:
        fields = list(map(field_of, spellings(pairs["key"])))
        # The row of `type`, and of each other field that occurs.
        self._rows = {name: row for row, name in enumerate(dict.fromkeys(["type", *filter(None, fields)]))}
        row_of_key = np.array([self._rows[name] if name else _ABSENT for name in fields], np.int32)
        row_of_pair = row_of_key.take(pairs["key"].to_physical().to_numpy())
        self._cells = np.full((len(self._rows), len(is_first)), _ABSENT, np.int32)
        _place(row_of_pair, pairs["record"].to_numpy(writable=True), self._cells)
        if not is_first.all():
            _inherit(self._cells, is_first.to_numpy(writable=True))
        self._pairs, self._numbers = pairs, pairs["number"].fill_null(_NULL).to_numpy()

    def columns(self, fields: Iterable[str], records: pl.Series) -> list[pl.Series]:
        """For these records, a column for each of these fields that occurs."""
        fields = [field for field in fields if field in self._rows]
        integers = [field for field in fields if TYPES[field] == "integer"]
        at = records.to_numpy(writable=True)
        return [*self._integers(integers, at), *(self._other(field, at) for field in fields if field not in integers)]

    def _integers(self, fields: list[str], records: Records) -> Iterator[pl.Series]:
        gathered = np.empty((len(fields), len(records)), np.int64)
        _gather(
            self._cells, np.array([self._rows[field] for field in fields], np.int32), records, self._numbers, gathered
        )
        for column in map(pl.Series, fields, gathered):
            yield column.set(column == _NULL, None) if column.min() == _NULL else column

    def _other(self, field: str, records: Records) -> pl.Series:
        in_force = self._cells[self._rows[field]].take(records)
        # A value is converted once, however long it stays in force.
        changes = np.flatnonzero(np.diff(in_force, prepend=_ABSENT - 1))
        values = _converted(self._pairs, pl.Series(in_force.take(changes)).replace(_ABSENT, None), TYPES[field])
        lengths = np.diff(changes, append=len(in_force))
        return values.gather(np.arange(len(changes), dtype=np.uint32).repeat(lengths)).alias(field)


def _converted(pairs: pl.DataFrame, chosen: pl.Series, type: str) -> pl.Series:
    texts, numbers = pairs["value"].gather(chosen), pairs["number"].gather(chosen)
    if numbers.count():
        texts = texts.fill_null(numbers.cast(pl.String))
    if type == "json":
        return escapes.to_json(texts)
    if type == "real":
        return texts.cast(pl.Float64, strict=False).replace([float("inf"), float("-inf")], None).fill_nan(None)
    if type == "boolean":
        return texts.str.head(1).is_in(["t", "T", "1"])
    return texts


@kernel
def _place(rows: Indexes, records: Records, cells: Indexes) -> None:
    for pair in range(len(rows)):
        # The first of two equal keys wins, as it does in CCTools.
        if rows[pair] != _ABSENT and cells[rows[pair], records[pair]] == _ABSENT:
            cells[rows[pair], records[pair]] = pair


@kernel
def _inherit(cells: Indexes, is_first: NDArray[np.bool_]) -> None:
    for row in range(len(cells)):
        in_force = _ABSENT
        for record in range(len(is_first)):
            if is_first[record] or cells[row, record] != _ABSENT:
                in_force = cells[row, record]
            cells[row, record] = in_force


@kernel
def _gather(
    cells: Indexes, rows: Indexes, records: Records, numbers: NDArray[np.int64], out: NDArray[np.int64]
) -> None:
    # A few records at a time, so that their pairs stay in the processor's cache from one field to the next.
    for block in range(0, len(records), _BLOCK):
        for field in range(len(rows)):
            row = unsigned(rows[field])
            for at in range(unsigned(block), min(block + _BLOCK, len(records))):
                pair = cells[row, records[at]]
                out[field, at] = _NULL if pair == _ABSENT else numbers[unsigned(pair)]
