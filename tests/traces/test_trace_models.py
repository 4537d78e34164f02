import gzip
import re
import subprocess
import sys
import tarfile

import pytest

from queuescope.building import ingest
from queuescope.config import Settings
from queuescope.replay.hadoop import model
from queuescope.replay.hadoop.replay import replay
from queuescope.store.connect import open_warehouse
from tests.conftest import ROOT
from tests.traces.helpers import SAMPLE, dag, delayed, job, task, write


def rows(con, query):
    return con.sql(query).fetchall()


@pytest.fixture(scope="module")
def sample(build):
    return build(SAMPLE)


@pytest.fixture(scope="module")
def odd(build, tmp_path_factory):
    def timed(start, end):
        return {"container.start.ms": start * 1000, "container.end.ms": end * 1000, "c.mem": 100}

    folder = tmp_path_factory.mktemp("odd")
    write(
        folder / "chain",
        job("a", task(2, 100, 2), task(5, 100), task(3, 200, kind="reduce"), start=1000, user="ann"),
        job("b", task(1, 50), start="a", count=3, queue="r", user="ann"),
    )
    write(folder / "timed", job("a", timed(3, 5), timed(3, 5), timed(4, 14), start=1000, end_ms=15000))
    write(folder / "doubtful", job("a", task(memory=20000)), job("a", {"c.dur": 1}, end_ms=0), job("b"))
    write(folder / "counts", job("a", task(1, 1024, 1_000_000), count=1000))
    write(folder / "dag", dag("a", *(delayed(after, task(10, 4096, 2)) for after in (0, 60, 120))))
    for name, memory in (("rumen", "1024"), ("rumen resized", "2048")):
        sizes = {"mapreduce.map.memory.mb": memory, "mapreduce.map.cpu.vcores": "2"}
        maps = [{"attempts": [{"startTime": 5000, "finishTime": end}]} for end in (15000, 25000)]
        write(folder / name, {"jobID": "j", "jobMapMB": 200, "mapTasks": maps, "jobProperties": sizes})
    write(folder / "early", job("a", task(count=2), start=-1))
    write(folder / "recipe", {"num_jobs": 1, "workloads": []})
    write(folder / "racks", {"rack": "r", "nodes": [{"node": "n"}]})
    return build(folder)


def test_the_sample_jobs(sample):
    assert rows(sample, "select job_id, containers, container_s, memory_mb_s from trace_jobs order by 1") == [
        ("job_1", 10, 20, 80_000),
        ("job_2", 10, 20, 130_000),
        ("job_3", 10, 20, 80_000),
    ]
    figures = "select distinct * exclude (job_id, job_number, line) from trace_jobs where job_id != 'job_2'"
    assert len(rows(sample, figures)) == 1
    assert rows(sample, "select flag, jobs from trace_flags") == [("placeholder_end", 3)]
    demand = "select at_s, memory_mb from trace_demand where scope = 'trace' order by 1"
    assert rows(sample, demand) == [(0, 145_000), (2, 0)]


def test_the_sample_replay(sample):
    # 2,240 MB are free beside two 4,000 MB containers, and 3,740 beside one of 6,500. Nothing waits in the last 2 s.
    assert rows(sample, "select nodes, makespan_s, round(memory_bound_s, 1), stranded_mb_s from trace_replays") == [
        (1, 40, 28.3, 2240 * 18 + 3740 * 20)
    ]


def test_copies_count_once_and_namesakes_stay_apart(build, tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(SAMPLE.read_bytes()))
    (tmp_path / "b").write_text("More page text\n" + SAMPLE.read_text())
    with tarfile.open(tmp_path / "0.tar", "w") as archive:
        archive.add(SAMPLE, "trace")
        archive.add(SAMPLE, "trace")
    write(tmp_path / "trace", job("other", task()))
    con = build(tmp_path)
    assert rows(con, "select files, jobs, containers from traces order by 1") == [(1, 1, 1), (4, 3, 30)]
    assert rows(con, "select count(distinct trace), sum(containers) from trace_schedule") == [(2, 31)]


def test_a_rumen_container_is_not_its_heap(odd):
    assert rows(odd, "select trace, memory_mb_s, vcore_s from traces where format = 'rumen' order by 1") == [
        ("rumen", 30_720, 60),
        ("rumen resized", 61_440, 60),
    ]
    ids = {id for (id,) in rows(odd, "select trace_id from traces where format = 'rumen'")}
    assert len(ids) == 2
    assert "2f5ce598d7eb" in ids  # The address that the first release gave both.


def test_request_delays_hold_a_dag_job_back(odd):
    assert rows(odd, "select makespan_s, lower_bound_s from trace_replays where trace = 'dag'") == [(130, 130)]
    assert rows(odd, "select peak_containers, peak_memory_mb from traces where trace = 'dag'") == [(2, 8192)]


def test_a_trace_counts_the_jobs_that_it_lost_and_keeps_those_that_were_repaired(odd):
    totals = "select trace, jobs, containers, jobs_skipped from traces where trace in ('doubtful', 'early') order by 1"
    assert rows(odd, totals) == [("doubtful", 2, 2, 1), ("early", 1, 2, 0)]


def test_counts_stay_counts(odd):
    assert rows(odd, "select containers from trace_tasks where trace = 'counts'") == [(10**9,)]
    assert rows(odd, "select jobs, memory_mb_s from traces where trace = 'counts'") == [(1000, 1024e9)]


def test_ideal_times_and_demand(odd):
    jobs = "select ideal_start_s, ideal_s from trace_jobs where trace = 'chain' order by job_number"
    assert rows(odd, jobs) == [(1, 8), (9, 1)]
    demand = "select at_s, memory_mb from trace_demand where trace = 'chain' and scope = 'user' order by 1"
    assert rows(odd, demand) == [(1, 300), (3, 100), (6, 200), (9, 150), (10, 0)]
    arrivals = "select at_s, jobs, gap_s from trace_arrivals where trace = 'chain' and scope = 'trace' order by 1"
    assert rows(odd, arrivals) == [(1, 1, None), (9, 3, 8)]


def test_queues_users_and_distributions(odd):
    totals = "jobs, containers, container_s, memory_mb_s"
    assert rows(odd, f"select queue, {totals} from trace_queues where trace = 'chain' order by 1") == [
        ("q", 1, 4, 12, 1500),
        ("r", 3, 3, 3, 150),
    ]
    assert rows(odd, f"select user, {totals} from trace_users where trace = 'chain'") == [("ann", 4, 7, 15, 1650)]
    sizes = "trace = 'chain' and scope = 'trace' and measure = 'memory_mb'"
    assert rows(odd, f"select value, frequency, share_up_to from trace_distributions where {sizes} order by 1") == [
        (50, 3, 3 / 7),
        (100, 3, 6 / 7),
        (200, 1, 1),
    ]


def test_recorded_waits_and_stragglers(odd):
    recorded = "select trace, recorded_wait_s, recorded_s from trace_jobs where recorded_wait_s is not null"
    assert rows(odd, recorded) == [("timed", 2, 14)]
    assert rows(odd, "select trace, entry, times_usual from trace_stragglers") == [("timed", 3, 5)]


def test_flags(odd):
    assert rows(odd, "select trace, flag, jobs from trace_flags order by all") == [
        ("doubtful", "default_size", 1),
        ("doubtful", "fits_no_node", 1),
        ("doubtful", "placeholder_end", 1),
        ("doubtful", "repeated_id", 2),
    ]


def test_what_cannot_be_read_or_replayed_is_a_problem(odd):
    found = rows(odd, "select parse_filename(path), line, kind, message from problems order by all")
    assert [row[:3] for row in found] == [
        ("counts", 1, "repaired"),
        ("doubtful", 1, "repaired"),
        ("doubtful", 3, "skipped"),
        ("early", 1, "repaired"),
        ("recipe", 1, "skipped"),
    ]
    assert "job a (line 1) can never finish" in found[1][3]
    assert "holds no jobs" in found[4][3]
    assert rows(odd, "select makespan_s, lower_bound_s from trace_replays where trace = 'doubtful'") == [(None, None)]
    assert rows(odd, "select format from sources where path like '%racks'") == [("topology",)]


def test_every_model_takes_an_archive_with_no_trace(build):
    con = build(ROOT / "raw/samples/pages/dihedral.txt")
    for file in (ROOT / "sql/traces").glob("*.sql"):
        assert rows(con, f"from {file.stem}") == []


def test_a_new_trace_does_not_replay_the_old_ones(tmp_path, monkeypatch):
    replayed = []

    def noting(jobs, *others):
        replayed.extend(jobs["job_id"])
        return replay(jobs, *others)

    monkeypatch.setattr(model, "replay", noting)
    (raw := tmp_path / "raw").mkdir()
    settings = Settings(raw=(raw,), warehouse=tmp_path / "warehouse")
    for name in "ab":
        write(raw / name, job(name, task(3)))
        ingest(settings)
    assert replayed == ["a", "b"]
    with open_warehouse(settings) as con:
        assert rows(con, "select trace, makespan_s from trace_replays order by 1") == [("a", 3), ("b", 3)]


def test_a_generated_trace(build, tmp_path):
    subprocess.run([sys.executable, ROOT / "bench/make_trace.py", tmp_path / "t", "--tasks", "25000"], check=True)
    con = build(tmp_path)
    assert rows(con, "select count(distinct entry), sum(containers), max(node) from trace_schedule") == [
        (25_000, 25_000, 100)
    ]


def test_public_traces_give_their_totals(build, public):
    con = build(public / "sls", public / "rumen", public / "sls-synth")
    readme = (public / "README.md").read_text()
    expected = re.findall(r"\| (rumen/\S+) .* (\d+) jobs / (\d+) tasks / (\d+) attempts", readme)
    expected_sls = re.findall(r"\| (sls/\S+) .* jobs (\d+), containers (\d+), container_s ([\d.]+)", readme)
    assert (len(expected), len(expected_sls)) == (6, 5)
    for files, columns in ((expected, "jobs, tasks, containers"), (expected_sls, "jobs, containers, container_s")):
        for name, *totals in files:
            assert rows(con, f"select {columns} from traces where path like '%{name}'") == [tuple(map(float, totals))]
    sizes = "select distinct type, memory_mb, heap_mb from trace_tasks where trace like '%trace_1m%' and phase > 0"
    assert sorted(rows(con, sizes)) == [("map", 1536, 640), ("reduce", 4096, 640)]
    assert rows(con, "select count(*), bool_and(message like '%holds no jobs') from problems") == [(3, True)]
    assert rows(con, "select bool_and(makespan_s >= lower_bound_s), count(makespan_s) from trace_replays") == [
        (True, 11)
    ]


def test_absurd_values_fail_no_model(build, tmp_path):
    top = 10**14
    huge = {"c.dur": 10**11, "c.mem": top, "c.cores": top, "container.start.ms": -top, "container.end.ms": top}
    write(tmp_path / "sizes", {"num.nodes": top}, job("a", *[huge | {"c.nr": 10**12}] * 50, start=top, end_ms=-top))
    write(tmp_path / "nodes", {"num.nodes": top, "num.racks": -1}, job("a", task(10**8, count=99), start=top))
    write(tmp_path / "copies", job("a", task(), count=10**12), job("b", task(), start="b"))
    write(tmp_path / "rumen", {"jobID": None, "submitTime": top, "mapTasks": [{"attempts": [{"finishTime": 1}]}]})
    con = build(tmp_path)
    assert rows(con, "select count(*) from traces") == [(4,)]
    for query in (*(ROOT / "sql/traces").glob("*.sql"), *(ROOT / "sql/report").glob("trace*/**/*.sql")):
        con.execute(f"select max(hash(columns(*))) from (\n{query.read_text()}\n)").fetchall()
