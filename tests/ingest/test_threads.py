"""Login nodes: many cores, and few threads allowed."""

import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from queuescope import threads
from queuescope.errors import UserError

ROOT = Path(__file__).parents[2]

SIXTY_FOUR_CORES = """
#include <string.h>
#include <unistd.h>
extern long __sysconf(int);
int sched_getaffinity(int pid, size_t size, void *set) { memset(set, 0, size); memset(set, 255, 8); return 0; }
int get_nprocs(void) { return 64; }
long sysconf(int name) { return name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF ? 64 : __sysconf(name); }
"""
COUNTING = """
import os, threading, time
from queuescope.__main__ import run
most = 0
def count():
    global most
    while True:
        most = max(most, len(os.listdir("/proc/self/task")))
        time.sleep(0.01)
threading.Thread(target=count, daemon=True).start()
print(run(), most)
"""


@pytest.fixture
def host(tmp_path, monkeypatch):
    """host(ulimit, {file under the cgroup folder: text}) is a machine of 64 cores on which the user has 20 threads."""

    def host(ulimit=resource.RLIM_INFINITY, files=()):
        files = {f"cgroup/{name}": text for name, text in dict(files).items()}
        files["proc/self/cgroup"] = "8:pids:/user/me\n4:cpu,cpuacct:/job\n0::/slice/me\n"
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        monkeypatch.setattr(threads, "_PROC", tmp_path / "proc")
        monkeypatch.setattr(threads, "_CGROUPS", tmp_path / "cgroup")
        monkeypatch.setattr(threads, "_threads_of_user", lambda: 20)
        monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(64), raising=False)
        monkeypatch.setattr(os, "getuid", lambda: 1000)
        monkeypatch.setattr(resource, "getrlimit", lambda kind: (ulimit, ulimit))
        for cached in ("_cores", "_spare_threads"):
            monkeypatch.setattr(threads, cached, getattr(threads, cached).__wrapped__)

    return host


@pytest.mark.parametrize(
    ("ulimit", "files", "wanted", "expected"),
    [
        (resource.RLIM_INFINITY, {}, None, 8),
        (resource.RLIM_INFINITY, {"slice/me/pids.max": "max\n", "slice/me/pids.current": "9\n"}, 32, 32),
        (256, {}, 64, 20),
        (80, {}, None, 3),
        (80, {}, 2, 2),
        (4096, {"slice/pids.max": "100\n", "slice/pids.current": "50\n"}, None, 2),
        (4096, {"pids/user/me/pids.max": "64\n", "pids/user/me/pids.current": "4\n"}, None, 3),
        (4096, {"slice/me/cpu.max": "250000 100000\n"}, None, 3),
        (4096, {"cpu,cpuacct/job/cpu.cfs_quota_us": "200000", "cpu,cpuacct/job/cpu.cfs_period_us": "100000"}, None, 2),
    ],
)
def test_jobs_keep_within_the_limits(host, ulimit, files, wanted, expected):
    host(ulimit, files)
    assert threads.jobs(wanted) == expected


def test_a_limit_that_is_too_low_is_one_line(host):
    host(32)
    with pytest.raises(UserError, match=r"^`ulimit -u` of 32 leaves room for 12 more threads, and 40 are needed\. .*$"):
        threads.jobs(1)


@pytest.mark.skipif(sys.platform != "linux", reason="threads are counted in /proc")
def test_this_process_counts_among_the_users_threads():
    assert threads._threads_of_user() >= len(os.listdir("/proc/self/task"))


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs Linux and a C compiler")
def test_jobs_bound_the_threads_of_a_build_on_64_cores(tmp_path):
    shim = tmp_path / "cores.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", shim], input=SIXTY_FOUR_CORES, text=True, check=True)
    folders = ["--warehouse", tmp_path / "warehouse", "--site", tmp_path / "site"]
    command = [sys.executable, "-c", COUNTING, "build", ROOT / "raw/samples", "--jobs", "2", *folders]
    output = subprocess.check_output(command, env=os.environ | {"LD_PRELOAD": str(shim)}, text=True)
    code, most = map(int, output.splitlines()[-1].split())
    assert code == 0
    assert most <= threads.FIXED_THREADS + 2 * threads.THREADS_PER_JOB
