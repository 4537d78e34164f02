"""Simulate a manager's run, and write its transactions log in any generation: about 1.2 KB a task in the latest.

Tasks fail, are retried and are cancelled; workers are lost and join again under the same id.
"""

import argparse
import heapq
import random
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

SECOND = 1_000_000
MB = 1 << 20
WORKER_CORES = 8
# How far the application submits ahead of its results.
BACKLOG = 2000


@dataclass(frozen=True)
class Generation:
    manager: str = "MANAGER"
    queued: str = "WAITING"
    # From February 2023 on, TaskVine names workers by id, numbers attempts and gives the worker's times.
    is_later: bool = False
    has_exit_codes: bool = True
    has_whole_units: bool = False


GENERATIONS = {
    "work-queue-2018": Generation(manager="MASTER", has_exit_codes=False),
    "work-queue": Generation(),
    "taskvine-2023": Generation(is_later=True),
    "taskvine": Generation(queued="READY", is_later=True, has_whole_units=True),
}


@dataclass(frozen=True)
class Plan:
    tasks: int = 100_000
    workers: int = 100
    seed: int = 1
    generation: str = "taskvine"
    start_us: int = 1_735_689_600 * SECOND
    # The chance of each kind of trouble, for each attempt.
    trouble: float = 0.002
    categories: tuple[str, ...] = ("align", "fit", "merge")


@dataclass
class Attempt:
    """What really happened, with times in epoch microseconds."""

    task_id: int
    attempt: int
    category: str
    worker: str
    host: str
    queued_us: int
    dispatched_us: int
    ended_us: int = 0
    outcome: str = "unfinished"
    exit_code: int | None = None


@dataclass
class _Worker:
    name: str
    host: str
    address: str = ""
    running: dict[int, Attempt] = field(default_factory=dict)


def _amounts(unit: str, **amounts: float) -> str:
    return ",".join(f'"{name}":[{amount},"{unit}"]' for name, amount in amounts.items())


def _size(cores: int) -> str:
    return f"{_amounts('MB', memory=2000 * cores, disk=1000 * cores)},{_amounts('cores', cores=cores)}"


class Run:
    """Iterate over it for the lines of its log. Then `attempts` and `performance` are filled."""

    def __init__(self, plan: Plan) -> None:
        self.attempts: list[Attempt] = []
        self.performance: list[str] = []
        self._plan, self._style = plan, GENERATIONS[plan.generation]
        self._rng = random.Random(plan.seed)
        self._now, self._pid = plan.start_us, 1000 + plan.seed
        self._lines: list[str] = []
        self._agenda: list[tuple[int, int, Callable[[], None]]] = []
        self._order, self._ports = count(), count(32768)
        self._queue: deque[tuple[int, int, int]] = deque()
        self._free_cores: deque[_Worker] = deque()
        self._counts: Counter[str] = Counter()

    def __iter__(self) -> Iterator[str]:
        plan, style = self._plan, self._style
        manager = f"{style.manager} {self._pid}" if style.is_later else style.manager
        yield f"# time {style.manager.lower()}_pid {style.manager} START|END\n"
        self._take_reading()
        self._log(f"{manager} START{' 0' * style.is_later}")
        workers = [_Worker(f"worker-{self._rng.getrandbits(128):032x}", _host(n // 2)) for n in range(plan.workers)]
        for worker in workers:
            self._join_later(worker)
        while self._counts["returned"] < plan.tasks:
            while self._counts["tasks_submitted"] < min(plan.tasks, self._counts["returned"] + BACKLOG):
                self._counts["tasks_submitted"] += 1
                self._enqueue(self._counts["tasks_submitted"], 1)
            while self._queue and self._free_cores:
                self._dispatch(self._free_cores.popleft())
            due, _, act = heapq.heappop(self._agenda)
            if due // (5 * SECOND) > self._now // (5 * SECOND):
                self._take_reading()
            self._now = max(self._now, due)
            act()
            yield from self._lines
            self._lines.clear()
        for worker in workers:
            if worker.address:
                self._leave(worker, "EXPLICIT")
        self._take_reading()
        self._log(f"{manager} END" + f" {self._now - plan.start_us}" * style.is_later)
        yield from self._lines

    def _log(self, text: str) -> int:
        self._now += 40
        self._lines.append(f"{self._now} {self._pid} {text}\n")
        return self._now

    def _take_reading(self) -> None:
        names = "workers_connected workers_joined tasks_submitted tasks_dispatched tasks_done".split()
        if not self.performance:
            self.performance.append(f"# timestamp {' '.join(names)} tasks_waiting time_polling\n")
        values = [self._now, *(self._counts[name] for name in names), len(self._queue), self._now - self._plan.start_us]
        self.performance.append(" ".join(map(str, values)) + "\n")

    def _after(self, seconds: float, act: Callable[[], None]) -> None:
        heapq.heappush(self._agenda, (self._now + int(seconds * SECOND), next(self._order), act))

    def _join_later(self, worker: _Worker) -> None:
        def join() -> None:
            worker.address = f"{worker.host}:{next(self._ports)}"
            joins = f"CONNECTION {worker.address}" if self._style.is_later else f"{worker.address}  CONNECTION"
            self._log(f"WORKER {worker.name} {joins}")
            self._log(f"WORKER {worker.name} RESOURCES {{{_size(WORKER_CORES)}}}")
            self._counts.update(workers_joined=1, workers_connected=1)
            self._free_cores.extend([worker] * WORKER_CORES)

        self._after(self._rng.uniform(1, 30), join)

    def _leave(self, worker: _Worker, reason: str) -> None:
        self._log(f"WORKER {worker.name} {f'{worker.address}  ' * (not self._style.is_later)}DISCONNECTION {reason}")
        self._counts["workers_connected"] -= 1
        worker.address = ""
        self._free_cores = deque(other for other in self._free_cores if other is not worker)
        for attempt in worker.running.values():
            attempt.outcome, attempt.ended_us = "lost", self._enqueue(attempt.task_id, attempt.attempt + 1)
        worker.running.clear()

    def _category(self, task_id: int) -> str:
        return self._plan.categories[task_id % len(self._plan.categories)]

    def _enqueue(self, task_id: int, attempt: int) -> int:
        request = f"FIRST_RESOURCES {f'{attempt} ' * self._style.is_later}{{{_size(1)}}}"
        queued_us = self._log(f"TASK {task_id} {self._style.queued} {self._category(task_id)} {request}")
        self._queue.append((task_id, attempt, queued_us))
        return queued_us

    def _named(self, worker: _Worker) -> str:
        return worker.name if self._style.is_later else worker.address

    def _send_input(self, worker: _Worker, task_id: int) -> None:
        size, name = self._rng.randrange(1000, 2 * MB), f"input-{task_id % 50}"
        if self._style.has_whole_units:
            self._log(f"WORKER {worker.name} TRANSFER INPUT {name} {size} 30 {self._now}")
        elif self._style.is_later:
            self._log(f"WORKER {worker.name} TRANSFER INPUT {name} {size / MB:f} 0.000030")
        elif self._style.has_exit_codes:
            self._log(f"TRANSFER INPUT {task_id} 0 {size / MB:f} 0.000030 {name}")

    def _dispatch(self, worker: _Worker) -> None:
        task_id, number, queued_us = self._queue.popleft()
        began = self._now / SECOND
        self._send_input(worker, task_id)
        sending = _amounts("s", time_commit_start=began, time_commit_end=self._now / SECOND, time_input_mgr=4e-05)
        sending += f",{_amounts('MB', size_input_mgr=0.019073486328125)},"
        allocation = f"{sending * self._style.is_later}{_size(1)}"
        at = self._log(f"TASK {task_id} RUNNING {self._named(worker)}  FIRST_RESOURCES {{{allocation}}}")
        attempt = Attempt(task_id, number, self._category(task_id), worker.name, worker.host, queued_us, at)
        self.attempts.append(attempt)
        self._counts["tasks_dispatched"] += 1
        worker.running[task_id] = attempt
        self._after(0.1 + self._rng.lognormvariate(3, 0.5), lambda: self._end(worker, attempt, sending))

    def _end(self, worker: _Worker, attempt: Attempt, sending: str) -> None:
        if attempt.outcome == "lost":
            return
        troubles = ("lost", "retried", "cancelled", "crashed", "exhausted")
        fate = troubles[draw] if (draw := int(self._rng.random() / self._plan.trouble)) < len(troubles) else "succeeded"
        if fate == "lost":
            self._leave(worker, "FAILURE")
            self._join_later(worker)
            return
        del worker.running[attempt.task_id]
        self._free_cores.append(worker)
        if fate != "cancelled":
            self._log(f"TASK {attempt.task_id} WAITING_RETRIEVAL {self._named(worker)} ")
        if fate == "retried":
            attempt.outcome, attempt.ended_us = fate, self._enqueue(attempt.task_id, attempt.attempt + 1)
            return
        self._counts.update(returned=1, tasks_done=1)
        if fate == "cancelled":
            words = f"RETRIEVED CANCELLED  -1  {{}} {{{sending[:-1]}}}" if self._style.has_whole_units else "CANCELED"
            attempt.outcome, attempt.ended_us = fate, self._log(f"TASK {attempt.task_id} {words}")
        else:
            self._retrieve(attempt, fate, sending)

    def _retrieve(self, attempt: Attempt, fate: str, sending: str) -> None:
        result, report = "RESOURCE_EXHAUSTION" if fate == "exhausted" else "SUCCESS", ""
        if self._style.has_exit_codes:
            attempt.exit_code = 139 if fate == "crashed" else 0
            result += f"  {attempt.exit_code} "
            report = f"{{}} {{{_amounts('s', wq_output_time=1.7e-05, wq_input_time=4e-05)}}}"
        attempt.outcome = "failed" if fate == "exhausted" or attempt.exit_code else "succeeded"
        done = report or "{}"
        if self._style.is_later:
            start, end = (attempt.dispatched_us + 50_000) / SECOND, (self._now - 200) / SECOND
            times = _amounts("s", time_worker_start=start, time_worker_end=end, time_output_mgr=2.2e-05)
            report, done = f"{{}} {{{times},{sending}{_amounts('s', start=start, end=end)},{_size(1)}}}", ""
        attempt.ended_us = self._log(f"TASK {attempt.task_id} RETRIEVED {result} {report}")
        self._log(f"TASK {attempt.task_id} DONE {result} {done}")


def _host(number: int) -> str:
    return f"10.0.{number // 250}.{number % 250 + 1}"


def write_log(path: Path, plan: Plan) -> Run:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as log:
        log.writelines(run := Run(plan))
    return run


def write_runs(folder: Path, plan: Plan, runs: int) -> None:
    """One run an hour, each with its performance log, in TaskVine's folders."""
    for number in range(runs):
        start_us = plan.start_us + number * 3600 * SECOND
        logs = folder / f"vine-run-info/{datetime.fromtimestamp(start_us / SECOND, UTC):%Y-%m-%dT%H%M%S}/vine-logs"
        run = write_log(logs / "transactions", replace(plan, seed=plan.seed + number, start_us=start_us))
        (logs / "performance").write_text("".join(run.performance))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the log to write; with --runs, a folder")
    parser.add_argument("--tasks", type=int, default=Plan.tasks, help="in each run")
    parser.add_argument("--workers", type=int, default=Plan.workers, help=f"of {WORKER_CORES} cores each")
    parser.add_argument("--seed", type=int, default=Plan.seed)
    parser.add_argument("--generation", choices=GENERATIONS, default=Plan.generation)
    parser.add_argument("--runs", type=int, help="write this many runs, each with its performance log")
    args = parser.parse_args()
    plan = Plan(args.tasks, args.workers, args.seed, args.generation)
    if args.runs:
        write_runs(args.output, plan, args.runs)
    else:
        write_log(args.output, plan)


if __name__ == "__main__":
    main()
