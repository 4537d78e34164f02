"""A manager whose clock is wrong, seen by a catalog and in its own log."""

import re

import pytest

from tests.counters.test_impossible_records import with_clock_off
from tests.timelines.archives import at, full, write_log, write_polls


@pytest.mark.parametrize("off", [5 * 3600, -5 * 3600])
def test_a_log_on_a_wrong_clock_adds_nothing_to_what_the_catalog_saw(build, tmp_path, off):
    times = range(0, 3601, 60)
    write_polls(tmp_path, [with_clock_off(full(now), off) for now in (1, *times[1:])])
    log = write_log(tmp_path, times) / "oak.wqlog"
    log.write_text(re.sub(r"(?m)^\d+", lambda stamp: str(int(stamp[0]) + off * 1_000_000), log.read_text()))
    con = build(tmp_path)
    assert con.execute("select started_at, last_seen_at, tasks_done from runs").fetchall() == [(at(0), at(3600), 360)]
    usage = con.execute("select sum(core_hours_allocated), sum(tasks_done) from usage_daily").fetchall()
    assert usage == [pytest.approx((12, 360), rel=0.01)]
