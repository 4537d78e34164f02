import pytest

from queuescope.building import ingest
from queuescope.cli import main
from queuescope.config import Settings
from queuescope.store.connect import open_warehouse
from tests.people import lab


@pytest.fixture(scope="package")
def settings(tmp_path_factory):
    """A warehouse of the lab. Do not change it."""
    folder = tmp_path_factory.mktemp("lab")
    settings = Settings(raw=(lab.write(folder / "raw"),), warehouse=folder / "warehouse", site=folder / "site")
    ingest(settings)
    return settings


@pytest.fixture
def rows(settings):
    with open_warehouse(settings) as con:
        yield lambda query: con.execute(query).fetchall()


@pytest.fixture
def digest(settings, capfd):
    def digest(*arguments):
        assert main(["digest", "--warehouse", str(settings.warehouse), *arguments]) == 0
        return capfd.readouterr().out

    return digest
