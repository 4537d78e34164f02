"""A manager whose clock is wrong, seen by a catalog and in its own log."""

import lzma
import re
import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from tests.counters.test_impossible_records import with_clock_off
from tests.timelines.archives import at, full, write_log, write_polls

ALDER = Path(__file__).parent.parent / "data/tasks/alder"


@pytest.mark.parametrize("off", [5 * 3600, -5 * 3600])
@pytest.mark.parametrize("heard_until", [3600, 1200], ids=["to the end", "for a while"])
def test_a_log_on_a_wrong_clock_is_counted_once_on_the_catalogs(build, tmp_path, off, heard_until):
    times = range(0, 3601, 60)
    write_polls(tmp_path, [with_clock_off(full(now), off) for now in (1, *range(60, heard_until + 1, 60))])
    log = write_log(tmp_path, times) / "oak.wqlog"
    log.write_text(re.sub(r"(?m)^\d+", lambda stamp: str(int(stamp[0]) + off * 1_000_000), log.read_text()))
    con = build(tmp_path)
    [(started_at, wall_s, tasks_done)] = con.execute("select started_at, wall_s, tasks_done from runs").fetchall()
    assert (started_at, wall_s, tasks_done) == (at(0), pytest.approx(3600, abs=0.01), 360)
    usage = con.execute("select sum(core_hours_allocated), sum(tasks_done) from usage_daily").fetchall()
    assert usage == [pytest.approx((12, 360), rel=0.01)]


def catalog_records(performance_log, off):
    """What a catalog whose clock is `off` seconds behind the manager's would have heard, every 40th row."""
    header, *lines = lzma.decompress(performance_log.read_bytes()).decode().splitlines()
    rows = [dict(zip(header.split()[1:], map(float, line.split()), strict=True)) for line in lines]
    identity = {"type": "vine_manager", "project": "alder", "owner": "ann", "address": "10.0.0.1", "port": 9000}
    return [
        {name: int(value) for name, value in row.items() if name.startswith(("time_", "tasks_", "workers_", "cores_"))}
        | identity
        | {"time_when_started": int(rows[0]["timestamp"]), "lastheardfrom": round(row["timestamp"] / 1e6) - off}
        for row in rows[20::40]
    ]


@pytest.mark.parametrize("off", [5 * 3600, -50 * 3600])
@pytest.mark.parametrize("left_out", ["nothing", "*performance*"])
def test_a_transactions_log_on_a_wrong_clock_is_counted_once_on_the_catalogs(build, tmp_path, off, left_out):
    figures = """
        select
            runs.started_at, min(dispatched_at), wall_s, count(*),
            (select sum(core_hours_allocated) from usage_daily)
        from runs inner join attempts using (run_id) group by all
    """
    shutil.copytree(ALDER, tmp_path / "logs", ignore=shutil.ignore_patterns(left_out))
    [(started_at, first_dispatch_at, *amounts)] = build(tmp_path / "logs").execute(figures).fetchall()
    write_polls(tmp_path, catalog_records(next(ALDER.rglob("*performance*")), off))

    con = build(tmp_path)
    assert con.execute("select owner, has_task_detail from runs").fetchall() == [("ann", True)]
    [(moved_start, moved_dispatch, *same_amounts)] = con.execute(figures).fetchall()
    for moved, logged in ((moved_start, started_at), (moved_dispatch, first_dispatch_at)):
        assert abs(moved + timedelta(seconds=off) - logged) < timedelta(seconds=2)
    assert same_amounts == pytest.approx(amounts, rel=0.03)
