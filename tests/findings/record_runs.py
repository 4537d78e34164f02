"""Records real CCTools runs with planted causes, to try the rules on runs that they were not written for.

    .cctools/bin/python tests/findings/record_runs.py FOLDER NAME [NAME ...]

Each run leaves NAME/transactions.xz and NAME/performance.xz in FOLDER. The plans are in tests/data/planted/plans.toml.
Tasks only sleep, and every worker is relayed from a loopback address of its own, so that it is a host.
"""

import asyncio
import contextlib
import itertools
import lzma
import multiprocessing
import os
import random
import signal
import socket
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

PLANS = Path(__file__).parent.parent / "data/planted/plans.toml"
PROGRAMS = Path(sys.executable).parent


def relay(listeners, port):
    """Pass each listener's connections on to the manager, from that listener's address."""

    async def copy(reader, writer):
        with contextlib.suppress(OSError), contextlib.closing(writer):
            while data := await reader.read(1 << 20):
                writer.write(data)
                await writer.drain()

    async def forward(reader, writer):
        address = writer.get_extra_info("sockname")[0]
        from_manager, to_manager = await asyncio.open_connection("127.0.0.1", port, local_addr=(address, 0))
        await asyncio.gather(copy(reader, to_manager), copy(from_manager, writer))

    async def serve():
        servers = [await asyncio.start_server(forward, sock=listener) for listener in listeners]
        await asyncio.gather(*(server.serve_forever() for server in servers))

    asyncio.run(serve())


class Pool:
    """Workers that arrive, die and are replaced as the plan says."""

    def __init__(self, plan, port, chance):
        self.plan, self.chance = plan, chance
        self.listeners = [socket.create_server((f"127.0.1.{host + 1}", 0)) for host in range(plan["workers"])]
        self.relay = multiprocessing.get_context("spawn").Process(target=relay, args=(self.listeners, port))
        self.relay.start()
        self.due = {host: time.time() + plan.get("workers_late_s", 0) for host in range(plan["workers"])}
        self.alive = {}
        self.numbers = itertools.count()

    def tend(self):
        for host, (_, dies_at) in list(self.alive.items()):
            if time.time() > dies_at:
                self._kill(host)
                self.due[host] = time.time() + 1
        for host in [host for host, due_at in self.due.items() if time.time() >= due_at]:
            del self.due[host]
            life_s = self.plan.get("worker_life_s", 1e9) * (
                self.chance.uniform(0.3, 1.7) if "evict" in self.plan else 1
            )
            self.alive[host] = self._start(host), time.time() + life_s

    def close(self):
        for host in list(self.alive):
            self._kill(host)
        self.relay.kill()

    def _kill(self, host):
        process, _ = self.alive.pop(host)
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def _start(self, host):
        plan, space = self.plan, Path(f"worker-{next(self.numbers)}").absolute()
        space.mkdir()
        program = PROGRAMS / ("vine_worker" if plan["system"] == "vine" else "work_queue_worker")
        sizes = [f"--cores={plan['cores']}", f"--memory={1000 * plan['cores']}", "--disk=4000", "--gpus=0"]
        environment = {
            "PATH": f"{PROGRAMS}{os.pathsep}{os.defpath}",
            "SLOWDOWN": str(plan.get("slowdown", 1) if host < plan.get("slow_hosts", 0) else 1),
            "BROKEN": "yes" if host >= plan["workers"] - plan.get("bad_hosts", 0) else "",
            "WARM": str(space / "warm"),
            "CATALOG_HOST": os.environ["CATALOG_HOST"],
        }
        return subprocess.Popen(
            [program, *sizes, "--single-shot", "-s", space, *map(str, self.listeners[host].getsockname())],
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )


def command(plan, number, category, chance):
    seconds = plan["task_s"] * chance.lognormvariate(0, plan.get("spread", 0.2))
    seconds *= plan.get("long_category", 1) if category == "merge" else 1
    seconds *= plan["late_stage"] if number >= plan.get("late_stage_from", plan["tasks"]) else 1
    seconds *= plan["straggle"] if number in plan.get("stragglers", []) else 1
    steps = ['if [ -n "$BROKEN" ]; then sleep 0.5; exit 127; fi']
    if "cold_s" in plan:
        steps.append(f'[ -e "$WARM" ] || sleep {plan["cold_s"]}; touch "$WARM"')
    if chance.random() < plan.get("overflow", 0):
        steps.append("head -c 6000000 /dev/zero > scratch; sleep 8")
    steps += [f"sleep $(({round(1000 * seconds)} * SLOWDOWN))e-3", "echo > out"]
    if category == "align" and chance.random() < plan.get("failing", 0):
        steps.append(f"exit {plan['exit_code']}")
    return "; ".join(steps)


def categories(plan):
    return ["merge" if number % 5 == 4 else "align" for number in range(plan["tasks"])]


def cores_asked(plan, category):
    return plan.get("merge_cores" if category == "merge" else "ask_cores", plan.get("ask_cores", 1))


def work_queue_run(plan, chance):
    import ndcctools.work_queue as wq

    manager = wq.WorkQueue(port=0, stats_log="performance", transactions_log="transactions")
    if "monitor" in plan:
        manager.enable_monitoring(watchdog=False)
    tasks = []
    for number, category in enumerate(categories(plan)):
        task = wq.Task(command(plan, number, category, chance))
        task.specify_category(category)
        task.specify_cores(cores_asked(plan, category))
        if "input_mb" in plan:
            task.specify_input_file("genome.db", cache="resend" not in plan)
        tasks.append(task)
    return manager, tasks


def nap(seconds):
    import time

    time.sleep(seconds)


def broken_setup():
    raise ImportError("no module named model")


def taskvine_run(plan, chance):
    import ndcctools.taskvine as vine

    manager = vine.Manager(port=0)
    if "monitor" in plan:
        manager.enable_monitoring(watchdog=False)
    if "wait_for_workers" in plan:
        manager.tune("wait-for-workers", plan["wait_for_workers"])
    if "library" in plan:
        setup = [broken_setup, [], {}] if plan["library"] == "broken" else None
        library = manager.create_library_from_functions("naps", nap, add_env=False, library_context_info=setup)
        manager.install_library(library)
        return manager, [vine.FunctionCall("naps", "nap", plan["task_s"]) for _ in range(plan["tasks"])]
    inputs = {}
    if "input_mb" in plan:
        inputs["genome.db"] = manager.declare_file("genome.db", cache="resend" not in plan)
    if "unpack_s" in plan:
        unpack = vine.Task(f"sleep {plan['unpack_s']}; echo > env")
        inputs["env"] = manager.declare_minitask(unpack, "env", cache=True)
    tasks, outputs = [], []
    for number, category in enumerate(categories(plan)):
        task = vine.Task(command(plan, number, category, chance))
        task.set_category(category)
        task.set_cores(cores_asked(plan, category))
        for name, file in inputs.items():
            task.add_input(file, name)
        if "overflow" in plan:
            task.set_memory(100)
            task.set_disk(2)
        if "chains" in plan:
            outputs.append(manager.declare_temp())
            task.add_output(outputs[-1], "out")
            if number >= plan["chains"]:
                task.add_input(outputs[number - plan["chains"]], "in")
        if number >= plan.get("postponed_from", plan["tasks"]):
            task.set_time_start(1e6 * (time.time() + 3600))
        tasks.append(task)
    return manager, tasks


def drive(plan):
    chance = random.Random(plan["seed"])
    Path("genome.db").write_bytes(bytes(plan.get("input_mb", 0) * 10**6))
    manager, tasks = (taskvine_run if plan["system"] == "vine" else work_queue_run)(plan, chance)
    pool = Pool(plan, manager.port, chance)
    outstanding, gives_up_at = 0, time.time() + plan.get("give_up_s", 400)
    try:
        while (tasks or outstanding) and time.time() < gives_up_at:
            while tasks and outstanding < plan.get("window", plan["tasks"]):
                manager.submit(tasks.pop(0))
                outstanding += 1
            pool.tend()
            if manager.wait(1):
                outstanding -= 1
                time.sleep(plan.get("think_s", 0))
        manager._free()
    finally:
        pool.close()


def record(name, folder):
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        drive(tomllib.loads(PLANS.read_text())[name])
        (folder / name).mkdir(parents=True, exist_ok=True)
        for log in ("transactions", "performance", "taskgraph"):
            for path in [*Path().glob(log), *Path().glob(f"vine-run-info/2*/vine-logs/{log}")]:
                text = path.read_bytes().replace(os.fsencode(scratch), b".")
                (folder / name / f"{log}.xz").write_bytes(lzma.compress(text))


if __name__ == "__main__":
    destination = Path(sys.argv[1]).absolute()
    # Left to their defaults, the CCTools programs report to a public host.
    with socket.socket(type=socket.SOCK_DGRAM) as sink:
        sink.bind(("127.0.0.1", 0))
        os.environ["CATALOG_HOST"] = f"127.0.0.1:{sink.getsockname()[1]}"
        for run_name in sys.argv[2:]:
            record(run_name, destination)
