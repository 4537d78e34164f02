"""Replays a trace: a deterministic event simulation that places every container on a node.

Each job offers its containers in file order, maps before reduces. Whenever a node has room, it goes to the first job
whose next container fits: first by submission (fifo), or first by the least memory held (fair). A container
with a request delay is offered no sooner than that long after its job's submission.
"""

from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from typing import Literal

import polars as pl

from queuescope.readers.hadoop.order import followers
from queuescope.replay.hadoop.nodes import Nodes
from queuescope.replay.hadoop.plan import Cluster
from queuescope.replay.hadoop.queues import NOBODY, Queues

Policy = Literal["fifo", "fair"]

SCHEDULE = pl.Schema(
    dict.fromkeys(["entry", "copy", "node", "containers", "submit_ms", "ready_ms", "start_ms"], pl.Int64)
)

# Two numbers packed into one compare faster than a tuple, which a replay does millions of times.
_SHIFT = 32
_LOW = (1 << _SHIFT) - 1
_SUBMISSION = -1


@dataclass(slots=True)
class _Run:
    """One copy of a job on its way through the cluster."""

    job: int
    copy: int
    submit_ms: int
    turn: int  # The lowest goes first: memory held (when fair), then order of submission.
    phase_ends: list[int]  # Where in the entries each phase to come ends, the last first.
    entry: int
    phase_end: int = 0
    ready_ms: int = 0
    unplaced: int = 0  # Containers of `entry`.
    running: int = 0


def replay(jobs: pl.DataFrame, tasks: pl.DataFrame, cluster: Cluster, policy: Policy) -> pl.DataFrame:
    """The SCHEDULE of a trace that can finish: one row for the containers of an entry that start together on a node."""
    tasks = tasks.sort("job_number", "phase", "delay_ms", "entry")
    simulation = _Simulation(jobs, tasks, cluster, policy)
    simulation.run()
    entry, rank, node, containers, ready_ms, start_ms = (
        pl.Series(simulation.placed[column::6], dtype=pl.Int64) for column in range(6)
    )
    copy = pl.Series([run.copy for run in simulation.runs], dtype=pl.Int64)[rank]
    submit_ms = pl.Series([run.submit_ms for run in simulation.runs], dtype=pl.Int64)[rank]
    return pl.DataFrame([tasks["entry"][entry], copy, node + 1, containers, submit_ms, ready_ms, start_ms], SCHEDULE)


class _Simulation:
    def __init__(self, jobs: pl.DataFrame, tasks: pl.DataFrame, cluster: Cluster, policy: Policy) -> None:
        self.is_fair = policy == "fair"
        shapes = tasks["vcores", "memory_mb"].unique().sort("vcores", "memory_mb").with_row_index("shape")
        tasks = tasks.with_row_index().join(shapes, ["vcores", "memory_mb"], maintain_order="left")
        self.shapes: list[tuple[int, int]] = shapes["memory_mb", "vcores"].rows()
        self.shape_of, self.count_of, self.duration_of = (tasks[c].to_list() for c in ("shape", "count", "duration_ms"))
        self.delay_of = tasks["delay_ms"].to_list()
        self.queues = Queues(shapes["vcores", "memory_mb"].rows())
        self.nodes = Nodes(cluster, shapes["vcores"].unique().sort().to_list())

        phases = tasks.group_by("job_number", "phase").agg(first=pl.col("index").min(), end=pl.col("index").max() + 1)
        bounds = phases.group_by("job_number").agg(pl.col("first").min(), pl.col("end").sort(descending=True))
        self.bounds = {job: (first, ends) for job, first, ends in bounds.iter_rows()}
        self.copies_left: dict[int, int] = dict(jobs["job_number", "copies"].iter_rows())
        self.followers = followers(jobs)
        # A heap of time, job, and the run whose delayed request falls due, or _SUBMISSION.
        timed = jobs.filter(pl.col("after_job_number").is_null())["ideal_start_ms", "job_number"]
        self.arrivals = [(submit_ms, job, _SUBMISSION) for submit_ms, job in timed.iter_rows()]
        heapify(self.arrivals)

        self.now = 0
        self.runs: list[_Run] = []
        self.endings: list[int] = []  # A heap of end time and position in `placed`.
        self.placed: list[int] = []  # Six numbers for each placement: entry, run, node, containers, ready, start.

    def run(self) -> None:
        endings, arrivals, untried, waiting = self.endings, self.arrivals, self.queues.untried, self.queues.turns
        release, fill = self.release, self.fill
        while endings or arrivals:
            now = endings[0] >> _SHIFT if endings else arrivals[0][0]
            if arrivals and arrivals[0][0] < now:
                now = arrivals[0][0]
            self.now, freed = now, []
            while endings and endings[0] >> _SHIFT == now:
                freed.append(release(heappop(endings) & _LOW))
            while arrivals and arrivals[0][0] == now:
                _, job, rank = heappop(arrivals)
                if rank == _SUBMISSION:
                    self.submit(job)
                else:
                    self.request(self.runs[rank])
            for node in freed:
                fill(node)
            while untried:
                shape = untried.pop()
                while waiting[shape] and (spare := self.nodes.find(*self.shapes[shape])) is not None:
                    fill(spare)

    def submit(self, job: int) -> None:
        first, ends = self.bounds.get(job, (0, []))
        for copy in range(self.copies_left[job]):
            self.runs.append(_Run(job, copy + 1, self.now, len(self.runs), ends.copy(), first))
            self.begin_phase(self.runs[-1])

    def begin_phase(self, run: _Run) -> None:
        if run.phase_ends:
            run.phase_end, run.ready_ms = run.phase_ends.pop(), self.now
            self.request(run)
            return
        self.copies_left[run.job] -= 1
        if not self.copies_left[run.job]:
            for follower in self.followers.get(run.job, ()):
                heappush(self.arrivals, (self.now, follower, _SUBMISSION))

    def request(self, run: _Run) -> None:
        """Queues a run for its next entry, or comes back to it when that entry's delay has passed."""
        run.ready_ms = max(run.ready_ms, run.submit_ms + self.delay_of[run.entry])
        if run.ready_ms > self.now:
            heappush(self.arrivals, (run.ready_ms, run.job, run.turn & _LOW))
            return
        run.unplaced = self.count_of[run.entry]
        self.queues.join(self.shape_of[run.entry], run.turn)

    def charge(self, run: _Run, memory_mb: int) -> None:
        """Moves a run back for the memory that it takes, or forward for what it gives up."""
        if run.unplaced:
            self.queues.leave(self.shape_of[run.entry], run.turn)
        run.turn += memory_mb << _SHIFT
        if run.unplaced:
            self.queues.join(self.shape_of[run.entry], run.turn)

    def release(self, position: int) -> int:
        entry, rank, node, containers = self.placed[position : position + 4]
        memory_mb, vcores = self.shapes[self.shape_of[entry]]
        self.nodes.free_mb[node] += memory_mb * containers
        self.nodes.free_vcores[node] += vcores * containers
        run = self.runs[rank]
        run.running -= containers
        if self.is_fair:
            self.charge(run, -memory_mb * containers)
        if not run.running and run.entry == run.phase_end:
            self.begin_phase(run)
        return node

    def fill(self, node: int) -> None:
        """Starts containers on a node until no waiting job's next one fits."""
        nodes, placed = self.nodes, self.placed
        free_mb, free_vcores = nodes.free_mb[node], nodes.free_vcores[node]
        while (turn := self.queues.first(free_mb, free_vcores)) != NOBODY:
            rank = turn & _LOW
            run = self.runs[rank]
            entry = run.entry
            shape = self.shape_of[entry]
            memory_mb, vcores = self.shapes[shape]
            containers = 1
            if self.is_fair:
                self.charge(run, memory_mb)
            elif run.unplaced > 1:
                containers = min(run.unplaced, free_mb // memory_mb, free_vcores // vcores)
            heappush(self.endings, (self.now + self.duration_of[entry]) << _SHIFT | len(placed))
            placed += entry, rank, node, containers, run.ready_ms, self.now
            free_mb -= memory_mb * containers
            free_vcores -= vcores * containers
            run.running += containers
            run.unplaced -= containers
            if not run.unplaced:
                self.offer_next_entry(run, shape)
        nodes.free_mb[node], nodes.free_vcores[node] = free_mb, free_vcores
        nodes.changed.add(node)

    def offer_next_entry(self, run: _Run, shape: int) -> None:
        entry = run.entry = run.entry + 1
        if entry == run.phase_end:
            self.queues.leave(shape, run.turn)
        elif self.shape_of[entry] == shape and self.delay_of[entry] == self.delay_of[entry - 1]:
            run.unplaced = self.count_of[entry]
        else:
            self.queues.leave(shape, run.turn)
            self.request(run)
