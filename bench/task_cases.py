"""The benchmarks of transactions logs, and of the interfaces that compare and summarise runs."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

from bench.measure import Command, Measurement, best_of, measure
from bench.results import Row, describe, faster, under, within
from bench.workbench import Workbench, cctools, queuescope

LIBRARY_READ = "import queuescope, sys; w = queuescope.read(sys.argv[1]); w.explain(w.sql('from runs')['run_id'][0])"
LIBRARY_SQL = "import queuescope, sys; queuescope.open(sys.argv[1]).sql('from runs')"


def transactions(bench: Workbench) -> Iterator[Row]:
    """transactions logs of 2,000 to a million tasks, against vine_plot_txn_log"""
    few, many = bench.count(2000), bench.count(100_000)
    small, large, tenfold = (_log(bench, tasks) for tasks in (few, many, 10 * many))
    picture, tables = _plot(bench, small, "picture.png"), _plot(bench, large, "--mode", "csv")
    site, ingest = bench.cold("build", small).cost, bench.cold("ingest", large).cost
    yield faster(f"`build` of a log of {few:,} tasks", site, "`vine_plot_txn_log`, one picture", picture, 3, 5)
    yield faster(f"`ingest` of a log of {many:,} tasks", ingest, "`vine_plot_txn_log --mode csv`", tables, 5, 8)
    cost, output = bench.cold("ingest", tenfold)
    yield within(f"`ingest` of a log of {10 * many:,} tasks", cost, "A tenth of them", ingest, 11)
    yield under(f"Memory of that `ingest`, {10 * many:,} tasks", cost.peak_bytes, 2000)
    yield Row(f"`report` of {10 * many:,} tasks", describe(measure(queuescope(output, "report"))))
    [page] = (output / "site/runs").glob("*.html")
    yield under(f"Weight of the page of {10 * many:,} tasks", page.stat().st_size, 2)


def interfaces(bench: Workbench) -> Iterator[Row]:
    """a folder of 1,000 TaskVine runs; compare, digest and the library"""
    tenth = bench.count(100)
    few, many = (bench.archives.generated("make_transactions", runs=runs, tasks=200) for runs in (tenth, 10 * tenth))
    folder, output = bench.cold("build", many)
    yield within(f"Cold `build`, {10 * tenth:,} TaskVine runs", folder, "A tenth", bench.cold("build", few).cost, 12)

    runs = sorted(few.glob("vine-run-info/*"))
    month = bench.cold("ingest", bench.month).output
    page = bench.new_folder() / "comparison.html"
    commands: dict[str, Command] = {
        "`explain` of one TaskVine run's folder": queuescope(output, "explain", runs[0]),
        "`compare` of two such folders": queuescope(output, "compare", *runs[:2]),
        f"`compare --output` of {len(runs[:50])}": queuescope(output, "compare", *runs[:50], "--output", page),
        f"`digest` of {bench.month_days} days of history": queuescope(month, "digest"),
        "Library: `read` one run and `explain` it": [sys.executable, "-c", LIBRARY_READ, runs[0]],
        "Library: `open` that history and fetch `runs`": [sys.executable, "-c", LIBRARY_SQL, month / "warehouse"],
    }
    for work, command in commands.items():
        yield Row(work, describe(best_of(command)))


def _log(bench: Workbench, tasks: int) -> Path:
    return bench.archives.generated("make_transactions", tasks=tasks)


def _plot(bench: Workbench, log: Path, *arguments: str) -> Measurement:
    with contextlib.chdir(bench.new_folder()):  # It writes where it is run.
        return best_of([sys.executable, cctools("vine_plot_txn_log"), log, *arguments])
