"""The state of a warehouse, for a person and for a monitor."""

import json
import time
from typing import Any

import duckdb

from queuescope.config import Settings
from queuescope.errors import UserError, first_line
from queuescope.store.connect import open_warehouse
from queuescope.store.location import RECEIPT
from queuescope.text import counted, plain
from queuescope.text_table import aligned

Status = dict[str, Any]

LISTED = 5  # Gaps and problems shown as text.
LISTED_IN_JSON = 100

# A sender whose clock is far ahead must not make the archive look fresh for ever.
_TOTALS = """
    with newest as (
        select greatest(
            (select max(last_seen_at) from run_totals where epoch(last_seen_at) < {now} + 3600),
            (select max(observed_at) from stored_services where observed_at < make_timestamp(({now} + 3600) * 1000000))
        ) as newest_at
    )
    select
        is_samples, raw, files, files_missing,
        (select count(*) from run_totals) as runs,
        (select coalesce(sum(snapshots), 0)::bigint from run_totals) as snapshots,
        (select count(*) from traces) as traces,
        (select min(first_seen_at) from run_totals) as first_seen_at,
        (select max(last_seen_at) from run_totals) as last_seen_at,
        newest_at,
        if(newest_at is null, null, greatest(0, {now} - epoch(newest_at))) as age_s,
        built_at, duration_s, version, files_added, files_changed, files_removed,
        make_timestamp({checked}::bigint * 1000000) as checked_at
    from builds, newest
"""
_SOURCES = """
    select format, status, count(*) as files, sum(bytes)::bigint as bytes, sum(records)::bigint as records
    from sources group by all order by files desc, format, status
"""
_GAPS = f"""
    select gap_start_at, gap_end_at, gap_hours, count(*) over () as total
    from coverage_gaps order by gap_start_at desc limit {LISTED_IN_JSON}
"""
_PROBLEMS = f"""
    select
        path, member, line, kind, message,
        count(*) over () as total, count(*) filter (kind = 'skipped') over () as skipped
    from problems order by kind desc, path, member, line, message limit {LISTED_IN_JSON}
"""


def read_status(settings: Settings) -> Status:
    receipt = settings.warehouse / RECEIPT  # Touched even by a build that finds nothing new.
    checked = int(receipt.stat().st_mtime) if receipt.exists() else "null"
    with open_warehouse(settings) as con:
        try:
            [totals] = _rows(con, _TOTALS.format(now=f"{int(time.time())}::bigint", checked=checked))
            sources, gaps, problems = (_rows(con, query) for query in (_SOURCES, _GAPS, _PROBLEMS))
        except duckdb.Error as error:
            cause = first_line(error)
            raise UserError(f"Cannot read {settings.warehouse}. Run `queuescope build`. ({cause})") from None
    counts = {"gap_count": _take(gaps, "total"), "problem_count": _take(problems, "total")}
    lists = {"sources": sources, "gaps": gaps, "problems": problems}
    return {"warehouse": str(settings.warehouse)} | totals | counts | {"skipped": _take(problems, "skipped")} | lists


def staleness(status: Status, max_age_s: int) -> str | None:
    """Why the data does not count as fresh, if it does not."""
    if status["is_samples"]:
        return "The warehouse holds only the samples."
    if status["age_s"] is None:
        return "The warehouse holds no dated records."
    if status["age_s"] > max_age_s:
        return f"The newest data is {status['age_s'] / 3600:,.1f} h old, and the limit is {max_age_s / 3600:,.4g} h."
    return None


def as_json(status: Status) -> str:
    return json.dumps([status], indent=2, default=str)


def as_text(status: Status) -> str:
    contents = ", ".join(counted(status[f"{noun}s"], noun) for noun in ("run", "snapshot", "trace", "file"))
    changes = "{files_added:,} new, {files_changed:,} changed, {files_removed:,} removed".format_map(status)
    repaired = status["problem_count"] - status["skipped"]
    facts = {
        "Warehouse": status["warehouse"] + " (the samples)" * status["is_samples"],
        "Built from": ", ".join(status["raw"]),
        "Holds": contents,
        "Runs seen": status["first_seen_at"] and f"{_time(status['first_seen_at'])} to {_time(status['last_seen_at'])}",
        "Newest data": status["newest_at"] and f"{_time(status['newest_at'])}, {status['age_s'] / 3600:,.1f} h ago",
        "Last build": f"{_time(status['built_at'])}, {status['duration_s']:.1f} s ({changes})",
        "Last checked": status["checked_at"] and _time(status["checked_at"]),
        "Missing": status["files_missing"] and f"{counted(status['files_missing'], 'file')}, with all rows kept",
        "Gaps": f"{status['gap_count']:,}",
        "Problems": f"{status['skipped']:,} skipped, {repaired:,} repaired",
    }
    sections = [
        aligned([(name, plain(value)) for name, value in facts.items() if value]),
        _source_lines(status["sources"]),
        _listing(list(map(_gap_line, status["gaps"])), status["gap_count"], "coverage_gaps"),
        _listing(list(map(_problem_line, status["problems"])), status["problem_count"], "problems"),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _rows(con: duckdb.DuckDBPyConnection, query: str) -> list[Status]:
    names = [column[0] for column in con.execute(query).description]
    return [dict(zip(names, row, strict=True)) for row in con.fetchall()]


def _take(rows: list[Status], count: str) -> int:
    """Remove a count that the query repeats on every row, and return it."""
    return max((row.pop(count) for row in rows), default=0)


def _time(moment: object) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"


def _source_lines(sources: list[Status]) -> list[str]:
    numbers = ("files", "bytes", "records")
    rows = [
        [row["format"] or "unknown", row["status"], *(f"{row[name] or 0:,}" for name in numbers)] for row in sources
    ]
    return aligned([["format", "status", *numbers], *rows], right=[False, False, True, True, True], has_header=True)


def _gap_line(gap: Status) -> str:
    return f"gap: {_time(gap['gap_start_at'])} to {_time(gap['gap_end_at'])} ({gap['gap_hours']:,g} h)"


def _problem_line(problem: Status) -> str:
    place = ":".join(str(problem[part]) for part in ("path", "member", "line") if problem[part] is not None)
    return plain(f"{problem['kind']}: {place}: {problem['message']}")


def _listing(lines: list[str], total: int, table: str) -> list[str]:
    more = [f'and {total - LISTED:,} more: queuescope sql "from {table}"'] if total > LISTED else []
    return lines[:LISTED] + more
