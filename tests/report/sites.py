"""Helpers for making small archives and reading the sites made from them."""

import csv
import json

from queuescope.building import ingest
from queuescope.cli import main
from queuescope.config import Settings
from queuescope.report import write_page, write_site
from queuescope.store.connect import open_warehouse
from tests.conftest import ROOT

UNDRAWN = "figure[data-chart]:not([data-drawn], details:not([open]) *)"
# Charts in which no mark but the invisible hover layer has any size, or whose canvas is blank.
EMPTY_CHARTS = """() => [...document.querySelectorAll("figure[data-drawn]")].filter((figure) => {
    const canvas = figure.querySelector("canvas");
    if (canvas) return !canvas.getContext("2d").getImageData(200, 70, 900, canvas.height - 120).data.some(Boolean);
    return ![...figure.querySelectorAll(".role-mark path")].some((mark) =>
        mark.getAttribute("opacity") !== "0" && mark.getBBox().width > 0);
}).map((figure) => figure.dataset.chart)"""


def wait_for_charts(page):
    page.wait_for_function(f"!document.querySelector('{UNDRAWN}')")


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")
    wait_for_charts(page)
    return page


def build_site(folder, *raw, **choices):
    settings = Settings(raw=raw, warehouse=folder / "warehouse", site=folder / "site", **choices)
    ingest(settings)
    write_site(settings)
    return settings


def run_id(settings, project):
    with open_warehouse(settings) as con:
        return con.execute(
            "select run_id from runs where $1 in (project, label) order by started_at", [project]
        ).fetchone()[0]


def run_page(settings, project):
    return settings.site / "runs" / f"{run_id(settings, project)}.html"


def write_run_page(settings, run_id, output):
    with open_warehouse(settings) as con:
        return write_page(con, settings, output, "run", [run_id])


def report(settings, *arguments):
    """Run the command, and give its exit code."""
    return main(["report", *map(str, ["--warehouse", settings.warehouse, "--site", settings.site, *arguments])])


def failing_manager(**fields):
    """The recording's birch, whose category `scan` fails most, with some fields replaced."""
    records = json.loads((ROOT / "tests/data/recording/exports/query.json").read_text())
    return next(record for record in records if record.get("project") == "birch") | fields


def write_poll(file, *records):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("[\n" + ",\n".join(map(json.dumps, records)) + "\n]\n")


def contents(site):
    """Every file that a reader could be sent, by name."""
    return {str(file.relative_to(site)): file.read_text() for file in site.rglob("*") if file.is_file()}


def download(page, scope, label):
    with page.expect_download() as saved:
        page.locator(scope).get_by_role("button", name=label).click()
    return saved.value.path()


def download_csv(page, scope):
    with open(download(page, scope, "CSV"), newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
