"""An answer is a few blocks, which print as plain text and show as HTML in a notebook. Data stays text in both."""

import html
import json
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from queuescope.text import plain
from queuescope.text_table import aligned

Row = dict[str, Any]

WIDTH = 120
_MARGIN = 10


@dataclass(frozen=True)
class Paragraph:
    text: str

    def lines(self) -> list[str]:
        return _wrapped(self.text)

    def html(self) -> str:
        return f"<p>{_escaped(self.text)}</p>"


@dataclass(frozen=True)
class Labelled:
    """Texts with a word in the margin of each."""

    entries: Sequence[tuple[str, str]]

    def lines(self) -> list[str]:
        return [line for label, text in self.entries for line in _wrapped(text, plain(label).ljust(_MARGIN))]

    def html(self) -> str:
        return f"<table>{''.join(_html_row(entry, right=(False, False)) for entry in self.entries)}</table>"


@dataclass(frozen=True)
class Table:
    """The first row is the header. The first column is text, and so are the last `trailing_text`."""

    rows: Sequence[Sequence[str]]
    trailing_text: int = 0

    def transposed(self) -> "Table":
        return Table(list(zip(*self.rows, strict=True)))

    def lines(self) -> list[str]:
        return aligned([list(map(plain, row)) for row in self.rows], self._right(), has_header=True)

    def html(self) -> str:
        header, *rows = self.rows
        body = "".join(_html_row(row, self._right()) for row in rows)
        return f"<table><thead>{_html_row(header, self._right(), 'th')}</thead><tbody>{body}</tbody></table>"

    def _right(self) -> list[bool]:
        return [0 < place < len(self.rows[0]) - self.trailing_text for place in range(len(self.rows[0]))]


Block = Paragraph | Labelled | Table


class Answer:
    """Print it for text, or leave it at the end of a notebook's cell."""

    def __init__(self, runs: list[Row], blocks: Iterable[Block], skipped: Sequence[str]) -> None:
        self.runs = runs
        """One dictionary for each run, as `--format json` gives them."""
        self.skipped = skipped
        """What could not be read of the files that were read for this answer."""
        self._blocks = list(blocks)

    def to_json(self) -> str:
        return json.dumps(self.runs, indent=2)

    def __repr__(self) -> str:
        return "\n\n".join("\n".join(block.lines()) for block in self._blocks)

    def _repr_html_(self) -> str:
        # The class names keep a notebook from reading what stands between two dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(block.html() for block in self._blocks)}</div>'


def from_json(text: str) -> Row:
    """A row that DuckDB wrote as JSON. It spells NaN and infinity out, which strict readers refuse."""
    row: Row = json.loads(text, parse_constant=lambda _: None)
    return row


def _wrapped(text: str, margin: str = "") -> list[str]:
    indent = " " * len(margin)
    return textwrap.wrap(plain(text), WIDTH, initial_indent=margin, subsequent_indent=indent, break_on_hyphens=False)


def _html_row(cells: Sequence[str], right: Sequence[bool], tag: str = "td") -> str:
    shown = (
        f'<{tag} style="text-align: {"right" if is_right else "left"}">{_escaped(cell)}</{tag}>'
        for cell, is_right in zip(cells, right, strict=True)
    )
    return f"<tr>{''.join(shown)}</tr>"


def _escaped(text: str) -> str:
    return html.escape(plain(text))
