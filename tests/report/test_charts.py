"""What a reader can do with any chart: zoom, choose a series, export, share, go back and print."""

import json
import re

import altair as alt
import pytest
import vl_convert

from queuescope.errors import UserError
from queuescope.report.notebook import run_chart, run_chart_names
from queuescope.store.connect import open_warehouse
from tests.conftest import ROOT
from tests.report.sites import download, download_csv, run_id, run_page, unfold, wait_for_charts

TRUTH = [json.loads(line) for line in (ROOT / "tests/data/recording-truth.jsonl").read_text().splitlines()]
TASKS = "[data-zoom=zoom] [data-chart=tasks]"
SO_FAR = "[data-zoom=zoom] [data-chart=tasks_so_far]"


def ticks(page, chart, axis="X"):
    return set(page.locator(f"{chart} [aria-label^='{axis}-axis'] .role-axis-label text").all_text_contents())


def drag(page, chart, start, end):
    """From and to these shares of the chart's width."""
    plot = page.locator(f"{chart} .plot")
    plot.evaluate("(plot) => plot.scrollIntoView({block: 'center'})")
    box = plot.bounding_box()
    page.mouse.move(box["x"] + start * box["width"], box["y"] + 110)
    page.mouse.down()
    page.mouse.move(box["x"] + end * box["width"], box["y"] + 110)
    page.mouse.up()
    page.wait_for_function("location.hash.includes('zoom=')")


@pytest.fixture
def birch(sample, visit):
    return unfold(visit(run_page(sample, "birch")))


def test_charts_zoom_together_and_keep_the_legends_choice(birch):
    whole, heights = ticks(birch, TASKS), ticks(birch, SO_FAR, "Y")
    lines = birch.locator(f"{SO_FAR} .mark-line path")
    assert lines.count() > 1
    birch.locator(f"{SO_FAR} .role-legend-label text", has_text="Submitted").click(force=True)
    drag(birch, SO_FAR, 0.3, 0.45)
    assert lines.count() == 1
    assert whole != ticks(birch, TASKS) == ticks(birch, SO_FAR)
    assert max(map(int, ticks(birch, SO_FAR, "Y"))) < max(map(int, heights))
    birch.get_by_role("button", name="Reset").first.press("Enter")
    assert ticks(birch, TASKS) == whole and "zoom" not in birch.url


def test_a_deep_zoom_draws_no_longer_lines(birch):
    for _ in range(12):
        birch.get_by_role("button", name="Zoom in").first.click()
    lengths = birch.locator(f"{TASKS} .mark-line path").evaluate_all(
        "(lines) => lines.map((it) => it.getTotalLength())"
    )
    assert 0 < max(lengths) < 2000


def test_the_zoom_is_in_the_address(birch, sample, visit):
    drag(birch, TASKS, 0.4, 0.7)
    fragment = birch.url[birch.url.index("#") :]
    assert ticks(visit(run_page(sample, "birch"), fragment), TASKS) == ticks(birch, TASKS)
    assert ticks(visit(run_page(sample, "birch"), "#zoom=nonsense"), TASKS) != ticks(birch, TASKS)


def test_csv_and_sql_follow_the_zoom_in_time_order(birch, sample):
    whole = download_csv(birch, SO_FAR)
    final = next(run["final_stats"] for run in TRUTH if run["project"] == "birch")
    assert float(whole[-1]["tasks_done_so_far"]) == final["tasks_done"]
    birch.locator(SO_FAR).get_by_role("button", name="SQL").click()
    drag(birch, SO_FAR, 0.4, 0.7)
    times = [row["step_at"] for row in download_csv(birch, SO_FAR)]
    assert 1 < len(times) < len(whole) and times == sorted(times)
    with open_warehouse(sample) as con:
        found = con.sql(birch.locator(f"{SO_FAR} pre").inner_text()).select("step_at").fetchall()
    assert [str(time)[:19] for (time,) in found] == [time[:19] for time in times]


def test_a_picture_is_light_and_names_its_chart_run_and_date(sample, visit):
    page = visit(run_page(sample, "birch"), color_scheme="dark")
    picture = download(page, TASKS, "SVG").read_text()
    assert re.search(r"(?s)Tasks in the queue<.*birch · 2026-12-31 23:56", picture)
    assert 'fill="white"' in picture and "#1c2128" in picture
    assert download(page, TASKS, "PNG").read_bytes().startswith(b"\x89PNG")


def test_a_tap_shows_values(sample, visit):
    page = visit(run_page(sample, "birch"), has_touch=True, is_mobile=True, viewport={"width": 375, "height": 700})
    page.locator(f"{TASKS} .plot").tap(position={"x": 200, "y": 100})
    page.wait_for_timeout(400)
    assert "Waiting" in page.locator("#vg-tooltip-element.visible").inner_text()


def test_back_returns_to_the_same_place(birch):
    link = birch.get_by_role("link", name="Goodput")
    link.scroll_into_view_if_needed()
    before = link.bounding_box()["y"]
    link.click()
    birch.wait_for_url("**/dictionary.html*")
    birch.go_back()
    wait_for_charts(birch)
    assert link.bounding_box()["y"] == pytest.approx(before, abs=3)


def test_dark_mode_prints_dark_on_light(detailed, visit):
    page = visit(run_page(detailed, "alder"), color_scheme="dark")
    brightest_label = """() => {
        const canvas = document.querySelector("canvas");
        const pixels = canvas.getContext("2d").getImageData(0, 40, 50, canvas.height - 80).data;
        return Math.max(...pixels.filter((_, place) => place % 4 == 0 && pixels[place + 3] > 128));
    }"""
    assert page.evaluate(brightest_label) > 128
    page.evaluate(f"addEventListener('afterprint', () => window.printed = ({brightest_label})(), {{capture: true}})")
    page.pdf()
    assert page.evaluate("window.printed") < 128
    page.emulate_media(media="print")
    assert page.evaluate("getComputedStyle(document.querySelector('.plot text')).fill") == "rgb(28, 33, 40)"


def test_a_runs_charts_are_plain_altair(detailed):
    with open_warehouse(detailed) as con:
        cherry, cedar = run_id(detailed, "cherry"), run_id(detailed, "cedar")
        names = run_chart_names(con, cherry)
        assert {"workers_over_time", "failures_by_cause", "tasks"} <= set(names) and "gpus" not in names
        for name in ("workers_over_time", "run_times", "manager_time", "hosts", "what_if"):
            chart = run_chart(con, name, cherry)
            assert isinstance(chart, alt.TopLevelMixin)
            assert re.search(r"role-mark[^>]*><path", vl_convert.vegalite_to_svg(chart.to_json())), name
        with pytest.raises(UserError, match="It has: tasks"):
            run_chart(con, "workers_over_time", cedar)
