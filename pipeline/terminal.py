"""Messages and progress. Anyone can send a record to a catalog, so no text from the data may steer a terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0)]
_LAYOUT_MARKS = [
    0x061C,
    0x200E,
    0x200F,
    *range(0x2028, 0x202F),
    *range(0x2066, 0x206A),
]  # These reorder or break lines.
_UNDECODED_BYTES = range(0xDC80, 0xDD00)  # How Python holds a file name that is not UTF-8.
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in (*_CONTROLS, *_LAYOUT_MARKS, *_UNDECODED_BYTES)}


def plain(text: str) -> str:
    """The text on one line, with each control character spelled out as an escape."""
    return text.translate(_ESCAPES)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def say(message: str) -> None:
    """Tell the user something that is not the command's result."""
    print(plain(message), file=sys.stderr)


@contextlib.contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """A callable (label, done, total) that draws one bar per label on a terminal, and nothing in a log."""
    if not sys.stderr.isatty():
        yield lambda label, done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        tasks: dict[str, TaskID] = {}

        def update(label: str, done: int, total: int) -> None:
            if label not in tasks:
                tasks[label] = bars.add_task(plain(label), total=total)
            bars.update(tasks[label], completed=done, total=total)

        yield update
