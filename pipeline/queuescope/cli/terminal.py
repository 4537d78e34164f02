"""Messages and progress bars."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence

from queuescope.text import counted, plain

_PROBLEMS_SHOWN = 3


def say(message: str) -> None:
    """Tell the user something that is not the command's result."""
    print(plain(message), file=sys.stderr)


def say_skipped(problems: Sequence[str]) -> None:
    for problem in problems[:_PROBLEMS_SHOWN]:
        say(f"Skipped {problem}")
    if rest := problems[_PROBLEMS_SHOWN:]:
        say(f"And {counted(len(rest), 'more problem')}.")


def anonymity(is_anonymized: bool) -> str:
    return "anonymized" if is_anonymized else "with real names"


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
