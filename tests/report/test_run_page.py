"""A run's page: its verdict, accounts, tasks and workers."""

import json
import random
import re
from datetime import UTC, datetime, timedelta

import duckdb
import pytest

from bench.make_transactions import Plan, write_log
from queuescope.models.runner import run_model
from queuescope.store.connect import open_warehouse
from tests.conftest import ROOT
from tests.report.sites import (
    EMPTY_CHARTS,
    build_site,
    contents,
    download_csv,
    failing_manager,
    run_id,
    run_page,
    unfold,
    write_poll,
    write_run_page,
)

TRUTH = {run["name"]: run for run in map(json.loads, (ROOT / "tests/data/tasks-truth.jsonl").read_text().splitlines())}
WORKERS = "[data-chart=workers_over_time].wide"


def datasets(file):
    found = json.loads(re.search(r'id="datasets">(.*?)</script>', file.read_text())[1])
    return {name: [dict(zip(it["columns"], row, strict=True)) for row in it["rows"]] for name, it in found.items()}


@pytest.mark.parametrize("name", ["filbert", "holly", "ironwood", "jacaranda", "katsura", "cedar"])
def test_every_chart_draws_and_fits_a_phone(detailed, visit, name):
    page = visit(run_page(detailed, name), viewport={"width": 375, "height": 700})
    if name in ("holly", "cedar"):
        unfold(page)
    assert page.evaluate(EMPTY_CHARTS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert not re.search("Infinity|NaN|undefined|None", page.locator("main").inner_html())


def test_the_verdict_and_both_accounts_lead_and_need_no_scripts(detailed, visit, tmp_path):
    write_run_page(detailed, run_id(detailed, "cherry"), tmp_path / "cherry.html")
    page = visit(tmp_path / "cherry.html", java_script_enabled=False)
    assert f"{TRUTH['cherry']['nonzero_exits']} of {TRUTH['cherry']['returned']}" in page.locator(".lead").inner_text()
    accounts = page.locator(".account").all()
    assert len(accounts) == 2
    for account in accounts:
        assert account.bounding_box()["y"] < page.locator(".finding").first.bounding_box()["y"]
        assert sum(map(float, re.findall(r"width:([\d.]+)%", account.inner_html()))) == pytest.approx(100, abs=0.05)
    assert "scripts do not run" in page.locator(".without-scripts").inner_text()
    assert page.locator("figcaption:visible").count() == 0
    assert page.locator("tr", has_text="Exit code 139").inner_text().split("\t")[1:3] == ["fit", "73"]


def test_each_attempt_is_drawn_by_its_outcome_and_can_be_pointed_at(detailed, visit):
    page = visit(run_page(detailed, "cherry"))
    rows = [row for row in download_csv(page, WORKERS) if row["exit_code"]]
    assert len(rows) == TRUTH["cherry"]["returned"]
    assert sum(row["state"] == "failed" for row in rows) == TRUTH["cherry"]["nonzero_exits"]
    canvas = page.locator(f"{WORKERS} canvas")
    box = canvas.bounding_box()
    told = ""
    for step in range(6):
        canvas.hover(position={"x": box["width"] / 2 + 7 * step, "y": box["height"] / 2 + 3 * step})
        told += page.evaluate("document.querySelector('#vg-tooltip-element')?.innerText ?? ''")
    assert re.search(r"(?s)Task\s+\d+.*Host\s+host-\d", told)


def test_a_finding_stands_beside_its_chart_zoomed_to_the_episode(detailed, visit):
    page = visit(run_page(detailed, "ginkgo"), viewport={"width": 1200, "height": 900})
    finding = page.locator(".finding").first
    text, chart = finding.locator("p").first.bounding_box(), finding.locator(".plot").bounding_box()
    assert text["x"] + text["width"] < chart["x"]
    episode = finding.locator("output").inner_text()
    finding.get_by_role("button", name="Whole run").click()
    assert finding.locator("output").inner_text() != episode


def test_counters_are_folded_unless_something_stands_out(detailed, visit):
    def open_counters(name):
        charts = visit(run_page(detailed, name)).locator("figure:visible").all()
        return {chart.get_attribute("data-chart") for chart in charts} & {"tasks", "tasks_so_far", "disk"}

    assert open_counters("alder") == {"tasks"}
    assert open_counters("cherry") == {"tasks", "tasks_so_far"}


def test_no_step_has_more_failures_than_results(detailed):
    rates = [step["failure_rate"] or 0 for step in datasets(run_page(detailed, "juniper"))["timeline"]]
    assert 0.5 < max(rates) <= 1


def test_no_worker_address_is_published(detailed):
    with open_warehouse(detailed) as con:
        addresses = {host for (host,) in con.execute("select host from hosts").fetchall()}
    assert TRUTH["filbert"]["host"] in addresses
    assert [name for name, text in contents(detailed.site).items() if any(host in text for host in addresses)] == []


def test_a_run_is_running_only_by_the_readers_clock(tmp_path, browser):
    manager = failing_manager()
    write_poll(tmp_path / "raw/poll.json", manager)
    file = run_page(build_site(tmp_path, tmp_path / "raw"), "birch")
    heard = datetime.fromtimestamp(manager["lastheardfrom"], UTC)

    def state(later):
        page = browser.new_page()
        page.clock.set_fixed_time(heard + later)
        page.goto(file.as_uri())
        return page.locator(".state").inner_text()

    assert state(timedelta(seconds=40)).startswith("Running, heard 40 s ago")
    assert re.match(r"Last heard .* \(3 h ago\) with \d+ tasks left\.", state(timedelta(hours=3)))


def test_a_large_run_is_merged_says_so_and_keeps_its_time(tmp_path, visit):
    truth = write_log(tmp_path / "transactions", Plan(tasks=4200, workers=90)).attempts
    settings = build_site(tmp_path, tmp_path / "transactions")
    [file] = settings.site.glob("runs/*")
    write_run_page(settings, file.stem, tmp_path / "mail.html")
    assert (tmp_path / "mail.html").stat().st_size < 2_000_000
    page = visit(file)
    assert f"{len(truth):,} attempts" in page.locator(f"{WORKERS} figcaption").inner_text()
    assert "merged" in page.locator(f"{WORKERS} figcaption").inner_text()
    assert page.evaluate(EMPTY_CHARTS) == []
    cells = datasets(file)["loads"]
    assert all(sum(share for name, share in cell.items() if name.endswith("_share")) < 1.01 for cell in cells)
    with open_warehouse(settings) as con:
        [(useful,)] = con.execute("select useful_core_s / pool_core_s from run_core_time").fetchall()
    drawn = sum(share for cell in cells for name, share in cell.items() if name.endswith("_share"))
    assert sum(cell["succeeded_share"] for cell in cells) / drawn == pytest.approx(useful, abs=0.03)


@pytest.mark.parametrize("seed", range(3))
def test_attempts_in_one_lane_never_overlap_and_no_lane_is_spare(seed):
    chance = random.Random(seed)
    attempts = [(task, chance.randrange(3), chance.randrange(300), chance.choice([1, 2, 5, 40])) for task in range(400)]
    con = duckdb.connect()
    con.execute(f"""
        create table changed_runs as select 'r' as run_id;
        create table int_drawings as select 'r' as run_id, false as is_merged;
        create table attempts as
        select 'r' as run_id, task_id, 1 as attempt, worker_number, false as is_library, null::double as send_s,
            timestamp '2025-01-01' + to_seconds(second) as dispatched_at, held_s::double as held_s
        from (values {", ".join(map(str, attempts))}) as given (task_id, worker_number, second, held_s)
    """)
    run_model(con, "int_attempt_lanes")
    lanes = dict(con.execute("select task_id, lane from int_attempt_lanes").fetchall())
    held = [
        (worker, at, lanes[task]) for task, worker, start, length in attempts for at in range(start, start + length)
    ]
    assert len(held) == len(set(held))
    for worker in range(3):
        instants = [at for other, at, _ in held if other == worker]
        assert max(lane for other, _, lane in held if other == worker) == max(map(instants.count, set(instants)))


def test_tasks_of_a_group_are_drawn_only_while_they_run(public, tmp_path):
    """Each of 20 workers was sent a chain of whole-worker tasks at once, and ran them one after another."""
    settings = build_site(tmp_path, *(public / "runs/task-groups").rglob("groups_30"))
    [file] = settings.site.glob("runs/*")
    attempts = datasets(file)["attempts"]
    assert {(row["lane"], row["lanes"]) for row in attempts} == {(1, 1)}
    assert sum(not row["waited_its_turn"] for row in attempts) == len({row["worker_number"] for row in attempts})
    assert "waited their turn" in file.read_text()
