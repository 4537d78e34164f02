"""Whom to contact, what is new, and who is getting better."""

from pytest import approx

from tests.people import lab


def test_each_person_is_listed_once_with_the_most_urgent_finding(rows):
    assert rows("select owner, severity, hours_lost, troubled_runs, troubled_hours_lost from owners_to_contact") == [
        ("zelda", "critical", approx(12), 2, approx(15)),
        (lab.HOSTILE, "critical", approx(4), 1, approx(4)),
        ("yuri", "warning", approx(6), 1, approx(6)),
    ]


def test_a_longer_period_reaches_more_people(rows):
    assert {owner for (owner,) in rows("select owner from contacts_within(interval 4 days)")} == {*lab.TODAY, "xavier"}


def test_what_is_new_since_last_week(rows):
    query = "select kind, coalesce(owner, project) from weekly_changes where rule is null or rule = 'tasks_failing'"
    assert set(rows(query)) == {
        *[("new_trouble", owner) for owner in (lab.HOSTILE, "yuri", "xavier")],  # Zelda's runs failed before too.
        ("cleared", "wanda"),
        *[("new_owner", owner) for owner in (lab.HOSTILE, "ursula")],
        *[("new_project", project) for project in ("nebula", "eclipse")],
    }


def test_the_weeks_in_figures(rows):
    minutes = (120 + 40 + 180 + 7 * 30, 7 * 30)
    assert rows("select runs, troubled_runs, owners, tasks_done, core_hours_allocated from weekly_totals") == [
        (10, 5, 6, 8 * minutes[0], approx(8 * minutes[0] / 60, rel=0.04)),
        (7, 5, 4, 8 * minutes[1], approx(8 * minutes[1] / 60, rel=0.04)),
    ]


def test_a_period_is_not_compared_with_one_that_the_archive_lacks(rows):
    assert rows("select periods_ago from totals_within(interval 60 days)") == [(0,)]
    assert rows("from changes_within(interval 100 days)") == []


def test_a_trend_needs_enough_runs_and_a_clear_difference(rows):
    query = "select owner, runs_compared, earlier_troubled, later_troubled, trend from owner_summaries"
    assert rows(f"{query} where owner in ('tomas', 'wanda', 'zelda') order by owner") == [
        ("tomas", 20, 0, 0, "steady"),
        ("wanda", 4, 4, 0, "better"),
        ("zelda", 1, 1, 1, None),
    ]
