"""What a reader makes of a wrong clock or an impossible gauge."""

import json

import pytest

from queuescope.readers.base import Batch
from queuescope.readers.catalog import json_records
from tests.timelines.archives import DAY, HOUR, MICROS, MIDNIGHT, at, full, lean

NOON = 12 * HOUR
YEAR = 365 * DAY


def read(*records):
    text = "[\n" + ",\n".join(map(json.dumps, records)) + "\n]\n"
    tables = json_records.FORMAT.read(Batch(names=[("query.json", None)], pieces=[(0, text)]))
    return tables["records"], tables["problems"]["message"].to_list()


def with_clock_off(record, seconds):
    shifts = {"starttime": seconds, "time_when_started": seconds * MICROS}
    return record | {name: record[name] + shift for name, shift in shifts.items() if name in record}


@pytest.mark.parametrize("off", [5 * HOUR, 30 * YEAR, -5 * HOUR, -24 * YEAR])
@pytest.mark.parametrize("age", [600, 9 * HOUR])
@pytest.mark.parametrize("others", [0, 3])
def test_the_catalogs_clock_times_a_manager_whose_own_is_wrong(off, age, others):
    healthy = [full(NOON, port=port) for port in range(others)]
    records, problems = read(with_clock_off(full(NOON, start=NOON - age), off), *healthy)
    assert records.select("started_at", "observed_at").rows() == [(at(NOON - age), at(NOON))] + others * [
        (at(0), at(NOON))
    ]
    assert problems == ["started_at set aside in 1 record(s): the manager's clock disagrees with the catalog's"]


@pytest.mark.parametrize("off", [5 * HOUR, -24 * YEAR])
def test_a_lean_record_with_a_wrong_clock_has_no_start(off):
    records, problems = read(with_clock_off(lean(NOON, start=NOON - 600), off))
    assert records.select("started_at", "observed_at").rows() == [(None, at(NOON))]
    assert len(problems) == 1


@pytest.mark.parametrize(("start", "heard"), [(-DAY, -12), (-DAY, 0), (HOUR, HOUR + 5)])
def test_a_lone_record_from_history_is_timed_by_its_age(start, heard):
    records, problems = read(full(NOON, start=start, lastheardfrom=MIDNIGHT + heard))
    assert (records["observed_at"].item(), problems) == (at(NOON), [])


def test_a_listing_from_history_vouches_for_a_run_that_took_over_a_port():
    stale = {"lastheardfrom": MIDNIGHT - 30}
    records, problems = read(full(NOON, start=-DAY, port=1, **stale), full(NOON, start=3 * HOUR, **stale))
    assert (records["observed_at"].to_list(), problems) == ([at(NOON)] * 2, [])


def test_no_record_is_stale_beyond_its_day_of_history():
    records, _ = read(with_clock_off(full(0, start=-3 * DAY), 2 * DAY))
    assert records["observed_at"].item() == at(0)


@pytest.mark.parametrize("cores", [2**31 - 1, 3_000_000])
def test_more_cores_than_the_workers_can_have_are_set_aside(cores):
    records, problems = read(full(60), full(120, cores_total=cores, cores_inuse=cores))
    assert records.select("cores_total", "cores_inuse", "tasks_done").rows() == [(16, 12, 6), (None, None, 12)]
    assert [message.split()[0] for message in problems] == ["cores_total", "cores_inuse"]
