"""The site as a reader meets it, in Chromium."""

import html
import json
import random
import re
from urllib.parse import urldefrag

import pytest

from queuescope.errors import UserError
from queuescope.store.connect import open_warehouse
from tests.conftest import ROOT
from tests.report.sites import (
    build_site,
    download,
    download_csv,
    failing_manager,
    run_id,
    run_page,
    write_poll,
    write_run_page,
)

TRUTH = [json.loads(line) for line in (ROOT / "tests/data/recording-truth.jsonl").read_text().splitlines()]

# Charts in which no mark but the invisible hover layer has any size.
EMPTY_CHARTS = """() => [...document.querySelectorAll("figure[data-chart]")].filter((figure) =>
    ![...figure.querySelectorAll(".role-mark path")].some((mark) =>
        mark.getAttribute("opacity") !== "0" && mark.getBBox().width > 0)
).map((figure) => figure.dataset.chart)"""


def ticks(page, chart):
    return set(page.locator(f"[data-chart={chart}] [aria-label^='X-axis'] .role-axis-label text").all_text_contents())


def projects(page):
    return page.locator("#runs tbody a").all_text_contents()


@pytest.mark.parametrize(
    "name", ["index", "runs", "usage", "traces", "quality", "dictionary", "birch", "dihedral", "trace"]
)
def test_every_kind_of_page_draws_and_fits_a_phone(sample, visit, name):
    file = sample.site / f"{name}.html"
    if name == "trace":
        [file] = (sample.site / "traces").iterdir()
    elif not file.exists():
        file = next(page for page in (sample.site / "runs").iterdir() if name in title_of(page).lower())
    page = visit(file, viewport={"width": 375, "height": 700}, color_scheme="dark")
    assert page.locator("h1").count() == 1
    assert page.locator("figure svg").count() or name in ("runs", "traces", "dictionary")
    assert page.evaluate(EMPTY_CHARTS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def title_of(file):
    return re.search("<title>(.*)</title>", file.read_text())[1]


def test_every_link_leads_somewhere(sample):
    texts = {file.resolve(): file.read_text() for file in sample.site.rglob("*.html")}
    for file, text in texts.items():
        for link in set(re.findall(r'(?:href|src)="(?!data:)([^"]+)"', text)):
            path, anchor = urldefrag(html.unescape(link))
            target = (file.parent / path).resolve() if path else file
            assert not path.startswith("/") and target.is_file(), (file.name, link)
            assert not anchor or "=" in anchor or f'id="{anchor}"' in texts[target], (file.name, link)


def test_one_page_leads_with_its_verdict_and_gets_bars(tmp_path, visit):
    settings = build_site(tmp_path, ROOT / "raw/samples/pages/forcebalance.txt")
    overview = visit(settings.site / "index.html")
    assert "failing" in overview.locator(".lead").first.inner_text()
    assert "463 of 475" in overview.locator(".finding").first.inner_text()
    [file] = (settings.site / "runs").iterdir()
    page = visit(file)
    metrics = dict(zip(*(page.locator(f".ledger {tag}").all_text_contents() for tag in ("dt", "dd")), strict=True))
    assert (metrics["Goodput"], metrics["Polling / execute"], metrics["Sent per task"]) == ("38%", "0.74", "2.1 MB")
    assert "2.1 MB" in page.locator("[data-chart=bytes_per_task_in_all] svg").text_content()
    assert page.locator(".zoom").count() == 0


def test_a_lean_run_says_what_is_unknown(tmp_path, visit):
    lean = {"type": "wq_master", "project": "thin", "port": 9123, "address": "10.0.0.1", "starttime": 1700000000}
    lean |= {"lastheardfrom": 1700003600, "tasks_waiting": 5, "tasks_running": 2, "tasks_complete": 9, "workers": 2}
    (tmp_path / "lean.json").write_text(json.dumps([lean]))
    page = visit(run_page(build_site(tmp_path, tmp_path / "lean.json"), "thin"))
    assert "lean records" in page.locator(".notice").inner_text()
    assert page.locator(".figures div", has_text="Failure rate").locator("dd").inner_text() == "\N{EN DASH}"
    assert page.evaluate(EMPTY_CHARTS) == []


def test_an_archive_with_no_manager_says_so(tmp_path, visit):
    write_poll(tmp_path / "raw/poll.json", {"type": "chirp", "name": "disk", "port": 9094, "lastheardfrom": 1700000000})
    site = build_site(tmp_path, tmp_path / "raw").site
    assert visit(site / "index.html").locator("h1").inner_text() == "No runs or traces"
    assert "No run matches" in visit(site / "runs.html").locator("main").inner_text()


def test_absurd_and_missing_values_still_give_a_site(tmp_path, visit):
    chance = random.Random(1)
    manager = failing_manager()
    figures = [
        name for name in manager if re.match("tasks|workers|time_(?!when)|bytes|cores|memory|disk|capacity", name)
    ]
    huge = [{"category": name, "tasks_done": 2**63 - 1, "tasks_failed": 2**63 - 1} for name in ("a", "")]
    records = [
        manager
        | {name: chance.choice([None, 0, 1, manager[name], 2**63 - 1]) for name in figures}
        | {"port": port, "lastheardfrom": manager["lastheardfrom"] + 60 * minute, "categories": huge}
        | {name: chance.choice([None, "", "x" * 500]) for name in ("project", "owner", "name", "version")}
        for port in range(1, 41)
        for minute in range(1 + port % 4)
    ]
    write_poll(tmp_path / "raw/poll.json", *records)
    site = build_site(tmp_path, tmp_path / "raw").site
    assert len(list(site.glob("runs/*"))) == 40
    for name in ("index", "runs", "usage"):
        assert visit(site / f"{name}.html").evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_runs_are_searched_filtered_and_sorted(sample, visit):
    page = visit(sample.site / "runs.html", "#finding=tasks_failing")
    assert {"birch", "juniper"} <= set(projects(page)) and "aspen" not in projects(page)
    page.get_by_label("Finding").select_option("")
    assert len(projects(page)) == len(TRUTH) + 2
    page.get_by_label("Search").fill("HAZ")
    assert projects(page) == ["hazel", "hazel"]
    page.get_by_label("Search").fill("")
    page.get_by_label("Active until").fill("2025-01-01")
    assert len(projects(page)) == 2
    page.get_by_label("Active until").fill("")
    page.get_by_label("System").select_option("taskvine")
    page.get_by_role("button", name="Tasks done").press("Enter")
    largest_first = sorted(
        (run for run in TRUTH if run["system"] == "vine"), key=lambda run: -run["final_stats"]["tasks_done"]
    )
    assert projects(page) == [run["project"] for run in largest_first]
    assert [row["project"] for row in download_csv(page, ".controls")] == projects(page)


def test_a_runs_charts_zoom_together_and_export(sample, visit):
    page = visit(run_page(sample, "birch"))
    whole = ticks(page, "tasks")
    plot = page.locator("[data-chart=tasks] .plot")
    plot.scroll_into_view_if_needed()
    box = plot.bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 90)
    page.mouse.down()
    page.mouse.move(box["x"] + 280, box["y"] + 90)
    page.mouse.up()
    page.wait_for_function("!document.querySelector('.zoom output').value.includes('Drag')")
    assert whole != ticks(page, "tasks") == ticks(page, "workers")
    page.get_by_role("button", name="Reset").first.press("Enter")
    assert ticks(page, "workers") == whole

    chart = "[data-chart=tasks_so_far]"
    lines = page.locator(f"{chart} .mark-line path")
    assert lines.count() > 1
    page.locator(f"{chart} .role-legend-label text", has_text="Failed").click(force=True)
    assert lines.count() == 1

    birch = next(run["final_stats"] for run in TRUTH if run["project"] == "birch")
    rows = download_csv(page, chart)
    assert float(rows[-1]["tasks_done_so_far"]) == birch["tasks_done"]
    assert download(page, chart, "PNG").read_bytes().startswith(b"\x89PNG")
    assert download(page, chart, "SVG").read_text().startswith("<svg")
    page.locator(chart).get_by_role("button", name="SQL").click()
    with open_warehouse(sample) as con:
        assert len(con.execute(page.locator(f"{chart} pre").inner_text()).fetchall()) == len(rows)


def test_a_page_to_mail_needs_no_other_file(sample, visit, tmp_path):
    write_run_page(sample, run_id(sample, "elm"), tmp_path / "elm.html")
    page = visit(tmp_path / "elm.html")
    assert page.locator("figure svg").count() > 10
    assert page.locator("script[src], link[rel=stylesheet], a:not([href^='#'])").count() == 0
    page.get_by_role("link", name="Goodput").click()
    assert page.locator("tr:target").is_visible()


@pytest.mark.parametrize(("wanted", "message"), [("o'none", "no run")])
def test_a_page_to_mail_needs_one_run(sample, tmp_path, wanted, message):
    with pytest.raises(UserError, match=message):
        write_run_page(sample, wanted, tmp_path / "page.html")
    assert not list(tmp_path.iterdir())
