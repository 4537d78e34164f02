"""The lines of a DeltaDB log as events: what happened, to which key, and when."""

import polars as pl

from queuescope.readers.base import Tables, merge, problems

_LONGEST_KEY = 1024

_text, _kind = pl.col("text"), pl.col("kind")


def _unglue(lines: pl.DataFrame) -> pl.DataFrame:
    """Part glued events: servers 7.0.10 to 7.4.2 end no `R` line, and a restarted one writes on after a cut line."""
    is_suspect = _text.str.starts_with("R ") | ~(pl.col("is_closed") | _text.str.starts_with("t "))
    suspects = lines.with_row_index().filter(is_suspect)
    glued = suspects.filter(_text.str.contains(r"^R \S+ \S+ \S|^[CM] .*T \d{10}$"))
    if glued.is_empty():
        return lines
    chain = _text.str.extract(r"^(R(?: \S+ \S*R)* \S+ \S+)(?:[CDMTtU] |$)")
    removals = pl.format("R {}\n", chain.str.slice(2).str.replace_all(r"(\S+ \S+)R ", "${1}\nR "))
    parted = pl.coalesce(removals + _text.str.slice(chain.str.len_chars()), _text.str.replace(r"T \d{10}$", "\n$0"))
    glued = glued.with_columns(text=parted.str.split("\n")).explode("text")
    others = lines.with_row_index().join(glued, on="index", how="anti")
    return pl.concat([others, glued]).sort("index", maintain_order=True).drop("index")


def _classify(lines: pl.DataFrame) -> pl.DataFrame:
    """Add kind and key. The `name value` lines under a bare `C` get kind F, blank lines B, and the rest NULL."""
    lines = lines.with_columns(brace=_text.str.find("{", literal=True))
    words = _text.str.head(pl.col("brace").fill_null(_LONGEST_KEY)).str.splitn(" ", 3)
    lines = lines.with_columns(words=words, has_json=pl.col("brace").is_not_null())
    lines = lines.with_columns(kind=pl.col("words").struct[0], key=pl.col("words").struct[1]).drop("words")
    is_event = _kind.is_in(list("CMURDTt")) & pl.col("key").is_not_null()
    lines = lines.with_columns(kind=pl.when(is_event).then(_kind).when(_text == "").then(pl.lit("B")))
    if not lines["kind"].has_nulls():
        return lines
    opens_block = pl.when(_kind.is_not_null()).then((_kind == "C") & ~pl.col("has_json"))
    return lines.with_columns(
        kind=pl.coalesce(_kind, pl.when(opens_block.forward_fill().over("doc")).then(pl.lit("F"))),
        key=pl.when(_kind.is_not_null()).then("key").forward_fill(),
    )


def _report_unreadable(events: pl.DataFrame) -> Tables:
    """A title or a fence around the log is no loss, unless it looks like the remains of an event."""
    is_event = ~pl.col("is_unreadable") & (_kind != "B") & ~pl.col("is_seed")
    is_inside = (is_event.cum_max() & is_event.cum_max(reverse=True)).over("doc")
    lost = events.filter(pl.col("is_unreadable") & (is_inside | _text.str.contains(r'^[CDMRTtU](?: |$)|":|\}$')))
    return problems(lost, "line is not a history event")


def parse(lines: pl.DataFrame, unfinished_doc: int | None) -> tuple[pl.DataFrame, Tables]:
    """Add kind, key and clock to lines (doc, line, text, is_seed), and keep those that mean something."""
    doc = pl.col("doc")
    lines = lines.with_columns(is_closed=_text.str.ends_with("}"))
    if lines["text"].filter(~lines["is_closed"]).str.contains(r"^\s|\s$").any():
        lines = lines.with_columns(_text.str.strip_chars())
    events = _classify(_unglue(lines))
    number = pl.col("key").cast(pl.Int64, strict=False)
    elapsed = pl.when(_kind == "t").then(number).fill_null(0).cum_sum()
    is_last = doc.ne_missing(doc.shift(-1)) & doc.ne_missing(unfinished_doc)
    events = events.with_columns(
        clock=(pl.when(_kind == "T").then(number - elapsed).forward_fill() + elapsed).over("doc"),
        is_unreadable=_kind.is_null() | (_kind.is_in(["T", "t"]) & number.is_null()),
        # Without its newline, a value may have lost digits.
        is_cut=is_last & _kind.is_in(["U", "F"]).fill_null(False),
    )
    faults = merge(
        _report_unreadable(events) if events["is_unreadable"].any() else {},
        problems(events.filter("is_cut"), "last line is cut short"),
    )
    return events.filter(~pl.col("is_unreadable"), ~pl.col("is_cut"), _kind != "B"), faults
