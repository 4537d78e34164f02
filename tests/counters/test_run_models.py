"""The models from spans to runs and to the fleet, each from given rows."""

import pytest

from tests.counters.test_span_models import rows
from tests.timelines.archives import DAY, HOUR, at


def test_a_shutdown_over_several_rows_is_one_milestone(model):
    log = {"format": "performance_log", "is_full": True}
    states = [(0, 0, 2, 0), (10, 9, 2, 0), (20, 19, 1, 1), (21, 19, 0, 2)]
    snapshots = [
        log
        | {"observed_at": at(now), "time_polling": polling, "workers_connected": workers, "workers_released": released}
        for now, polling, workers, released in states
    ]
    assert rows(
        model("int_milestones", changed_snapshots=snapshots), "position, observed_at, phase_snapshots, is_shutdown"
    ) == [
        (1, at(10), 2, False),
        (2, at(21), 2, True),
    ]


def test_a_run_is_heard_for_as_long_as_any_of_its_sources(model):
    found = model(
        "int_run_bounds",
        int_milestones=[{"started_at": at(0), "phase_first_at": at(30), "observed_at": at(90), "phase_snapshots": 2}],
        int_task_totals=[{"started_at": at(1), "last_seen_at": at(300)}],
    )
    assert rows(found, "started_at, first_seen_at, last_seen_at, snapshots, has_task_detail, step_us / 1e6") == [
        (at(0), at(1), at(300), 2, True, 2)
    ]


def test_the_last_known_gauges_are_from_before_the_shutdown(model):
    milestones = [
        {"position": 1, "is_shutdown": False, "is_direct": False, "name": "a.example", "workers_connected": 3},
        {"position": 2, "is_shutdown": True, "is_direct": True, "name": "localhost", "workers_connected": 0},
    ]
    found = model("int_last_known", int_milestones=milestones)
    assert rows(found, "name, workers_connected, is_shut_down") == [("a.example", 3, True)]


def span(begins, ends, tasks=0, waiting=0, **more):
    length = ends - begins
    times = {"kind": "seen", "begins_at": at(begins), "ends_at": at(ends), "span_s": length}
    return times | {"tasks_on_workers": tasks * length, "tasks_waiting": waiting * length} | more


STARTING = span(0, 10, waiting=90, first_dispatch_at=at(10))


@pytest.mark.parametrize(
    ("spans", "edges"),
    [
        ([STARTING, span(10, 50, 8), span(50, 90, 1, last_result_at=at(90))], (10, 50, 90)),
        ([STARTING, span(10, 50, 8, 50), span(50, 90, 1, 50, last_result_at=at(90))], (10, 90, 90)),
        ([STARTING, span(10, 100, 8)], (10, 100, 100)),
        ([span(0, 100, waiting=90)], (100, 100, 100)),
        ([span(0, 60, kind="before", tasks_done=5), span(60, 100, 8, last_result_at=at(90))], None),
    ],
    ids=["a straggler", "few workers are no tail", "no result yet", "never dispatched", "first heard at work"],
)
def test_a_run_falls_into_phases(model, spans, edges):
    found = model("int_run_phases", int_spans=spans, int_run_bounds=[{"started_at": at(0), "last_seen_at": at(100)}])
    expected = tuple(map(at, edges)) if edges else (None,) * 3
    assert rows(found, "work_started_at, tail_started_at, wrapup_started_at") == [expected]


def test_the_manager_is_judged_by_the_time_in_which_it_had_work(model):
    waiting = span(0, 90, waiting=9, busy_us=0, time_polling=90e6, time_application=0, done_so_far=0)
    working = span(90, 100, 8, busy_us=9e6, time_polling=1e6, time_application=0, done_so_far=0)
    assert rows(model("int_run_sums", int_spans=[waiting, working]), "busy_share_at_work, time_polling") == [
        (0.9, 91e6)
    ]


def test_a_task_holds_no_more_than_a_worker(model):
    idle_library = span(0, 100, 0.01, cores_inuse=800, cores_total=800, workers_connected=100)
    assert rows(model("int_task_sizes", int_spans=[idle_library]), "cores_per_task") == [(8,)]


def test_a_repair_is_reported_once_at_its_first_snapshot(model):
    spans = [span(now, now + 60, faults=[{"counter": "tasks_done", "fault": "reset"}]) for now in (60, 120)]
    snapshots = [{"observed_at": at(now), "line": now} for now in (0, 60, 120)]
    found = model("int_counter_problems", int_spans=spans, changed_snapshots=snapshots)
    assert rows(found, "line, message") == [(60, "tasks_done started again 2 time(s); the earlier work is kept")]


def test_a_span_is_split_at_the_hour_and_a_log_is_not_the_catalog(model):
    found = model(
        "int_run_hours",
        int_spans=[span(HOUR - 10, HOUR + 30, cores_inuse=80, tasks_done=8)],
        int_run_bounds=[{"log_snapshots": 1, "has_task_detail": False}],
        changed_snapshots=[{"observed_at": at(HOUR - 10), "format": "history"}],
    )
    assert rows(found, "hour, cores_inuse / 1e6, tasks_done, is_in_catalog") == [
        (at(0), 20, 2, True),
        (at(HOUR), 60, 6, False),
    ]


def test_a_gap_parts_two_stretches(model):
    spans = [
        span(0, 60, stretch_at=at(0), peak_cores_inuse=1),
        span(60, DAY, kind="gap", stretch_at=at(0), peak_cores_inuse=2),
        span(DAY, DAY, kind="last", stretch_at=at(DAY), peak_cores_inuse=3),
    ]
    assert rows(model("int_stretches", int_spans=spans), "begins_at, ends_at, first_cores_inuse, last_cores_inuse") == [
        (at(0), at(60), 1, 2),
        (at(DAY), at(DAY), 3, 3),
    ]


def heard(begins, ends, **more):
    return {"begins_at": at(begins), "ends_at": at(ends)} | more


def test_a_period_lasts_through_short_silences_and_ends_with_its_managers(model):
    found = model(
        "int_covered_periods",
        int_stretches=[heard(0, 60), heard(1800, 2000), heard(DAY, DAY + 60)],
        int_service_hours=[heard(0, 2200), heard(DAY, DAY + 3500)],
    )
    assert rows(found, "*") == [(at(0), at(2000)), (at(DAY), at(DAY + 3500))]


def test_a_running_manager_keeps_its_gauges_to_the_ends_of_a_period(model):
    gauges = {"first_cores_inuse": 2, "last_cores_inuse": 3, "is_last": True}
    found = model(
        "int_edge_hours",
        int_covered_periods=[heard(0, HOUR + 1)],
        int_stretches=[heard(40, HOUR - 20, **gauges), heard(40, HOUR - 20, run_id="s", **gauges)],
        int_run_bounds=[{"started_at": at(-DAY)}, {"run_id": "s", "started_at": at(40)}],
        int_milestones=[{"run_id": "s", "is_shutdown": True}],
    )
    assert rows(found, "run_id, hour, cores_inuse / 1e6") == [("r", at(0), 60), ("r", at(0), 80), ("r", at(HOUR), 3)]


@pytest.mark.parametrize(("files", "end"), [(["1.ckpt"], 2 * DAY), (["1.ckpt.gz", "1.log.gz"], DAY), (["9.ckpt"], DAY)])
def test_a_checkpoint_promises_its_day(model, files, end):
    found = model(
        "int_catalog_extent",
        int_covered_hours=[{"hour": at(0)}, {"hour": at(23 * HOUR)}],
        stored_documents=[{"path": f"/raw/2025/{name}"} for name in files],
    )
    assert found.fetchall() == [(at(0), at(end))]
