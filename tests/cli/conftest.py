from typing import NamedTuple

import pytest

from queuescope.cli import main
from tests.conftest import RECORDING


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def error(self):
        """The single line of a command that failed as it should."""
        assert (self.code, self.out) == (1, "")
        [line] = self.err.splitlines()
        return line


@pytest.fixture
def queuescope(tmp_path, monkeypatch, capfd):
    """Runs a command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            code = main(list(map(str, arguments)))
        except SystemExit as exit:
            code = exit.code
        return Result(code, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def warehouse(tmp_path_factory):
    """The folder of the recording's warehouse."""
    folder = tmp_path_factory.mktemp("warehouse")
    assert main(["ingest", *map(str, RECORDING), "--warehouse", str(folder)]) == 0
    return folder
