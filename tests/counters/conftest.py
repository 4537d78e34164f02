from pathlib import Path

import pytest

TASKS = Path(__file__).parents[1] / "data/tasks"


@pytest.fixture(scope="session")
def with_task_detail(build):
    """The thirty recorded runs, each from both of its logs."""
    return build(TASKS)


@pytest.fixture(scope="session")
def counters_alone(build):
    """The same runs from their performance logs alone."""
    return build(*TASKS.rglob("performance*"), *TASKS.rglob("stats.log*"))
