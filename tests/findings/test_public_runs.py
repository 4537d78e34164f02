"""Other people's runs, whose right verdicts were model-labelled from their logs."""

import pytest

from tests.findings.logs import (
    copy_performance_logs,
    findings_in,
    lines_of,
    performance_logs,
    run_in,
    warnings_in,
    write_later,
)


@pytest.fixture(scope="module")
def all_logs(build, public):
    return build(public / "runs")


@pytest.fixture(scope="module")
def counters_alone(build, public, tmp_path_factory):
    raw = copy_performance_logs(public / "runs", tmp_path_factory.mktemp("counters"))
    return build(raw, public / "wq-perf", public / "taskvine-perf")


@pytest.mark.parametrize(
    ("name", "rule", "text"),
    [
        ("gekko", "tasks_failing", "1,200 of 1,201 tasks (99.9%) failed, all with exit code 134"),
        ("pfs", "slow_staging", "first tasks took 9.8 min, and its later ones 1.5 s"),
        ("large-file", "slow_staging", "waited up to 88 s"),
        ("base_30", "slow_start", "3.6 min of 3.7 min passed before the first dispatch, and the tasks then took 11 s"),
        ("groups_30", "slow_start", "the tasks then took 4.3 s"),
        ("groups_100", "slow_start", "before the first dispatch"),
        ("local", "bad_host", "All 119 failures were on 3 of 294 hosts"),
        ("blast-2023-02", "bad_host", "All 32 failures were on 1 of 123 hosts"),
        ("lnni", "libraries_failing", "exited 199 times, and started on 94 of 183 workers"),
        ("examol", "stragglers", "of the tasks were done 43 min after the first dispatch"),
        ("dv3-hang", "stalled", "No task finished for 59 min of its 93 min"),
        ("J2", "serial_work", "at most 2 of its 100 tasks"),
    ],
)
def test_headline(all_logs, name, rule, text):
    headline = findings_in(all_logs, name)[0]
    assert headline["rule"] == rule
    assert text in headline["evidence"]


@pytest.mark.parametrize("name", ["small-files/vine", "one-core"])
def test_a_sound_run_gets_no_warning(all_logs, counters_alone, name):
    assert warnings_in(all_logs, name) == warnings_in(counters_alone, name) == []


@pytest.mark.parametrize("name", ["examol", "dv3-hang"])
def test_an_old_log_is_not_running(all_logs, name):
    run = run_in(all_logs, name)
    assert (run["state"] != "running", run["time_left_s"]) == (True, None)


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("pfs", "slow_staging"),
        ("large-file", "slow_staging"),
        ("base_30", "slow_start"),
        ("groups_100", "slow_start"),
        ("blast-2023-02", "slow_start"),
        ("lnni", "libraries_failing"),
        ("J2", "short_queue"),
        ("J8", "short_queue"),
        ("bwa_run.wqlog", "manager_saturated"),
        ("wq_capacity_heavy.wqlog", "manager_saturated"),
        ("wq_capacity_25.wqlog", "manager_saturated"),
        ("wq_capacity_100.wqlog", "manager_saturated"),
        ("memory4096-sugarscape.condor.log", "stragglers"),
    ],
)
def test_headline_from_counters_alone(counters_alone, name, rule):
    assert run_in(counters_alone, name)["top_rule"] == rule


def test_no_advice_contradicts_the_what_if(all_logs):
    query = "select advice from findings join run_scaling using (run_id) where would_help and advice like '%not help%'"
    assert all_logs.execute(query).fetchall() == []


def test_a_limit_on_the_queue_has_a_saving_where_the_pool_was_sized_to_it(all_logs):
    # With -J 4 and twice the workers, the same workflow took 21,914 s against 40,544 s.
    assert findings_in(all_logs, "J2")[0]["saving_s"] == pytest.approx(40_544 - 21_914, rel=0.1)


def test_no_public_run_is_said_not_to_fit(all_logs, counters_alone):
    query = "select rule from findings where rule in ('tasks_do_not_fit', 'dispatch_stopped')"
    assert all_logs.execute(query).fetchall() == counters_alone.execute(query).fetchall() == []


def test_the_range_of_time_left_holds_on_logs_cut_short(build, public, tmp_path):
    """Cut each log of a run that finished its work at every tenth of its length. Run with -s for the score."""
    really_left = {}
    for path in [
        *performance_logs(public / "runs"),
        *(public / "wq-perf").iterdir(),
        *(public / "taskvine-perf").iterdir(),
    ]:
        header, *lines = lines_of(path)
        if any(line.startswith("#") for line in lines) or "tasks_done" not in header:
            continue
        rows = [dict(zip(header.lstrip("#").split(), map(float, line.split()), strict=True)) for line in lines]
        if rows[-1]["tasks_waiting"] + rows[-1]["tasks_on_workers"] > 0:
            continue
        first = rows[0]["timestamp"]
        end = next(row["timestamp"] for row in rows if row["tasks_done"] == rows[-1]["tasks_done"])
        for tenth in range(1, 10):
            kept = sum(row["timestamp"] <= first + (end - first) * tenth / 10 for row in rows)
            cut = tmp_path / f"{len(really_left)}.log"
            write_later([header, *lines[:kept]], cut, -len(really_left))
            really_left[str(cut)] = (end - rows[kept - 1]["timestamp"]) / 1e6
    ranges = (
        build(tmp_path)
        .execute("""
        select path, time_left_low_s, time_left_high_s from runs join run_sources using (run_id)
        where time_left_s is not null
    """)
        .fetchall()
    )
    held = [path for path, low_s, high_s in ranges if low_s <= really_left[path] <= high_s]
    print(f"{len(really_left)} cuts, {len(ranges)} with a range, {len(held)} of which held")
    assert len(ranges) >= 20
    assert len(held) >= 0.8 * len(ranges)
