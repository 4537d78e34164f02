"""Real runs give what their applications counted, and what an independent reading of their logs found."""

import json
from pathlib import Path

import pytest

DATA = Path(__file__).parents[1] / "data"
TRUTH = {truth["name"]: truth for truth in map(json.loads, (DATA / "tasks-truth.jsonl").read_text().splitlines())}


def one(con, query, folder):
    """A row of the query, in which `own` is the runs under the folder."""
    own = "with own as (select distinct run_id from run_sources where starts_with(path, $folder))"
    [row] = con.execute(f"{own} {query}", {"folder": f"{folder}/"}).fetchall()
    return row


@pytest.fixture(scope="module")
def alone(build):
    return build(*DATA.glob("tasks/**/tr*.xz"))


@pytest.mark.parametrize("warehouse", ["recorded", "alone"])
@pytest.mark.parametrize("name", TRUTH)
def test_a_recorded_run_gives_what_its_application_counted(request, warehouse, name):
    con, truth, folder = request.getfixturevalue(warehouse), TRUTH[name], DATA / "tasks" / name
    failed = truth["nonzero_exits"] + truth["failed_results"]
    columns = "system, has_task_detail, tasks_succeeded, tasks_unsuccessful, workers_departed, makespan_s"
    *counted, makespan_s = one(con, f"select {columns} from runs semi join own using (run_id)", folder)
    system = {"wq": "work_queue", "vine": "taskvine"}[truth["system"]]
    assert counted == [system, True, truth["returned"] - failed, failed, truth["workers_killed"]]
    cancelled = "select count(*) from tasks semi join own using (run_id) where outcome = 'cancelled'"
    assert one(con, cancelled, folder) == (truth.get("cancelled", 0),)
    if truth["condition"] != "late_workers":
        assert makespan_s == pytest.approx(truth["measured_s"], abs=1.1)


def test_the_recorded_runs_are_thirty_and_have_no_problems(recorded):
    assert recorded.execute("select count(*), count(*) filter (log_snapshots > 0) from runs").fetchall() == [(30, 30)]
    assert recorded.execute("from problems").fetchall() == []


@pytest.mark.parametrize(("name", "measure"), [("elder", "failure_rate"), ("filbert", "slowdown")])
def test_the_planted_host_stands_out(recorded, name, measure):
    worst = f"select arg_max(host, {measure}) from hosts semi join own using (run_id)"
    assert one(recorded, worst, DATA / "tasks" / name) == (TRUTH[name]["host"],)


def test_a_chain_is_forty_tasks_that_each_depend_on_the_last(recorded):
    chain = "select count(*), bool_and(depends_on = task_id - 1) from task_dependencies semi join own using (run_id)"
    assert one(recorded, chain, DATA / "tasks/quince") == (39, True)


def test_the_readings_end_at_the_managers_own_counters(recorded):
    differences = recorded.execute("""
        select project
        from (select distinct on (run_id) * from int_task_readings order by run_id, observed_at desc) as ours
        inner join (select distinct on (run_id) * from snapshots order by run_id, observed_at desc) as theirs
            using (run_id)
        inner join int_task_totals using (run_id)
        where ours.tasks_dispatched + libraries != theirs.tasks_dispatched
            or ours.workers_joined != theirs.workers_joined
    """)
    assert differences.fetchall() == []


def test_public_runs_give_their_independent_totals(build, public):
    con = build(public / "runs")
    totals = """
        select
            (select count(*) from runs semi join own using (run_id)),
            count(*),
            count(*) filter (outcome = 'succeeded'),
            count(*) filter (outcome = 'failed'),
            round(sum(held_s) filter (outcome in ('succeeded', 'failed')), 3),
            (select count(*) from workers semi join own using (run_id)),
            (select round(coalesce(sum(bytes), 0)) from transfers semi join own using (run_id) where kind = 'input'),
            (select round(arg_max(makespan_s, started_at), 1) from runs semi join own using (run_id))
        from attempts
        semi join own using (run_id)
        where not is_library
    """
    names = "runs attempts succeeded failed held_s workers bytes_in makespan_s".split()
    for truth in map(json.loads, (public / "runs-truth.jsonl").read_text().splitlines()):
        assert one(con, totals, public / "runs" / truth["folder"]) == tuple(truth[name] for name in names), truth
