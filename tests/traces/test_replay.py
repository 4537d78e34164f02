import gzip
import json
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from queuescope.cli import main
from queuescope.readers.hadoop import order, sls
from queuescope.replay.hadoop import plan
from queuescope.replay.hadoop.plan import CannotReplay, Cluster
from queuescope.replay.hadoop.replay import replay
from tests.traces.helpers import SAMPLE, dag, delayed, job, task, text_of, write

ONE_SLOT = Cluster(1, 1024, 1)


def placements(*jobs, cluster=ONE_SLOT, policy="fifo"):
    trace = sls.read(text_of(*jobs))
    tasks = order.ordered_tasks(trace)
    ordered = order.ordered_jobs(trace.jobs, tasks)
    plan.check(ordered, tasks, cluster)
    rows = (
        replay(ordered, tasks, cluster, policy)
        .join(tasks.drop("start_ms", "end_ms"), "entry", maintain_order="left")
        .to_dicts()
    )
    return [row | {"job": row["job_number"] - 1, "end_ms": row["start_ms"] + row["duration_ms"]} for row in rows]


def starts(*jobs, **options):
    return [(jobs[row["job"]]["job.id"], row["start_ms"] / 1000) for row in placements(*jobs, **options)]


@st.composite
def workloads(draw):
    tasks = st.builds(
        task,
        seconds=st.integers(1, 5),
        memory=st.integers(1, 8),
        count=st.integers(1, 4),
        kind=st.sampled_from(["map", "reduce"]),
        vcores=st.integers(1, 3),
    )
    tasks = st.builds(delayed, st.sampled_from([0, 0, 2, 7]), tasks)
    jobs = []
    for number in range(draw(st.integers(1, 5))):
        start = draw(st.sampled_from([0, 0, 1000, 4000, *(earlier["job.id"] for earlier in jobs)]))
        copies = draw(st.integers(1, 2))
        kind = draw(st.sampled_from([job, dag]))
        jobs.append(kind(f"j{number}", *draw(st.lists(tasks, min_size=1, max_size=4)), start=start, count=copies))
    return draw(st.permutations(jobs))


clusters = st.builds(Cluster, st.integers(1, 4), st.integers(8, 20), st.integers(3, 6))
policies = st.sampled_from(["fifo", "fair"])


@given(workloads(), clusters, policies)
@settings(max_examples=200, deadline=None)
def test_a_replay_keeps_every_rule(jobs, cluster, policy):
    rows = placements(*jobs, cluster=cluster, policy=policy)

    def free(node, now):
        running = [row for row in rows if row["node"] == node and row["start_ms"] <= now < row["end_ms"]]
        memory, vcores = (sum(row["containers"] * row[size] for row in running) for size in ("memory_mb", "vcores"))
        return cluster.node_memory_mb - memory, cluster.node_vcores - vcores

    ran = Counter()
    for row in rows:
        ran[row["entry"], row["copy"]] += row["containers"]
        assert 1 <= row["node"] <= cluster.nodes
        assert min(free(row["node"], row["start_ms"])) >= 0

        start = jobs[row["job"]]["job.start.ms"]
        submit = max((other["end_ms"] for other in rows if jobs[other["job"]]["job.id"] == start), default=start)
        own = [other for other in rows if (other["job"], other["copy"]) == (row["job"], row["copy"])]
        ready = max(
            (other["end_ms"] for other in own if other["phase"] < row["phase"]), default=submit + row["delay_ms"]
        )
        assert (row["submit_ms"], row["ready_ms"]) == (submit, ready)
        assert row["start_ms"] >= ready

        # While it was its job's next container, it fitted nowhere.
        next_since = max([ready, *(other["start_ms"] for other in own[: own.index(row)])])
        for now in range(next_since, row["start_ms"], 1000):
            rooms = (free(node + 1, now) for node in range(cluster.nodes))
            assert not any(memory >= row["memory_mb"] and vcores >= row["vcores"] for memory, vcores in rooms)

    entries = enumerate(((each["job.count"], entry["c.nr"]) for each in jobs for entry in each["job.tasks"]), 1)
    assert ran == {(entry, copy + 1): count for entry, (copies, count) in entries for copy in range(copies)}


def test_a_replay_never_beats_the_lower_bound(build, tmp_path):
    drawn = []

    @given(workloads())
    @settings(max_examples=40)
    def draw(jobs):
        drawn.append(jobs)

    draw()
    for number, jobs in enumerate(drawn):
        write(tmp_path / str(number), *jobs)
    con = build(tmp_path, only=("trace_replays",), clusters=((1, 8, 3), (2, 20, 3), (4, 9, 6)), policy="fair")
    columns = "trace, makespan_s, lower_bound_s, nodes * node_memory_mb, memory_utilisation + stranded_share"
    replays = con.sql(f"select {columns} from trace_replays").fetchall()
    assert len(replays) > 90
    for trace, makespan, bound, memory, used_or_stranded in replays:
        jobs = drawn[int(trace.split()[0])]
        work = sum(each["job.count"] * t["c.nr"] * t["c.mem"] * t["c.dur"] for each in jobs for t in each["job.tasks"])
        assert makespan + 1e-9 >= bound >= work / 1000 / memory - 1e-9
        assert used_or_stranded <= 1 + 1e-9


def test_only_a_dag_job_is_ordered_by_its_request_delays():
    tasks = delayed(9, task()), task(5), delayed(2, task(kind="reduce"))
    assert [at for _, at in starts(dag("a", *tasks, start=1000), cluster=Cluster(1))] == [1, 3, 10]
    assert [at for _, at in starts(job("a", *tasks, start=1000), cluster=Cluster(1))] == [1, 1, 6]


def test_fifo_serves_by_submission_and_fair_by_memory_held():
    jobs, two_slots = (job("a", task(count=2)), job("b", task(count=2))), Cluster(1, 2048, 2)
    assert starts(*jobs, cluster=two_slots) == [("a", 0), ("b", 1)]
    assert starts(*jobs, cluster=two_slots, policy="fair") == [("a", 0), ("b", 0), ("a", 1), ("b", 1)]
    late, early = job("late", task(), start=2), job("early", task(), start=1)
    assert starts(late, early, job("first", task())) == [("first", 0), ("early", 1), ("late", 2)]


def test_a_later_job_takes_room_that_an_earlier_one_cannot_use():
    jobs = job("large", task(memory=6000, count=2)), job("small", task(memory=4000))
    assert starts(*jobs, cluster=Cluster(1)) == [("large", 0), ("small", 0), ("large", 1)]


def test_a_count_costs_no_more_than_the_nodes_that_it_fills():
    rows = placements(job("a", task(count=1_000_000)), cluster=Cluster(2_000_000_000, 1024_000, 1000))
    assert (len(rows), {row["start_ms"] for row in rows}) == (1000, {0})


@pytest.mark.parametrize(
    ("jobs", "message"),
    [
        ([job("a", task()), job("b", task(memory=1025))], r"job b \(line 2\) can never finish: .* 1,025 MB"),
        ([job("a", task(vcores=2))], "job a .* 2 vcores"),
        ([job("a", task(), start="b"), job("b", task(), start="x")], "job b .* after job x, which is not in the trace"),
        ([job("a", task(), start="b"), job("b", task(), start="a")], "job a .* in a circle"),
        ([job("a", task(), start="a")], "job a .* in a circle"),
        ([job("a", task(count=10**10))], "job a, .* limit of 5,000,000 containers"),
        ([job("a", task(), count=10**10)], "job a, .* limit of 1,000,000 jobs"),
    ],
)
def test_a_trace_that_cannot_finish_names_the_job(jobs, message):
    with pytest.raises(CannotReplay, match=message):
        placements(*jobs)


def run(capfd, *arguments):
    code = main(["replay", *map(str, arguments)])
    return code, *capfd.readouterr()


def test_the_sample_takes_40_s_against_a_bound_of_28_3(capfd, tmp_path):
    packed = tmp_path / "sample.gz"
    packed.write_bytes(gzip.compress(SAMPLE.read_text().replace("\n", "\r\n").encode("utf-16")))
    code, out, _ = run(capfd, packed, "--nodes", 1, "--node-memory", 10240, "--node-vcores", 10, "--policy", "fifo")
    text = " ".join(out.split())
    assert code == 0
    assert "Makespan 40 s Lower bound 28.3 s" in text
    assert "job_2 sls_queue_1 0 s 10 s 30 s 2 s" in text
    assert "This is a model" in text
    assert "assumed" not in text


def test_a_sizing_table(capfd):
    _, out, _ = run(capfd, SAMPLE, "--nodes", "10,1,30", "--format", "json")
    assert [(row["nodes"], row["makespan_s"]) for row in json.loads(out)] == [(1, 40), (10, 4), (30, 2)]
    table = run(capfd, SAMPLE, "--nodes", "1,2")[1]
    assert "mean completion" in table
    assert "The size of a node is assumed" in table
    assert len(run(capfd, SAMPLE, "--nodes", "1,2", "--per-job", "--format", "csv")[1].splitlines()) == 7


def test_delays_that_are_not_heeded_are_mentioned(capfd, tmp_path):
    jobs = job("a", delayed(60, task())), dag("b", delayed(9, task())) | {"yarn.sls.am.type": " DAG "}
    _, out, err = run(capfd, write(tmp_path / "t", *jobs), "--format", "json")
    assert json.loads(out)[0]["makespan_s"] == 10
    assert "Request delays are not heeded" in err


def test_skipped_jobs_are_reported_and_names_stay_text(capfd, tmp_path):
    code, out, err = run(capfd, write(tmp_path / "t", job("\x1b[2Ja", task()), job("\x1b[2Jb")))
    assert code == 0
    assert "(1 broken job skipped)" in out
    assert "t:2: job \\x1b[2Jb skipped" in err
    assert "\x1b" not in out + err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"num_jobs": 1, "workloads": []}', "holds no jobs"),
        ('{"num.nodes": 3}', "holds no job"),
        ('{"rack": "r", "nodes": []}', "Nothing could be read"),
        ((SAMPLE.parent / "dihedral.txt").read_text(), "not an SLS or Rumen trace"),
        (text_of(job("big", task(memory=20000))), "job big (line 1) can never finish"),
        (None, "No such file"),
    ],
)
def test_mistakes_get_one_line(capfd, tmp_path, content, message):
    if content:
        Path(tmp_path, "t").write_text(content)
    code, out, err = run(capfd, tmp_path / "t")
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert message in err
