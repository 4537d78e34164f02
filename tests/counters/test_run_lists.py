"""The lists of runs that the span models go by, each from given rows."""

import pytest

from tests.counters.test_span_models import rows


def test_only_the_runs_being_built_are_numbered_in_order_of_id(model):
    found = model(
        "int_run_numbers",
        int_run_bounds=[{"run_id": run_id} for run_id in "cba"],
        changed_runs=[{"run_id": run_id} for run_id in "ca"],
    )
    assert rows(found, "run_id, run_number") == [("a", 1), ("c", 2)]


SURPLUS_OF_FOUR = {"is_taskvine": True, "tasks_submitted": 20, "tasks_done": 14, "tasks_unfinished": 10}


@pytest.mark.parametrize(
    ("level", "has_libraries"),
    [
        ({}, False),
        ({"tasks_done": 0, "tasks_unfinished": 24}, True),
        ({"tasks_done": 0, "tasks_unfinished": 24, "tasks_with_results": 4}, False),
        ({"tasks_on_workers": 10, "cores_inuse": 4}, True),
        ({"tasks_on_workers": 10, "cores_inuse": 4, "is_taskvine": False}, False),
        ({"tasks_done": 20, "tasks_unfinished": 4, "workers_connected": 4}, True),
    ],
    ids=["retries", "too many for retries", "being fetched", "calls hold no cores", "Work Queue", "one on each worker"],
)
def test_a_surplus_of_tasks_shows_libraries_only_where_nothing_else_explains_it(model, level, has_libraries):
    found = model("int_library_runs", int_span_levels=[SURPLUS_OF_FOUR | level])
    assert rows(found, "run_number") == ([(1,)] if has_libraries else [])
