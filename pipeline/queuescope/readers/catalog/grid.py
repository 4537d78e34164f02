"""Columns from pairs. No value moves until the end: a grid says which pair is in force for each field and record.

    pair  record  key         number           record      0  1  2
    0     0       port        9123             is_first    y  n  n
    1     0       tasks_done  5                port        0  0  0     ->  9123  9123  9123
    2     1       tasks_done  8                tasks_done  1  2  3     ->  5     8     NULL
    3     2       tasks_done  NULL

Each pair is placed in its cell, and an empty cell inherits from its left unless the record `is_first`.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from queuescope.compiled import kernel
from queuescope.fields import TYPES
from queuescope.readers.catalog import escapes
from queuescope.readers.catalog.keys import field_of, spellings

Indexes = NDArray[np.int32]

_ABSENT = -1
_NULL = -(2**63)


class Grid:
    def __init__(self, pairs: pl.DataFrame, is_first: pl.Series) -> None:
        fields = list(map(field_of, spellings(pairs["key"])))
        # The row of `type`, and of each other field that occurs.
        self.rows = {name: row for row, name in enumerate(dict.fromkeys(["type", *filter(None, fields)]))}
        row_of_key = np.array([self.rows[name] if name else _ABSENT for name in fields], np.int32)
        row_of_pair = row_of_key.take(pairs["key"].to_physical().to_numpy())
        self._cells = np.full((len(self.rows), len(is_first)), _ABSENT, np.int32)
        _place(row_of_pair, pairs["record"].to_numpy(writable=True), self._cells)
        if not is_first.all():
            _inherit(self._cells, is_first.to_numpy(writable=True))
        self._pairs = pairs
        # With one more at the end, where _ABSENT points.
        self._numbers = pairs["number"].fill_null(_NULL).append(pl.Series([_NULL])).to_numpy()

    def column(self, field: str, records: NDArray[np.integer]) -> pl.Series:
        in_force = self._cells[self.rows[field]].take(records)
        if TYPES[field] == "integer":
            column = pl.Series(field, self._numbers.take(in_force))
            return column.set(column == _NULL, None) if column.min() == _NULL else column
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
def _place(rows: Indexes, records: NDArray[np.uint32], cells: Indexes) -> None:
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
