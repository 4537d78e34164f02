"""Runs the steps of a graph side by side. Planning a query takes one core, and most models are all planning."""

import graphlib
import time
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait


def run_in_order(
    needs: Mapping[str, set[str]],
    step: Callable[[str], bool],
    follow_up: Callable[[str], None],
    *,
    threads: int,
    interrupt: Callable[[], object],
) -> None:
    """Call `step` for each name after those that it needs; if it returns True, `follow_up`, which nothing waits for."""
    order = graphlib.TopologicalSorter({name: sorted(before) for name, before in needs.items()})
    order.prepare()
    steps: dict[Future[bool], str] = {}
    follow_ups: list[Future[None]] = []
    with ThreadPoolExecutor(threads) as pool, ThreadPoolExecutor(1) as beside:
        try:
            while order.is_active():
                steps |= {pool.submit(step, name): name for name in order.get_ready()}
                # Once polars is loaded, a wait with no time limit does not notice Ctrl-C.
                for finished in wait(steps, timeout=0.1, return_when=FIRST_COMPLETED).done:
                    name = steps.pop(finished)
                    if finished.result():
                        follow_ups.append(beside.submit(follow_up, name))
                    order.done(name)
            for each in follow_ups:
                each.result()
        except BaseException:
            for executor in (pool, beside):
                executor.shutdown(wait=False, cancel_futures=True)
            # Again and again, since a step may be between two queries.
            while not all(each.done() for each in steps):
                interrupt()
                time.sleep(0.05)
            raise
