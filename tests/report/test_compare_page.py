"""The compare page, as a single file and in the site, in Chromium."""

import random
import re
from dataclasses import replace

import pytest

import queuescope
from bench.make_transactions import Plan, write_log
from queuescope.answers.compare_words import caveats, scaling
from queuescope.report import write_site
from tests.conftest import ROOT
from tests.findings.scripted import save, script
from tests.report.sites import build_site, download, download_csv

HOSTILE = "</script><img src=x onerror=alert(1)>"
POOLS = (1, 2, 4, 8, 16)
DRAWN = "document.querySelector('[data-drawn]') && !document.querySelector('figure[data-chart]:not([data-drawn])')"


@pytest.fixture(scope="module")
def site(tmp_path_factory, own_cache):
    """The recorded runs, a few known from counters alone, and ten repeats of one work on each of five pools."""
    raw = tmp_path_factory.mktemp("raw")
    for number, workers in enumerate(POOLS * 10):
        plan = Plan(tasks=120, workers=workers, seed=number, start_us=Plan.start_us + number * 10**11, trouble=1e-9)
        write_log(raw / f"sweep/w{workers}-{number // 5}/sweep.tr", plan)
    save(raw, [script(HOSTILE), script("glimpse", only_last=True), script("crashed", {"failed": 8})])
    return build_site(tmp_path_factory.mktemp("site"), raw, ROOT / "tests/data/tasks")


@pytest.fixture(scope="module")
def w(site):
    with queuescope.open(site.warehouse) as warehouse:
        yield warehouse


def address(comparison):
    return "#runs=" + ",".join(sorted(run["run_id"] for run in comparison.runs))


def shown(page, part):
    return page.locator(f"[data-part={part}]")


def test_the_site_says_what_the_terminal_says_of_any_runs(site, w, visit):
    labels = w.sql("select label from runs where project != 'sweep' order by label")["label"].to_list()
    chance = random.Random(1)
    choices = [
        ["ironwood", "ironwood-fixed"],
        ["alder", "beech"],
        ["cherry", "damson"],
        ["spruce", "crashed"],
        ["glimpse", HOSTILE],
        ["olive", HOSTILE, "elder"],
        [label for label in labels if label.startswith(("maple", "nutmeg"))],
        labels,
        *(chance.sample(labels, size) for size in (2, 2, 2, 3, 3, 6)),
    ]
    page = visit(site.site / "compare.html")
    for choice in choices:
        comparison = w.compare(choice)
        # Only the text is wanted, and the charts are drawn after it.
        texts = page.evaluate(
            """(address) => new Promise((done, fail) => {
                setTimeout(fail, 30000, "The page showed nothing.");
                const all = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent);
                new MutationObserver(() => done({
                    told: all("[data-part=answer], [data-part=caveats], [data-part=sizes] > p"),
                    marks: [...document.querySelectorAll("[data-part=figures] tbody tr")].map(
                        (row) => [...row.querySelectorAll("mark")].map(
                            (mark) => row.closest("table").rows[0].cells[mark.parentNode.cellIndex].dataset.column)),
                })).observe(document.getElementById("comparison"), { childList: true });
                location.hash = address;
            })""",
            address(comparison),
        )
        works = {size["work"] for size in comparison.scaling}
        curves = [scaling([size for size in comparison.scaling if size["work"] == work]) for work in sorted(works)]
        assert texts["told"] == [comparison.answer, " ".join(caveats(comparison.runs)), *curves]
        assert texts["marks"] == [run["differs_in"] for run in comparison.runs]


def test_the_scaling_charts_draw_the_rows_of_their_query(site, w, visit):
    page = visit(site.site / "compare.html", address(w.compare(f"maple-{size}" for size in (2, 4, 8, 16))))
    page.wait_for_function(DRAWN)
    figure = "[data-chart=compared_speedup]"
    drawn = download_csv(page, figure)
    page.locator(figure).get_by_role("button", name="SQL").click()
    queried = w.sql(page.locator(f"{figure} pre").text_content()).to_dicts()
    assert [row["series"] for row in drawn] == [row["series"] for row in queried]
    assert {row["series"] for row in drawn} == {"Measured", "Model", "Ideal"}
    for column in ("pool_size", "makespan_s", "speedup", "efficiency"):
        assert [float(row[column]) for row in drawn] == pytest.approx([row[column] for row in queried], rel=1e-3)
    picture = download(page, figure, "SVG").read_text()
    assert all(words in picture for words in ("Speed-up", "Room for tasks at once", "Measured", "Ideal"))


def test_the_origin_of_time_is_part_of_the_address(site, w, visit):
    def first_success_s(page):
        page.wait_for_function(DRAWN)
        rows = download_csv(page, "[data-chart=compared_progress]")
        return min(float(row["elapsed_s"]) for row in rows if row["name"] == "olive" and row["tasks_succeeded"] != "0")

    page = visit(site.site / "compare.html", address(w.compare("olive", "quince")))
    assert first_success_s(page) > 110  # Its workers came after 110 s.
    page.get_by_role("button", name="the first dispatch").click()
    assert first_success_s(visit(site.site / "compare.html", "#" + page.url.partition("#")[2])) < 5
    page.locator("[data-part=times]").get_by_role("link", name="olive").click()
    assert page.locator("h1").inner_text().startswith("olive")


def test_an_address_with_too_few_known_runs_says_so(site, w, visit):
    alder = w.sql("select run_id from runs where label = 'alder'").item()
    page = visit(site.site / "compare.html", f"#runs={alder},{alder[:3]}0000,../../etc,<b>")
    page.get_by_text("does not have 3 of the 4 runs").wait_for()
    assert page.get_by_text("Tick two or more runs").is_visible()
    assert (site.site / "compare.html").stat().st_size < 20_000


@pytest.mark.parametrize("width", [1200, 390])
def test_fifty_runs_stay_readable_in_one_file(w, visit, tmp_path, width):
    comparison = w.compare("sweep", output=tmp_path / "sweep.html")
    assert [len(size["run_ids"]) for size in comparison.scaling] == [10] * len(POOLS)
    assert all(size["least_s"] < size["makespan_s"] < size["greatest_s"] for size in comparison.scaling)
    page = visit(tmp_path / "sweep.html", viewport={"width": width, "height": 800})
    page.wait_for_function(DRAWN)

    assert shown(page, "answer").text_content() == comparison.answer
    assert shown(page, "times").locator("tbody tr").count() == 50
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("[data-chart=compared_progress] .role-legend-label").count() == 8
    assert page.locator("[data-chart=compared_progress] .mark-line path").count() == 50
    names = page.locator("[data-chart=compared_time] .role-axis-label text").filter(has_text=re.compile(r"^w\d+-\d$"))
    boxes = sorted((box["y"], box["y"] + box["height"]) for box in (name.bounding_box() for name in names.all()))
    assert len(boxes) == 50 and all(above[1] <= below[0] for above, below in zip(boxes, boxes[1:], strict=False))


def test_an_anonymous_file_compares_with_no_name(w, visit, tmp_path):
    comparison = w.compare("cherry", "ginkgo", "filbert", output=tmp_path / "page.html", anonymize=True)
    data = re.search(r"<main.*?</script>", (tmp_path / "page.html").read_text(), re.S)[0]
    names = ["cherry", "ginkgo", "filbert", '"fit"', "“fit”", "127.0.", *(run["run_id"] for run in comparison.runs)]
    assert [name for name in names if name in data] == []
    assert re.match(r"run-\w+ finished \d+ s sooner", shown(visit(tmp_path / "page.html"), "answer").text_content())


def test_an_anonymous_site_finds_runs_by_their_pseudonyms(site, visit, tmp_path):
    write_site(replace(site, site=tmp_path, anonymize=True))
    ids = sorted(file.stem for file in (tmp_path / "runs").iterdir())[:3]
    page = visit(tmp_path / "compare.html", f"#runs={','.join(ids)}")
    page.wait_for_function(DRAWN)
    assert shown(page, "times").locator("tbody tr").count() == 3
    assert not [file for file in (tmp_path / "compare").iterdir() if re.search("maple|sweep|align", file.read_text())]
