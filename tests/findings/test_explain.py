import json
import tempfile

import pytest

import queuescope
from queuescope.cli import main
from tests.conftest import ROOT
from tests.findings.scripted import START, save, script

LOGS = ROOT / "tests/data/recording/perf"
TASKS = ROOT / "tests/data/tasks"
HOSTILE = "\x1b[2J[bold]x\nCRITICAL"


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """A folder of 23 runs, of which the last to start is `run 21` and the worst is `run 3`."""
    runs = [
        script(f"run {number}", {"failed": 8 * (number == 3)}, start=START + number * 86400, only_last=True)
        for number in range(22)
    ]
    return save(tmp_path_factory.mktemp("raw"), [*runs, script("hostile", only_last=True, owner=HOSTILE)])


@pytest.fixture(scope="module")
def w(many):
    with queuescope.read(many, ROOT / "raw/samples/pages", TASKS / "elder", TASKS / "olive") as warehouse:
        yield warehouse


def line(explanation, label):
    return " ".join(str(explanation).partition(f"\n{label} ")[2].split("\n")[0].split())


def test_a_run_by_the_start_of_its_id(w):
    run_id = w.sql("select run_id from runs where project = 'forcebalance'").item()
    text = str(w.explain(run_id[:8].upper()))
    assert len(text.splitlines()) <= 20
    for expected in (f"forcebalance, id {run_id}", "CRITICAL  Tasks are failing", "463 of 475", "2.6 min", " ago"):
        assert expected in text


def test_json_holds_the_columns(w):
    (run,) = json.loads(w.explain("dihedral").to_json())
    assert (run["label"], run["tasks_done"], run["lost_attempts"]) == ("dihedral", 14923, 509)
    assert [finding["rule"] for finding in run["findings"]] == w.sql(
        "select rule from findings where run_id = ? order by rank", [run["run_id"]]
    )["rule"].to_list()
    assert len(run["what_if"]) >= 12


def test_the_two_accounts(w):
    explanation = w.explain("olive")  # Its workers came after 110 s, for 13 s of work.
    assert line(explanation, "Time").startswith("2.1 min: start-up 111 s, work 1")
    assert "of core time" in line(explanation, "Cores") and "% useful" in line(explanation, "Cores")


def test_a_host_is_given_by_its_address(w):
    explanation = w.explain("elder")
    assert "127.0.1.5 (host-" in " ".join(str(explanation).split()) and "‹" not in str(explanation)
    assert "127.0.1.5" in explanation.runs[0]["findings"][0]["evidence"]


def test_a_saving_and_one_sentence_on_twice_the_workers(w):
    (run,) = w.explain("olive").runs
    text = " ".join(str(w.explain("olive")).split())
    assert run["findings"][0]["saving_s"] == pytest.approx(110, abs=3)
    assert run["findings"][0]["saving"] in text and run["scaling"] in text


def test_names_cannot_steer_the_terminal(w):
    text = str(w.explain("hostile"))
    assert r"\x1b[2J[bold]x\nCRITICAL" in text
    assert "\x1b" not in text


def test_a_prefix_of_several_runs_is_refused(w):
    first_digits = [run_id[0] for run_id in w.sql("from runs")["run_id"] if not run_id[0].isdigit()]
    with pytest.raises(queuescope.Error, match="Give more of it"):
        w.explain(max(first_digits, key=first_digits.count))


@pytest.mark.parametrize("target", ["0000000000000", "missing.wqlog", "", "%", "x" * 5000, "\udcff"])
def test_unknown_target(w, target):
    with pytest.raises(queuescope.Error, match="There is no file"):
        w.explain(target)


def test_a_file_needs_no_warehouse_and_leaves_nothing(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert main(["explain", str(LOGS / "elm.wqlog")]) == 0
    assert "26 of 28 workers were lost" in capfd.readouterr().out
    assert not list(tmp_path.iterdir())


def test_skipped_lines_are_reported_beside_both_runs_of_a_log(tmp_path, capfd):
    log = tmp_path / "hazel.wqlog"
    log.write_bytes((LOGS / "hazel.wqlog").read_bytes().replace(b"\n", b"\n1 2 3\n", 1))
    assert main(["explain", str(log)]) == 0
    out, err = capfd.readouterr()
    assert out.count("Run  ") == 2 and "hazel.wqlog:2" in err


def test_many_runs_get_a_line_each_and_the_latest_and_the_worst_in_full(w, many):
    explanation = w.explain(many)
    lines = str(explanation).splitlines()
    assert lines[0] == "23 runs, 1 with a warning or worse." and lines[4].startswith("run 3 ")
    assert [text.split(",")[0] for text in lines if ", id " in text] == ["Run       run 21", "Run       run 3"]
    assert "And 3 more runs with no worse findings." in lines and len(lines) < 70 and len(explanation.runs) == 23


def test_one_run_of_a_folder(many, capfd):
    assert main(["explain", str(many), "--run", "run 7"]) == 0
    assert capfd.readouterr().out.startswith("Run       run 7, id ")


def test_a_trace_is_sent_to_replay(capfd):
    assert main(["explain", str(ROOT / "raw/samples/pages/elastic-yarn-3jobs.txt")]) == 1
    assert "queuescope replay" in capfd.readouterr().err
