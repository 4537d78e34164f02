"""Seeded runs in which no host differs from another, and names that would break a sentence."""

import heapq
import math
import random
import re

import pytest

from tests.findings.logs import findings_in

START_US = 1_700_000_000 * 10**6
ODD_CATEGORY = 'a”b.›«c"`d'


def write_run(path, number, hosts, tasks, run_s, exit_code, category=lambda task: "work", killed_s=math.inf, late_s=0):
    """A Work Queue transactions log of one-core hosts, each taking the next task when it is free."""
    events, free = [(0.0, "MANAGER START")], []
    for host in range(hosts):
        address = f"10.0.{host // 250}.{host % 250 + 1}:5000"
        joins_s = 0.1 + late_s * (host > 0)
        events.append((joins_s, f"WORKER worker-{host:x} {address} CONNECTION"))
        events.append((joins_s, f'WORKER worker-{host:x} RESOURCES {{"cores":[1,"cores"]}}'))
        free.append((joins_s + 0.9, address))
    heapq.heapify(free)
    for task in range(1, tasks + 1):
        at, address = heapq.heappop(free)
        end, code = at + run_s(task), exit_code(task)
        events.append((0.2, f"TASK {task} WAITING {category(task)} FIRST_RESOURCES {{}}"))
        events.append((at, f'TASK {task} RUNNING {address} FIRST_RESOURCES {{"cores":[1,"cores"]}}'))
        events.append((end, f"TASK {task} WAITING_RETRIEVAL {address}"))
        events += [(end, f"TASK {task} {event} SUCCESS {code} {{}} {{}}") for event in ("RETRIEVED", "DONE")]
        heapq.heappush(free, (end, address))
    events = [event for event in events if event[0] < killed_s]
    events.append((min(max(free)[0], killed_s), "MANAGER END"))
    start_us = START_US + number * 86400 * 10**6
    lines = [f"{start_us + round(at * 1e6)} {100 + number} {text}\n" for at, text in sorted(events, key=lambda e: e[0])]
    path.write_text("".join(lines))


@pytest.fixture(scope="module")
def simulated(build, tmp_path_factory):
    raw, chance = tmp_path_factory.mktemp("simulated"), random.Random(7)
    times = [
        lambda task: chance.lognormvariate(3, 1.5),
        lambda task: chance.choice([5, 500]) * chance.uniform(0.9, 1.1),
        lambda task: task * chance.uniform(0.5, 1.5),
    ]
    for number in range(60):
        hosts, failure_rate = chance.choice([2, 3, 8, 40, 150]), chance.choice([0, 0.03, 0.1, 0.3])
        tasks = min(hosts * chance.choice([3, 10, 40]), 600)
        fails = lambda task, rate=failure_rate: int(chance.random() < rate)  # noqa: E731
        write_run(raw / f"{number}.tr", number, hosts, tasks, times[number % 3], fails)
    write_run(raw / "odd.tr", 60, 4, 40, lambda task: 5, lambda task: 3 * (task % 3 == 0), lambda task: ODD_CATEGORY)
    return build(raw)


@pytest.fixture(scope="module")
def shaped(build, tmp_path_factory):
    raw = tmp_path_factory.mktemp("shaped")

    def last_five(then, otherwise):
        return lambda task: then if task > 195 else otherwise

    steady, sound, stages = (lambda task: 10), (lambda task: 0), last_five("merge", "map")
    write_run(raw / "hung.tr", 0, 10, 196, last_five(10**6, 10), sound, killed_s=5000)
    write_run(raw / "broken-stage.tr", 1, 10, 200, steady, last_five(1, 0), stages)
    write_run(raw / "long-stage.tr", 2, 20, 200, last_five(900, 10), sound, stages)
    write_run(raw / "just-begun.tr", 3, 10, 200, steady, sound, killed_s=15)
    write_run(raw / "late-pool.tr", 4, 40, 400, steady, sound, late_s=900)
    return build(raw)


@pytest.mark.parametrize(
    ("name", "rule", "text"),
    [
        ("hung.tr", "stragglers", "take at most 10 s. It had not finished."),
        ("late-pool.tr", "small_pool", "only 1 worker on average, against 40 at its largest"),
        ("broken-stage.tr", "tasks_failing", "In “merge”, 5 of 5 failed."),
        ("long-stage.tr", "idle_workers", "Tasks ran on for 15 min after the last dispatch."),
    ],
)
def test_headline(shaped, name, rule, text):
    headline = findings_in(shaped, name)[0]
    assert headline["rule"] == rule
    assert text in headline["evidence"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("just-begun.tr", "only 10 of 200 tasks had finished"),
        ("late-pool.tr", "as they would have come as late as the others"),
    ],
)
def test_the_what_if_gives_the_true_reason(shaped, name, text):
    query = "select summary from run_scaling join run_sources using (run_id) where ends_with(path, ?)"
    assert text in shaped.execute(query, [name]).fetchone()[0]


def test_chance_alone_blames_no_host_and_no_first_task(simulated):
    assert simulated.execute("select count(*) from runs where has_task_detail").fetchone() == (61,)
    query = "select rule, evidence from findings where rule in ('bad_host', 'slow_host', 'slow_staging')"
    assert simulated.execute(query).fetchall() == []


def test_a_name_cannot_close_its_own_marks(simulated):
    query = "select verdict from runs join findings using (run_id) where category = ? and rule = 'tasks_failing'"
    (verdict,) = simulated.execute(query, [ODD_CATEGORY]).fetchone()
    assert re.findall("“([^”]*)”", verdict) == ["a'b.''c''d"]
    assert verdict.endswith("”.")
