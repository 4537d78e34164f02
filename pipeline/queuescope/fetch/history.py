"""One UTC day of a catalog's history, rebuilt as the checkpoint and log that the server itself keeps.

The server drops the last few kilobytes of an `/updates/` reply. So we ask for more than the day, and know that the
day is whole when the reply's clock passes midnight.
"""

import base64
import calendar
import enum
import itertools
import json
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from queuescope.fetch.catalog import BadReply, Server
from queuescope.fetch.files import Download, content_size
from queuescope.fetch.snapshot import read_snapshot

_DAY_S = 86_400
# The server replays all that is asked for, even after we hang up, so the short margin comes first. It picks files by
# its local date, which is up to 12 hours behind.
_DAYS_BRIDGED = 6  # The server gives up when it has missed this many files.
_MARGINS_S = (13 * 3_600, (_DAYS_BRIDGED + 1) * _DAY_S)
_BLOCK_BYTES = 4_096  # The server writes whole blocks, and loses only the last.
_EVERY_RECORD = base64.b64encode(b"true").decode()
_CLOCK = re.compile(rb"([Tt]) (-?\d{1,12})\r?\n")
_NOT_JSON = re.compile(r"\\(')|(\\.)|(?<=[:,\[])-?(?:nan|inf)(?=[,}\]])")


class Day(enum.Enum):
    WHOLE = enum.auto()
    PARTIAL = enum.auto()  # The server's history ends within it, for now.
    WITHHELD = enum.auto()  # The server holds records of it, but sends no updates.
    ABSENT = enum.auto()


def is_saved(folder: Path, day: date, kept: set[Path]) -> bool:
    """Also after the user has unpacked the day's log, packed it another way, or left it to the warehouse to keep."""
    logs = [_file(folder, day, "log").with_suffix(suffix) for suffix in (".gz", "", ".zst", ".xz", ".bz2")]
    return any(log in kept or log.exists() for log in logs)


def save_day(server: Server, folder: Path, day: date) -> Day:
    start = calendar.timegm(day.timetuple())
    if outcome := _save_replayed_from(start, server, folder, day):
        return outcome
    if not _checkpoint(server, start + _DAY_S - 1):
        return Day.ABSENT
    # A server that was down at midnight has no checkpoint for the day, and replays it only on the way from another.
    for days_before in range(1, _DAYS_BRIDGED + 1):
        if outcome := _save_replayed_from(start - days_before * _DAY_S, server, folder, day):
            return outcome
    return Day.WITHHELD


def _save_replayed_from(origin: int, server: Server, folder: Path, day: date) -> Day | None:
    start = calendar.timegm(day.timetuple())
    end = start + _DAY_S
    for margin in _MARGINS_S:
        with Download() as log:
            is_whole = _copy_between(start, end, _updates(server, origin, end + margin), log)
            if not is_whole and margin != _MARGINS_S[-1]:
                continue
            if not log.size:
                break
            if not is_whole and any(_updates(server, end, end + _MARGINS_S[0])):
                raise BadReply("the reply was cut short, though the server has later updates")
            _keep(folder, day, _checkpoint(server, start), log, is_whole)
            return Day.WHOLE if is_whole else Day.PARTIAL
    return None


def _updates(server: Server, start: int, stop: int) -> Iterator[tuple[int, bytes]]:
    """Each line with its time. What comes before the first clock line is earlier than `start`, and is left out."""
    clock, size, line = None, 0, b"\n"
    for line in server.lines(f"/updates/{start}/{stop}/{_EVERY_RECORD}"):
        if not size and not re.match(rb"[TtCDMRU] ", line):
            raise BadReply("the reply is not a stream of updates")
        size += len(line)
        if tick := _CLOCK.fullmatch(line):
            clock = int(tick[2]) + ((clock or 0) if tick[1] == b"t" else 0)
        if clock is not None:
            yield clock, line
    if size % _BLOCK_BYTES and not line.endswith(b"\n"):
        raise BadReply(f"the reply was cut short after {size:,} bytes")


def _copy_between(start: int, end: int, updates: Iterator[tuple[int, bytes]], log: Download) -> bool:
    """Whether `end` was reached. A second is copied only once the next one shows that all its lines have come."""
    second, lines = None, list[bytes]()
    for clock, line in itertools.dropwhile(lambda update: update[0] < start, updates):
        if clock != second:
            log.write(b"".join(lines))
            second, lines = clock, [line if log.size else b"T %d\n" % clock]
        else:
            lines.append(line)
        if clock >= end:
            return True
    return False


def _checkpoint(server: Server, moment: int) -> bytes:
    """The records alive at a moment, under the keys by which the day's updates name them."""
    lines = read_snapshot(server, f"/history/{moment}/query.json").strip()[1:-1].split(b"\n")
    records = [line.strip().removesuffix(b",") for line in lines if line.strip()]
    return b"{\n%s}\n" % b",\n".join(b'"%s":\n%s' % (_key(record), record) for record in records) if records else b""


def _key(record: bytes) -> bytes:
    text = _NOT_JSON.sub(lambda found: found[1] or found[2] or "null", record.decode("latin-1"))
    try:
        fields = json.loads(text, strict=False, object_pairs_hook=lambda pairs: dict(reversed(pairs)))
    except (ValueError, RecursionError):
        fields = {}  # The record is still saved, and the build reports it.
    texts = {name: value for name, value in fields.items() if isinstance(value, str)}
    port = fields["port"] if type(fields.get("port")) is int else 0
    key = f"{texts.get('address', 'unknown')}:{port}:{texts.get('name', 'unknown')}"
    if "uuid" in texts:
        key += f":{texts['uuid'][:128]}"
    return json.dumps(key, ensure_ascii=False)[1:-1].encode("latin-1", errors="replace")


def _keep(folder: Path, day: date, checkpoint: bytes, log: Download, is_whole: bool) -> None:
    """The log goes last, because it marks the day as done."""
    prefix = "" if is_whole else "partial."
    with Download() as download:
        download.write(checkpoint)
        download.keep_as(_file(folder, day, f"{prefix}ckpt"))
    log.keep_as(_file(folder, day, f"{prefix}log"))
    if is_whole and 0 < content_size(_file(folder, day, "partial.log")) <= log.size:
        for kind in ("partial.log", "partial.ckpt"):
            _file(folder, day, kind).unlink(missing_ok=True)


def _file(folder: Path, day: date, kind: str) -> Path:
    return folder / "history" / str(day.year) / f"{day}.{kind}.gz"
