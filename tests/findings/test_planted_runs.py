"""Real runs with planted causes: each cause leads its verdict, and a harmless run gets no warning."""

import json
import tomllib

import pytest

from tests.conftest import ROOT
from tests.findings.logs import copy_performance_logs, findings_in, run_in, warnings_in

DATA = ROOT / "tests/data"
TRUTH = {run["name"]: run for run in map(json.loads, (DATA / "tasks-truth.jsonl").read_text().splitlines())}
PLANS = tomllib.loads((DATA / "planted/plans.toml").read_text())

HEADLINES = {
    "cherry": "tasks_failing",
    "damson": "tasks_failing",
    "elder": "bad_host",
    "filbert": "slow_host",
    "ginkgo": "stragglers",
    "holly": "workers_lost",
    "ironwood": "over_allocated",
    "jacaranda": "input_resent",
    "olive": "slow_start",
    "quince": "serial_work",
    "rowan": "slow_staging",
    "spruce": "resource_exhaustion",
} | {name: plan["headline"] for name, plan in PLANS.items() if "headline" in plan}
HARMLESS = [
    *("alder", "beech", "katsura", "larch", "pear", "teak"),
    *(name for name in TRUTH if name.endswith("-fixed")),
    *(name for name, plan in PLANS.items() if "headline" not in plan),
]


@pytest.fixture(scope="module")
def all_logs(build):
    return build(DATA / "tasks", DATA / "planted")


@pytest.fixture(scope="module")
def counters_alone(build, tmp_path_factory):
    raw = tmp_path_factory.mktemp("counters")
    return build(*(copy_performance_logs(DATA / name, raw / name) for name in ("tasks", "planted")))


@pytest.mark.parametrize("name", HEADLINES)
def test_the_planted_cause_is_the_headline(all_logs, name):
    assert run_in(all_logs, name)["top_rule"] == HEADLINES[name]


@pytest.mark.parametrize("name", [name for name, plan in PLANS.items() if "also" in plan])
def test_a_second_cause_is_found_too(all_logs, name):
    assert PLANS[name]["also"] in [finding["rule"] for finding in findings_in(all_logs, name)]


@pytest.mark.parametrize("name", HEADLINES)
def test_no_run_is_warned_of_a_cause_that_it_did_not_have(all_logs, name):
    planted = {HEADLINES[name], PLANS.get(name, {}).get("also")}
    assert set(warnings_in(all_logs, name)) <= planted | ({"compute_wasted"} if "tasks_failing" in planted else set())


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_run_gets_no_warning(all_logs, counters_alone, name):
    for con in (all_logs, counters_alone):
        assert warnings_in(con, name) == []
        assert not any(finding["hours_lost"] and finding["concern"] != "advice" for finding in findings_in(con, name))


@pytest.mark.parametrize(
    "name", ["ginkgo", "holly", "olive", "rowan", "iris", "kale", "nettle", "radish", "vetch", "chervil"]
)
def test_counters_alone_find_the_causes_that_show_in_them(counters_alone, name):
    assert run_in(counters_alone, name)["top_rule"] == HEADLINES[name]


@pytest.mark.parametrize(
    ("name", "warnings"),
    [("borage", {"stragglers"}), ("thyme", {"tasks_do_not_fit"}), ("sage", {"compute_wasted"})],
)
def test_a_sparse_or_looping_log_is_not_just_called_idle(counters_alone, name, warnings):
    assert set(warnings_in(counters_alone, name)) == warnings


@pytest.mark.parametrize("name", ["elder", "filbert"])
def test_the_host_is_named(all_logs, name):
    finding = findings_in(all_logs, name)[0]
    query = "select host_label from hosts where run_id = ? and host = ?"
    (label,) = all_logs.execute(query, [finding["run_id"], TRUTH[name]["host"]]).fetchone()
    assert finding["hosts"] == [label]
    assert f"‹{label}›" in finding["evidence"]
    assert TRUTH[name]["host"] not in finding["evidence"] + finding["advice"]


def test_the_stragglers_are_named_and_the_episode_is_theirs(all_logs):
    finding = findings_in(all_logs, "iris")[0]
    assert sorted(finding["task_ids"]) == [number + 1 for number in PLANS["iris"]["stragglers"]]
    query = "select min(dispatched_at)::text, max(ended_at)::text from attempts where run_id = ? and task_id in ?"
    episode = all_logs.execute(query, [finding["run_id"], finding["task_ids"]]).fetchone()
    assert (finding["episode_start_at"], finding["episode_end_at"]) == episode


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("cherry", "73 of 200 tasks (37%) failed, all with exit code 139 in the category “fit”"),
        ("damson", "exit code 139 in the category “fit”"),
        ("elder", "All 98 failures were on 1 of 5 hosts"),
        ("holly", "16 of 20 workers were lost"),
        ("holly", "points to a time limit"),
        ("ironwood", "Ask for 1 core"),
        ("jacaranda", "«reference.db» (30 MB) went 100 times to 2 workers"),
        ("spruce", "their limit of disk"),
        ("spruce", "none succeeded"),
        ("thyme", "in the category “merge” cannot be placed, as they ask for 8 cores, and workers have 2"),
    ],
)
def test_wording(all_logs, name, text):
    finding = findings_in(all_logs, name)[0]
    assert text in f"{finding['evidence']} {finding['advice']}"


def test_evictions_at_random_are_not_called_a_time_limit(all_logs):
    assert "points to a time limit" not in findings_in(all_logs, "kale")[0]["evidence"]


@pytest.mark.parametrize("name", ["filbert", "ginkgo", "holly", "ironwood"])
def test_the_saving_is_what_the_fix_really_saved(all_logs, name):
    finding = findings_in(all_logs, name)[0]
    saved_s = TRUTH[name]["measured_s"] - TRUTH[f"{name}-fixed"]["measured_s"]
    assert (finding["saving_s"], finding["saving_is_rough"]) == (pytest.approx(saved_s, rel=0.2), False)


def test_every_episode_lies_within_its_run(all_logs, counters_alone):
    query = """
        select rule from findings join runs using (run_id)
        where not (started_at - interval 1 second <= episode_start_at and episode_start_at < episode_end_at
            and episode_end_at <= last_seen_at + interval 1 second)
    """
    assert all_logs.execute(query).fetchall() == counters_alone.execute(query).fetchall() == []
