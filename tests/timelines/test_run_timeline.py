from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.conftest import ROOT
from tests.timelines.archives import DAY, HOUR, at, column, full, lean, rows, write_log, write_polls


def test_a_steady_run_has_the_same_rates_in_every_step(build, tmp_path):
    con = build(write_polls(tmp_path, [full(now) for now in range(0, 10 * HOUR + 1, 60)]))
    rates = "tasks_running, tasks_per_hour, mean_concurrency, polling_share, polling_per_execute, bytes_sent_per_task"
    steps = rows(con, f"select {rates} from run_timeline")
    assert 30 <= len(steps) <= 150
    assert steps == [approx((6, 360, 6, 0.9, 0.15, 1000))] * len(steps)
    ends = "min(step_at), max(step_end_at), sum(step_s), max(tasks_done_so_far), max(polling_s_so_far)"
    assert rows(con, f"select {ends} from run_timeline") == [(at(0), at(10 * HOUR), 10 * HOUR, 3600, 9 * HOUR)]


def test_thinning_keeps_a_peak_and_weights_it_by_its_time(build, tmp_path):
    times = sorted([*range(0, DAY, 60), 5 * HOUR + 6])
    con = build(write_polls(tmp_path, [full(now, tasks_waiting=1000 * (now == 5 * HOUR)) for now in times]))
    query = "select peak_tasks_waiting, tasks_waiting * step_s, step_s > 60 from run_timeline where tasks_waiting > 0"
    assert rows(con, query) == [(1000, approx(6000), True)]


def test_a_lean_stretch_leaves_no_spike_and_no_made_up_gauge(build, tmp_path):
    def form(now):
        return lean if 2 * HOUR < now < 5 * HOUR or now > 8 * HOUR else full

    con = build(write_polls(tmp_path, [form(now)(now) for now in range(0, 9 * HOUR, 60)]))
    known = column(con, "select bytes_sent / step_s from run_timeline where step_end_at <= ?", at(8 * HOUR))
    assert known == approx([100] * len(known))
    query = "select distinct is_lean, cores_inuse, tasks_running, bytes_sent is null from run_timeline"
    assert rows(con, f"{query} where step_at between ? and ?", at(3 * HOUR), at(4 * HOUR)) == [(True, None, 6, False)]
    assert rows(con, f"{query} where step_at > ?", at(8 * HOUR)) == [(True, None, 6, True)]


def test_a_gap_is_a_step_without_gauges_or_rates(build, tmp_path):
    times = [*range(0, HOUR + 1, 60), *range(4 * HOUR, 5 * HOUR, 60)]
    con = build(write_polls(tmp_path, map(full, times)))
    columns = "step_at, step_end_at, tasks_done, tasks_running, peak_tasks_running, tasks_per_hour, polling_share"
    assert rows(con, f"select {columns} from run_timeline where is_gap") == [
        (at(HOUR), at(4 * HOUR), 1080, None, None, None, None)
    ]


def test_neither_hourly_polls_nor_a_quiet_log_are_gaps(build, tmp_path):
    write_polls(tmp_path, [full(now, start=-5000, port=9001) for now in range(0, DAY, HOUR)])
    con = build(write_log(tmp_path, [0, 10, 20, 9 * HOUR]))
    assert rows(con, "select count(distinct run_id), bool_or(is_gap) from run_timeline") == [(2, False)]


def test_a_log_takes_its_gpus_from_the_catalog(build, tmp_path):
    write_polls(tmp_path, map(full, range(0, HOUR + 1, 60)))
    con = build(write_log(tmp_path, range(0, HOUR, 5)))
    assert column(con, "select sum(gpu_hours_allocated) from usage_daily") == [approx(3)]
    assert rows(con, "select observed_at > ?, gpus_inuse from running_at(?)", at(120), at(150)) == [(True, 3)]


def test_a_lone_snapshot_has_no_timeline(build):
    assert column(build(ROOT / "raw/samples/pages"), "select count(*) from run_timeline") == [0]


def test_recorded_counters_never_fall_though_log_and_catalog_interleave(recording):
    counters = "columns('^(tasks_done|tasks_dispatched|workers_lost|bytes_sent|polling_s|execute_s)$')"
    assert min(rows(recording, f"select min({counters}) from run_timeline")[0]) >= 0
    assert column(
        recording, "select sum(done) from (select max(tasks_done_so_far) done from run_timeline group by run_id)"
    ) == [7742]


update = st.tuples(st.sampled_from([1, 59, 60, 700, 2000, DAY]), st.sampled_from([full, lean]), st.integers(0, 99))


@settings(max_examples=3)
@given(st.lists(st.lists(update, min_size=2, max_size=60), min_size=25, max_size=25))
def test_any_mix_of_forms_and_waits_keeps_the_pace(build, tmp_path_factory, runs):
    records = []
    for port, updates in enumerate(runs, 1):
        now = 0
        for wait, form, waiting in updates:
            now += 10 * wait
            records.append(form(now, port=port, tasks_waiting=waiting))
    con = build(write_polls(tmp_path_factory.mktemp("raw"), records))
    for step_s, done, sent, waiting, peak in rows(
        con, "select step_s, tasks_done, bytes_sent, tasks_waiting, peak_tasks_waiting from run_timeline"
    ):
        assert done == step_s / 10
        # The last step with full records may end in lean ones.
        assert sent is None or 0 <= sent <= step_s * 100
        assert waiting is None or waiting <= peak + 1e-9
