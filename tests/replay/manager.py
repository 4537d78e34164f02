"""A Work Queue manager in miniature. It shares no code with the replay, and writes its log as the real one does."""

import heapq
import itertools
import json
import random
from dataclasses import dataclass

START_S = 1_700_000_000


@dataclass(frozen=True)
class Job:
    """The same work on any pool."""

    seed: int
    tasks: int = 120
    worker_cores: int = 1
    task_cores: int = 1
    stage: int = 0  # Tasks in each stage, which waits for the one before.
    limit: int = 0  # Tasks that the application keeps submitted.
    send_s: float = 0.001
    cold_s: float = 0  # What each worker's first task takes on top.
    every_s: float = 0  # Time between submissions, if they come by the clock.

    def times(self):
        chance = random.Random(self.seed)
        return [chance.uniform(5, 15) for _ in range(self.tasks)]

    def may_submit(self, task, results):
        if self.stage:
            return results >= task // self.stage * self.stage
        return not self.limit or task - results < self.limit


def run(job, workers, path, pid):
    """Writes the log, and returns the time from first dispatch to last result."""
    times, lines, clock = job.times(), [], 0.0
    free = dict.fromkeys(range(workers), job.worker_cores)
    queue, running, cold = [], [], set(free)
    submitted = results = 0
    first_dispatch = None

    def write(at, text):
        lines.append(f"{round((START_S + 100_000 * pid + at) * 1e6)} {pid} {text}\n")

    def log(text):
        nonlocal clock
        clock += 1e-5
        write(clock, text)

    def cores(number):
        return json.dumps({"cores": [number, "cores"]}, separators=(",", ":"))

    def address(worker):
        return f"192.0.2.{worker + 1}:9000"

    log("MANAGER START")
    for worker in free:
        log(f"WORKER worker-{worker:x} {address(worker)} CONNECTION")
        log(f"WORKER worker-{worker:x} RESOURCES {cores(job.worker_cores)}")
    while results < job.tasks:
        for task in itertools.count(submitted):
            if task == job.tasks or not job.may_submit(task, results) or task * job.every_s > clock:
                break
            log(f"TASK {task + 1} WAITING default FIRST_RESOURCES {cores(job.task_cores)}")
            queue.append(task)
            submitted += 1
        worker = max(free, key=free.get)
        if running and running[0][0] <= clock:
            _, task, worker = heapq.heappop(running)
            log(f"TASK {task + 1} RETRIEVED SUCCESS 0 {{}} {{}}")
            log(f"TASK {task + 1} DONE SUCCESS 0 {{}} {{}}")
            free[worker] += job.task_cores
            results += 1
        elif queue and free[worker] >= job.task_cores:
            task = queue.pop(0)
            clock += job.send_s
            log(f"TASK {task + 1} RUNNING {address(worker)} FIRST_RESOURCES {cores(job.task_cores)}")
            first_dispatch = first_dispatch or clock
            end = clock + times[task] + job.cold_s * (worker in cold)
            write(end, f"TASK {task + 1} WAITING_RETRIEVAL {address(worker)}")
            heapq.heappush(running, (end, task, worker))
            free[worker] -= job.task_cores
            cold.discard(worker)
        else:
            due = [submitted * job.every_s] if job.every_s and submitted < job.tasks else []
            clock = min(due + [end for end, _, _ in running[:1]])
    makespan_s = clock - first_dispatch
    log("MANAGER END")
    path.write_text("".join(sorted(lines)))
    return makespan_s
