"""What is easy to get wrong in a transactions log, each on a few lines written for the case."""

import itertools

import pytest

START = 1_700_000_000
ONE_CORE = 'FIRST_RESOURCES {"cores":[1,"cores"],"memory":[500,"MB"]}'
NO_CORES = 'FIRST_RESOURCES {"cores":[0,"cores"]}'
MEASURED = '{"cpu_time":[0.2,"s"],"virtual_memory":[90,"MB"],"memory":[8,"MB"],"cores":[0,""],"cores_avg":[0.2,""]}'
PIDS = itertools.count(100)


def log(text, pid=None):
    """Lines of `seconds words`, as one manager's. Each log is another process, and so another run."""
    pid = pid or next(PIDS)
    lines = (line.strip().split(" ", 1) for line in text.strip().splitlines())
    return "".join(f"{round((START + float(at)) * 1e6)} {pid} {words}\n" for at, words in lines)


def worker_times(start, end, more=""):
    return f'{{}} {{"time_worker_start":[{START + start},"s"],"time_worker_end":[{START + end},"s"]{more}}}'


def opening(cores=2):
    return f"""0 MANAGER 1 START 0
        0 WORKER worker-a CONNECTION 10.0.0.1:40000
        0 WORKER worker-a RESOURCES {{"cores":[{cores},"cores"],"memory":[4000,"MB"]}}"""


def task(number, queued, dispatched, finished, ending="SUCCESS  0  {} {}", category="fit"):
    return f"""{queued} TASK {number} READY {category} FIRST_RESOURCES 1 {{}}
        {dispatched} TASK {number} RUNNING worker-a  {ONE_CORE}
        {finished} TASK {number} WAITING_RETRIEVAL worker-a
        {finished} TASK {number} RETRIEVED {ending}"""


WHOLE = log(f"{opening()}\n{task(1, 1, 2, 3)}\n{task(2, 4, 5, 6)}\n{task(3, 7, 8, 9)}\n10 MANAGER 1 END 0")
ROTATED = log(f"{opening()}\n{task(1, 1, 2, 3)}\n{task(2, 4, 5, 6)}\n{task(3, 7, 8, 9)}").splitlines(keepends=True)
TWICE = log(f"{opening()}\n{task(1, 1, 2, 3)}")
SAVED = log(f"{opening()}\n{task(1, 1, 2, 3, 'SUCCESS  7  {} {}')}\n4 MANAGER 1 END 0")
CHAIN = f"""{opening()}
    0 TASK 2 READY fit FIRST_RESOURCES 1 {{}}
    {task(1, 0, 0, 4)}
    5 TASK 2 RUNNING worker-a  {ONE_CORE}
    6 TASK 2 RETRIEVED SUCCESS  0  {{}} {{}}
    {task(3, 6, 6, 7)}
    7 WORKER worker-a TRANSFER OUTPUT file-b 10 5 0"""

LOGS = {
    "exit_codes": log(f"""{opening()}
        {task(1, 1, 1, 2, "SUCCESS  134  {} {}")}
        {task(2, 2, 2, 3)}
        {task(3, 3, 3, 4, "NEW_KIND_OF_END  0  {} {}")}
        {task(4, 4, 4, 5, 'RESOURCE_EXHAUSTION  137  {"memory":[500,"MB"],"disk":[1,"MB"]} {}')}
        5 TASK 5 READY fit FIRST_RESOURCES 1 {{}}
        6 TASK 5 CANCELED
        6 TASK 6 READY fit FIRST_RESOURCES 1 {{}}"""),
    "units": log(f"""{opening()}
        1 WORKER worker-a TRANSFER INPUT run 2 of 3 2048 500000 {START}000000
        2 WORKER worker-a TRANSFER OUTPUT out 7 2.000000 0.500000
        3 WORKER (null) CACHE-UPDATE tools.tgz 1.000000 2.000000
        4 WORKER worker-a CACHE_UPDATE tools 64 1000000 0
        5 TASK 1 WAITING slow {{odd}} fit FIRST_RESOURCES {{}}
        6 TRANSFER INPUT 1 0 0.500000 0.250000 my data 1 2
        7 TASK 1 RUNNING 10.0.0.1:40000  {ONE_CORE}"""),
    "libraries": log(f"""{opening()}
        1 TASK 1 READY fit FIRST_RESOURCES 1 {{}}
        1 TASK 9 RUNNING worker-a  FIRST_RESOURCES {{"cores":[2,"cores"]}}
        1 LIBRARY 9 SENT worker-a
        2 TASK 9 RETRIEVED LIBRARY_EXIT  -1  {{}} {{}}
        2 TASK 10 RUNNING worker-a  FIRST_RESOURCES {{"cores":[2,"cores"]}}
        2 LIBRARY 10 SENT worker-a
        3 LIBRARY 10 STARTED worker-a
        3 LIBRARY 1 SENT worker-a
        3 TASK 1 RUNNING worker-a  {NO_CORES}
        4 TASK 1 READY fit FIRST_RESOURCES 2 {{}}
        4 LIBRARY 1 SENT worker-a
        4 TASK 1 RUNNING worker-a  {NO_CORES}
        8 TASK 1 RETRIEVED SUCCESS  0  {{}} {{}}
        10 WORKER worker-a DISCONNECTION EXPLICIT
        10 TASK 10 RETRIEVED UNKNOWN  -1  {{}} {{}}"""),
    "no_result": log(f"""{opening()}
        0 TASK 1 READY fit FIRST_RESOURCES 1 {{}}
        1 TASK 1 RUNNING worker-a  {ONE_CORE}
        2 TASK 1 WAITING_RETRIEVAL worker-a
        2 TASK 1 READY fit FIRST_RESOURCES 1 {{}}
        3 TASK 1 RUNNING worker-a  {ONE_CORE}
        5 TASK 1 WAITING_RETRIEVAL worker-a
        5 TASK 1 READY fit MAX_RESOURCES 2 {{}}
        6 TASK 1 RUNNING worker-a  {ONE_CORE}
        9 WORKER worker-a DISCONNECTION FAILURE
        9 TASK 1 READY fit MAX_RESOURCES 3 {{}}
        10 WORKER worker-a CONNECTION 10.0.0.1:40001
        10 WORKER worker-b CONNECTION [2001:db8::1]:40002
        11 TASK 1 RUNNING worker-a  {ONE_CORE}
        12 WORKER (null) DISCONNECTION FAILURE
        15 WORKER worker-b DISCONNECTION FAILURE"""),
    "measured": log(f"""{opening()}
        {task(1, 1, 1, 2, 'SUCCESS  0  {} {"memory":[500,"MB"],"cores":[1,"cores"]}')}
        {task(2, 2, 2, 3, "SUCCESS  0  {} " + MEASURED)}"""),
    "group": log(f"""{opening(cores=1)}
        0 TASK 1 RUNNING worker-a  {ONE_CORE}
        0 TASK 2 RUNNING worker-a  {ONE_CORE}
        5 TASK 1 RETRIEVED SUCCESS  0  {worker_times(2, 5)}
        9 TASK 2 RETRIEVED SUCCESS  1  {worker_times(5, 8)}
        10 MANAGER 1 END 0"""),
    "cut_group": log(f"""{opening(cores=1)}
        0 TASK 1 RUNNING worker-a  {ONE_CORE}
        0 TASK 2 RUNNING worker-a  {ONE_CORE}
        9 APPLICATION still waiting"""),
    "slow_clock": log(f"""{opening()}
        {task(1, 0, 10, 20, "SUCCESS  0  " + worker_times(12 - 3600, 20 - 3600))}
        {task(2, 20, 20, 30, 'SUCCESS  0  {} {"time_worker_start":[0,"s"],"time_worker_end":[0,"s"]}')}"""),
    "shared_id": log(f"""0 MANAGER START
        1 WORKER worker-a 10.0.0.1:40000  CONNECTION
        2 WORKER worker-a 10.0.0.2:40000  CONNECTION
        2 WORKER worker-a RESOURCES {{"cores":[1,"cores"]}}
        3 TASK 7 RUNNING 10.0.0.1:40000  {ONE_CORE}
        4 WORKER worker-a 10.0.0.2:40000  DISCONNECTION IDLE_OUT
        6 TASK 7 WAITING_RETRIEVAL 10.0.0.1:40000
        7 TASK 7 RETRIEVED SUCCESS
        7 TASK 7 DONE SUCCESS {{}}"""),
    "appended": "".join(
        sorted(
            (
                log(f"{opening()}\n{task(1, 1, 2, 3)}", pid=7)
                + log(f"0.5 MANAGER START\n{task(1, 1.5, 2.5, 4.5)}", pid=8)
                + log(f"20 MANAGER START\n{task(1, 21, 22, 25)}", pid=7)
            ).splitlines(keepends=True),
            key=lambda line: line[:16],
        )
    ),
    "unknown": log(f"""{opening()}
        1 TASK 1 READY fit FIRST_RESOURCES 1 {{}}
        2 TASK 1 MIGRATED worker-a
        3 APPLICATION phase two of 3
        4 FOREMAN f1 JOINED"""),
    "broken": log(f"{opening()}\n{task(1, 1, 2, 3)}\n{task(2, 4, 5, 6)}\n{task(3, 7, 8, 9, 'SUCCESS  134')}")
    .replace("TASK 1 WAITING_RETRIEVAL worker-a", "TASK 1 WAITING_RE7\n\x01garbage")
    .replace("TASK 2 READY fit FIRST_RESOURCES 1 {}", f"TASK 2 READY f{START}000000 5 MANAGER START")
    .removesuffix("4\n"),
    "absurd": log(f"""{opening(cores="1e999")}
        1 TASK 1 RUNNING worker-a  FIRST_RESOURCES {{"cores":[9e18,"cores"],"time_input_mgr":[9e12,"s"]}}
        2 TASK 1 RETRIEVED SUCCESS  0  {worker_times(-START + 1, 9e12)}
        3 WORKER worker-a TRANSFER INPUT data {"9" * 18}.0 {"9" * 18}.0"""),
    "manual.md": "# Logs\nA log has lines such as\n\n" + log(task(1, 1, 2, 3))[:80] + "\n\nand so on.\n",
    "headless": log(f"""1 TASK 1 RETRIEVED RESOURCE_EXHAUSTION  137  {{}} {{}}
        1 TASK 2 RETRIEVED SUCCESS  1  {{}} {{}}
        {task(1, 2, 3, 4)}"""),
    "whole": WHOLE,
    "copy": WHOLE,
    "prefix": WHOLE[: len(WHOLE) // 2],
    "tail": "".join(WHOLE.splitlines(keepends=True)[6:]),
    "rotated/tr.log.1": "".join(ROTATED[:9]),
    "rotated/tr.log": "".join(ROTATED[9:]),
    "twice": TWICE + TWICE,
    "saved": ("Log of Tuesday's run\n\n" + SAVED.replace(" ", "\t")).replace("\n", " \r\n").strip().encode("utf-16"),
    "chain/transactions": log(CHAIN),
    "chain/taskgraph": """# taskvine taskgraph version 2
FILE temp-a "temp" 0
FILE file-b "my "best" result.txt" 0
TASK T--17 "unpack" INPUTS OUTPUTS task-env
TASK T1 "first" INPUTS task-env OUTPUTS temp-a
TASK T2 "second" INPUTS temp-a OUTPUTS file-b
TASK T3 "first" INPUTS task-env OUTPUTS temp-a
""",
    "drawn/transactions": log(CHAIN),
    "drawn/taskgraph": """digraph "taskvine" {
node [style=filled,font=Helvetica,fontsize=10];
"file-file-b" [shape=rect,color=blue,label="result.txt"];
"task-1" [color=green,label=""];
"task-1" -> "file-temp-a";
"file-temp-a" -> "task-2";
"task-2" -> "file-file-b";
}
""",
}
PARTS = "useful failed lost unfinished staging retrieval idle_waiting idle_empty".split()


@pytest.fixture(scope="module")
def rows(read_logs):
    return read_logs(LOGS)


def account(rows, name):
    [seconds] = rows(name, "run_core_time", ", ".join(f"round({part}_core_s, 2)" for part in PARTS))
    return {part: value for part, value in zip(PARTS, seconds, strict=True) if value}


def test_only_the_damaged_logs_have_problems(rows):
    assert {name for name in LOGS if rows(name, "problems", "line")} == {"broken", "saved"}


def test_success_with_an_exit_code_is_a_failure(rows):
    assert rows("exit_codes", "tasks", "task_id, outcome, result, exit_code, attempts") == [
        (1, "failed", "SUCCESS", 134, 1),
        (2, "succeeded", "SUCCESS", 0, 1),
        (3, "failed", "NEW_KIND_OF_END", 0, 1),
        (4, "failed", "RESOURCE_EXHAUSTION", 137, 1),
        (5, "cancelled", "CANCELLED", None, 0),
        (6, "unfinished", None, None, 0),
    ]
    assert rows("exit_codes", "attempts", "exhausted", "exhausted is not null") == [("memory,disk",)]
    assert rows("exit_codes", "task_categories", "tasks, failure_rate, commonest_result") == [
        (6, 0.75, "NEW_KIND_OF_END")
    ]


def test_decimals_are_megabytes_and_seconds_and_names_may_hold_anything(rows):
    assert rows("units", "transfers", "kind, file, bytes, duration_s, host") == [
        ("cache", "tools", 64, 1, "10.0.0.1"),
        ("cache", "tools.tgz", 1 << 20, 2, None),
        ("input", "my data 1 2", 1 << 19, 0.25, "10.0.0.1"),
        ("input", "run 2 of 3", 2048, 0.5, "10.0.0.1"),
        ("output", "out 7", 2 << 20, 0.5, "10.0.0.1"),
    ]
    assert rows("units", "tasks", "category") == [("slow {odd} fit",)]


def test_libraries_are_not_the_users_tasks_but_their_calls_are(rows):
    assert rows("libraries", "attempts", "task_id, attempt, is_library, is_function_call, outcome") == [
        (1, 1, False, True, "retried"),
        (1, 2, False, True, "succeeded"),
        (9, 1, True, False, "failed"),
        (10, 1, True, False, "cancelled"),
    ]
    assert rows("libraries", "int_task_totals", "tasks, tasks_failed, libraries_started, libraries_failed") == [
        (1, 0, 1, 1)
    ]
    assert account(rows, "libraries") == {"useful": 4, "lost": 1, "staging": 4, "idle_empty": 11}
    assert rows("libraries", "run_core_time", "round(allocated_core_s, 2)") == [(18,)]


def test_an_attempt_may_end_with_no_result(rows):
    assert rows("no_result", "attempts", "attempt, outcome, counted_as, worker_number, held_s, ended_at is null") == [
        (1, "retried", "lost", 1, 1, False),
        (2, "retried", "failed", 1, 2, False),
        (3, "lost", "lost", 1, 3, False),
        (4, "unfinished", "unfinished", 2, 4, True),
    ]
    assert account(rows, "no_result") == {"failed": 2, "lost": 4, "unfinished": 4, "idle_waiting": 8, "idle_empty": 10}


def test_a_worker_is_lost_only_if_it_takes_work_along(rows):
    assert rows("no_result", "workers", "worker_number, host, host_label, reason, is_lost, lost_s") == [
        (1, "10.0.0.1", "host-1", "FAILURE", True, 3),
        (2, "10.0.0.1", "host-1", None, False, 0),
        (3, "2001:db8::1", "host-2", "FAILURE", False, 0),
    ]


def test_only_a_report_with_processor_time_is_a_measurement(rows):
    assert rows("measured", "attempts", "task_id, memory_used_mb, cores_used") == [(1, None, None), (2, 8, 0.2)]


def test_a_task_group_cannot_use_more_cores_than_its_worker_has(rows):
    assert rows("group", "attempts", "task_id, staging_s, run_s, retrieval_s") == [(1, 2, 3, 0), (2, 5, 3, 1)]
    assert account(rows, "group") == {"useful": 3, "failed": 3, "staging": 2, "retrieval": 1, "idle_empty": 1}
    assert rows("group", "int_task_readings", "max(cores_inuse), max(tasks_running), max(tasks_on_workers)") == [
        (1, 1, 2)
    ]


def test_nor_can_it_run_more_tasks_when_the_log_ends_before_their_results(rows):
    assert rows("cut_group", "int_task_readings", "max(tasks_running), max(tasks_on_workers)") == [(1, 2)]


def test_a_workers_times_are_moved_to_the_managers_clock(rows):
    assert rows("slow_clock", "attempts", "task_id, staging_s, run_s") == [(1, 2, 8), (2, None, 10)]


def test_workers_that_share_an_id_are_told_apart_by_address(rows):
    assert rows("shared_id", "workers", "host, cores, connected_s, reason, attempts_succeeded") == [
        ("10.0.0.1", 1, 6, None, 1),
        ("10.0.0.2", 1, 2, "IDLE_OUT", 0),
    ]


def test_a_task_queued_before_the_log_opened_has_no_category(rows):
    assert rows("shared_id", "attempts", "category, queued_at, run_s, retrieval_s") == [(None, None, 3, 1)]
    assert rows("shared_id", "task_categories", "category, tasks, attempts") == [(None, 1, 1)]


def test_one_file_may_hold_several_runs_even_interleaved(rows):
    assert rows("appended", "attempts", "task_id, attempt, run_s") == [(1, 1, 1), (1, 1, 2), (1, 1, 3)]
    assert rows("appended", "int_task_totals", "tasks") == [(1,)] * 3


def test_unknown_events_are_kept(rows):
    assert rows("unknown", "other_events", "subject, text", "subject != 'MANAGER'") == [
        ("APPLICATION", "phase two of 3"),
        ("FOREMAN", "f1 JOINED"),
        ("TASK", "1 MIGRATED worker-a"),
    ]


def test_a_broken_line_costs_that_line(rows):
    assert rows("broken", "problems", "line") == [(6,), (7,), (9,), (16,)]
    assert rows("broken", "tasks", "task_id, category, outcome") == [
        (1, "fit", "succeeded"),
        (2, None, "succeeded"),
        (3, "fit", "unfinished"),
    ]


@pytest.mark.parametrize("name", ["whole", "copy", "prefix", "tail", "rotated/tr.log", "rotated/tr.log.1"])
def test_copies_and_pieces_of_a_log_are_one_run(rows, name):
    assert rows(name, "int_task_totals", "attempts, tasks_succeeded, workers, succeeded_run_s") == [(3, 3, 1, 3)]


def test_a_log_that_was_appended_to_itself_counts_once(rows):
    assert rows("twice", "int_task_totals", "attempts, workers") == [(1, 1)]


def test_a_log_as_an_editor_saved_it(rows):
    assert rows("saved", "attempts", "category, exit_code, memory_allocated_mb, host") == [("fit", 7, 500, "10.0.0.1")]
    assert rows("saved", "problems", "line") == [(1,)]


@pytest.mark.parametrize(("folder", "source"), [("chain", 'my "best" result.txt'), ("drawn", "result.txt")])
def test_a_task_that_awaits_its_input_is_not_waiting_for_a_core(rows, folder, source):
    name = f"{folder}/transactions"
    assert rows(name, "task_dependencies", "task_id, depends_on") == [(2, 1)]
    assert rows(name, "attempts", "queue_s, epoch(dispatched_at - ready_at)", "task_id = 2") == [(5, 1)]
    assert account(rows, name) == {"useful": 6, "idle_waiting": 2, "idle_empty": 6}
    assert rows(name, "transfers", "source") == [(source,)]


def test_a_task_that_makes_a_temporary_file_again_is_a_recovery(rows):
    assert rows("chain/transactions", "tasks", "task_id", "is_recovery") == [(3,)]


def test_impossible_amounts_are_unknown(rows):
    assert rows("absurd", "attempts", "outcome, cores_allocated, send_s, held_s") == [("succeeded", None, None, 1)]
    assert rows("absurd", "workers", "cores") == [(None,)]


def test_a_text_that_quotes_a_line_is_no_log(rows):
    assert rows("manual.md", "sources", "status") == [("ignored",)]


def test_a_task_whose_dispatch_the_log_missed_is_still_one_task(rows):
    assert rows("headless", "tasks", "task_id, attempts, outcome") == [(1, 1, "succeeded"), (2, 0, "failed")]
