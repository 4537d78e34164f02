"""Rows as aligned text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from queuescope.text import counted, plain

TERMINAL_ROWS = 1_000
_ROWS_AT_ONCE = 2_048
_GAP = "  "

Values = Sequence[str | float | None]


def table_lines(
    names: Sequence[str], rows: Iterator[Values], right: Sequence[bool], width: int | None
) -> Iterator[str]:
    """Every row as it comes, or for a terminal of that `width` the first thousand."""
    header = list(map(plain, names))
    if width:
        return _screenful(header, _cells(islice(rows, TERMINAL_ROWS + 1)), right, width)
    return _streamed(header, rows, right)


def aligned(rows: Sequence[Sequence[str]], right: Sequence[bool] = (), has_header: bool = False) -> list[str]:
    columns = []
    for index, cells in enumerate(zip(*rows, strict=True)):
        widths = list(map(_width, cells))
        widest = max(widths)
        pad = str.rjust if right and right[index] else str.ljust
        padded = [pad(cell, widest + len(cell) - width) for cell, width in zip(cells, widths, strict=True)]
        columns.append([padded[0], "-" * widest, *padded[1:]] if has_header else padded)
    return [_GAP.join(cells).rstrip() for cells in zip(*columns, strict=True)]


def _screenful(names: list[str], rows: list[list[str]], right: Sequence[bool], width: int) -> Iterator[str]:
    """The fields of each row go one below the other if they do not fit side by side."""
    shown = rows[:TERMINAL_ROWS]
    lines = aligned([names, *shown], right, has_header=True)
    if len(names) > 3 and _width(lines[1]) > width:
        lines = [line for row in shown for line in [*aligned(list(zip(names, row, strict=True))), ""]]
    yield from lines
    if len(shown) < len(rows):
        yield f"(the first {TERMINAL_ROWS:,} rows; a pipe or --output gets them all)"
    else:
        yield f"({counted(len(rows), 'row')})"


def _streamed(names: list[str], rows: Iterator[Values], right: Sequence[bool]) -> Iterator[str]:
    """The first rows set the width of each column, which grows if later ones need more."""
    lines = aligned([names, *_cells(islice(rows, _ROWS_AT_ONCE))], right, has_header=True)
    yield from lines
    while more := _cells(islice(rows, _ROWS_AT_ONCE)):
        lines = aligned([lines[1].split(_GAP), *more], right, has_header=True)
        yield from lines[2:]


def _cells(rows: Iterable[Values]) -> list[list[str]]:
    return [[_cell(value) for value in row] for row in rows]


def _cell(value: str | float | None) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1 else repr(round(value, 4))
    return "NULL" if value is None else plain(value)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # Importing Rich takes longer than most queries.

    return cell_len(text)
