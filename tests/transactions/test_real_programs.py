"""Against the real CCTools programs: its own reader of these logs, and a manager and worker that write one."""

import lzma
import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

RECORDED = Path(__file__).parents[1] / "data/tasks"

# The tool counts seconds from the start, and megabytes of 10^6 bytes. It lists only attempts that were retrieved.
COMPARISONS = {
    "tasks": (
        "task_id, category, worker_id, reason, exit_code, allocated_cores,"
        " READY, RUNNING, RETRIEVED, time_worker_start, time_worker_end",
        """select task_id, category, worker, result, exit_code, cores_allocated,
            since(queued_at), since(dispatched_at), since(ended_at), since(started_at), since(finished_at)
        from attempts where result is not null""",
    ),
    "workers": (
        "worker_id, hostport, cores, memory, CONNECTION, DISCONNECTION",
        "select worker, address, cores, memory_mb, since(connected_at), since(left_at) from workers where true",
    ),
    "transfers": (
        "worker_id, filename, time, direction, size, wall_time",
        """select worker, file, since(ended_at), replace(upper(kind), 'CACHE', 'CACHE_UPDATE'), bytes / 1e6, duration_s
        from transfers where true""",
    ),
}


@pytest.mark.parametrize("name", ["elder", "ironwood"])
def test_attempts_workers_and_transfers_are_those_of_vine_plot_txn_log(cctools, recorded, tmp_path, name):
    [log] = (RECORDED / name).rglob("transactions.xz")
    (tmp_path / "log").write_bytes(lzma.decompress(log.read_bytes()))
    subprocess.run([sys.executable, cctools / "vine_plot_txn_log", "--mode", "csv", "log"], cwd=tmp_path, check=True)
    start = "select run_id, epoch(first_seen_at) from run_sources where path = ?"
    [(run_id, origin)] = recorded.execute(start, [str(log)]).fetchall()
    recorded.execute(f"create or replace temp macro since(moment) as epoch(moment) - {origin}")
    for table, (columns, query) in COMPARISONS.items():
        [written] = tmp_path.glob(f"*_{table}.csv")
        theirs = pl.read_csv(written, infer_schema_length=None).select(columns.split(", ")).sort(pl.all()).rows()
        ours = recorded.execute(f"{query} and run_id = ? order by all", [run_id]).fetchall()
        assert len(ours) == len(theirs) > 1
        assert ours == [pytest.approx(row, abs=1e-3) for row in theirs]


@pytest.mark.parametrize(("system", "worker"), [("taskvine", "vine_worker"), ("work_queue", "work_queue_worker")])
def test_the_exit_code_of_a_real_task_is_found(cctools, build, tmp_path, system, worker):
    (folder := tmp_path / "run").mkdir()
    application = [cctools / "python", Path(__file__).with_name("manager.py"), system, "true", "exit 42"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("TCP_")}
    with subprocess.Popen(application, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as manager:
        port = manager.stdout.readline().strip()
        command = [cctools / worker, "--single-shot", "--cores=1", "--timeout=20", "127.0.0.1", port]
        with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.DEVNULL) as process:
            try:
                manager.wait(60)
            finally:
                manager.kill()
                process.terminate()
    con = build(folder)
    assert con.execute("select outcome, exit_code, host from tasks order by task_id").fetchall() == [
        ("succeeded", 0, "127.0.0.1"),
        ("failed", 42, "127.0.0.1"),
    ]
    found = con.execute("select system, tasks_succeeded, tasks_unsuccessful, log_snapshots > 0 from runs")
    assert found.fetchall() == [(system, 1, 1, True)]
