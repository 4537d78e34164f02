"""The site as a reader meets it, in Chromium."""

import html
import json
import random
import re
from urllib.parse import urldefrag

import pytest

from tests.conftest import ROOT
from tests.report.sites import (
    EMPTY_CHARTS,
    build_site,
    failing_manager,
    report,
    run_id,
    run_page,
    write_poll,
    write_run_page,
)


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


def test_a_page_to_mail_needs_no_other_file(sample, visit, tmp_path):
    write_run_page(sample, run_id(sample, "elm"), tmp_path / "elm.html")
    page = visit(tmp_path / "elm.html")
    assert page.locator("figure svg").count() > 2
    assert page.locator("script[src], link[rel=stylesheet], a:not([href^='#'])").count() == 0
    page.get_by_role("link", name="Goodput").click()
    assert page.locator("tr:target").is_visible()


@pytest.mark.parametrize("wanted", ["elm", "ID", "tests/data/recording/perf/elm.wqlog"])
def test_a_page_to_mail_takes_a_label_an_id_or_a_file(sample, tmp_path, wanted):
    wanted = run_id(sample, "elm")[:8] if wanted == "ID" else str(ROOT / wanted) if "/" in wanted else wanted
    assert report(sample, "--run", wanted, "--output", tmp_path / "page.html") == 0
    assert title_of(tmp_path / "page.html") == "elm · queuescope"


def test_only_a_page_is_replaced(sample, tmp_path, capsys):
    log, theirs, ours = tmp_path / "run.log", tmp_path / "home.html", tmp_path / "page.html"
    kept = {log: "# timestamp workers_connected\n", theirs: "<!doctype html>\n<title>Home</title>"}
    for file, text in kept.items():
        file.write_text(text)
    for output, said in [
        (log, "not a page"),
        (theirs, "not a page"),
        (".", "folder"),
        (tmp_path / "a/b", "Cannot write"),
    ]:
        assert report(sample, "--run", "elm", "--output", output) == 1
        assert said in capsys.readouterr().err
    assert {file: file.read_text() for file in tmp_path.iterdir()} == kept
    for name in ("elm", "fir"):
        assert report(sample, "--run", name, "--output", ours) == 0
        assert title_of(ours).startswith(name)
