"""The yearly tables, against the generator's truth and the lab's stories."""

import csv
from collections import Counter
from datetime import date

import pytest
from pytest import approx

from tests.people import lab

NEW_YEARS_EVE = 1_735_668_000  # 18:00 UTC, six hours before 2025.


def truth(archive, key, counter):
    sums = Counter()
    with (archive / "truth.csv").open() as file:
        for run in csv.DictReader(file):
            sums[run[key]] += int(run[counter])
    return sums


@pytest.fixture(scope="module")
def across_new_year(make_archive, build):
    """The same managers until a minute before midnight, a minute after it and 06:00, and a warehouse of the last."""
    archives = [
        make_archive("history", minutes / 1440, 42, managers=6, start=NEW_YEARS_EVE) for minutes in (360, 361, 720)
    ]
    return *archives, build(archives[-1] / "raw")


@pytest.mark.parametrize("key", ["owner", "project"])
@pytest.mark.parametrize(
    ("counter", "column"),
    [("tasks_done", "tasks_done"), ("bytes_sent", "bytes_sent"), ("time_workers_execute", "round(task_hours * 3.6e9)")],
)
def test_each_year_has_its_own_share_of_the_truth(across_new_year, key, counter, column):
    *archives, con = across_new_year
    before, after, whole = (truth(archive, key, counter) for archive in archives)
    found = con.execute(f"select year, {key}, {column} from usage_by_{key}_yearly").fetchall()
    years = {(year, name): amount for year, name, amount in found}
    assert {year for year, _ in years} == {2024, 2025} and {name for _, name in years} == set(whole)
    for name, total in whole.items():
        assert before[name] <= years.get((2024, name), 0) <= after[name]
        assert years.get((2024, name), 0) + years.get((2025, name), 0) == approx(total, abs=2)


@pytest.mark.parametrize("key", ["owner", "project", "version"])
def test_the_parts_of_a_year_add_up_to_it(across_new_year, key):
    con, sums = across_new_year[-1], "year, sum(tasks_done), round(sum(core_hours_allocated), 6)"
    parts, whole = (
        con.execute(f"select {sums} from {table} group by year order by year").fetchall()
        for table in (f"usage_by_{key}_yearly", "usage_yearly")
    )
    assert parts == whole


def test_a_month_with_no_run_has_a_row_and_no_figures(rows):
    assert rows("select month(month), runs > 0, tasks_done > 0, days_with_records > 0 from usage_monthly") == [
        (10, True, True, True),
        (11, False, None, False),
        (12, True, True, True),
        (1, True, True, True),
    ]


def test_new_and_returning_owners(rows):
    assert rows("select year, owners, new_owners, returning_owners from usage_yearly") == [
        (2024, 7, None, None),
        (2025, 6, 2, 4),
    ]
    assert set(rows("select owner from usage_by_owner_yearly where is_new")) == {(lab.HOSTILE,), ("ursula",)}


def test_a_fiscal_year_begins_in_its_month(build, settings):
    con = build(*settings.raw, year_start_month=11)
    assert con.execute(
        "select year, year_name, year_first_day, year_last_day, owners from usage_yearly"
    ).fetchall() == [
        (2023, "2023\N{EN DASH}24", date(2023, 11, 1), date(2024, 10, 31), 1),
        (2024, "2024\N{EN DASH}25", date(2024, 11, 1), date(2025, 10, 31), 8),
    ]
    assert con.execute("select year, runs from usage_by_owner_yearly where owner = 'wanda'").fetchall() == [(2024, 8)]
