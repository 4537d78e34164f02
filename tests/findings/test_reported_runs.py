"""Small logs that were written after public bug reports. They hold counters alone."""

import pytest

from tests.conftest import ROOT
from tests.findings.logs import findings_in, lines_of, run_in, write_later

REPORTS = ROOT / "tests/data/reports"


@pytest.fixture(scope="module")
def reported(build, tmp_path_factory):
    raw = tmp_path_factory.mktemp("reports")
    for days, path in enumerate(sorted(REPORTS.glob("*.perf"))):  # They all start at the same moment.
        write_later(lines_of(path), raw / path.name, days)
    return build(raw, REPORTS / "category-fits-nowhere.json", REPORTS / "idle-workers-old-log.wqlog")


@pytest.mark.parametrize(
    ("name", "rule", "text"),
    [
        ("category-fits-nowhere.json", "tasks_do_not_fit", "300 waiting tasks in the category “align”"),
        ("recovery-loop.perf", "recovery_loop", "7,680 of 8,960 results"),
        ("redispatch-loop.perf", "redispatch_loop", "27,000 attempts came back unfinished, for 2,880 results"),
        ("dispatch-stops.perf", "dispatch_stopped", "2,984 tasks waited beside 6 idle workers"),
        ("intermittent-idle.perf", "idle_beside_backlog", "beside 20 workers, all idle"),
        ("late-saturation.perf", "manager_saturated", "97% busy"),
        ("idle-workers-old-log.wqlog", "idle_beside_backlog", "40 of 60 workers"),
        ("serial-latency.perf", "application_bound", "90% of the time"),
    ],
)
def test_headline(reported, name, rule, text):
    headline, *others = findings_in(reported, name)
    assert (headline["rule"], headline["severity"] != "note") == (rule, True)
    assert text in headline["evidence"]
    assert "room_to_scale" not in [finding["rule"] for finding in others]


@pytest.mark.parametrize(("name", "hours"), [("intermittent-idle.perf", 136), ("idle-workers-old-log.wqlog", 40 * 3.7)])
def test_idle_hours(reported, name, hours):
    assert run_in(reported, name)["hours_lost"] == pytest.approx(hours, rel=0.1)


@pytest.mark.parametrize("name", ["recovery-loop.perf", "redispatch-loop.perf", "dispatch-stops.perf"])
def test_a_run_that_gets_nowhere_is_promised_no_finish(reported, name):
    assert run_in(reported, name)["time_left_s"] is None
