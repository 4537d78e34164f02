"""Runs a command and takes its wall time and peak memory."""

import contextlib
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

from bench.archives import files_in

Command = Sequence[str | Path]

REPEATS = 5
# Repeating stops after this long: noise matters less to a long run.
PATIENCE_S = 12
SAMPLE_EVERY_S = 0.1


class Measurement(NamedTuple):
    seconds: float
    peak_bytes: int  # 0 for a process that is both small and brief.


class Unmeasured(Exception):
    """A command failed."""


class MissingPeer(Unmeasured):
    """A program to compare against is not installed."""


def best_of(command: Command, prepare: Callable[[], object] = lambda: None) -> Measurement:
    """The shortest time and the highest peak of a few runs. `prepare` comes before each, off the clock."""
    read_ahead(command)
    runs: list[Measurement] = []
    while len(runs) < REPEATS and sum(run.seconds for run in runs) < PATIENCE_S:
        prepare()
        runs.append(measure(command))
    return Measurement(min(run.seconds for run in runs), max(run.peak_bytes for run in runs))


def read_ahead(command: Command) -> None:
    """Bring a command's files into memory, so that whichever program goes first does not wait for the disk alone."""
    for path in (each for each in command if isinstance(each, Path)):
        for file in files_in(path) if path.is_dir() else filter(Path.is_file, [path]):
            with file.open("rb") as opened:
                while opened.read(1 << 20):
                    pass


def measure(command: Command) -> Measurement:
    peaks = [0]
    ended = threading.Event()

    def watch(process: psutil.Process) -> None:
        while not ended.wait(SAMPLE_EVERY_S):
            with contextlib.suppress(psutil.Error):  # A process may end between the listing and the reading.
                peaks.append(sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))

    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors)
        threading.Thread(target=watch, args=[psutil.Process(process.pid)], daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        ended.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            last_words = errors.read().decode(errors="replace").strip().splitlines()[-1:]
            raise Unmeasured(" ".join([f"exit {process.returncode}.", *last_words]))
    # The kernel knows the true peak of the largest process; only sampling can add several together.
    # It starts a child at our own peak, though, so a figure no higher than that says nothing.
    if usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
        peaks.append(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
    return Measurement(seconds, max(peaks))
