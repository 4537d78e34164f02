"""Numbers as people say them, for the text of a page. Charts and findings say them the same way."""

import functools
import re
from collections.abc import Callable
from datetime import date, datetime
from typing import Any

from markupsafe import Markup, escape

from queuescope.text import with_noun

UNKNOWN = "–"

_DURATIONS = ((2 * 86400, 86400, "d"), (7200, 3600, "h"), (120, 60, "min"), (0.1, 1, "s"), (0, 1e-3, "ms"))
_BYTES = ((999.5e9, 1e12, "TB"), (999.5e6, 1e9, "GB"), (999.5e3, 1e6, "MB"), (999.5, 1e3, "kB"), (0, 1, "B"))
_PLAIN_MARKS = str.maketrans("«»", "“”", "‹›")
_MEMORY = ((2**20, 2**20, "TB"), (2**10, 2**10, "GB"), (0, 1, "MB"))


def count(value: float) -> str:
    return f"{_past_half(value):,.0f}"


def number(value: float) -> str:
    """Two significant digits, or the whole number from 10."""
    if abs(value) >= 9.95:
        return count(value)
    return "0" if abs(value) < 0.0001 else f"{_past_half(value):.2g}"


def percent(share: float) -> str:
    """Never rounds to all or nothing what is neither."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1:
        return ">99.9%"
    if abs(share) < 0.0995 or 0.994 < share < 1:
        return f"{round(_past_half(1000 * share)) / 10:g}%"
    return f"{count(100 * share)}%"


def duration(seconds: float) -> str:
    return _scaled(seconds, _DURATIONS) if seconds else "0 s"


def hours(value: float) -> str:
    return f"{number(value)} h" if value == 0 or value >= 1 else duration(3600 * value)


def size(byte_count: float) -> str:
    return _scaled(byte_count, _BYTES)


def memory(megabytes: float) -> str:
    return _scaled(megabytes, _MEMORY)


def time(moment: datetime) -> str:
    return moment.isoformat(" ", "minutes")


def day(moment: date) -> str:
    return moment.isoformat()[:10]


def month(moment: date) -> str:
    return moment.isoformat()[:7]


def system(name: str) -> str:
    return {"work_queue": "Work Queue", "taskvine": "TaskVine"}.get(name, name)


def words(name: str) -> str:
    """`tasks_failing` as "Tasks failing"."""
    return name.replace("_", " ").capitalize()


def counted(value: float | None, noun: str) -> str:
    """Unlike `text.counted`, it takes a fraction or an unknown."""
    return with_noun(UNKNOWN if value is None else count(value), noun)


def prose(text: str) -> str:
    """A sentence from the warehouse, without the marks by which its hosts and files are found to be masked."""
    return text.translate(_PLAIN_MARKS)


@functools.lru_cache(4096)
def with_code(text: str) -> Markup:
    """Text in which `this` is set as code."""
    coded = re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text)))
    return Markup(coded.replace("<code>-", '<code class="option">-'))


def _past_half(value: float) -> float:
    """A shade further from zero, so that a half rounds up whatever does the rounding."""
    return float(value) * (1 + 1e-15)


def _scaled(value: float, units: tuple[tuple[float, float, str], ...]) -> str:
    for least, unit, name in units:  # noqa: B007
        if abs(value) >= least:
            break
    return f"{number(float(value) / unit)} {name}"


def _or_unknown(say: Callable[[Any], str]) -> Callable[[Any], str]:
    @functools.lru_cache(4096, typed=True)  # Over many pages, most values recur.
    def said(value: Any) -> str:
        return UNKNOWN if value is None or value != value else say(value)  # NaN is not itself.

    return said


FILTERS: dict[str, Callable[..., str]] = {
    **{say.__name__: _or_unknown(say) for say in (count, number, percent, duration, hours, memory, time, day, month)},
    "bytes": _or_unknown(size),
    "system": _or_unknown(system),
    "words": _or_unknown(words),
    "text": _or_unknown(str),
    "prose": _or_unknown(prose),
    "counted": counted,
    "with_code": with_code,
}
