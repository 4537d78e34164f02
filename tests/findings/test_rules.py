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
SHORT = {"done": 480, "task_s": 1, "send": 0.1}
HELD_BACK = {"waiting": 100, "placed": 0, "done": 0}
STARVING = {"waiting": 100, "done": 3}  # Eight tasks are on workers, but only three run at a time.
RECOVERING = {"type": "vine_manager", "only_last": True}
CATEGORIES = [{"category": "fit", "tasks_done": 90, "tasks_failed": 150}, {"category": "plot", "tasks_failed": 0}]
LONG_ROUND = {"task_s": 7200, "minutes": 1}
UNABLE = {"category": "big", "workers_able": 0, "tasks_waiting": 100, "tasks_running": 0, "tasks_done": 0}
LAST_TASK = (
    {"placed": 1, "done": 0, "minutes": 70},
    {"placed": 0, "done": 1, "task_s": 4200, "minutes": 1},
)
FEW = {"waiting": 100, "workers": 1, "cores_each": 1, "placed": 1, "done": 1}
MISSING = "missing"
# These need a log, or libraries, and are tried on recorded runs.
NEED_REAL_RUNS = {
    "bad_host",
    "slow_host",
    "input_resent",
    "over_allocated",
    "serial_work",
    "libraries_failing",
    "short_queue",
}


def case(rule, expected, *phases, **options):
    return rule, expected, phases, options


CASES = {
    "healthy": case("tasks_failing", None),
    "late start, evictions": case("workers_lost", "critical", STARVED, {"lost": 1, "evicted": 4}),
    "late start, a few failures": case("tasks_failing", "note", STARVED, {"failed": 1}),
    "1 in 8 fail": case("tasks_failing", "note", {"failed": 1}),
    "2 in 8 fail": case("tasks_failing", "warning", {"failed": 2}),
    "5 in 8 fail": case("tasks_failing", "critical", {"failed": 5} | BACKLOG, categories=CATEGORIES),
    "all of 16 fail": case("tasks_failing", "critical", {"failed": 8, "minutes": 2}),
    "2 of 16 fail": case("tasks_failing", None, {"failed": 1, "minutes": 2}),
    "more fail than are done": case("tasks_failing", "critical", tasks_failed=500),
    "failures counted twice": case("tasks_failing", None, only_last=True, tasks_failed=16, tasks_successful=232),
    "no failure count": case("tasks_failing", MISSING, {"failed": 5}, without="tasks_failed"),
    "an eighth wasted": case("compute_wasted", "note", {"failed": 1}),
    "long failures": case("compute_wasted", "critical", {"failed": 1, "failure_s": 600}),
    "quick failures": case("compute_wasted", None, {"failed": 4, "failure_s": 1}),
    "instant failures": case("compute_wasted", None, {"failed": 8, "failure_s": 0.01}),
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
    "ran in the end": case("tasks_do_not_fit", None, UNFIT, {"minutes": 5}),
    "held back, not too large": case("tasks_do_not_fit", None, HELD_BACK),
    "a category fits nowhere": case("tasks_do_not_fit", "warning", BACKLOG, categories=[UNABLE]),
    "a category that has run": case("tasks_do_not_fit", None, BACKLOG, categories=[UNABLE | {"tasks_done": 9}]),
    "never dispatched": case("dispatch_stopped", "warning", HELD_BACK),
    "stopped for hours": case("dispatch_stopped", "critical", {"minutes": DAY}, HELD_BACK | {"minutes": 150}),
    "stopped and resumed": case("dispatch_stopped", None, {}, HELD_BACK, {"minutes": 5}),
    "stopped by a shortfall": case("dispatch_stopped", None, UNFIT),
    "stopped, no waiting count": case("dispatch_stopped", MISSING, HELD_BACK, without="tasks_waiting"),
    "half an hour for workers": case("slow_start", "warning", STARVED, {}),
    "five minutes for workers": case("slow_start", None, STARVED | {"minutes": 5}, {}),
    "the application prepares": case("slow_start", "note", EMPTY | {"application": 0.99, "minutes": 15}, {}),
    "start not seen": case("slow_start", MISSING, STARVED, {}, only_last=True),
    "workers came late": case("small_pool", "warning", FEW | {"minutes": 60}, BACKLOG),
    "the pool shrank": case("small_pool", "note", BACKLOG | {"minutes": 60}, FEW),
    "a few minutes of few workers": case("small_pool", None, FEW | {"minutes": 4}, BACKLOG | {"minutes": 4}),
    "the pool followed the queue": case("small_pool", None, {}, FEW | {"waiting": 0, "minutes": 60}),
    "few workers, no cores": case("small_pool", MISSING, FEW | {"minutes": 60}, BACKLOG, without="cores"),
    "slow first wave": case("slow_staging", "warning", {"minutes": 1, "done": 0}, {"done": 0}, {}),
    "long tasks from the start": case(
        "slow_staging", None, {"done": 0}, {"done": 0.25, "task_s": 1900, "minutes": 200}
    ),
    "first wave, no execute time": case("slow_staging", MISSING, {"done": 0}, {}, without="time_workers"),
    "one long task": case("stragglers", "warning", {}, *LAST_TASK),
    "a last task that hung": case("stragglers", None, {}, LAST_TASK[0], LAST_TASK[1] | {"task_s": 60}),
    "tail, no execute time": case("stragglers", MISSING, {}, *LAST_TASK, without="time_workers"),
    "mostly recovery": case("recovery_loop", "critical", **RECOVERING, tasks_recovery=200),
    "a little recovery": case("recovery_loop", None, **RECOVERING, tasks_recovery=12),
    "no recovery count": case("recovery_loop", MISSING, **RECOVERING),
    "handed back": case("redispatch_loop", "critical", {"evicted": 80}),
    "taken along": case("redispatch_loop", None, {"evicted": 8, "lost": 4}),
    "handed back, no dispatch count": case("redispatch_loop", MISSING, {"evicted": 80}, without="tasks_dispatched"),
    "memory is full": case("idle_beside_backlog", "warning", CRAMPED),
    "cramped briefly": case("idle_beside_backlog", None, CRAMPED | {"minutes": 5}, {}),
    "cramped for a third": case("idle_beside_backlog", "warning", {}, CRAMPED, {}),
    "dispatch pauses": case("idle_beside_backlog", "warning", BACKLOG, HELD_BACK, BACKLOG),
    "explained by the application": case("idle_beside_backlog", None, CRAMPED | {"application": 0.7}),
    "cramped, no cores": case("idle_beside_backlog", MISSING, CRAMPED, without="cores"),
    "busy 35%": case("manager_saturated", "note", {"send": 0.35} | STARVING),
    "busy, but all are at work": case("manager_saturated", "note", {"send": 0.9} | BACKLOG),
    "busy at the end": case("manager_saturated", "warning", {"minutes": 70}, {"send": 0.95} | STARVING),
    "busy 60%": case("manager_saturated", "warning", {"send": 0.6} | STARVING),
    "busy 90% with transfers": case(
        "manager_saturated", "critical", {"send": 0.9, "bytes": 10**9} | STARVING, type="vine_manager"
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
    "idle workers lost": case("workers_lost", None, {"lost": 1}),
    "evictions": case("workers_lost", "warning", {"lost": 1, "evicted": 1}),
    "many evictions": case("workers_lost", "critical", {"lost": 1, "evicted": 4}),
    "evictions among spare workers": case("workers_lost", "warning", {"lost": 1, "evicted": 1, "idled_out": 20}),
    "spare workers lost": case("workers_lost", None, {"lost": 1, "idled_out": 20}),
    "two lost": case("workers_lost", None, {"lost": 0.07, "evicted": 0.1}),
    "losses that cost little": case("workers_lost", None, {"lost": 0.2, "evicted": 0.2}),
    "no loss count": case("workers_lost", MISSING, {"lost": 1, "evicted": 4}, without=("workers_lost", "workers_rem")),
    "7 of 8 cores idle": case("idle_workers", "note", IDLE),
    "hundreds of cores idle": case("idle_workers", "warning", IDLE | {"workers": 200}),
    "GPUs idle": case("idle_workers", "warning", {"gpus": 20, "gpus_held": 2}),
    "cores idle beside full GPUs": case("idle_workers", None, IDLE | {"gpus": 1, "gpus_held": 1}),
    "idle after the work": case("idle_workers", "note", {}, EMPTY),
    "half idle": case("idle_workers", None, {"placed": 4, "done": 4}),
    "idle, no cores": case("idle_workers", MISSING, IDLE, without="cores"),
    "application 40%": case("application_bound", "note", STARVING | {"application": 0.4}),
    "application, all are at work": case("application_bound", None, BACKLOG | {"application": 0.7}),
    "application 70%": case("application_bound", "warning", STARVING | {"application": 0.7}),
    "application, nothing waits": case("application_bound", None, {"application": 0.7}),
    "application before the backlog": case("application_bound", None, {"application": 0.9}, BACKLOG | {"minutes": 40}),
    "no application time": case("application_bound", MISSING, STARVING | {"application": 0.7}, without="time_app"),
    "whole workers": case("whole_worker_tasks", "note", WHOLE),
    "whole small workers": case("whole_worker_tasks", None, WHOLE | {"cores_each": 2, "task_cores": 2}),
    "shared large workers": case("whole_worker_tasks", None, WHOLE | {"task_cores": 4, "placed": 8}),
    "whole, no cores": case("whole_worker_tasks", MISSING, WHOLE, without="cores"),
    "slow tail": case("stalled", "note", {}, {"done": 0, "minutes": 120}),
    "stall that passed": case("stalled", "warning", BACKLOG, BACKLOG | {"done": 0, "minutes": 120}, BACKLOG),
    "stalled for a day": case("stalled", "critical", {}, {"done": 0, "minutes": DAY + 90}),
    "long tasks": case("stalled", None, {"done": 0, "minutes": 120}, *[LONG_ROUND, {"done": 0, "minutes": 119}] * 2),
    "a pause that is long for its run": case("stalled", "warning", {}, {"done": 0, "minutes": 50}, {}),
    "the same pause in a long run": case("stalled", None, {"minutes": 300}, {"done": 0, "minutes": 50}, {}),
    "a stage of long tasks": case("stalled", None, BACKLOG, BACKLOG | {"done": 0, "minutes": 119}, LONG_ROUND),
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
        assert outcomes > {None, MISSING} or path.stem in NEED_REAL_RUNS, path.stem


def test_a_healthy_run_has_no_findings(warehouse):
    verdict = "select worst_severity, findings, hours_lost, verdict from runs where project = 'healthy'"
    assert warehouse.execute(verdict).fetchone() == (None, 0, None, "Nothing found: 240 tasks done in 30 min.")


def test_a_verdict_without_findings_says_how_far_the_run_got(build, tmp_path):
    runs = [script("aborted", shutdown=True), script("early", STARVED | {"minutes": 3})]
    assert build(save(tmp_path, runs)).execute("select verdict from runs order by project").fetchall() == [
        ("Nothing found: 240 tasks done in 30 min, and stopped with 8 tasks left.",),
        ("Too little to judge: no task had finished after 3 min, and no worker had joined.",),
    ]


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
        ("5 in 8 fail", "evidence", "150 of 240 tasks"),
        ("5 in 8 fail", "evidence", "“fit”"),
        ("5 in 8 fail", "category", "fit"),
        ("5 in 8 fail", "advice", "`specify_transactions_log`"),
        ("more fail than are done", "evidence", "(100%)"),
        ("none ever joined", "advice", "`--password`"),
        ("too large", "evidence", "ask for 8 cores, and workers have 2"),
        ("memory is full", "advice", "`specify_memory`"),
        ("busy 90% with transfers", "advice", "`cache=True`"),
        ("busy at the end", "evidence", "95% busy for"),
        ("evictions", "advice", "`--extra-options`"),
        ("half an hour for workers", "saving", "Had work begun at once, the run would have got as far"),
        ("workers came late", "title", "slow to arrive"),
        ("the pool shrank", "evidence", "only 1 worker on average, against 4 at its largest"),
        ("idle after the work", "evidence", "went on for 30 min after the last result"),
        ("busy 60%", "advice", "`hungry()`"),
        ("days of backlog", "evidence", "about 2 d of work"),
    ],
)
def test_wording(warehouse, name, column, text):
    assert text in findings_of(warehouse, name)[CASES[name][0]][column]


def test_absurd_numbers_neither_fail_the_build_nor_garble_a_finding(build, tmp_path):
    chance, runs = random.Random(0), []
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
        select unnest([evidence, advice, coalesce(saving, 'none')]) from findings
        union all select unnest([verdict, status]) from runs
        union all select summary from run_scaling
        union all select summary from run_comparisons
        union all select predicted_s::text from what_if
    """).fetchall()
    assert [text for (text,) in texts if not text or re.search(r"\b(inf|nan)\b| -\d", text)] == []


def test_the_costliest_cause_leads_and_failed_work_before_it(warehouse):
    def order(name):
        return [rule for rule, _ in sorted(findings_of(warehouse, name).items(), key=lambda item: item[1]["rank"])]

    assert order("late start, evictions") == ["slow_start", "workers_lost"]
    assert order("late start, a few failures") == ["tasks_failing", "compute_wasted", "slow_start"]


def test_advice_names_only_options_that_cctools_has(cctools):
    programs = ("vine_worker", "vine_factory", "work_queue_worker", "work_queue_factory", "makeflow")
    bindings = [*cctools.parent.glob("lib/python3*/site-packages/ndcctools/**/*.py")]
    known = b"".join(path.read_bytes() for path in [*(cctools / name for name in programs), *bindings])
    known += b"".join(
        path.read_bytes() for path in cctools.parent.glob("lib/python3*/site-packages/ndcctools/taskvine/*.so")
    )
    rules = " ".join(path.read_text() for path in (SQL_DIR / "rules").glob("*.sql"))
    spelt = [name for pair in re.findall(r"option_for\(system, '(\w+)', '(\w+)'\)", rules) for name in pair]
    options = {*spelt, *re.findall(r"`(?:--)?([a-z][\w-]+)[^`]*`", rules)}
    assert len(options) > 40
    assert {option for option in options if option.encode() not in known} == set()


def test_a_site_changes_thresholds_and_adds_a_rule(build, tmp_path):
    for folder in ("raw", "models/rules"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "models/rules/old_version.sql").write_text(
        "select *, 'critical' as severity, 'Version ' || version || ' is old.' as evidence, 'Upgrade.' as advice"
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
