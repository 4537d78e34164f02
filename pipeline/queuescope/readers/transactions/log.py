"""Work Queue and TaskVine transactions logs: a line for everything that happened to a task, a worker or a file."""

import re

import polars as pl

from queuescope.readers.base import Batch, Format, Tables, at_any_line, merge, problems
from queuescope.readers.transactions.events import KINDS
from queuescope.readers.transactions.stored import LOG_TABLES, as_stored, run_key

_SUBJECTS = "MANAGER|MASTER|WORKER|TASK|TRANSFER|CATEGORY|LIBRARY|DUTY|APPLICATION"
_HEADER = re.compile(r"\s*+#\s+(?:date\s+)?time\s+(?:manager|master)[-_]pid\s")
_EVENT = re.compile(rf"\d{{16}}[ \t]+\d+[ \t]+(?:{_SUBJECTS})[ \t]")
_WORDS = ("logged_at", "pid", "subject", "name", "event", "rest")
_PLAIN_START = r"^[0-9]{16} [0-9]+ [A-Z]+ [^ \t]+ [^ \t]+(?: [^ \t]|$)"
# What the next writer appended to the half line of a manager that was killed.
_GLUED_WORDS = rf" (?:{_SUBJECTS}) |# time ma"
_GLUED = rf"[0-9]{{16}} [0-9]+{_GLUED_WORDS}"
# With no newline after it, a line may have been cut anywhere. These endings show that it was not, or not to our loss.
_SURE_ENDING = (
    r"(?:\} \{.*\}|RESOURCES.*\}| (?:END|START|DONE|WAITING_RETRIEVAL|CANCELL?ED)\b.*| \d{16}|:\d{5}| CONNECTION"
    r"|DISCONNECTION (?:EXPLICIT|FAILURE|IDLE_OUT|FAST_ABORT|UNKNOWN)|worker-[0-9a-f]{32})$"
)
# 2001 to 2100, in microseconds.
_EARLIEST, _LATEST = 10**15, 4_102_444_800 * 10**6

_text, _subject, _name, _event, _at = map(pl.col, ("text", "subject", "name", "event", "logged_at"))
_is_manager = _subject.is_in(["MANAGER", "MASTER"])


def recognise(head: str) -> bool:
    """The header, or else mostly events: a manual or a program that quotes a few is no log."""
    if _HEADER.match(head):
        return True
    if "TASK" not in head and "WORKER" not in head:
        return False
    lines = [line for line in map(str.strip, head.splitlines()) if line and not line.startswith("#")]
    return 2 * sum(bool(_EVENT.match(line)) for line in lines) > len(lines)


def _manager_says(word: str) -> pl.Expr:
    return _is_manager & ((_name == word) | (_event == word).fill_null(False))


def _tidied(texts: pl.Series) -> pl.Series:
    texts = texts.str.strip_chars_end()
    odd = (~texts.str.contains(_PLAIN_START)).arg_true()
    return texts.scatter(odd, texts.gather(odd).str.replace_all(r"[\s\x00]+", " ").str.strip_chars())


def _are_glued(texts: pl.Series) -> pl.Series:
    # Words are found ten times faster than digits.
    found = texts.str.contains(_GLUED_WORDS).fill_null(False)
    return found.scatter(found.arg_true(), texts.filter(found).str.contains(_GLUED))


def _split(batch: Batch) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The lines that start as they should, as words; and the others, but for comments and blank lines."""
    lines = batch.lines()
    ends = lines["doc"].ne_missing(lines["doc"].shift(-1)).arg_true()
    ends = ends.head(-1) if batch.unfinished else ends
    texts = _tidied(lines["text"])
    words = texts.str.splitn(" ", len(_WORDS)).struct.rename_fields(_WORDS).struct.unnest()
    is_broken = _are_glued(words["rest"])
    is_broken.scatter(ends, is_broken.gather(ends) | ~texts.gather(ends).str.contains(_SURE_ENDING))
    words = words.with_columns(pl.col("logged_at", "pid").cast(pl.Int64, strict=False))
    is_event = words.select(_at.is_between(_EARLIEST, _LATEST) & pl.col("pid").is_not_null() & _name.is_not_null())
    is_sound = is_event.to_series().fill_null(False) & ~is_broken
    places = lines.select("doc", "line")
    others = places.with_columns(texts).filter(~is_sound).filter(_text != "", ~_text.str.starts_with("#"))
    return places.hstack(words).filter(is_sound), others.select("doc", "line")


def _with_runs(lines: pl.DataFrame, batch: Batch) -> pl.DataFrame:
    """Add run_key and first_line. A file may hold many runs: each is the lines of one process from a START on."""
    earlier: dict[int, tuple[str, int]] = batch.memory.pop("under_way", {})
    under_way = dict(earlier) if len(batch.names) == 1 else {}
    run = ("doc", "pid", "starts")
    lines = lines.with_columns(starts=_manager_says("START").cum_sum().over("doc", "pid"))
    runs = lines.group_by(run, maintain_order=True).agg(_at.first(), pl.col("line").first())
    origins = []
    for doc, pid, starts, first_at, line in runs.iter_rows():
        is_resumed = doc == 0 and starts == 0 and pid in earlier
        origins.append(earlier[pid] if is_resumed else (run_key(f"transactions {pid} {first_at}"), line))
        if doc == len(batch.names) - 1:
            under_way[pid] = origins[-1]
    if batch.unfinished:
        batch.memory["under_way"] = under_way
    keyed = runs.select(run).hstack(pl.DataFrame(origins, {"run_key": pl.String, "first_line": pl.Int64}, orient="row"))
    return lines.join(keyed, on=run, how="left", maintain_order="left")


def _summary(lines: pl.DataFrame, broken: pl.DataFrame) -> Tables:
    # Work Queue has no cache lines, and writes neither its pid after MANAGER nor CONNECTION before the address.
    is_taskvine = _event.is_in(["START", "END", "CONNECTION", "READY", "CACHE_UPDATE", "CACHE-UPDATE"])
    flagged = lines.with_columns(is_taskvine=is_taskvine, has_end=_manager_says("END"))
    runs = flagged.group_by("doc", "run_key", "first_line", maintain_order=True).agg(
        pl.col("pid").first(),
        pl.col("is_taskvine", "has_end").any(),
        has_start=pl.col("starts").first() > 0,
        first_at=_at.min(),
        last_at=_at.max(),
        last_line=pl.col("line").last(),
        lines=pl.len(),
    )
    skipped = broken.group_by("doc").len("lines_skipped")
    runs = runs.join(skipped, on="doc", how="left").with_columns(pl.col("lines_skipped").fill_null(0))
    return as_stored("task_logs", runs.with_columns(format=pl.lit(FORMAT.name)))


def read(batch: Batch) -> Tables:
    lines, broken = _split(batch)
    lines = _with_runs(lines, batch)
    first_claim = pl.coalesce(pl.when(kind.claims).then(number) for number, kind in enumerate(KINDS))
    by_kind = lines.with_columns(claim=first_claim).partition_by("claim", as_dict=True)
    kinds = [KINDS[number] for (number,) in by_kind]
    parsed = pl.collect_all(kind.parse(rows.lazy()) for kind, rows in zip(kinds, by_kind.values(), strict=True))
    events = []
    for kind, rows in zip(kinds, parsed, strict=True):
        is_whole = rows["is_whole"].fill_null(False)
        events.append(as_stored(kind.table, rows.filter(is_whole)))
        broken = pl.concat([broken, rows.select("doc", "line").filter(~is_whole)])
    return merge(*events, _summary(lines, broken), problems(broken.sort("doc", "line"), "line is cut short or damaged"))


FORMAT = Format(
    "transactions_log",
    recognise,
    read,
    at_any_line,
    LOG_TABLES,
    counted=("task_events", "worker_events", "transfer_events", "other_events"),
    version=2,
)
