"""Which catalog is asked, when the command line, the settings file and the environment all have a say."""

from pathlib import Path

import pytest

from queuescope.cli import main
from tests.fetch.test_failures import DUMP, saved


@pytest.fixture
def listening(scripted_server):
    """listening() gives a server's address, and the list of the paths that it is asked for."""

    def start():
        asked = []
        return scripted_server(lambda path: asked.append(path) or DUMP), asked

    return start


@pytest.fixture
def no_usual_port(monkeypatch, dead_address):
    """Whatever listens on this machine's port 9097 is not ours to ask."""
    monkeypatch.setattr("queuescope.fetch.catalog.DEFAULT_PORT", int(dead_address.split(":")[1]))


def test_catalog_host_adds_nothing_to_an_archive_that_the_settings_file_names(fetch, listening, monkeypatch, capfd):
    address, asked = listening()
    monkeypatch.setenv("CATALOG_HOST", address)
    Path("history").mkdir()
    Path("history/query.json").write_bytes(DUMP)
    Path("queuescope.toml").write_text('raw = "history"')
    assert main(["nightly"]) == 0
    assert fetch() == 1
    assert "CATALOG_HOST does not count" in capfd.readouterr().err
    assert (asked, list(Path("history").iterdir())) == ([], [Path("history/query.json")])


def test_a_host_with_no_port_takes_catalog_port(fetch, listening, no_usual_port, monkeypatch):
    address, asked = listening()
    monkeypatch.setenv("CATALOG_PORT", address.split(":")[1])
    monkeypatch.setenv("CATALOG_HOST", "127.0.0.1")
    assert fetch() == fetch("127.0.0.1") == fetch(address) == 0
    assert len(asked) == 3
    assert len({file.parts[1] for file in saved()}) == 1


def test_a_port_in_the_address_beats_catalog_port(fetch, listening, monkeypatch):
    (address, asked), (other, asked_other) = listening(), listening()
    monkeypatch.setenv("CATALOG_PORT", other.split(":")[1])
    assert fetch(address) == 0
    assert (len(asked), asked_other) == (1, [])


def test_catalog_port_does_not_redirect_the_settings_files_catalog(fetch, listening, no_usual_port, monkeypatch):
    other, asked = listening()
    monkeypatch.setenv("CATALOG_PORT", other.split(":")[1])
    Path("queuescope.toml").write_text('raw = "raw"\ncatalog = "127.0.0.1"')
    assert (fetch(), asked) == (1, [])
    assert (fetch("127.0.0.1"), asked) == (0, ["/query.json"])


@pytest.mark.parametrize("port", ["http", "0", "70000", "-1"])
def test_a_catalog_port_that_is_no_port(fetch, dead_address, monkeypatch, capfd, port):
    monkeypatch.setenv("CATALOG_PORT", port)
    assert fetch(dead_address) == 1
    assert "CATALOG_PORT must be" in capfd.readouterr().err
