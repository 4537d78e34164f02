import json

import pytest

from queuescope.readers.hadoop import recognition, rumen, sls
from tests.conftest import ROOT
from tests.traces.helpers import SAMPLE, job, task, text_of

JOB = job("a", task(2, 4000, 10))


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(JOB, indent=2),
        json.dumps([JOB]),
        f"A page {{with braces}} at https://example.org\nbody {{ color: red }}\n{json.dumps(JOB)}Help",
        f"```json\n{json.dumps(JOB)}\n```",
        f"// {json.dumps(job('commented out', task()))}\n{json.dumps(JOB)}",
        json.dumps(JOB, indent=1).replace("\n", ' // it\'s a "note" {\n'),
        json.dumps(JOB, indent=1).replace(" ", "\xa0"),
        repr(JOB),
        "{job.id: 'a', job.start.ms: '0', job.queue.name: 'q', job.tasks: [{c.dur: '2e3', c.mem: 4000.0, c.nr: 10,},]}",
    ],
)
def test_a_job_reads_the_same_however_it_was_saved(text):
    assert recognition.recognise(text) == "sls"
    trace = sls.read(text)
    assert trace.faults == []
    assert trace.tasks["count", "duration_ms", "memory_mb"].rows() == [(10, 2000, 4000)]
    assert trace.id == sls.read(json.dumps(JOB)).id


def test_slashes_in_a_name_are_not_a_comment():
    text = json.dumps(job("a", task(), user="x//y: 'z',]")).replace(', "job.tasks"', ', // note\n"job.tasks"')
    assert sls.read(text).jobs["user"].to_list() == ["x//y: 'z',]"]


def test_defaults():
    trace = sls.read(text_of(*[{"job.count": 0, "job.tasks": [{"duration.ms": 5, "count": -3}]}] * 2))
    assert trace.jobs["job_id", "user", "queue", "am_type", "copies", "submit_ms", "am_memory_mb"].rows() == [
        (number, "default", None, "mapreduce", 1, 0, 1024) for number in "01"
    ]
    columns = "count", "memory_mb", "vcores", "type", "priority", "execution_type", "is_default_size"
    assert trace.tasks[columns].row(0) == (1, 1024, 1, "map", 20, "GUARANTEED", True)


def test_duration_precedence():
    times = {"container.start.ms": 10, "container.end.ms": 13}
    tasks = {**times, "duration.ms": 2, "container.duration.ms": 1}, {**times, "duration.ms": 2}, times
    assert sls.read(text_of(job("a", *tasks))).tasks["duration_ms"].to_list() == [1, 2, 3]


def test_other_keys_are_kept():
    trace = sls.read(text_of(job(7, task() | {"c.penalty": "STEP", "c.ib": 1.5}, task(), label_expression="gpu")))
    assert trace.jobs["job_id", "extra"].row(0) == ("7", '{"job.label.expression": "gpu"}')
    assert trace.tasks["extra"].to_list() == ['{"c.ib": 1.5, "c.penalty": "STEP"}', None]


def test_hosts_are_added_to_the_nodes_of_the_header():
    hosts = "/rack1/node1", "/rack0/node1", "/other/host", "/other/host"
    text = text_of({"num.nodes": "3", "num.racks": 2}, job("a", *(task() | {"c.host": host} for host in hosts)))
    assert sls.read(text).nodes == 5


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (json.dumps(job("b", task(), task()))[:-40], "not valid JSON"),
        (json.dumps(job("b", task(), task())).replace("}, {", "} {"), "not valid JSON on line 2"),
        ('{"job.id": "b", "job.tasks": [', "not valid JSON"),
        (json.dumps(job("b", task(), task()))[1:], "not a job"),
        (json.dumps(job("b")), "job b skipped: job.tasks is missing, empty"),
        (json.dumps(job("b", 3)), "not a list of tasks"),
        (json.dumps(job("b", task(), task(0))), "duration is not positive"),
        (json.dumps(job("b", {"c.mem": 1})), "neither a duration"),
        (json.dumps(job("b", task(memory="4g"))), 'c.mem is "4g"'),
        (json.dumps(job("b", task(memory=[1]))), "c.mem is [1]"),
        (json.dumps(job("b", task(memory=10**30))), "not a number below"),
        (json.dumps(job("b", task(memory=float("nan")))), "c.mem is NaN"),
        (json.dumps(job("b", task(memory=-1))), "negative"),
        (json.dumps(job("b", task(count=10**9), count=10**9)), "over the limit"),
        (json.dumps(job("b", task(), start=10**15)), "out of range"),
        (json.dumps(job("b", task())).replace("1024", "9" * 5000), "too many digits"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_job_costs_that_job_only(broken, cause):
    trace = sls.read(f"{json.dumps(JOB)}\n{broken}\n{text_of(job('c', task()), job('d', task()))}")
    assert trace.jobs["job_id", "line"].rows() == [("a", 1), ("c", 3), ("d", 4)]
    ((line, message),) = trace.faults
    assert line == 2
    assert cause in message


def test_a_cut_file_keeps_its_whole_jobs():
    trace = sls.read(SAMPLE.read_text().rpartition("]}")[0])
    assert trace.jobs["job_id"].to_list() == ["job_1", "job_2"]
    assert trace.faults == [(17, "job skipped: the file ends in the middle of it")]


@pytest.mark.parametrize("separator", ["\n", ""])
def test_jobs_larger_than_a_window_among_broken_ones(separator):
    large = json.dumps(job("{" * 70_000, *[task()] * 3000))
    trace = sls.read(separator.join([large, '{"job.id": "b", "job.tasks": [}', json.dumps(JOB)] * 3))
    assert (len(trace.jobs), len(trace.tasks)) == (6, 9003)
    assert [line for line, _ in trace.faults] == ([2, 5, 8] if separator else [1, 1, 1])


def test_a_job_that_starts_before_0_is_kept_at_0():
    trace = sls.read(text_of(JOB, job("b", task(count=3), start=-1)))
    assert trace.jobs["job_id", "submit_ms"].rows() == [("a", 0), ("b", 0)]
    assert (trace.tasks["count"].sum(), trace.faults) == (13, [])
    assert trace.repairs == [(2, "job b is submitted at 0: its job.start.ms is -1")]


def test_deep_nesting_is_refused():
    trace = sls.read(text_of(JOB) + '{"a":' * 100_000)
    assert len(trace.jobs) == 1
    assert "nested too deeply" in trace.faults[0][1]


def test_half_a_surrogate_pair_in_a_name():
    assert sls.read(text_of(job("a\ud800", task()))).jobs["job_id"].to_list() == ["a?"]


def test_rumen_keeps_every_attempt():
    hosts = {"KILLED": r"h\.example", "SUCCESS": "/rack/h.example"}

    def attempt(start, end, result):
        return {"startTime": start, "finishTime": end, "result": result, "hostName": hosts[result]}

    recorded = {
        "jobID": "j",
        "submitTime": 1000,
        "finishTime": -1,
        "jobMapMB": 200,
        "jobReduceMB": 200,
        "jobProperties": {"mapreduce.map.memory.mb": "640", "mapreduce.reduce.memory.mb": "${size}"},
        "mapTasks": [{"attempts": [attempt(1100, -1, "KILLED"), attempt(1200, 1500, "SUCCESS")]}, {"attempts": []}],
        "reduceTasks": [{"attempts": [attempt(1500, 1600, "SUCCESS")]}],
        "otherTasks": [{"taskType": "SETUP", "attempts": [attempt(1010, 1020, "SUCCESS")]}],
    }
    trace = rumen.read(json.dumps([recorded, {"jobID": "k", "mapTasks": 3}]))
    assert trace.jobs["submit_ms", "end_ms", "queue"].rows() == [(0, None, None)]
    assert trace.tasks["type", "attempt", "count", "phase", "start_ms", "duration_ms", "memory_mb"].rows() == [
        ("map", 1, 1, None, 100, None, 640),
        ("map", 2, 1, 1, 200, 300, 640),
        ("map", 0, 0, None, None, None, 640),
        ("reduce", 1, 1, 2, 500, 100, 1024),
        ("setup", 1, 1, None, 10, 10, 1024),
    ]
    assert trace.nodes == 1
    assert trace.faults == [(1, "job k skipped: mapTasks is not a list of objects")]


@pytest.mark.parametrize(
    ("head", "format"),
    [
        ('{"num.nodes": 3}', "sls"),
        ('[ {\n "priority" : "NORMAL",\n "jobID" : "j", "mapTasks" : [ {', "rumen"),
        ('{"num_jobs": 10, "workloads": [{', "synth"),
        ('{"rack": "r", "nodes": [{"node": "n"}]}', "topology"),
        ('{"name": "<root>", "children": [{', "topology"),
        ('[{"type": "wq_master", "project": "job.tasks: {\\"jobID\\": 1}"}]', None),
        ('| project | {"job.tasks": 1} |', None),
        ((ROOT / "tests/data/recording/exports/query.json").read_text(), None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_recognition(head, format):
    assert recognition.recognise(head) == format
