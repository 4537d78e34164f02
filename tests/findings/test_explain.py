import json
import tempfile

import pytest

from queuescope.answers.explain import explain
from queuescope.building import ingest
from queuescope.cli import main
from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.store.connect import open_warehouse
from tests.conftest import ROOT
from tests.findings.scripted import save, script

LOGS = ROOT / "tests/data/recording/perf"
HOSTILE = "\x1b[2J[bold]x\nCRITICAL"


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    raw = save(tmp_path_factory.mktemp("raw"), [script(f"run {number}", only_last=True) for number in range(22)])
    (raw / "hostile.json").write_text(json.dumps([script(HOSTILE, only_last=True)[0] | {"port": 1}]))
    settings = Settings(raw=(raw, ROOT / "raw/samples/pages"), warehouse=tmp_path_factory.mktemp("warehouse"))
    ingest(settings)
    return settings


@pytest.fixture(scope="module")
def ids(settings):
    with open_warehouse(settings) as con:
        return dict(con.execute("select project, run_id from runs").fetchall())


def test_a_run_by_the_start_of_its_id(settings, ids):
    text = explain(ids["forcebalance"][:8].upper(), settings)
    assert len(text.splitlines()) <= 16
    for expected in (
        ids["forcebalance"],
        "CRITICAL  Tasks are failing",
        "463 of 475",
        "2.6 min",
        "specify_max_retries",
    ):
        assert expected in text


def test_json_holds_the_columns(settings, ids):
    (run,) = json.loads(explain(ids["dihedral"], settings, "json"))
    assert (run["tasks_done"], run["lost_attempts"]) == (14923, 509)
    assert run["findings"][0]["rule"] == "workers_lost"
    assert len(run["what_if"]) == 12


def test_names_cannot_steer_the_terminal(settings, ids):
    text = explain(ids[HOSTILE], settings)
    assert r"\x1b[2J[bold]x\nCRITICAL" in text
    assert "\x1b" not in text


def test_a_prefix_of_several_runs_is_refused(settings, ids):
    first_digits = [run_id[0] for run_id in ids.values()]
    with pytest.raises(UserError, match="Give more of it"):
        explain(max(first_digits, key=first_digits.count), settings)


@pytest.mark.parametrize("target", ["0000000000000", "missing.wqlog", "", "%", "x" * 5000])
def test_unknown_target(settings, target):
    with pytest.raises(UserError, match="There is no file"):
        explain(target, settings)


def test_a_file_needs_no_warehouse_and_leaves_nothing(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert main(["explain", str(LOGS / "elm.wqlog")]) == 0
    assert "26 of 28 workers were lost" in capfd.readouterr().out
    assert not list(tmp_path.iterdir())


def test_skipped_lines_are_reported_beside_both_runs_of_a_log(tmp_path, capfd):
    log = tmp_path / "hazel.wqlog"
    log.write_bytes((LOGS / "hazel.wqlog").read_bytes().replace(b"\n", b"\n1 2 3\n", 1))
    assert explain(str(log), Settings()).count("Run  ") == 2
    assert "hazel.wqlog:2" in capfd.readouterr().err


def test_many_runs_are_cut_short(settings):
    assert explain(str(settings.raw[0]), Settings()).endswith("--format json lists them all.")


def test_a_trace_is_sent_to_replay():
    with pytest.raises(UserError, match="queuescope replay"):
        explain(str(ROOT / "raw/samples/pages/elastic-yarn-3jobs.txt"), Settings())
