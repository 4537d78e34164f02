"""What the rules learn from spans and totals, each model from given rows and by the default thresholds."""

import pytest
from pytest import approx

from tests.counters.test_span_models import rows
from tests.timelines.archives import MICROS, at

WORK_FROM_THE_START = [{"first_dispatch_at": at(0)}]


def span(begins, ends, gauges=None, **fields):
    """A span that was seen. Gauges are given as means, and stored as their integrals."""
    integrals = {name: mean * (ends - begins) for name, mean in (gauges or {}).items()}
    return {"kind": "seen", "begins_at": at(begins), "ends_at": at(ends), "span_s": ends - begins} | integrals | fields


def test_a_run_has_a_setback_if_anything_went_wrong_or_it_has_libraries(model):
    sound = {"execute_s": 9, "execute_good_s": 9, "tasks_unsuccessful": 0}
    runs = {"sound": {}, "failed": {"tasks_unsuccessful": 1}, "wasted": {"execute_s": 10}, "retried": {}, "library": {}}
    found = model(
        "int_setbacks",
        changed_runs=[{"run_id": name} for name in runs],
        run_totals=[sound | {"run_id": name} | change for name, change in runs.items()],
        int_task_totals=[{"run_id": "retried", "attempts_retried": 1}, {"run_id": "library", "libraries": 1}],
    )
    assert rows(found, "run_id") == [("failed",), ("library",), ("retried",), ("wasted",)]


def pool(begins, ends, *, held, waited_s):
    """A worker of eight cores with one-core tasks, beside which five tasks waited for some of the time."""
    gauges = {"workers_connected": 1, "cores_total": 8, "cores_inuse": held, "tasks_on_workers": held}
    backlog = {f"backlog_{name}": mean * waited_s for name, mean in gauges.items()}
    return span(begins, ends, gauges, snapshots=2, backlog_s=waited_s, tasks_waiting=5 * waited_s, **backlog)


def episodes(model, spans):
    run = {"first_seen_at": at(0), "last_seen_at": spans[-1]["ends_at"], "has_shutdown_record": True}
    given = {"run_totals": [run], "int_run_bounds": [{}], "int_run_phases": [{"first_dispatch_at": at(100)}]}
    found = model("int_episodes", int_spans=spans, **given)
    return rows(found, "begins_at, ends_at, situation, weight_ms / 1000")


def test_an_episode_is_an_unbroken_stretch_of_one_situation_after_the_start_up(model):
    spans = [pool(100 * n, 100 * n + 100, held=held, waited_s=100) for n, held in enumerate([0, 8, 8, 2, 8, 0])]
    assert episodes(model, spans) == [
        (at(100), at(300), "backlog_full", 200),
        (at(300), at(400), "backlog_idle", 100),
        (at(400), at(500), "backlog_full", 100),
        (at(500), at(600), "nothing_placed", 100),
    ]


def test_the_parts_of_a_span_with_and_without_a_queue_are_judged_apart(model):
    assert episodes(model, [pool(100, 200, held=2, waited_s=30)]) == [
        (at(100), at(200), "backlog_idle", 30),
        (at(100), at(200), "idle", 70),
    ]


def timed(begins, busy_s):
    """100 s in which four tasks of two cores seemed to run on 16 cores, and brought 300 s of run time."""
    gauges = {"tasks_running": 4, "tasks_on_workers": 4, "cores_inuse": 8, "cores_total": 16}
    times = {"busy_us": busy_s * MICROS, "time_polling": (100 - busy_s) * MICROS, "time_application": 0}
    return span(begins, begins + 100, gauges, execute_us=300 * MICROS, **times)


def test_the_managers_time_at_work_is_summed_by_its_load(model):
    found = model(
        "int_manager_time",
        int_spans=[timed(100 * n, busy_s) for n, busy_s in enumerate([99, 29, 10, 30, 80, 99])],
        int_run_phases=[{"first_dispatch_at": at(100), "last_result_at": at(500)}],
        run_totals=[{"tasks_unfinished": 0, "mean_task_s": 30}],
    )
    # Only the 200 s of a free manager last five task times, and so go by the run time that results brought.
    assert rows(found, "load, busy_us / 1e6, running_us / 1e6, offered_us / 1e6") == [
        ("busy", 30, 400, 800),
        ("free", 39, 600, 1600),
        ("saturated", 80, 400, 800),
    ]


def test_a_start_up_that_is_credited_late_is_not_the_applications_time(model):
    credited = {"time_application": 500 * MICROS}
    found = model(
        "int_manager_time",
        int_spans=[timed(0, 10) | credited | {"done_so_far": 0}, timed(100, 10) | credited | {"done_so_far": 1}],
        int_run_phases=WORK_FROM_THE_START,
        run_totals=[{"tasks_unfinished": 1}],
    )
    assert rows(found, "begins_at, application_us / 1e6") == [(at(100), 500)]


def stalls(model, spans):
    run = {"mean_task_s": 10, "wall_s": 1000}
    return model("int_stalls", int_spans=spans, run_totals=[run], int_run_phases=WORK_FROM_THE_START)


def quiet(begins, ends, done_so_far, **fields):
    return span(begins, ends, {"tasks_on_workers": 2}, done_so_far=done_so_far, tasks_done=0) | fields


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        ([quiet(0, 250, 0), quiet(300, 600, 5), quiet(600, 1000, 6)], [(True, 250), (False, 400)]),
        ([quiet(0, 249, 0)], []),
        ([quiet(0, 400, 0, time_application=200 * MICROS)], []),
    ],
    ids=["the first and the longest", "under a quarter of the run", "the application had control"],
)
def test_a_stall_is_long_for_its_run(model, spans, expected):
    assert rows(stalls(model, spans), "is_first, quiet_s", "begins_at") == expected


@pytest.mark.parametrize(
    ("results", "execute_s", "expected"),
    [(0, 0, (True, False)), (2, 20, (False, False)), (2, 800, (False, True))],
    ids=["no result yet", "a hang", "long tasks"],
)
def test_the_results_after_a_stall_tell_a_hang_from_long_tasks(model, results, execute_s, expected):
    after = quiet(400, 410, 5, tasks_done=results, execute_us=execute_s * MICROS)
    assert rows(stalls(model, [quiet(0, 400, 5), after]), "is_ongoing, tasks_were_running") == [expected]


@pytest.mark.parametrize(
    ("final_s", "expected"),
    [
        (300, [(300, at(700), "For the last 5 min of its 17 min, 9 tasks waited beside 2 idle workers")]),
        (1000, [(1000, at(0), "For all of its 17 min, 9 tasks waited beside 2 idle workers")]),
        (249, []),
        (None, []),
    ],
    ids=["at the end", "all along", "under a quarter of the run", "dispatch went on"],
)
def test_a_standstill_lasts_to_the_end_of_its_run(model, final_s, expected):
    situation = {"situation": "nothing_placed", "duration_s": 1000, "mean_waiting": 9, "mean_workers": 2}
    found = model(
        "int_standstills",
        run_totals=[{"wall_s": 1000, "last_seen_at": at(1000), "tasks_dispatched": 5}],
        run_situations=[situation | {"final_s": final_s}],
    )
    assert rows(found, "standstill_s, episode_start_at, split_part(symptom, ' and ', 1)") == expected


def test_workers_that_were_sent_away_unused_show_a_standstill_that_no_row_did(model):
    run = {"wall_s": 600, "polling_s": 590, "tasks_dispatched": 0, "tasks_unfinished": 9}
    found = model("int_standstills", run_totals=[run | {"workers_joined": 2, "workers_idled_out": 2}])
    assert rows(found, "standstill_s, symptom") == [
        (600, "2 workers joined in 10 min, yet none of 9 tasks was dispatched.")
    ]


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ({"attempts": 0}, (1, "they ask for 16 cores, and workers have 6", False)),
        ({"attempts": 1}, (3, "they ask for 8 cores, and workers have 4", True)),
    ],
    ids=["a task's own request", "it has run, so only the means are left"],
)
def test_a_shortfall_is_told_by_its_firmest_evidence(model, task, expected):
    queue = {"tasks_unfinished": 3, "tasks_waiting": 3, "tasks_on_workers": 0, "tasks_total_cores": 24}
    found = model(
        "int_shortfalls",
        run_totals=[queue | {"wall_s": 60, "workers_connected": 2, "cores_total": 8}],
        tasks=[task | {"outcome": "unfinished", "cores_requested": 16}],
        workers=[{"cores": 2}, {"cores": 6}],
    )
    assert rows(found, "tasks, reason, needs_standstill") == [expected]


@pytest.mark.parametrize(
    ("results", "unfinished_before", "tasks_left", "expected"),
    [
        # 300 tasks at 0.5 a second. The range takes twice 0.6 a second, and half of 0.4 with five task times more.
        ((40, 60), 400, None, [approx((250, 600, 1550))]),
        ((40, 60), 300, None, []),
        ((40, 60), 300, 300, [approx((500, 1200, 3050))]),
        ((30, 70), 400, None, []),
        ((4, 5), 400, None, []),
    ],
    ids=["steady", "kept filled", "the application says what is left", "unsteady", "too few results"],
)
def test_time_left_needs_a_steady_pace_and_a_known_end(model, results, unfinished_before, tasks_left, expected):
    queue = {"tasks_waiting": unfinished_before - 10, "tasks_on_workers": 10}
    run = {"last_seen_at": at(400), "wall_s": 400, "mean_task_s": 10, "has_shutdown_record": False}
    found = model(
        "int_time_left",
        run_totals=[run | {"tasks_waiting": 290, "tasks_unfinished": 300, "tasks_left": tasks_left}],
        int_spans=[
            span(100 * n, 100 * n + 100, queue, done_so_far=1, tasks_done=done)
            for n, done in enumerate([999, *results], 1)  # The first is not recent.
        ],
    )
    assert rows(found, "time_left_low_s, time_left_s, time_left_high_s") == expected


def test_a_verdict_is_the_first_findings_first_sentence_and_hours_count_once(model):
    headline = {"rank": 1, "rule": "a", "title": "Slow", "evidence": "The category “x. y” lags. It is large."}
    findings = [
        headline | {"severity": "note", "severity_rank": 1, "lost_to": "idleness", "hours_lost": 2},
        {"rank": 2, "severity": "critical", "severity_rank": 3, "lost_to": "idleness", "hours_lost": 3},
        {"rank": 3, "severity": "note", "severity_rank": 1, "lost_to": "failure", "hours_lost": 4},
    ]
    found = model("int_verdicts", run_totals=[{}], findings=findings)
    assert rows(found, "verdict, top_rule, worst_severity, findings, hours_lost") == [
        ("Slow: the category “x. y” lags.", "a", "critical", 3, 7)
    ]


def test_a_run_is_running_for_half_an_hour_unless_it_shut_down(model):
    runs = [("a", 1801, True), ("b", 1, False), ("c", 0, False)]
    found = model(
        "int_verdicts",
        run_totals=[
            {"run_id": name, "last_seen_at": at(now), "has_shutdown_record": shut, "tasks_unfinished": 2}
            for name, now, shut in runs
        ],
    )
    assert rows(found, "archive_state", "run_id") == [("ended",), ("running",), ("last seen with work left",)]
