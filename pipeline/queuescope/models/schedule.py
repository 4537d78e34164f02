"""Runs the steps of a graph side by side. Planning a query takes one core, and most models are all planning."""

import graphlib
import time
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

Work = Callable[[], None]


def run_in_order(
    needs: Mapping[str, set[str]], work_for: Callable[[str], Work | None], *, threads: int, interrupt: Work
) -> None:
    """Ask for the work of each name once those that it needs are done, and run it on a thread.

    `needs` lists each name after those that it needs. Work at the head of the longest chain goes first.
    """
    chain = dict.fromkeys(needs, 0)
    for name in reversed(list(needs)):
        for before in needs[name]:
            chain[before] = max(chain[before], chain[name] + 1)
    waiting: dict[str, Work] = {}
    order = graphlib.TopologicalSorter({name: sorted(before) for name, before in needs.items()})
    order.prepare()
    running: dict[Future[None], str] = {}
    with ThreadPoolExecutor(threads) as pool:
        try:
            while order.is_active():
                while ready := order.get_ready():
                    for name in ready:
                        if work := work_for(name):
                            waiting[name] = work
                        else:
                            order.done(name)
                for name in sorted(waiting, key=lambda name: -chain[name])[: threads - len(running)]:
                    running[pool.submit(waiting.pop(name))] = name
                # Once polars is loaded, a wait with no time limit does not notice Ctrl-C.
                for finished in wait(running, timeout=0.1, return_when=FIRST_COMPLETED).done:
                    finished.result()
                    order.done(running.pop(finished))
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            # Again and again, since a step may be between two queries.
            while not all(each.done() for each in running):
                interrupt()
                time.sleep(0.05)
            raise
