"""Work Queue and TaskVine performance logs: rows of numbers under a header. Each header begins a run."""

import re

import numpy as np
import polars as pl

from queuescope.fields import CURRENT_NAMES
from queuescope.readers import records
from queuescope.readers.base import Batch, Format, Tables, at_any_line, merge, problems
from queuescope.readers.catalog import extras
from queuescope.readers.catalog.keys import Keys, as_enum
from queuescope.readers.catalog.pairs import Pairs
from queuescope.readers.catalog.values import Values
from queuescope.readers.performance import log_runs
from queuescope.readers.records import TABLES

# A header may be glued to the last row of a manager that was killed.
_HEADER = r"(?i)(?:^|#)[ \t]*(timestamp(?:[ \t,;]+\w+){5,})[ \t,;]*$"
_TELLING_HEADER = re.compile(r"(?i)\n[# \t]*+timestamp(?=[ \t,;])(?=.*tasks_).*workers_")
_TELLING_ROW = re.compile(r"\n *1\d{15}(?: +-?[\d.]+){24}")
_BLOCKED = ("workers_blocked", "workers_blacklisted")
_SURPLUS = "surplus column"

_doc, _text, _header, _segment = map(pl.col, ("doc", "text", "header", "segment"))


def recognise(head: str) -> object:
    lines = "\n" + head
    return _TELLING_HEADER.search(lines) or _TELLING_ROW.search(lines, 0, 1024)


def _column_names(header: list[str]) -> list[str]:
    """The registry's name for each column; a column that it lacks keeps its own."""
    names = {name: CURRENT_NAMES.get(name, name) for name in header}
    names |= dict.fromkeys(_BLOCKED, "workers_blocked_total")
    if "time_when_started" in header:
        # Work Queue 6.0 to 7.4.7 wrote these two in each other's place.
        names |= dict.fromkeys(_BLOCKED, "workers_fast_aborted") | {"workers_fast_aborted": "workers_blocked_total"}
    # In an old log this is a gauge, not the counter of the same name in the catalog.
    names["tasks_complete"] = "tasks_complete_unreturned"
    current = [names[name] for name in header]
    return [name if current.index(name) == at else f"{name}_{at + 1}" for at, name in enumerate(current)]


def _single_spaced(texts: pl.Series) -> pl.Series:
    # Three searches, since each alone is several times quicker than one for all.
    padded = (texts.str.contains("  ") | texts.str.contains("[\t,;]") | texts.str.starts_with(" ")).arg_true()
    return texts.scatter(padded, texts.gather(padded).str.replace_all(r"[ \t,;]+", " ").str.strip_chars())


def _rows(lines: pl.DataFrame) -> tuple[pl.DataFrame, Tables]:
    """The lines that are rows, each with its `header` and a `segment` number that counts headers."""
    lines = lines.with_columns(_single_spaced(lines["text"]), is_last=_doc.ne_missing(_doc.shift(-1)))
    is_row = lines["text"].str.contains(r"^\d[\d.E+]{8}") & ~lines["text"].str.contains("[#\0]")
    others = lines.with_row_index().filter(~is_row).with_columns(header=_text.str.extract(_HEADER).str.to_lowercase())
    headers = others.drop_nulls("header")
    # Segment 0, and a segment that began in another document, has no header.
    opened = pl.concat([headers.clear(1), headers])
    segment = headers["index"].search_sorted(is_row.arg_true(), side="right")
    is_headed = opened["doc"].gather(segment).eq_missing(lines["doc"].filter(is_row))
    rows = lines.filter(is_row).with_columns(segment=segment, header=opened["header"].cast(pl.Categorical)[segment])
    headless = rows.filter(~is_headed).unique("doc", keep="first", maintain_order=True)
    return rows.filter(is_headed), merge(
        problems(headless, "rows have no `# timestamp ...` header above them to name their columns"),
        problems(
            others.filter(_text.str.contains(r"^\d+(?:$|#| [-\d])|(?: -?[\d.]+){6}|\x00")),
            "row is cut short or damaged",
        ),
    )


def _parse(texts: pl.Series, names: list[str]) -> pl.DataFrame:
    """One row per text. A cell that is not a number of its column's type is NULL."""
    schema = {name: records.DTYPES.get(name, pl.String()) for name in names} | {"timestamp": pl.Int64()}
    return pl.read_csv(
        texts.str.join("\n").cast(pl.Binary).item(),
        has_header=False,
        separator=" ",
        quote_char=None,
        schema=schema | {_SURPLUS: pl.String()},
        ignore_errors=True,
        truncate_ragged_lines=True,
        missing_columns="insert",
        extra_columns="ignore",
    )


def _faults(rows: pl.DataFrame, cells: pl.DataFrame) -> pl.DataFrame:
    """The rows that are not as their header says: index, doc, line, message and whether the row `is_lost`."""
    names = cells.columns[:-1]
    gappy = [name for name in names if cells[name].has_nulls()]
    at = cells.select(pl.any_horizontal(pl.col(_SURPLUS).is_not_null(), pl.col(gappy).is_null())).to_series()
    at = (at | rows["is_last"]).arg_true()
    unreadable = pl.coalesce(*(pl.when(cells[name][at].is_null()).then(pl.lit(name)) for name in gappy), None)
    values, before = _text.str.strip_chars().str.split(" "), pl.col("before").str.strip_chars().str.split(" ")
    count, last = values.list.len(), values.list.last()
    # With no newline after it, a last number that has lost digits since the row before was probably cut.
    has_shrunk = pl.col("is_last") & (last != "0") & (last.str.len_bytes() < before.list.last().str.len_bytes())
    is_lost = (count != len(names)) | has_shrunk.fill_null(False) | cells["timestamp"][at].is_null()
    message = (
        pl.when(count > len(names))
        .then(pl.format(f"row has {{}} values under a header of {len(names)}", count))
        .when((count < len(names)) | has_shrunk)
        .then(pl.lit("row is cut short"))
        .otherwise(pl.format("{} is not a number that fits its column", unreadable.cast(pl.String)))
    )
    suspects = rows[at].with_columns(index=at, before=rows["text"].shift()[at])
    return suspects.select("index", "doc", "line", message=message, is_lost=is_lost).drop_nulls("message")


def _extra(cells: pl.DataFrame) -> pl.Series:
    loose = cells.with_row_index("record").unpivot(index="record", variable_name="key").sort("record")
    pairs = Pairs(loose["record"].to_numpy().astype(np.int32), Keys.of(as_enum(loose["key"])), Values.of(loose))
    every_row = np.ones(len(cells), np.bool_)
    return extras.as_json(pairs, np.arange(len(loose)), every_row, every_row)


def _typed(rows: pl.DataFrame) -> Tables:
    """Rows under one header as `log` rows with a column per field, and their problems."""
    header = rows["header"][0].split()
    names = _column_names(header)
    cells = _parse(rows["text"], names)
    faults = _faults(rows, cells)
    unknown = [name for name in names[1:] if name not in records.DTYPES]
    log = rows.hstack(cells.drop(_SURPLUS, *unknown)).with_columns(
        pl.when(pl.selectors.float().is_finite()).then(pl.selectors.float()),
        system=pl.lit("taskvine" if "workers_slow" in header else "work_queue"),
        extra=_extra(cells[unknown]) if unknown else pl.lit(None, pl.String),
    )
    if len(lost := faults.filter("is_lost")["index"]):
        log = log.filter(pl.repeat(True, len(log), eager=True).scatter(lost, False))
    # A counter that has overflowed stays so: one problem says it.
    faults = faults.filter(pl.col("is_lost") | pl.struct("doc", "message").is_first_distinct())
    return merge({"log": log}, problems(faults, pl.col("message")))


def read(batch: Batch) -> Tables:
    # Lines from an earlier batch of a long document, numbered 0, tell which runs are under way.
    resumed = batch.memory.pop("resume", None)
    lines = batch.lines() if resumed is None else pl.concat([resumed, batch.lines()], rechunk=True)
    rows, unread = _rows(lines)
    is_mixed = rows["header"].n_unique() > 1
    tables = merge(unread, *map(_typed, rows.partition_by("header") if is_mixed else [rows] if len(rows) else []))
    log = tables.pop("log", None)
    if log is not None:
        log = log_runs.with_runs(log.sort("segment", "line", maintain_order=True) if is_mixed else log)
    if batch.unfinished:
        batch.memory["resume"] = _resumption(lines, log)
    if log is None:
        return tables
    if resumed is not None:
        log, tables["problems"] = (found.filter(pl.col("line") > 0) for found in (log, tables["problems"]))
    return merge(tables, records.finish(log.with_columns(format=pl.lit(FORMAT.name), observed_at="timestamp")))


def _resumption(lines: pl.DataFrame, log: pl.DataFrame | None) -> pl.DataFrame:
    """For each run of the last document, its header and its first and latest rows; then a header with no rows yet."""
    doc, texts, last_line = lines["doc"][-1], [], 0
    if log is not None:
        own = log.filter(doc=doc)
        runs = own.group_by("run", maintain_order=True).agg(_header.first(), first=_text.first(), last=_text.last())
        texts = [text for row in runs.drop("run").iter_rows() for text in row]
        last_line = own["line"][-1] if len(own) else 0
    later = lines.filter(_doc == doc, pl.col("line") > last_line)["text"]
    texts.extend(later.str.extract(_HEADER).drop_nulls().tail(1))
    return pl.DataFrame([(0, 0, text) for text in texts], lines.schema, orient="row")


FORMAT = Format("performance_log", recognise, read, at_any_line, TABLES, version=2)
