"""The benchmarks. Each case yields rows of the table; its name and docstring are its entry in --help."""

import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.archives import BENCH, days_of, files_in, link_days, size_of
from bench.measure import Measurement, best_of, measure, read_ahead
from bench.results import Row, describe, faster, smaller, under, within
from bench.task_cases import interfaces, transactions
from bench.workbench import IVY_LOG, Built, Workbench, cctools, queuescope

DELTADB = "One `deltadb_query` question"
HOURLY = "select hour, managers, tasks_running, cores_inuse from fleet_hourly order by hour"
AD_HOC = "select owner, count(*), max(tasks_running), avg(cores_inuse) from snapshots group by owner"
# A trace is objects one after another, which json.loads does not take.
JSON_DECODE = "import json, sys; jobs = [json.loads(line) for line in open(sys.argv[1])]"


def history(bench: Workbench) -> Iterator[Row]:
    """cold ingest and build of a month of history, against deltadb_query"""
    work = f"{bench.month_days} days of history"
    ingest, build = bench.cold("ingest", bench.month).cost, bench.cold("build", bench.month).cost
    yield under(f"Memory of a cold `ingest`, {work}", ingest.peak_bytes, 1000, 700)
    yield faster(f"Cold `ingest`, {work}", ingest, DELTADB, bench.deltadb_question, 4, 6)
    yield faster(f"Cold `build`, {work}", build, DELTADB, bench.deltadb_question, 3, 4)


def queries(bench: Workbench) -> Iterator[Row]:
    """questions put to that month's warehouse"""
    output = bench.cold("ingest", bench.month).output
    hourly, ad_hoc = (best_of(queuescope(output, "sql", query)) for query in (HOURLY, AD_HOC))
    yield faster("`sql` on `fleet_hourly`", hourly, DELTADB, bench.deltadb_question, 100, 200)
    yield faster("`sql`, a `group by` over `snapshots`", ad_hoc, DELTADB, bench.deltadb_question, 50, 100)


def size(bench: Workbench) -> Iterator[Row]:
    """that warehouse's size on disk"""
    ours = size_of(files_in(bench.cold("ingest", bench.month).output / "warehouse"))
    yield smaller("Size of `warehouse/`", ours, "The history, gzipped", size_of(files_in(bench.gzipped_month)), 1, 0.5)


def site(bench: Workbench) -> Iterator[Row]:
    """the time and weight of that month's site"""
    ingest, output = bench.cold("ingest", bench.month)
    report = best_of(queuescope(output, "report"), lambda: shutil.rmtree(output / "site", ignore_errors=True))
    yield within(f"Cold `report`, {bench.month_days} days", report, "Their `ingest`", ingest, 0.5)
    yield from _page_weights(output / "site", bench.month_days)


def nightly(bench: Workbench) -> Iterator[Row]:
    """builds of that month with nothing new, and with one more day"""
    days, cold = bench.month_days, bench.cold("build", bench.month)
    unchanged = best_of(queuescope(cold.output, "build", bench.month))
    yield faster(f"`build` with nothing new, {days} days", unchanged, "Their cold `build`", cold.cost, 10)
    _, one_more = _build_then_add_a_day(bench, days)
    yield faster(f"`build` of one more day on {days}", one_more, "Their cold `build`", cold.cost, 3)


def tables(bench: Workbench) -> Iterator[Row]:
    """105,000 pipe tables, against pandas and find"""
    files = f"{len(files_in(bench.tables)):,} pipe tables"
    ingest, output = bench.cold("ingest", bench.tables)
    pandas = best_of([sys.executable, BENCH / "pandas_baseline.py", bench.tables, bench.new_folder() / "out.parquet"])
    yield faster(f"Cold `ingest`, {files}", ingest, "pandas, to Parquet only", pandas, 4, 5)
    yield under(f"Memory of a cold `ingest`, {files}", ingest.peak_bytes, 1500)
    unchanged = best_of(queuescope(output, "ingest", bench.tables))
    find = best_of(["find", bench.tables, "-type", "f", "-printf", "%p %s %T@\\n"])
    yield within(f"`ingest` with nothing new, {files}", unchanged, "`find` with sizes and times", find, 4, 2)


def formats(bench: Workbench) -> Iterator[Row]:
    """a million snapshots as json, text and perf, against pandas"""
    for format, targets in {"json": (5, 8), "text": (5, 8), "perf": (2, 3)}.items():
        raw = bench.million_snapshots(format)
        built = bench.cold("ingest", raw)
        pandas = best_of([sys.executable, BENCH / "pandas_peers.py", format, raw, bench.new_folder() / "out.parquet"])
        work = f"Cold `ingest`, {_snapshots(built):,} snapshots as {format}"
        yield faster(work, built.cost, "pandas, to Parquet only", pandas, *targets)


def throughput(bench: Workbench) -> Iterator[Row]:
    """MB/s of unpacked text and snapshots/s for each bulk format, plain and gzipped; runs only when named"""
    plain = {"history": bench.month, "tables": bench.tables}
    plain |= {format: bench.million_snapshots(format) for format in ("json", "text", "perf")}
    for format, raw in plain.items():
        megabytes = size_of(files_in(raw)) / 1e6
        gzipped = bench.gzipped_month if format == "history" else bench.archives.gzipped(raw)
        for form, folder in (("plain", raw), ("gzipped", gzipped)):
            built = bench.cold("ingest", folder)
            rates = (
                f"{megabytes / built.cost.seconds:,.0f} MB/s, {_snapshots(built) / built.cost.seconds:,.0f} snapshots/s"
            )
            yield Row(f"Cold `ingest`, {megabytes:,.0f} MB of {format}, {form}", describe(built.cost), result=rates)


def log(bench: Workbench) -> Iterator[Row]:
    """the site for one TaskVine log, against vine_plot_performance"""
    plot = best_of([sys.executable, cctools("vine_plot_performance"), "-o", bench.new_folder() / "plot", IVY_LOG])
    yield faster(
        "`build` of one TaskVine log", bench.cold("build", IVY_LOG).cost, "`vine_plot_performance`", plot, 2, 3
    )


def startup(bench: Workbench) -> Iterator[Row]:
    """explain, status and --help, against their imports alone"""
    output = bench.cold("ingest", bench.month).output
    for work, command, modules, targets in (
        ("`explain` of one log", queuescope(output, "explain", IVY_LOG), "duckdb, polars", (3, 2)),
        ("`status`", queuescope(output, "status"), "duckdb", (2, 1.3)),
        ("`--help`", queuescope(output, "--help"), "argparse", (2, 1.3)),
    ):
        imports = best_of([sys.executable, "-c", f"import {modules}"])
        yield within(work, best_of(command), f"`import {modules}`", imports, *targets)


def traces(bench: Workbench) -> Iterator[Row]:
    """an SLS trace with its replay, against decoding it, and ten times that trace"""
    tasks = bench.count(250_000)
    trace, tenfold = (bench.archives.generated("make_trace", tasks=count) for count in (tasks, 10 * tasks))
    ingest = bench.cold("ingest", trace).cost
    decode = best_of([sys.executable, "-c", JSON_DECODE, trace])
    yield within(f"Cold `ingest`, a trace of {tasks:,} tasks", ingest, "A bare `json` decode", decode, 10)
    yield within(f"The same, {10 * tasks:,} tasks", bench.cold("ingest", tenfold).cost, "A tenth of them", ingest, 12)


def shapes(bench: Workbench) -> Iterator[Row]:
    """unusual archives against a tenth of their size, to catch anything quadratic"""

    def shaped(shape: str) -> Callable[[int], Path]:
        return lambda size: bench.archives.generated("make_shape", shape=shape, size=size)

    def crowded(managers: int) -> Path:
        return bench.archives.generated("make_archive", format="history", days=0.5, managers=managers) / "raw"

    for work, full_size, make in (
        ("one run of {:,} rows", 1_000_000, shaped("long_run")),
        ("{:,} managers alive at once", 1000, crowded),
        ("{:,} one-snapshot runs", 100_000, shaped("lone_snapshots")),
        ("a record with {:,} categories", 5000, shaped("many_categories")),
    ):
        tenth = bench.count(full_size // 10)
        large, small = (bench.cold("build", make(size)).cost for size in (10 * tenth, tenth))
        yield within(f"Cold `build`, {work.format(10 * tenth)}", large, "A tenth of that", small, 12)


def limits(bench: Workbench) -> Iterator[Row]:
    """the month on one core under a memory cap, which must spill and finish"""
    capped = bench.cold("ingest", bench.month, "--jobs=1", "--memory=500MB").cost
    work = f"Cold `ingest --jobs 1 --memory 500MB`, {bench.month_days} days"
    yield Row(work, describe(capped), result="finishes", must="finishes", verdict="Must met")


def year(bench: Workbench) -> Iterator[Row]:
    """300 days of history (9.5 GB); runs only when named"""
    days = 10 * bench.month_days
    (cold, output), one_more = _build_then_add_a_day(bench, days)
    month = bench.cold("build", bench.month).cost
    yield within(f"Cold `build`, {days} days of history", cold, f"{bench.month_days} days", month, 11)
    yield under(f"Memory of a cold `build`, {days} days", cold.peak_bytes, 3000, 2000)
    yield faster(f"`build` of one more day on {days}", one_more, "Their cold `build`", cold, 20, 40)
    yield from _page_weights(output / "site", days)


USUAL = (
    *(history, queries, size, site, nightly, tables, formats, log, startup),
    *(transactions, interfaces, traces, shapes, limits),
)
CASES = {case.__name__: case for case in (*USUAL, throughput, year)}


def _build_then_add_a_day(bench: Workbench, days: int) -> tuple[Built, Measurement]:
    raw, output = bench.without_last_day(bench.history(days)), bench.new_folder()
    read_ahead([raw])
    cold = measure(queuescope(output, "build", raw))
    link_days(days_of(bench.history(days))[-1:], raw)
    return Built(cold, output), measure(queuescope(output, "build", raw))


def _page_weights(site: Path, days: int) -> Iterator[Row]:
    """What a browser loads for a page, besides the Vega script."""
    largest_run = max(site.glob("runs/*.html"), key=lambda page: page.stat().st_size)
    for name, page in (("overview", site / "index.html"), ("largest run page", largest_run)):
        links = re.findall(r'<(?:script src|link rel="stylesheet" href)="([^"]+)"', page.read_text(encoding="utf-8"))
        assets = [page.parent / link for link in links if "vega" not in link]
        yield under(f"Weight of the {name}, {days} days", size_of([page, *assets]), 1)


def _snapshots(built: Built) -> int:
    command = queuescope(built.output, "sql", "--format=csv", "select sum(snapshots) from runs")
    return int(subprocess.check_output(command).split()[-1])
