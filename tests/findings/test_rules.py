"""Each rule on scripted runs: where it fires, where it must not, and where it cannot tell."""

import json
import random
import re

import pytest

from queuescope.resources import SQL_DIR
from tests.findings.scripted import save, script

DAY = 1440
BACKLOG = {"waiting": 100}
STARVED = {"waiting": 100, "workers": 0, "placed": 0, "done": 0}
UNFIT = {"waiting": 100, "placed": 0, "done": 0, "task_cores": 8}
IDLE = {"placed": 1, "done": 1}
EMPTY = {"placed": 0, "done": 0}
CRAMPED = {"waiting": 100, "placed": 2, "done": 2, "memory": 1}
WHOLE = {"waiting": 100, "cores_each": 8, "task_cores": 8, "placed": 4, "done": 4}
SHORT = {"done": 480, "task_s": 1}
CATEGORIES = [{"category": "fit", "tasks_done": 90, "tasks_failed": 150}, {"category": "plot", "tasks_failed": 0}]
MISSING = "missing"


def case(rule, expected, *phases, **options):
    return rule, expected, phases, options


CASES = {
    "healthy": case("tasks_failing", None),
    "1 in 8 fail": case("tasks_failing", "note", {"failed": 1}),
    "2 in 8 fail": case("tasks_failing", "warning", {"failed": 2}),
    "5 in 8 fail": case("tasks_failing", "critical", {"failed": 5} | BACKLOG, categories=CATEGORIES),
    "all of 16 fail": case("tasks_failing", None, {"failed": 8, "minutes": 2}),
    "more fail than are done": case("tasks_failing", "critical", tasks_failed=500),
    "failures counted twice": case("tasks_failing", None, only_last=True, tasks_failed=16, tasks_successful=232),
    "no failure count": case("tasks_failing", MISSING, {"failed": 5}, without="tasks_failed"),
    "an eighth wasted": case("compute_wasted", "note", {"failed": 1}),
    "long failures": case("compute_wasted", "critical", {"failed": 1, "failure_s": 600}),
    "quick failures": case("compute_wasted", None, {"failed": 4, "failure_s": 1}),
    "good time not yet credited": case("compute_wasted", None, time_workers_execute_good=0),
    "no good time": case("compute_wasted", MISSING, {"failed": 5}, without="time_workers_execute_good"),
    "none ever joined": case("no_workers", "warning", STARVED),
    "starved for hours": case("no_workers", "critical", {}, STARVED | {"minutes": 150}),
    "starved late in a long run": case("no_workers", "critical", {"minutes": DAY}, STARVED | {"minutes": 150}),
    "starved in one snapshot": case("no_workers", "warning", STARVED, only_last=True),
    "starting up": case("no_workers", None, STARVED | {"minutes": 4}),
    "shut down": case("no_workers", None, BACKLOG, shutdown=True),
    "only the shutdown record": case("no_workers", None, BACKLOG, shutdown=True, only_last=True),
    "no worker count": case("no_workers", MISSING, STARVED, without="workers"),
    "too large": case("tasks_do_not_fit", "critical", UNFIT),
    "too large in the last quarter": case("tasks_do_not_fit", "critical", {"minutes": 90}, UNFIT),
    "too large in one snapshot": case("tasks_do_not_fit", "critical", UNFIT, only_last=True),
    "between short tasks": case("tasks_do_not_fit", None, SHORT | BACKLOG | {"placed": 0}),
    "one snapshot between short tasks": case("tasks_do_not_fit", None, SHORT | BACKLOG | {"placed": 0}, only_last=True),
    "application asleep": case("tasks_do_not_fit", None, UNFIT | {"application": 0.95}),
    "no waiting count": case("tasks_do_not_fit", MISSING, UNFIT, without="tasks_waiting"),
    "memory is full": case("idle_beside_backlog", "warning", CRAMPED),
    "cramped briefly": case("idle_beside_backlog", None, CRAMPED | {"minutes": 10}, {}),
    "explained by the application": case("idle_beside_backlog", None, CRAMPED | {"application": 0.7}),
    "cramped, no cores": case("idle_beside_backlog", MISSING, CRAMPED, without="cores"),
    "busy 35%": case("manager_saturated", "note", {"send": 0.35} | BACKLOG),
    "busy 60%": case("manager_saturated", "warning", {"send": 0.6}),
    "busy 90% with transfers": case(
        "manager_saturated", "critical", {"send": 0.9, "bytes": 10**9}, type="vine_manager"
    ),
    "busy 25%": case("manager_saturated", None, {"send": 0.25}),
    "no buckets": case("manager_saturated", MISSING, {"send": 0.9}, without="time_send"),
    "backlog": case("room_to_scale", "note", BACKLOG),
    "days of backlog": case("room_to_scale", "warning", {"waiting": 2 * 8 * DAY}),
    "backlog, busy manager": case("room_to_scale", None, BACKLOG | {"send": 0.5}),
    "backlog of failures": case("room_to_scale", None, BACKLOG | {"failed": 7}),
    "backlog, no polling": case("room_to_scale", MISSING, BACKLOG, without="time_polling"),
    "1 in 8 exhausted": case("resource_exhaustion", "note", {"exhausted": 1}),
    "2 in 8 exhausted": case("resource_exhaustion", "warning", {"exhausted": 2}),
    "rarely exhausted": case("resource_exhaustion", None, {"exhausted": 0.1}),
    "no exhaustion count": case("resource_exhaustion", MISSING, {"exhausted": 2}, without="tasks_exhausted"),
    "idle workers lost": case("workers_lost", "note", {"lost": 1}),
    "evictions": case("workers_lost", "warning", {"lost": 1, "evicted": 1}),
    "many evictions": case("workers_lost", "critical", {"lost": 1, "evicted": 4}),
    "evictions among spare workers": case("workers_lost", "warning", {"lost": 1, "evicted": 1, "idled_out": 20}),
    "spare workers lost": case("workers_lost", None, {"lost": 1, "idled_out": 20}),
    "three lost": case("workers_lost", None, {"lost": 0.1, "evicted": 1}),
    "no loss count": case("workers_lost", MISSING, {"lost": 1, "evicted": 4}, without="workers_lost"),
    "7 of 8 cores idle": case("idle_workers", "note", IDLE),
    "hundreds of cores idle": case("idle_workers", "warning", IDLE | {"workers": 200}),
    "GPUs idle": case("idle_workers", "warning", {"gpus": 20, "gpus_held": 2}),
    "cores idle beside full GPUs": case("idle_workers", None, IDLE | {"gpus": 1, "gpus_held": 1}),
    "half idle": case("idle_workers", None, {"placed": 4, "done": 4}),
    "idle, no cores": case("idle_workers", MISSING, IDLE, without="cores"),
    "application 40%": case("application_bound", "note", BACKLOG | {"application": 0.4}),
    "application 70%": case("application_bound", "warning", BACKLOG | {"application": 0.7}),
    "application, nothing waits": case("application_bound", None, {"application": 0.7}),
    "application before the backlog": case("application_bound", None, {"application": 0.9}, BACKLOG | {"minutes": 40}),
    "no application time": case("application_bound", MISSING, BACKLOG | {"application": 0.7}, without="time_app"),
    "whole workers": case("whole_worker_tasks", "note", WHOLE),
    "whole small workers": case("whole_worker_tasks", None, WHOLE | {"cores_each": 2, "task_cores": 2}),
    "shared large workers": case("whole_worker_tasks", None, WHOLE | {"task_cores": 4, "placed": 8}),
    "whole, no cores": case("whole_worker_tasks", MISSING, WHOLE, without="cores"),
    "slow tail": case("stalled", "note", {}, {"done": 0, "minutes": 120}),
    "stall that passed": case("stalled", "warning", BACKLOG, BACKLOG | {"done": 0, "minutes": 120}, BACKLOG),
    "stalled for a day": case("stalled", "critical", {}, {"done": 0, "minutes": DAY + 90}),
    "long tasks": case("stalled", None, {"task_s": 7200}, {"done": 0, "minutes": 120}),
    "two short pauses": case("stalled", None, {}, {"done": 0, "minutes": 50}, {}, {"done": 0, "minutes": 50}),
    "no task ever finished": case("stalled", MISSING, {"done": 0, "minutes": 120}),
    "short": case("tasks_too_short", "note", SHORT),
    "short, busy manager": case("tasks_too_short", "warning", SHORT | {"send": 0.6}),
    "few short": case("tasks_too_short", None, SHORT | {"minutes": 2}),
    "short crashes": case("tasks_too_short", None, {"done": 480, "failed": 478, "failure_s": 1}),
    "no execute time": case("tasks_too_short", MISSING, SHORT, without="time_workers"),
    "forgotten alone": case("forgotten", "note", {}, EMPTY | {"workers": 0, "minutes": DAY + 90}),
    "forgotten with workers": case("forgotten", "warning", {}, EMPTY | {"minutes": DAY + 90}),
    "never used": case("forgotten", "note", EMPTY | {"workers": 0, "minutes": DAY + 90}, only_last=True),
    "used again": case("forgotten", None, EMPTY | {"minutes": DAY + 90}, {}),
    "one empty snapshot": case("forgotten", MISSING, {}, EMPTY | {"minutes": DAY + 90}, only_last=True),
}


@pytest.fixture(scope="module")
def warehouse(build, tmp_path_factory):
    runs = [script(name, *phases, **options) for name, (_, _, phases, options) in CASES.items()]
    return build(save(tmp_path_factory.mktemp("scripted"), runs))


def findings_of(con, project):
    query = "select rule, to_json(findings) from findings semi join (from runs where project = ?) using (run_id)"
    return {rule: json.loads(finding) for rule, finding in con.execute(query, [project]).fetchall()}


@pytest.mark.parametrize("name", CASES)
def test_rule(warehouse, name):
    rule, expected, *_ = CASES[name]
    assert warehouse.execute("select count(*) from runs where project = ?", [name]).fetchone() == (1,)
    assert findings_of(warehouse, name).get(rule, {}).get("severity") == (None if expected == MISSING else expected)


def test_every_rule_has_all_three_kinds_of_case():
    for path in (SQL_DIR / "rules").glob("*.sql"):
        outcomes = {expected for rule, expected, *_ in CASES.values() if rule == path.stem}
        assert outcomes > {None, MISSING}, path.stem


def test_a_healthy_run_has_no_findings(warehouse):
    verdict = "select worst_severity, findings, hours_lost, verdict from runs where project = 'healthy'"
    assert warehouse.execute(verdict).fetchone() == (None, 0, None, "Nothing found: 240 tasks done in 30 min.")


def test_every_finding_is_spelt_out_and_names_nobody(warehouse):
    for texts in warehouse.execute("select title, evidence, advice from findings").fetchall():
        assert all(texts)
        assert not {"ada", "head.example.edu", "nan", "inf", "NULL"} & set(" ".join(texts).split())


@pytest.mark.parametrize(
    ("name", "hours"),
    [
        ("2 in 8 fail", 2 * 30 / 60),
        ("2 in 8 exhausted", 2 * 30 / 60),
        ("many evictions", 4 * 30 / 60),
        ("7 of 8 cores idle", 7 * 29 / 60),  # The first minute is start-up.
        ("memory is full", 6 * 29 / 60),
        ("too large", 4 * 29 / 60),
    ],
)
def test_hours_lost_are_counted_once(warehouse, name, hours):
    assert findings_of(warehouse, name)[CASES[name][0]]["hours_lost"] == pytest.approx(hours, rel=1e-3)
    total = warehouse.execute("select hours_lost from runs where project = ?", [name]).fetchone()
    assert total == pytest.approx((hours,), rel=1e-3)


@pytest.mark.parametrize(
    ("name", "column", "text"),
    [
        ("5 in 8 fail", "evidence", "150 of 240 results (62%)"),
        ("5 in 8 fail", "evidence", '"fit"'),
        ("5 in 8 fail", "category", "fit"),
        ("5 in 8 fail", "advice", "`specify_max_retries`"),
        ("more fail than are done", "evidence", "(100%)"),
        ("none ever joined", "advice", "`--password`"),
        ("too large", "evidence", "asks for 8 cores on average; workers have 2"),
        ("memory is full", "advice", "`specify_memory`"),
        ("busy 90% with transfers", "advice", "`declare_temp`"),
        ("busy 90% with transfers", "advice", "More workers will not help"),
        ("busy 60%", "advice", "`hungry()`"),
        ("days of backlog", "evidence", "2 d of work is left"),
    ],
)
def test_wording(warehouse, name, column, text):
    assert text in findings_of(warehouse, name)[CASES[name][0]][column]


@pytest.mark.parametrize("seed", range(2))
def test_absurd_numbers_neither_fail_the_build_nor_garble_a_finding(build, tmp_path, seed):
    chance, runs = random.Random(seed), []
    for name, (_, _, phases, options) in list(CASES.items()) * 4:
        records = script(name, *phases, **options)[-chance.choice([1, 10]) :]
        numbers = [
            field for field in records[-1] if field.startswith(("tasks", "workers", "cores", "gpus", "time_w", "bytes"))
        ]
        odd = {field: chance.choice([None, 0, 1, 2**31, 2**63 - 1]) for field in chance.sample(numbers, 3)}
        since = chance.choice([0, len(records) // 2])
        runs.append(records[:since] + [record | odd for record in records[since:]])
    con = build(save(tmp_path, runs))
    texts = con.execute("""
        select unnest([evidence, advice]) from findings
        union all select verdict from runs
        union all select summary from run_scaling
        union all select summary from run_comparisons
        union all select predicted_s::text from what_if
    """).fetchall()
    assert [text for (text,) in texts if not text or re.search(r"\b(inf|nan)\b| -\d", text)] == []


def test_a_site_changes_thresholds_and_adds_a_rule(build, tmp_path):
    for folder in ("raw", "models/rules"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "models/rules/old_version.sql").write_text(
        "select run_id, 'critical' as severity, 'Version ' || version || ' is old.' as evidence, 'Upgrade.' as advice"
        " from run_totals"
    )
    raw = save(tmp_path / "raw", [script("some fail", {"failed": 1})])
    con = build(raw, models=tmp_path / "models", thresholds={"tasks_failing": {"warning": 0.1}})
    assert con.execute("select rule, severity from findings order by rank").fetchall() == [
        ("old_version", "critical"),
        ("tasks_failing", "warning"),
        ("compute_wasted", "note"),
    ]
    assert con.execute("select verdict from runs").fetchone() == ("old version: version 7.8.2 is old.",)
