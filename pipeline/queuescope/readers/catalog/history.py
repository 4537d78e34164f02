"""DeltaDB history: each day's log replayed over that day's checkpoint, with no state from other days."""

import re

import polars as pl

from queuescope.readers.base import Batch, Format, Tables, merge, problems
from queuescope.readers.catalog import extras, history_events, json_records, jx, pairs
from queuescope.readers.records import TABLES
from queuescope.sources.units import unit_of

_LOG = re.compile(r"^[ \t]*+(?:T \d{9,10}[ \t]*$|[CM] \S+:\S+ \{|[CDRU] \S+:-?\d+:\S*)", re.MULTILINE)
_CHECKPOINT = re.compile(r'\s*(?:\{\s*(?:"[^"\n]+:-?\d+:[^"\n]*"\s*:\s*\{|\}\s*\Z)|key \S+:-?\d+:)')
_LINES = pl.Schema({"doc": pl.UInt32, "line": pl.Int64, "text": pl.String})

_doc, _key, _kind, _text = map(pl.col, ("doc", "key", "kind", "text"))


def recognise(head: str) -> object:
    return _CHECKPOINT.match(head) or _LOG.search(head, 0, 1024)


def cut(text: str) -> int:
    """Before a clock line, so that no update is parted."""
    step = text.rfind("\nt ")
    return max(step, text.rfind("\nT ", step + 1))


def _checkpoint_as_log(doc: int, text: str) -> pl.DataFrame:
    """A checkpoint as the `C` lines that would create its records."""
    if not text.lstrip().startswith("{"):
        lines = re.sub(r"(?m)^key ", "C ", text + "\n").split("\n")
        return pl.DataFrame([(doc, number, line) for number, line in enumerate(lines, 1)], _LINES, orient="row")
    found = jx.find_objects(pl.DataFrame([(doc, 1, text.replace("{", " ", 1))], _LINES, orient="row"))
    key = pl.col("lead").str.extract(r'"([^"]+:-?\d+:[^"]*)"\s*:')
    return found.select("doc", "line", text=pl.format("C {} {}", key, _text.fill_null("{"))).drop_nulls()


def _day(batch: Batch, doc: int) -> str:
    path, member = batch.names[doc]
    return unit_of(path if member is None else f"{path}/{member}")


def _lines(batch: Batch) -> pl.DataFrame:
    """Every line of the batch, each log preceded by the state that it starts from."""
    resumed = batch.memory.pop("resume", None)
    checkpoints: dict[str, pl.DataFrame] = batch.memory.setdefault("checkpoints", {})
    texts: dict[int, list[str]] = {}
    for doc, text in batch.pieces:
        texts.setdefault(doc, []).append(text)
    logs, frames = batch.lines().partition_by("doc", as_dict=True), []
    for doc, pieces in texts.items():
        if _CHECKPOINT.match(pieces[0]):
            checkpoints[_day(batch, doc)] = created = _checkpoint_as_log(doc, "\n".join(pieces))
            frames.append(created.with_columns(is_checkpoint=True, is_seed=False))
            continue
        seed = resumed if doc == 0 and resumed is not None else checkpoints.get(_day(batch, doc))
        if seed is not None:
            frames.append(seed.with_columns(doc=pl.lit(doc, pl.UInt32), is_checkpoint=False, is_seed=True))
        frames.append(logs[doc,].with_columns(is_checkpoint=False, is_seed=False))
    return pl.concat(frames, rechunk=True)


def _group_into_updates(events: pl.DataFrame) -> pl.DataFrame:
    """Order events by key and number them by `record`: the lines of one update share a number."""
    events = events.filter(~_kind.is_in(["T", "t"]))
    follows = (_key == _key.shift()) & (_doc == _doc.shift()) & pl.col("clock").eq_missing(pl.col("clock").shift())
    joins = (_kind == "F") | (follows & _kind.shift().is_in(["R", "U"]) & _kind.is_in(["R", "U", "M"])).fill_null(False)
    is_new_key = _key.ne_missing(_key.shift()) | _doc.ne_missing(_doc.shift())
    return (
        events.select(
            "doc", "line", "text", "kind", "key", "clock", "has_json", "is_checkpoint", "is_seed", opens=~joins
        )
        .sort(_doc, _key.hash(), maintain_order=True)
        .with_columns(is_first=(_kind == "C") | is_new_key | (_kind.shift() == "D").fill_null(True))
        .with_columns(is_last=is_new_key.shift(-1, fill_value=True))
        .filter(_kind != "D")
        .with_columns(record=pl.col("opens").cum_sum() - 1)
    )


def _single_fields(events: pl.DataFrame) -> pl.DataFrame:
    """The pairs of `U`, `R` and text lines, the latest first, since the first of two equal keys wins."""
    pair = pl.when(_kind == "F").then(_text).otherwise(_text.str.splitn(" ", 3).struct[2])
    found = events.reverse().select(
        "record", "kind", pair.str.splitn(" ", 2).struct.rename_fields(["key", "value"]).struct.unnest()
    )
    value = pl.col("value")
    is_string = (_kind == "U") & value.str.contains(r'^".*"$').fill_null(False)
    strings = jx.unescape(found["value"].str.slice(1).str.head(-1))
    found = found.with_columns(quoted=is_string, value=pl.when(is_string).then(strings).when(_kind != "R").then(value))
    return pairs.from_text(found).with_columns(found["quoted"]).drop_nulls("key")


def _state_as_log(updates: pl.DataFrame, found: pl.DataFrame, clock: int | None) -> pl.DataFrame:
    """The lines that would recreate the records still alive at the end of `updates`, and set the clock."""
    live = (
        found.join(updates.select("record", "chain", owner="key"), on="record", maintain_order="left")
        .sort("record", descending=True, maintain_order=True)
        .unique(["chain", "key"], keep="first", maintain_order=True)
    )
    created = live.with_columns(text=extras.members(live)).drop_nulls("text").group_by("owner").agg(_text.str.join(","))
    texts = created.select(pl.format("C {} {{{}}}", "owner", "text")).to_series().to_list()
    return pl.DataFrame([(0, 0, text) for text in texts + [f"T {clock}"] * (clock is not None)], _LINES, orient="row")


def read(batch: Batch) -> Tables:
    unfinished = len(batch.names) - 1 if batch.unfinished else None
    timed, faults = history_events.parse(_lines(batch), unfinished)
    events = _group_into_updates(timed)
    objects = events.filter((_kind == "M") | ((_kind == "C") & pl.col("has_json")))
    found, is_whole = jx.split_pairs(objects["text"], objects["record"])
    singles = events.filter(_kind.is_in(["U", "R", "F"]))
    if len(singles):
        found = pl.concat([found, _single_fields(singles)])

    broken = objects.filter(~is_whole)
    is_intact = ~pl.col("record").is_in(broken["record"].implode())
    updates = events.filter("opens").with_columns(
        chain=pl.col("is_first").cum_sum(),
        is_known=pl.when("is_first").then((_kind == "C") & is_intact).forward_fill(),
    )
    counts = is_intact & ~pl.col("is_seed")
    is_timed = pl.col("clock").is_not_null() | pl.col("is_checkpoint")
    updates = updates.with_columns(is_sampled=counts & pl.col("is_known") & is_timed)
    if unfinished is not None:
        alive = updates.filter(pl.col("record").is_in(events.filter("is_last", _doc == unfinished)["record"].implode()))
        alive = updates.filter("is_known", pl.col("chain").is_in(alive["chain"].implode()))
        batch.memory["resume"] = _state_as_log(alive, found, timed["clock"][-1])

    format = pl.when("is_checkpoint").then(pl.lit("checkpoint")).otherwise(pl.lit(FORMAT.name))
    return merge(
        pairs.tabulate(
            updates.select("doc", "line", "is_first", "is_sampled", "clock", "is_checkpoint"), found, format
        ),
        faults,
        problems(broken.filter(~pl.col("is_seed")), json_records.BROKEN),
        _report(
            updates.filter(counts, ~pl.col("is_known")), "the record was never created (is the checkpoint missing?)"
        ),
        _report(updates.filter(counts, "is_known", ~is_timed), "no `T` line has set the clock"),
    )


def _report(updates: pl.DataFrame, cause: str) -> Tables:
    """One problem per key, which names no host: the report may be published."""
    if updates.is_empty():
        return {}
    rows = updates.group_by("doc", "key").agg(pl.col("line").min(), pl.len())
    return problems(rows, pl.format(f"{{}} update(s) to one key skipped: {cause}", "len"))


FORMAT = Format("history", recognise, read, cut, TABLES)
