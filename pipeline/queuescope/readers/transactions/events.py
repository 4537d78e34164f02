"""What each kind of line says, in every generation of the log.

A line arrives split at its first five spaces, whatever those words mean in that kind of line:

    1798889763840146 38  TASK    1    RUNNING 127.0.1.1:49404  FIRST_RESOURCES {"cores":[1,"cores"]}
    logged_at        pid subject name event   rest
"""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl

_MICROS = 1_000_000
_MB = 1 << 20
_NUMBER = r"[0-9]{1,18}(?:\.[0-9]+)?"
# More than this is damage, or a stand-in for "unknown". It is the year 2106 in seconds, and four petabytes in MB.
_MAX_AMOUNT = 1 << 32
_MAX_CORES = 1 << 20

_subject, _name, _event, _rest = map(pl.col, ("subject", "name", "event", "rest"))
_task_id = _name.cast(pl.Int64, strict=False)


class Kind(NamedTuple):
    table: str
    claims: pl.Expr
    # Adds the table's columns, and `is_whole`, which is not true of a damaged line.
    parse: Callable[[pl.LazyFrame], pl.LazyFrame]


def _amount(name: str, text: pl.Expr = _rest, limit: int = _MAX_AMOUNT) -> pl.Expr:
    """The 4 of `"name":[4,"unit"]`. A negative amount stands for an unknown one."""
    amount = text.str.extract(rf'"{name}": ?\[?([0-9][0-9.eE+-]*)').cast(pl.Float64, strict=False)
    return amount.clip(upper_bound=limit).replace(limit, None)


def _micros(seconds: pl.Expr) -> pl.Expr:
    return (seconds * _MICROS).round().cast(pl.Int64, strict=False)


def _size(text: pl.Expr = _rest) -> dict[str, pl.Expr]:
    cores = _amount("cores", text, _MAX_CORES)
    return {"cores": cores, "memory_mb": _amount("memory", text), "disk_mb": _amount("disk", text)}


def _word(text: pl.Expr) -> pl.Expr:
    return text.str.splitn(" ", 2).struct[0]


def _queued(lines: pl.LazyFrame) -> pl.LazyFrame:
    # Most tasks of a run are queued with the same words.
    category = _rest.str.extract(r"^(.*?) *\b[A-Z]+_RESOURCES(?: +\d+)? *\{[^{}]*\}$")
    try_number = _rest.str.extract(r"_RESOURCES +(\d+) *\{[^{}]*\}$").cast(pl.Int64, strict=False)
    requests = lines.select(_rest.unique())
    requests = requests.with_columns(category=category, try_number=try_number, gpus=_amount("gpus"), **_size())
    return lines.join(requests, on="rest", how="left", maintain_order="left").with_columns(
        task_id=_task_id, event=pl.lit("WAITING"), is_whole=pl.col("category").is_not_null()
    )


def _dispatched(lines: pl.LazyFrame) -> pl.LazyFrame:
    return lines.with_columns(
        task_id=_task_id,
        worker=_word(_rest),
        gpus=_amount("gpus"),
        send_us=_micros(_amount("time_input_mgr")),
        is_whole=_rest.str.contains(r"^[^ ]+ +[A-Z_]+ *\{") & _rest.str.ends_with("}"),
        **_size(),
    )


def _finished(lines: pl.LazyFrame) -> pl.LazyFrame:
    return lines.with_columns(task_id=_task_id, is_whole=~_rest.str.contains(" ", literal=True))


def _returned(lines: pl.LazyFrame) -> pl.LazyFrame:
    """The result, then mostly an exit code, then maybe the limits exceeded and the resources measured."""
    verdict = pl.col("verdict")
    lines = lines.with_columns(verdict=_rest.str.splitn("{", 2).struct[0])
    verdicts = lines.select(verdict.unique()).with_columns(
        result=verdict.str.extract(r"^([A-Za-z][\w-]*)(?: +-?\d+)? *$"),
        exit_code=verdict.str.extract(r" (-?\d+) *$").cast(pl.Int64, strict=False),
    )
    return lines.join(verdicts, on="verdict", how="left", maintain_order="left").with_columns(
        task_id=_task_id,
        is_whole=pl.col("result").is_not_null() & ((verdict == _rest) | _rest.str.ends_with("}")),
    )


def _retrieved(lines: pl.LazyFrame) -> pl.LazyFrame:
    objects, measured = pl.col("objects"), pl.col("measured")
    lines = _returned(lines).with_columns(objects=_rest.str.splitn("} {", 2))
    limits, report = objects.struct[0], objects.struct[1]
    # Without a monitor, TaskVine repeats the allocation where the measurements would be.
    lines = lines.with_columns(measured=pl.when(report.str.contains('"cpu_time"', literal=True)).then(report))
    exceeded = limits.str.extract_all(r'"\w+":').list.join(",").str.replace_all('[":]', "")
    started, finished = (_micros(_amount(f"time_worker_{end}", report)) for end in ("start", "end"))
    return lines.with_columns(**_size(measured)).with_columns(
        cores=pl.coalesce(_amount("cores_avg", measured), "cores"),
        gpus=_amount("gpus", measured),
        cpu_s=_amount("cpu_time", measured),
        exceeded=exceeded.replace("", None),
        send_us=_micros(_amount("(?:time_input_mgr|wq_input_time|vine_input_time)", report)),
        worker_started_at=started.replace(0, None),
        worker_finished_at=finished.replace(0, None),
    )


def _cancelled(lines: pl.LazyFrame) -> pl.LazyFrame:
    return lines.with_columns(task_id=_task_id, event=pl.lit("CANCELLED"), result=pl.lit("CANCELLED"), is_whole=True)


def _library(lines: pl.LazyFrame) -> pl.LazyFrame:
    return _finished(lines).with_columns(event="LIBRARY_" + _event, worker=_rest)


def _connection(lines: pl.LazyFrame) -> pl.LazyFrame:
    """`ADDRESS CONNECTION` and `ADDRESS DISCONNECTION REASON`; later `CONNECTION ADDRESS`, `DISCONNECTION REASON`."""
    words = pl.concat_str(_event, _rest, separator=" ")
    event, address = words.str.extract(r"\b((?:DIS)?CONNECTION)\b"), words.str.extract(r"([^ ]+:\d+)(?: |$)")
    is_joining = words.str.contains(r"^(?:[^ ]+:\d+ +CONNECTION|CONNECTION +[^ ]+:\d+)$")
    reason = words.str.extract(r"^(?:[^ ]+ +)?DISCONNECTION +([A-Z_]+)$")
    return lines.with_columns(
        worker=_name, event=event, address=address, reason=reason, is_whole=is_joining | reason.is_not_null()
    )


def _worker_size(lines: pl.LazyFrame) -> pl.LazyFrame:
    return lines.with_columns(worker=_name, is_whole=_rest.str.contains(r"^\{[^{}]*\}$"), **_size())


def _moved(lines: pl.LazyFrame, pattern: str) -> pl.LazyFrame:
    """Decimals are MB and seconds, whole numbers bytes and microseconds, whatever the log's header says."""

    def scaled(name: str, factor: int) -> pl.Expr:
        number = pl.col(name).cast(pl.Float64)
        return pl.when(pl.col(name).str.contains(".", literal=True)).then(number * factor).otherwise(number)

    return lines.with_columns(_rest.str.extract_groups(pattern).struct.unnest()).with_columns(
        bytes=scaled("size", _MB),
        duration_us=scaled("time", _MICROS).round().cast(pl.Int64, strict=False),
        is_whole=pl.col("file").is_not_null(),
    )


def _moved_for_task(lines: pl.LazyFrame) -> pl.LazyFrame:
    lines = _moved(lines, rf"^\d+ +(?<size>{_NUMBER}) +(?<time>{_NUMBER}) +(?<file>.+)$")
    return lines.with_columns(kind=_name.str.to_lowercase(), task_id=_event.cast(pl.Int64, strict=False))


def _moved_on_worker(lines: pl.LazyFrame) -> pl.LazyFrame:
    """A file's name may end in a number, but the start that may follow its time is 0 or has sixteen digits."""
    direction = _rest.str.splitn(" ", 2)
    is_cache = _event != "TRANSFER"
    lines = lines.with_columns(
        worker=_name,
        kind=pl.when(is_cache).then(pl.lit("cache")).otherwise(direction.struct[0].str.to_lowercase()),
        rest=pl.when(is_cache).then(_rest).otherwise(direction.struct[1]),
    )
    lines = lines.with_columns(rest=_rest.str.replace(r"( \d+ +\d+) +(?:\d{16}|0)$", "$1"))
    return _moved(lines, rf"^(?<file>.*[^ ]) +(?<size>{_NUMBER}) +(?<time>{_NUMBER})$")


def _other(lines: pl.LazyFrame) -> pl.LazyFrame:
    names_event = _subject.is_in(["TASK", "WORKER", "LIBRARY"])
    return lines.with_columns(
        text=pl.concat_str(_name, _event, _rest, separator=" ", ignore_nulls=True).str.strip_chars(),
        is_whole=_subject.str.contains("^[A-Z][A-Z_]+$") & (~names_event | _event.str.contains("^[A-Z][A-Z_-]+$")),
    )


def _task(*events: str) -> pl.Expr:
    return (_subject == "TASK") & _event.is_in(events) & _task_id.is_not_null()


_is_worker = _subject == "WORKER"

# The first kind that claims a line reads it.
KINDS = (
    Kind("task_events", _task("WAITING", "READY"), _queued),
    Kind("task_events", _task("RUNNING"), _dispatched),
    Kind("task_events", _task("WAITING_RETRIEVAL"), _finished),
    Kind("task_events", _task("RETRIEVED"), _retrieved),
    Kind("task_events", _task("DONE"), _returned),
    Kind("task_events", _task("CANCELED", "CANCELLED"), _cancelled),
    Kind("task_events", _subject.is_in(["LIBRARY", "DUTY"]) & _task_id.is_not_null(), _library),
    Kind("worker_events", _is_worker & (_event == "RESOURCES"), _worker_size),
    Kind("transfer_events", _is_worker & _event.is_in(["TRANSFER", "CACHE_UPDATE", "CACHE-UPDATE"]), _moved_on_worker),
    Kind("worker_events", _is_worker & _event.str.contains(r"^(?:DIS)?CONNECTION$|:\d+$"), _connection),
    Kind("transfer_events", (_subject == "TRANSFER") & _name.is_in(["INPUT", "OUTPUT"]), _moved_for_task),
    Kind("other_events", pl.lit(True), _other),
)
