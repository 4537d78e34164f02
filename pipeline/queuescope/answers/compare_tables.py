"""A comparison as blocks of text, short enough to paste into a ticket."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from queuescope.answers.compare_words import PARTS, answer, caveats, rival_of, scaling, time
from queuescope.answers.layout import Block, Labelled, Paragraph, Row, Table
from queuescope.report import readable
from queuescope.text import counted

_FIGURES: tuple[tuple[str, str, Callable[[float], str]], ...] = (
    ("tasks_succeeded", "Succeeded", readable.count),
    ("tasks_unsuccessful", "Failed", readable.count),
    ("mean_task_s", "Mean task", time),
    ("tasks_at_once", "At once", readable.count),
    ("workers_joined", "Workers", readable.count),
    ("workers_departed", "Workers lost", readable.count),
    ("manager_busy_share", "Manager busy", readable.percent),
    ("bytes_per_task", "Moved per task", readable.size),
)
_MOST_COLUMNS = 4  # More runs than this go one below the other.
_MOST_RUNS = 20
_MOST_CATEGORIES = 5
_MOST_FINDINGS = 2
_MOST_NAMES = 8
_SEVERITIES = ("critical", "warning", "note")
_UNKNOWN = "-"


def blocks(runs: Sequence[Row], sizes: Sequence[Row]) -> Iterator[Block]:
    yield Paragraph(" ".join(answer(runs)))
    if told := caveats(runs):
        yield Paragraph(" ".join(told))
    shown = runs[:_MOST_RUNS]
    is_few = len(runs) <= _MOST_COLUMNS
    tables = [_times(shown), _figures(shown), *_run_times(shown)]
    yield from (table.transposed() if is_few else table for table in tables)
    if any(run["differs_in"] for run in shown):
        yield Paragraph(f"* differs much from {runs[0]['name']}.")
    if rest := runs[_MOST_RUNS:]:
        yield Paragraph(f"And {counted(len(rest), 'more run')}; --output FILE.html and --format json have them all.")
    for _, of_work in groupby(sizes, itemgetter("work")):
        yield from _scaling(list(of_work), runs)
    yield Labelled([*(_findings_of_each if is_few else _runs_of_each_finding)(runs), *_clear(runs)])


def _times(runs: Sequence[Row]) -> Table:
    shortest = min((run["race_s"] for run in runs if run["race_s"]), default=None)
    is_startup_equal = runs[0]["is_startup_equal"]
    parts = PARTS[1:] if is_startup_equal else PARTS
    columns = [
        (own, behind, name.removeprefix("the ").capitalize())
        for own, behind, name in (*parts, ("race_s", "behind_s", "makespan" if is_startup_equal else "in all"))
        if any(run[own] is not None for run in runs)
    ]

    def cell(seconds: float | None) -> str:
        return _UNKNOWN if seconds is None else time(seconds, like=shortest)

    rows = [[_name(run), *(cell(run[own]) for own, _, _ in columns)] for run in runs]
    if len(runs) == 2 and rival_of(runs):
        rows.append(["Difference", *(cell(runs[1][behind]) for _, behind, _ in columns)])
    return Table([["Time", *(name for _, _, name in columns)], *rows])


def _figures(runs: Sequence[Row]) -> Table:
    known = [figure for figure in _FIGURES if any(run[figure[0]] is not None for run in runs)]

    def cell(run: Row, column: str, say: Callable[[float], str]) -> str:
        return _UNKNOWN if run[column] is None else "* " * (column in run["differs_in"]) + say(run[column])

    rows = ([_name(run), *(cell(run, column, say) for column, _, say in known)] for run in runs)
    return Table([["Figures", *(name for _, name, _ in known)], *rows])


def _run_times(runs: Sequence[Row]) -> Iterator[Table]:
    categories = longest_categories(runs)
    shown = categories[:_MOST_CATEGORIES]

    def cell(run: Row, category: str) -> str:
        found = [its for its in run["categories"] if its["category"] == category and its["median_run_s"] is not None]
        return f"{time(found[0]['median_run_s'])} ({time(found[0]['max_run_s'])})" if found else _UNKNOWN

    if shown:
        cut = f", {len(shown)} of {len(categories):,} categories" if shown != categories else ""
        header = [f"Median task (longest){cut}", *(category or "(unknown)" for category in shown)]
        yield Table([header, *([_name(run), *(cell(run, category) for category in shown)] for run in runs)])


def longest_categories(runs: Sequence[Row]) -> list[str]:
    """By their run time in all the runs."""
    totals: Counter[str] = Counter()
    for category in (category for run in runs for category in run["categories"]):
        totals[category["category"]] += category["run_s"] or 0
    return [name for name, _ in totals.most_common()]


def _scaling(sizes: Sequence[Row], runs: Sequence[Row]) -> Iterator[Block]:
    names = {run["run_id"]: run["name"] for run in runs}
    yield Paragraph(scaling(sizes))
    rows = [["Room for", "Makespan", "Speed-up", "Efficiency", "Runs"]]
    for size in sizes:
        repeats = len(size["run_ids"])
        spread = f"{repeats}, from {time(size['least_s'])} to {time(size['greatest_s'])}"
        figures = [time(size["makespan_s"]), f"{size['speedup']:.2f}", readable.percent(size["efficiency"])]
        rows.append([f"{size['pool_size']:,.0f}", *figures, spread if repeats > 1 else names[size["run_ids"][0]]])
    yield Table(rows, trailing_text=1)


def _findings_of_each(runs: Sequence[Row]) -> Iterator[tuple[str, str]]:
    for run in runs:
        for finding in run["finding_details"][:_MOST_FINDINGS]:
            told = filter(None, [f"{run['name']}: {finding['title']}.", finding["evidence"], finding["saving"]])
            yield finding["severity"].upper(), " ".join(told)


def _runs_of_each_finding(runs: Sequence[Row]) -> Iterator[tuple[str, str]]:
    names = defaultdict(list)
    for run in runs:
        for finding in run["finding_details"]:
            names[finding["severity"], finding["title"]].append(run["name"])
    for severity, title in sorted(names, key=lambda key: _SEVERITIES.index(key[0])):
        yield severity.upper(), f"{title}: {_some(names[severity, title])}."


def _clear(runs: Sequence[Row]) -> Iterator[tuple[str, str]]:
    if names := [run["name"] for run in runs if not run["finding_details"]]:
        yield "CLEAR", f"Nothing found in {_some(names)}."


def _some(names: Sequence[str]) -> str:
    rest = names[_MOST_NAMES:]
    return ", ".join(names[:_MOST_NAMES]) + (f" and {len(rest):,} more" if rest else "")


def _name(run: Row) -> str:
    return str(run["name"] if run["completion"] == "finished" else f"{run['name']} ({run['completion']})")
