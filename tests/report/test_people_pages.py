"""The overview, the list of runs, and the pages of years, owners and projects, as a reader meets them."""

import dataclasses
import re
import shutil
from datetime import UTC, datetime

import pytest

from queuescope.building import ingest
from queuescope.cli import main
from queuescope.report import write_site
from queuescope.report.pages import pages
from tests.conftest import ROOT
from tests.people import lab
from tests.report.sites import build_site, contents, download_csv

PHONE = {"viewport": {"width": 375, "height": 700}}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    return build_site(folder, lab.write(folder / "raw"))


@pytest.fixture(scope="module")
def site(built):
    return built.site


def address(kind, key):
    return pages()[kind].address(key)


def texts(page, selector):
    return [text.strip() for text in page.locator(selector).all_text_contents()]


def labels(page):
    return texts(page, "#runs .name a")


def owners(page):
    return set(texts(page, "#runs .owner"))


def test_the_overview_leads_with_the_people_to_contact(site, visit):
    page = visit(site / "index.html")
    assert texts(page, "h1") == ["3 people to contact"]
    assert texts(page, "#contacts .name") == lab.TODAY
    assert texts(page, "#contacts td.n") == ["12 h15 h in 2 runs", "4 h", "6 h"]
    assert texts(page, "#earlier a") == ["xavier"]
    news = dict(zip(texts(page, "#changes h3"), texts(page, "#changes ul"), strict=True))
    assert "xavier" in news["New trouble"] and "wanda" in news["Cleared up"] and "ursula" in news["New owners"]
    page.locator("#contacts").get_by_role("link", name="zelda").click()
    assert texts(page, "h1") == ["zelda"]


def test_a_list_that_is_cut_says_so_and_charts_reach_the_whole_archive(tmp_path, visit):
    many = [lab.run(f"person{n}", "many", 0, lab.FAILING, minutes=4 + n, only_last=True) for n in range(55)]
    (tmp_path / "raw").mkdir()
    site = build_site(tmp_path, lab.save(tmp_path / "raw", [*many, lab.run("victor", "aurora", 1000)])).site
    page = visit(site / "index.html")
    assert texts(page, "h1") == ["55 people to contact"]
    assert "The first 50 of 55." in page.inner_text("main") and "The first 10 of 55 " in page.inner_text("main")
    assert download_csv(page, "[data-chart=fleet_cores]")[0]["step_at"].startswith("2025-01-10")
    page.get_by_role("button", name=re.compile("Reset|Whole")).first.click()
    assert download_csv(page, "[data-chart=fleet_cores]")[0]["step_at"].startswith("2022-04-16")
    page = visit(site / "quality.html")
    assert download_csv(page, "[data-chart=coverage]")[0]["step_at"].startswith("2022-04-16")


def test_a_year_stands_beside_the_one_before(site, visit):
    page = visit(site / "years/2025.html")
    wanda = page.locator("#by-owner tr", has_text="wanda")
    # Core-hours, task-hours and tasks, each in 2025 and then in 2024.
    assert texts(wanda, "td")[3:7] == ["16", "16", "960", "960"]
    assert texts(page.locator("#by-owner tr", has_text="zelda"), "td")[5:7] == ["1,200", "240"]
    assert "ursula" in page.locator("p", has_text="New in 2025").inner_text()
    assert "victor" in page.locator("p", has_text="but not in 2025").inner_text()
    assert page.get_by_role("cell", name="No data").count() == 11
    saved = download_csv(page, ".controls:has([data-csv=owners])")
    assert {row["owner"]: row["tasks_done"] for row in saved}["zelda"] == "1200"
    assert {row["year_name"] for row in saved} == {"2025"} and len(saved) == 6
    assert all("2025" in title for title in texts(page, "h2, figure h3"))


def test_unknown_idle_hours_do_not_hide_the_largest_project(sample, visit):
    chart = visit(sample.site / "usage.html").locator("[data-chart=projects]")
    names = texts(chart, "[aria-label^='Y-axis'] .role-axis-label text")
    assert names[0] == "dihedral" and len(names) == 10


def test_a_year_prints_dark_on_white_from_dark_mode(site, visit):
    page = visit(site / "years/2025.html", color_scheme="dark")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 718, "height": 1000})  # A4, less its margins.
    page.wait_for_function("[...document.querySelectorAll('.plot svg')].every((svg) => svg.clientWidth <= 718)")

    def lightness(selector, property):
        colours = page.eval_on_selector_all(selector, f"all => all.map((one) => getComputedStyle(one).{property})")
        opaque = [colour for colour in colours if colour.startswith("rgb(")]
        return [sum(map(int, re.findall(r"\d+", colour))) / 765 for colour in opaque]

    assert max(lightness("h1, td, th, p", "color") + lightness(".plot text", "fill")) < 0.45
    assert min(lightness("body, .plot svg", "backgroundColor") + lightness(".plot svg > rect", "fill")) > 0.95
    assert page.evaluate("document.documentElement.scrollWidth") <= 718
    assert not page.get_by_role("button").first.is_visible()


def test_an_owners_page_says_what_recurs_and_whether_it_is_getting_better(site, visit):
    page = visit(site / address("owner", "wanda"))
    assert "4 of 8 runs had a warning or worse" in page.inner_text(".lead")
    assert "getting better" in page.inner_text(".lead")
    assert page.locator(".run-list tbody tr").count() == 8
    assert sum(float(row["tasks_unsuccessful"]) for row in download_csv(page, "[data-chart=results_by_step]")) == 720
    page.locator(".finding").first.get_by_role("link", name="4 of 8 runs").click()
    page.wait_for_selector("#runs .name")
    assert len(labels(page)) == 4 and owners(page) == {"wanda"}


@pytest.mark.parametrize(
    "name", ["owners.html", "years/2024.html", address("owner", lab.HOSTILE), address("project", "stardust")]
)
def test_the_pages_fit_a_phone(site, visit, name):
    page = visit(site / name, **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.locator("main b:text-is('[x]')").count() == 0


def test_an_owners_file_shows_nobody_else(built, tmp_path, visit):
    file = tmp_path / "zelda.html"
    assert main(["report", "--warehouse", str(built.warehouse), "--owner", "zelda", "--output", str(file)]) == 0
    page = visit(file)
    assert page.locator("figure svg").count() == 2
    assert page.locator("script[src], link[rel=stylesheet], a:not([href^='#'])").count() == 0
    assert [name for name in lab.OWNERS + lab.PROJECTS if name in file.read_text()] == ["zelda", "quasar"]


def test_anonymize_covers_the_pages_and_their_addresses(built, tmp_path):
    write_site(dataclasses.replace(built, site=tmp_path, anonymize=True))
    files = contents(tmp_path)
    assert sum(name.startswith("owners/") for name in files) == len(lab.OWNERS)
    guessable = [address("owner", name) for name in lab.OWNERS] + [address("project", name) for name in lab.PROJECTS]
    everything = " ".join([*files, *files.values()])
    assert [name for name in [*lab.OWNERS, *lab.PROJECTS, "*eve*", *guessable] if name in everything] == []


def test_a_night_rewrites_only_the_owner_project_and_year_that_changed(built, tmp_path):
    shutil.copytree(built.warehouse, tmp_path / "warehouse")
    site = shutil.copytree(built.site, tmp_path / "site")
    (tmp_path / "night").mkdir()
    night = lab.save(tmp_path / "night", [lab.run("wanda", "galaxy", -1)])
    settings = dataclasses.replace(built, raw=(*built.raw, night), warehouse=tmp_path / "warehouse", site=site)
    files = [file for kind in ("owners", "projects", "years") for file in (site / kind).iterdir()]
    before = {file: file.stat().st_ino for file in files}
    ingest(settings)
    write_site(settings)
    rewritten = {str(file.relative_to(site)) for file in files if file.stat().st_ino != before[file]}
    assert rewritten == {address("owner", "wanda"), address("project", "galaxy"), "years/2025.html"}


def test_the_list_is_the_same_after_a_reload_elsewhere_and_on_coming_back(site, visit):
    page = visit(site / "runs.html")
    page.get_by_role("button", name="Hours lost").click()
    assert labels(page)[0] == "quasar 2025-01-10"
    page.get_by_role("button", name="Next").click()
    second_page = labels(page)
    assert len(second_page) == len(lab.runs()) - 50
    page.reload()
    assert labels(page) == second_page
    assert labels(visit(site / "runs.html", "#" + page.url.split("#")[1])) == second_page
    page.locator("#runs .name a").last.click()
    page.go_back()
    page.wait_for_selector("#runs .name")
    assert labels(page) == second_page


def test_a_second_address_in_the_same_tab_and_the_skip_link(site, visit):
    page = visit(site / "runs.html", "#owner=zelda&finding=critical")
    assert owners(page) == {"zelda"}
    page.goto((site / "runs.html").as_uri() + "#owner=ursula")
    page.wait_for_selector("#runs .owner :text('ursula')")
    page.get_by_role("link", name="Skip to content").press("Enter")
    assert page.evaluate("document.activeElement.id") == "main"
    page.reload()
    assert owners(page) == {"ursula"}


def test_filters_find_what_the_rows_say(site, visit):
    page = visit(site / "runs.html")
    for field, text, expected in [
        ("Owner", "ZELDA", {"zelda"}),
        ("Owner", "zel", {"zelda", "zelda2"}),
        ("Project", "Gala", {"wanda"}),
        ("Search", "critical", {"zelda", lab.HOSTILE, "xavier", "wanda"}),
        ("Search", "taskvine", {"yuri"}),
        ("Search", "work queue ECLIPSE", {"ursula"}),
        ("Active until", "2024-11-01", {"victor"}),
    ]:
        page.get_by_label(field, exact=True).fill(text)
        assert owners(page) == expected
        page.get_by_label(field, exact=True).fill("")
    page.get_by_label("Finding").select_option("warning")
    assert [row["label"] for row in download_csv(page, ".paging")] == labels(page) == ["comet 2025-01-10"]
    page = visit(site / "runs.html", "#finding=no_such_rule")
    assert labels(page) == [] and "No run matches" in page.inner_text(".paging")


@pytest.mark.parametrize(("minutes_later", "running"), [(5, ["quasar 2025-01-10"]), (60, [])])
def test_only_the_readers_clock_says_what_is_running(site, visit, minutes_later, running):
    page = visit(site / "runs.html", "#state=running")
    page.clock.set_fixed_time(datetime.fromtimestamp(lab.END + 60 * minutes_later, UTC))
    page.reload()
    assert labels(page) == running


def test_a_phone_shows_the_owner_and_the_hours_lost(site, visit):
    page = visit(site / "runs.html", **PHONE)
    for cell, text in ((".owner", "zelda"), (".hours_lost", "12")):
        first = page.locator(f"#runs td{cell}").first
        box = first.bounding_box()
        assert first.inner_text() == text and box["x"] + box["width"] <= 375


def test_ticked_runs_outlast_filters_and_lead_to_their_comparison(site, visit):
    page = visit(site / "runs.html", "#owner=ursula")
    page.get_by_label("Compare eclipse").check()
    page.get_by_label("Owner", exact=True).fill("victor")
    page.get_by_label("Compare aurora").check()
    page.reload()
    assert page.get_by_label("Compare aurora").is_checked()
    page.get_by_role("link", name="Compare 2 runs").click()
    page.wait_for_function("['eclipse', 'aurora'].every((label) => document.body.innerText.includes(label))")
    assert "compare.html#runs=" in page.url


def test_a_folder_of_experiments_opens_on_its_runs_and_claims_nothing_of_gaps(tmp_path, visit):
    site = build_site(tmp_path, *(ROOT / "tests/data/tasks" / name for name in ("ginkgo", "ginkgo-fixed"))).site
    page = visit(site / "index.html")
    assert texts(page, "#experiments .name a") == ["ginkgo", "ginkgo-fixed"]
    assert page.eval_on_selector_all("figure", "all => all.map((one) => one.dataset.chart)") == ["experiment_times"]
    assert page.get_by_role("link", name="Compare these 2 runs").count() == 1
    assert "no gaps" not in (site / "quality.html").read_text()


def test_the_quality_page_lists_a_file_that_is_gone(tmp_path, visit):
    (tmp_path / "raw").mkdir()
    raw = lab.save(tmp_path / "raw", [lab.run("ursula", "eclipse", 0), lab.run("wanda", "galaxy", 0)])
    settings = build_site(tmp_path, raw)
    assert "no gaps" in (settings.site / "quality.html").read_text()
    (raw / "1.json").unlink()
    assert texts(visit(build_site(tmp_path, raw).site / "quality.html"), "#missing code") == ["1.json"]
