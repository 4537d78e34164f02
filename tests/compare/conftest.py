import pytest

import queuescope
from tests.conftest import ROOT

TASKS = ROOT / "tests/data/tasks"


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    """A warehouse of the thirty recorded runs."""
    folder = tmp_path_factory.mktemp("recorded")
    queuescope.build(TASKS, warehouse=folder)
    return folder


@pytest.fixture(scope="package")
def recorded(folder):
    with queuescope.open(folder) as warehouse:
        yield warehouse
