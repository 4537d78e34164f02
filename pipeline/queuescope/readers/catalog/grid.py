"""Columns from pairs. One pass over the records keeps what is in force for each field, and copies it into a grid.

    pair  record  key         value            record      0     1     2
    0     0       port        9123             is_first    y     n     n
    1     0       owner       ada              port        9123  9123  9123
    2     0       tasks_done  5                tasks_done  5     8     NULL
    3     1       tasks_done  8                owner       1     1     1     ->  ada  ada  ada
    4     2       tasks_done  NULL

The cells of an integer field are its column already. Those of any other field say which pair holds the value.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from queuescope.compiled import kernel, unsigned
from queuescope.fields import TYPES
from queuescope.readers.catalog import escapes
from queuescope.readers.catalog.keys import Keys, as_enum, field_of
from queuescope.readers.catalog.pairs import NO_RECORD, Pairs
from queuescope.readers.catalog.spans import Flags, Ints
from queuescope.readers.catalog.values import NOT_A_NUMBER, Numbers

ABSENT = "\0"  # The key that stands for no value.

_NONE = -1
_EMPTY = NOT_A_NUMBER


def columns(pairs: Pairs, fields: list[str], is_first: Flags, is_wanted: Flags) -> Iterator[pl.Series]:
    """For the wanted records, a column for each of these fields that occurs."""
    occurring = set(map(field_of, pairs.keys.spellings))
    fields = sorted((field for field in fields if field in occurring), key=lambda field: (TYPES[field], field))
    cells, types = _cells(pairs, fields, is_first, is_wanted), [TYPES[field] for field in fields]
    for type in dict.fromkeys(types):
        rows = slice(types.index(type), types.index(type) + types.count(type))
        if type == "integer":
            yield from _integers(fields[rows], cells[rows])
        else:
            texts, which = _texts(pairs, cells[rows].ravel())
            values, size = _converted(texts, type).gather(which), cells.shape[1]
            yield from (values.slice(row * size, size).alias(field) for row, field in enumerate(fields[rows]))


def keys_in_force(pairs: Pairs, field: str, is_first: Flags) -> Keys:
    """A text field of every record, as codes."""
    texts, which = _texts(pairs, _cells(pairs, [field], is_first, np.ones_like(is_first))[0])
    return Keys.of(as_enum(texts.fill_null(ABSENT))).take(which.to_numpy())


def _cells(pairs: Pairs, fields: list[str], is_first: Flags, is_wanted: Flags) -> Numbers:
    row_of_field = {field: row for row, field in enumerate(fields)}
    rows = np.array([row_of_field.get(field_of(key) or "", _NONE) for key in pairs.keys.spellings], np.int32)
    lasts, earlier = np.full(len(is_first), _NONE, np.int32), np.empty_like(pairs.records)
    _link(pairs.records, pairs.keys.codes, rows, lasts, earlier)
    is_integer = np.array([TYPES[field] == "integer" for field in fields], np.bool_)
    cells, in_force = np.empty((len(fields), np.count_nonzero(is_wanted)), np.int64), np.full(len(fields), _EMPTY)
    _fill(
        lasts, earlier, pairs.keys.codes, pairs.values.numbers, rows, is_integer, is_first, is_wanted, in_force, cells
    )
    return cells


def _integers(fields: list[str], cells: Numbers) -> list[pl.Series]:
    are_known = np.packbits(cells != _EMPTY, axis=1, bitorder="little")
    buffers = ([pa.py_buffer(is_known), pa.py_buffer(row)] for is_known, row in zip(are_known, cells, strict=True))
    arrays = [pa.Array.from_buffers(pa.int64(), cells.shape[1], each) for each in buffers]
    return pl.DataFrame(pa.record_batch(arrays, fields)).get_columns()


def _texts(pairs: Pairs, cells: Numbers) -> tuple[pl.Series, pl.Series]:
    """The values in force, each once however long it stays; and which of them each cell has."""
    which, changes = np.empty(len(cells), np.uint32), np.empty(len(cells), np.int64)
    count = _number_changes(cells, which, changes)
    texts = pairs.values.texts(changes[:count])["value"]
    return pl.concat([texts.clear(1), texts], rechunk=True), pl.Series(which)


def _converted(texts: pl.Series, type: str) -> pl.Series:
    if type == "json":
        return escapes.to_json(texts)
    if type == "real":
        numbers = texts.cast(pl.Float64, strict=False)
        return pl.select(pl.when(numbers.is_finite()).then(numbers)).to_series()
    if type == "boolean":
        return texts.str.head(1).is_in(["t", "T", "1"])
    return texts


@kernel
def _link(records: Ints, keys: Ints, rows: Ints, lasts: Ints, earlier: Ints) -> None:
    """List each record's pairs that have a row: its last one, and for each pair the one before it."""
    for pair in range(len(records)):
        if rows[unsigned(keys[pair])] != _NONE and records[pair] != NO_RECORD:
            record = unsigned(records[pair])
            earlier[pair], lasts[record] = lasts[record], pair


@kernel
def _fill(
    lasts: Ints,
    earlier: Ints,
    keys: Ints,
    numbers: Numbers,
    rows: Ints,
    is_integer: Flags,
    is_first: Flags,
    is_wanted: Flags,
    in_force: Numbers,
    cells: Numbers,
) -> None:
    column = 0
    for record in range(len(is_first)):
        if is_first[record]:
            for row in range(len(in_force)):
                in_force[row] = _EMPTY
        pair = lasts[record]
        while pair != _NONE:  # Backwards, so that the first of two equal keys wins.
            pair = unsigned(pair)
            row = unsigned(rows[unsigned(keys[pair])])
            in_force[row] = numbers[pair] if is_integer[row] else pair
            pair = earlier[pair]
        if is_wanted[record]:
            for row in range(len(in_force)):
                cells[row, unsigned(column)] = in_force[row]
            column += 1


@kernel
def _number_changes(cells: Numbers, which: NDArray[np.uint32], changes: Numbers) -> int:
    """List the cells that differ from the one before, and count them from 1. An empty cell has the number 0."""
    count, before = 0, _EMPTY
    for at in range(len(cells)):
        if cells[at] != before and cells[at] != _EMPTY:
            changes[count] = before = cells[at]
            count += 1
        which[at] = 0 if cells[at] == _EMPTY else count
    return count
