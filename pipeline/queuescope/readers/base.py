"""What every reader is given, and what it returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import polars as pl

from queuescope.sources.units import unit_of

# Stored tables by name. Each frame has a `doc` column, an index into `Batch.names`.
Tables = dict[str, pl.DataFrame]

# The path and archive member of a document.
Name = tuple[str, str | None]

ZEROED = "line holds zero bytes, as a crash or a failing disk leaves them"

_text = pl.col("text")


@dataclass
class Batch:
    """Text of one format, decoded, with LF line ends: many small documents, or consecutive pieces of a large one."""

    # Passed on to the batch in which an unfinished document goes on, for what that needs to know.
    memory: dict[str, Any] = field(default_factory=dict)
    names: list[Name] = field(default_factory=list)
    # The document and the text of each piece.
    pieces: list[tuple[int, str]] = field(default_factory=list)
    # Whether the last document goes on in the next batch, as its document 0.
    unfinished: bool = False
    # Where document 0 takes up, if it is such a document.
    first_line: int = 1
    size: int = 0

    def last_line(self) -> int:
        """The number of the last line of the last document."""
        doc = len(self.names) - 1
        lines = sum(text.count("\n") + 1 for each, text in self.pieces if each == doc)
        return lines + (self.first_line - 1 if doc == 0 else 0)

    def _numbered(self, split: pl.Expr, count: pl.Expr) -> pl.DataFrame:
        docs, texts = zip(*self.pieces, strict=True)
        pieces = pl.DataFrame([docs, texts], {"doc": pl.UInt32, "text": pl.String}, orient="col").with_columns(split)
        doc, before = pl.col("doc"), pl.col("before")
        start = pl.when(doc == 0).then(self.first_line).otherwise(1)
        line = start + before - pl.when(doc.ne_missing(doc.shift())).then(before).forward_fill()
        pieces = pieces.with_columns(before=count.cast(pl.Int64).cum_sum().shift(fill_value=0))
        return pieces.select(doc, line=line, text="text")

    def texts(self) -> pl.DataFrame:
        """One row per piece: doc, line, text."""
        return self._numbered(_text, _text.str.count_matches("\n", literal=True) + 1)

    def lines(self) -> pl.DataFrame:
        """One row per line, in order: doc, line, text. A final newline gives a last, empty line."""
        pieces = self._numbered(_text.str.split("\n"), _text.list.len())
        numbers = pl.int_ranges("line", pl.col("line") + _text.list.len())
        return pieces.with_columns(line=numbers).explode("line", "text")


@dataclass(frozen=True)
class Format:
    name: str
    # Is given the first 64 KB or so of a document; any true value is a match.
    recognise: Callable[[str], object]
    # None for a known companion, which is listed as ignored.
    read: Callable[[Batch], Tables] | None = None
    # The index of the last newline at which a long text may be cut, or -1. None if it must be read whole.
    cut: Callable[[str], int] | None = None
    # The stored tables that `read` fills, with their columns. `path` and `member` are added to each.
    tables: Mapping[str, Mapping[str, pl.DataType]] = field(default_factory=dict)
    # The tables whose rows are a file's `records`.
    counted: tuple[str, ...] = ("records", "services")
    # Raise it when the same text would now give other rows: the format's files that are still there are read again.
    version: int = 1


def unit_of_document(name: Name) -> str:
    path, member = name
    return unit_of(path if member is None else f"{path}/{member}")


def at_any_line(text: str) -> int:
    return text.rfind("\n")


def problems(rows: pl.DataFrame, message: str | pl.Expr, kind: Literal["skipped", "repaired"] = "skipped") -> Tables:
    """One problem for each of `rows`, which have a doc and a line."""
    text = pl.lit(message) if isinstance(message, str) else message
    found = rows.with_columns(pl.col("line").cast(pl.Int64), kind=pl.lit(kind), message=text)
    return {"problems": found.select("doc", "line", "kind", "message")}


def merge(*results: Tables) -> Tables:
    names = dict.fromkeys(name for tables in results for name in tables)
    return {name: pl.concat([tables[name] for tables in results if name in tables], how="diagonal") for name in names}
