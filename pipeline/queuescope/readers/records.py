"""The typed frames in which every reader of manager data ends: impossible values set aside, time and run named."""

from hashlib import blake2b

import polars as pl

from queuescope.fields import BUCKETS, FIELDS, SYSTEMS
from queuescope.readers import clocks
from queuescope.readers.base import Tables, merge, problems

_TYPES = {
    "integer": pl.Int64(),
    "real": pl.Float64(),
    "text": pl.String(),
    "json": pl.String(),
    "boolean": pl.Boolean(),
}
DTYPES: dict[str, pl.DataType] = {field.name: _TYPES[field.type] for field in FIELDS}
_ORIGIN: dict[str, pl.DataType] = {"line": pl.Int64(), "format": pl.String(), "observed_at": pl.Datetime("us")}
RECORDS = pl.Schema(
    {**_ORIGIN, "run_key": pl.String(), "system": pl.String(), "started_at": pl.Datetime("us")}
    | DTYPES
    | {"extra": pl.String()}
)
SERVICES = pl.Schema(
    _ORIGIN
    | {name: DTYPES[name] for name in ("type", "name", "address", "port", "project", "owner", "version", "starttime")}
    | {"fields": pl.String()}
)

TABLES = {"records": RECORDS, "services": SERVICES}

_MICROS = 1_000_000
# 2000 to 2100. A time outside it is damage, and would stretch a run over centuries.
_EARLIEST, _LATEST = 946_684_800, 4_102_444_800
_AMOUNTS = [field.name for field in FIELDS if field.type == "integer" and field.kind != "identity"]

# Each limit is several times the largest known. A manager holds a socket for every worker.
_MOST_WORKERS = 200_000
_MOST_CORES = 10_000_000
_MOST_QUEUED = 100_000_000
_MOST_PER_WORKER = {"cores": 16_384, "gpus": 1_024, "memory": 2**26}
_CEILINGS = (
    # CCTools counts tasks and workers in 32 bits, so their largest value is an overflow too.
    {field.name: 2**31 - 2 for field in FIELDS if field.kind == "counter" and field.name.startswith(("tasks", "work"))}
    | {field.name: _MOST_WORKERS for field in FIELDS if field.kind == "gauge" and field.unit == "workers"}
    | dict.fromkeys(("tasks_waiting", "tasks_left"), _MOST_QUEUED)
    | dict.fromkeys(("tasks_on_workers", "tasks_running", "tasks_with_results"), _MOST_CORES)
    | dict.fromkeys(("cores_total", "cores_inuse", "gpus_total", "gpus_inuse"), _MOST_CORES)
)


def _complete(frame: pl.DataFrame, dtypes: dict[str, pl.DataType]) -> pl.DataFrame:
    present = set(frame.columns)
    missing = {name: dtype for name, dtype in dtypes.items() if name not in present}
    nulls = {dtype: pl.Series(dtype=dtype).clear(len(frame)) for dtype in set(missing.values())}
    return frame.hstack([nulls[dtype].alias(name) for name, dtype in missing.items()])


def _plausible(name: str, per_second: int) -> pl.Expr:
    """A time in microseconds, or NULL."""
    time = pl.col(name)
    return pl.when(time.is_between(_EARLIEST * per_second, _LATEST * per_second)).then(time * (_MICROS // per_second))


def _set_aside(frame: pl.DataFrame, faults: dict[str, pl.Series], cause: str) -> tuple[pl.DataFrame, Tables]:
    """Make values NULL where `faults` says so, with one problem per document and field."""
    found = []
    for name, is_bad in faults.items():
        if is_bad.any():
            rows = frame.filter(is_bad).group_by("doc").agg(pl.col("line").min(), pl.len())
            found.append(problems(rows, pl.format(f"{name} set aside in {{}} record(s): {cause}", "len"), "repaired"))
            frame = frame.with_columns(frame[name].set(is_bad.fill_null(False), None))
    return frame, merge(*found)


def _without_impossible_buckets(frame: pl.DataFrame, seen: pl.Expr) -> tuple[pl.DataFrame, Tables]:
    # A stale arrival time can be a day short. A start that is later still says nothing of the run's length.
    wall = seen - pl.col("started_at")
    limit = pl.when(wall >= -clocks.DAY).then(wall.clip(0) * 10 + 2 * clocks.DAY)
    longest = frame.select(pl.min_horizontal(limit, clocks.LONGEST_RUN)).to_series()
    return _set_aside(frame, {name: frame[name] > longest for name in BUCKETS}, "far longer than the run")


def _without_impossible_sizes(frame: pl.DataFrame) -> tuple[pl.DataFrame, Tables]:
    # A foreman is one connection with many workers behind it, which only the catalog's records count.
    workers = pl.max_horizontal("workers_total", "workers_connected", "workers").clip(1, _MOST_WORKERS)
    too_large = frame.select(pl.col(f"{name}_total") > workers * most for name, most in _MOST_PER_WORKER.items())
    faults = too_large.to_dict() | {name.replace("total", "inuse"): too_large[name] for name in too_large.columns}
    frame, relative = _set_aside(frame, faults, "more than its workers can have")
    too_many = {name: frame[name] > most for name, most in _CEILINGS.items()}
    frame, absolute = _set_aside(frame, too_many, "more than any manager has")
    return frame, merge(relative, absolute)


def _run_keys(identities: pl.Series) -> pl.Series:
    distinct = identities.unique()
    keys = [blake2b(identity.encode(), digest_size=6).hexdigest() for identity in distinct]
    return identities.replace_strict(distinct, keys, return_dtype=pl.String)


def _without_impossible_amounts(frame: pl.DataFrame, seen: pl.Expr) -> tuple[pl.DataFrame, Tables]:
    negative = frame.select(pl.selectors.by_name(_AMOUNTS, require_all=False) < 0).to_dict()
    frame, overflowed = _set_aside(frame, negative, "negative after an overflow")
    frame, too_long = _without_impossible_buckets(_complete(frame, DTYPES), seen)
    frame, too_large = _without_impossible_sizes(frame)
    return frame, merge(overflowed, too_long, too_large)


def finish(frame: pl.DataFrame) -> Tables:
    """Store rows of doc, line, format, system, identity, started_at, observed_at (both epoch µs) and any fields."""
    frame, impossible = _without_impossible_amounts(frame, pl.col("observed_at"))
    return merge(_stored(frame), impossible)


def _stored(frame: pl.DataFrame) -> Tables:
    frame = frame.with_columns(
        observed_at=_plausible("observed_at", _MICROS).cast(pl.Datetime("us")),
        started_at=_plausible("started_at", _MICROS).cast(pl.Datetime("us")),
        run_key=_run_keys(frame["identity"]),
        # Lean records have only the short names.
        workers_connected=pl.coalesce("workers_connected", "workers"),
        tasks_done=pl.coalesce("tasks_done", "tasks_complete"),
    )
    frame = _complete(frame, RECORDS)[["doc", *RECORDS]]
    is_timed = frame["observed_at"].is_not_null()
    untimed = problems(frame[["doc", "line"]].filter(~is_timed), "record has no usable time")
    return merge({"records": frame.filter(is_timed)}, untimed)


def _identities(frame: pl.DataFrame) -> pl.Series:
    """Address, port and start. A manager asked directly has no address, and the oldest lean records no start."""
    address, start = pl.col("address"), pl.col("started_at")
    parts = frame.select(
        address,
        "port",
        start=pl.when(address.is_null()).then(start).otherwise(pl.coalesce("starttime", start // _MICROS)),
        project=pl.when(start.is_null()).then("project"),
    ).to_struct()
    stretches = parts.rle_id()
    distinct = parts.filter(stretches.ne_missing(stretches.shift())).struct.unnest()
    text = pl.concat_str(pl.all().cast(pl.String).fill_null(""), separator=" ")
    return distinct.select(text).to_series().gather(stretches)


def finish_managers(frame: pl.DataFrame) -> Tables:
    """Store catalog records, timed by `clock` where there is one."""
    if frame.is_empty():
        return {}
    times = {"time_when_started": _MICROS, "starttime": 1, "lastheardfrom": 1}
    frame = _complete(frame, {name: DTYPES[name] for name in times})
    wrong = frame.select(**{n: pl.col(n).is_not_null() & _plausible(n, unit).is_null() for n, unit in times.items()})
    frame, misdated = _set_aside(frame, wrong.to_dict(), "not a time between 2000 and 2100")
    frame = frame.with_columns(
        started_at=pl.coalesce(_plausible("time_when_started", _MICROS), _plausible("starttime", 1)),
        system=pl.col("type").replace_strict(SYSTEMS),
        clock=_plausible("clock", 1),
        heard=_plausible("lastheardfrom", 1),
    )
    frame, impossible = _without_impossible_amounts(frame, pl.coalesce("clock", "heard"))
    # A run is known by the start that it claims, even when its clock is wrong.
    frame = frame.with_columns(identity=_identities(frame), observed_at=_observed_at(frame))
    frame, mistimed = _on_the_catalogs_clock(frame)
    return merge(_stored(frame), misdated, impossible, mistimed)


def _observed_at(frame: pl.DataFrame) -> pl.Series:
    unclocked = frame["clock"].is_null().arg_true()
    told = frame[["doc", "heard", "started_at", *BUCKETS]][unclocked].select(clocks.observed_at())
    return frame["clock"].scatter(unclocked, told.to_series())


def _on_the_catalogs_clock(frame: pl.DataFrame) -> tuple[pl.DataFrame, Tables]:
    seen = pl.col("observed_at")
    is_wrong = frame.select(clocks.has_wrong_start(seen)).to_series()
    frame, found = _set_aside(frame, {"started_at": is_wrong}, "the manager's clock disagrees with the catalog's")
    return frame.with_columns(pl.col("started_at").fill_null(pl.when(is_wrong).then(clocks.start_by_age(seen)))), found


def finish_services(frame: pl.DataFrame) -> Tables:
    if frame.is_empty():
        return {}
    seen = pl.coalesce(_plausible("clock", 1), _plausible("lastheardfrom", 1))
    frame = _complete(frame, {"lastheardfrom": pl.Int64()}).with_columns(observed_at=seen.cast(pl.Datetime("us")))
    return {"services": _complete(frame, SERVICES)[["doc", *SERVICES]]}
