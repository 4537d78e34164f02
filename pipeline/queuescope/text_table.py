"""Rows as aligned text."""

from collections.abc import Sequence

import duckdb

from queuescope.text import counted, plain

TERMINAL_ROWS = 1_000
_NUMBERS = ("int", "integer", "decimal", "float", "double")


def table_lines(relation: duckdb.DuckDBPyRelation, width: int | None) -> list[str]:
    """Every row, or for a terminal of that `width` the first thousand, one below the other if they do not fit."""
    kinds = [type.id for type in relation.types]
    texts = [f"#{n}::{'double' if kind in ('float', 'double') else 'varchar'}" for n, kind in enumerate(kinds, 1)]
    relation_as_text = relation.project(", ".join(texts))
    found = (relation_as_text.limit(TERMINAL_ROWS + 1) if width else relation_as_text).fetchall()
    shown = found[:TERMINAL_ROWS] if width else found
    names = [plain(name) for name in relation.columns]
    rows = [[_cell(value) for value in row] for row in shown]

    lines = aligned([names, *rows], right=[kind.endswith(_NUMBERS) for kind in kinds], has_header=True)
    if width and len(names) > 3 and _width(lines[1]) > width:
        lines = [line for row in rows for line in [*aligned(list(zip(names, row, strict=True))), ""]]
    if len(shown) < len(found):
        return [*lines, f"(the first {TERMINAL_ROWS:,} rows; a pipe or --output gets them all)"]
    return [*lines, f"({counted(len(rows), 'row')})"] if width else lines


def aligned(rows: Sequence[Sequence[str]], right: Sequence[bool] = (), has_header: bool = False) -> list[str]:
    columns = []
    for index, cells in enumerate(zip(*rows, strict=True)):
        widths = list(map(_width, cells))
        widest = max(widths)
        pad = str.rjust if right and right[index] else str.ljust
        padded = [pad(cell, widest + len(cell) - width) for cell, width in zip(cells, widths, strict=True)]
        columns.append([padded[0], "-" * widest, *padded[1:]] if has_header else padded)
    return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]


def _cell(value: str | float | None) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1 else repr(round(value, 4))
    return "NULL" if value is None else plain(value)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # Importing Rich takes longer than most queries.

    return cell_len(text)
