"""A transactions log joins its performance log and its catalog run, and no other."""

import json
import lzma
from pathlib import Path

import pytest

from bench.make_transactions import SECOND, Plan, Run
from queuescope.building import ingest
from queuescope.config import Settings
from queuescope.store.connect import open_warehouse

RECORDED = Path(__file__).parents[1] / "data/tasks"


def sources(seed=1, tasks=100, delay_us=0):
    """The transactions log, performance log and catalog record of one simulated run."""
    run = Run(Plan(tasks, workers=2, seed=seed, generation="work-queue", start_us=Plan.start_us + delay_us))
    log = "".join(run)
    header, first, *rows = (line.lstrip("# ").split() for line in run.performance)
    state = dict(zip(header, map(int, rows[len(rows) // 2]), strict=True))
    record = state | {
        "type": "wq_master",
        "project": f"run-{seed}",
        "address": "10.0.0.1",
        "port": 9000 + seed,
        "starttime": int(first[0]) // SECOND,
        "time_when_started": int(first[0]),
        "lastheardfrom": state["timestamp"] // SECOND,
    }
    return {"log.tr": log, "log.perf": "".join(run.performance), "poll.json": json.dumps([record])}


@pytest.mark.parametrize(
    "order", ["log.tr log.perf poll.json", "poll.json log.tr log.perf", "log.perf poll.json log.tr"]
)
def test_the_three_sources_are_one_run_in_any_order(raw, tmp_path, order):
    order, texts, ids = order.split(), sources(), {}
    settings = Settings(raw=(raw,), warehouse=tmp_path / "warehouse")
    for name in order:
        (raw / name).write_text(texts[name])
        ingest(settings)
        with open_warehouse(settings) as con:
            [(ids[name],)] = con.execute("select distinct run_id from int_run_keys").fetchall()
            detailed = con.execute("select run_id, tasks from int_task_totals").fetchall()
        assert detailed == [(ids[name], 100)] * ("log.tr" in ids)
    if place := order.index("log.tr"):
        assert ids["log.tr"] == ids[order[place - 1]]


def test_a_growing_log_is_the_same_run(raw, tmp_path):
    texts, found = sources(), []
    settings = Settings(raw=(raw,), warehouse=tmp_path / "warehouse")
    (raw / "log.perf").write_text(texts["log.perf"])
    for size in (len(texts["log.tr"]) // 2, None):
        (raw / "log.tr").write_text(texts["log.tr"][:size])
        ingest(settings)
        with open_warehouse(settings) as con:
            found += con.execute("select run_id, has_ended, tasks_unfinished > 0 from int_task_totals").fetchall()
    assert found == [(found[0][0], False, True), (found[0][0], True, False)]


@pytest.mark.parametrize("other", ["log.perf", "poll.json"])
def test_managers_that_start_together_are_told_apart_by_their_counters(runs, raw, other):
    for seed in range(1, 5):
        texts = sources(seed, tasks=100 * seed, delay_us=30 * seed)
        (raw / f"{seed}.tr").write_text(texts["log.tr"])
        (raw / f"run-{seed}.{other[-4:]}").write_text(texts[other])
    assert runs("project, round(tasks_succeeded, -2)") == [(f"run-{seed}", 100 * seed) for seed in range(1, 5)]


def test_a_log_does_not_join_a_stranger_that_started_with_it(runs, raw):
    (raw / "one.tr").write_text(sources(1)["log.tr"])
    (raw / "other.perf").write_text(sources(2, tasks=200)["log.perf"])
    assert runs("project, has_task_detail") == [("one", True), ("other", False)]


def test_a_log_that_was_opened_late_joins_by_its_counters(runs, raw):
    texts = sources()
    header, first, *rows = texts["log.perf"].splitlines(keepends=True)
    earlier = f"{Plan.start_us - 40 * SECOND}{first[16:]}"
    (raw / "early.perf").write_text("".join([header, earlier, *rows]))
    (raw / "late.tr").write_text(texts["log.tr"])
    assert runs("project, has_task_detail") == [("early", True)]


def test_real_logs_find_each_other_in_one_folder_under_any_names(build, raw):
    for folder in RECORDED.iterdir():
        for kind, patterns in {"a": ["tr*.xz"], "b": ["stats.log.xz", "performance.xz"]}.items():
            [log] = (log for pattern in patterns for log in folder.rglob(pattern))
            (raw / f"{folder.name}.{kind}").write_bytes(lzma.decompress(log.read_bytes()))
    pairs = "select count(*), count(distinct parse_filename(path, true)) from run_sources group by run_id"
    assert build(raw, only=("run_sources",)).execute(pairs).fetchall() == [(2, 1)] * 30
