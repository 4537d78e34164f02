import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from queuescope.cli import COMMANDS
from queuescope.store.publish import locked
from tests.conftest import ROOT

PAGE = ROOT / "raw/samples/pages/forcebalance.txt"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(queuescope, command):
    result = queuescope(command, "--help")
    assert result.code == 0 and f"queuescope {command}" in result.out


@pytest.mark.parametrize(
    ("arguments", "allowed"),
    [(["--help"], set()), (["sql", "from fleet_hourly"], {"duckdb"}), (["status"], {"duckdb"})],
)
def test_quick_commands_load_nothing_heavy(warehouse, arguments, allowed):
    command = [sys.executable, "-X", "importtime", "-m", "queuescope", *arguments, "--warehouse", warehouse]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in report.splitlines()}
    assert loaded & {"duckdb", "polars", "altair", "rich", "pandas", "numpy", "pyarrow", "filelock"} == allowed


@pytest.mark.parametrize("module", ["errors", "cli/status", "settings_file"])
def test_ctrl_c_during_the_first_imports_is_one_line(module):
    program = f"""
import signal, sys
sys.addaudithook(lambda event, what: event == "exec" and what[0].co_filename.endswith("{module}.py")
    and signal.raise_signal(signal.SIGINT))
from queuescope.__main__ import run
sys.exit(run())
"""
    ended = subprocess.run([sys.executable, "-c", program, "status"], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (130, "queuescope: Interrupted.\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["build", "missing"], "No such file or folder"),
        (["report"], "no warehouse"),
        (["status"], "no warehouse"),
        (["status", "--warehouse", __file__], "is the folder that holds"),
        (["report", "--run", "abc"], "--output"),
        (["status", "--config", "missing.toml"], "missing.toml"),
    ],
)
def test_mistakes_get_one_line(queuescope, arguments, cause):
    assert cause in queuescope(*arguments).error


@pytest.mark.parametrize(
    "arguments",
    [["bulid"], ["build", ""], ["build", "--jobs", "0"], ["build", "--memory", "4"], ["status", "--max-age", "soon"]],
)
def test_bad_usage_exits_with_2(queuescope, arguments):
    assert queuescope(*arguments).code == 2


def test_skipped_input_is_counted_and_fails_only_a_strict_build(queuescope):
    Path("raw").mkdir()
    shutil.copy(PAGE, "raw")
    Path("raw/broken\x1b[2J.gz").write_bytes(b"\x1f\x8b\x08 not gzip")

    strict = queuescope("build", "--strict")
    assert (strict.code, strict.out) == (3, "")
    summary, problems, site = strict.err.splitlines()
    assert summary.startswith("1 run, 1 snapshot from 2 files in warehouse (2 new;")
    assert problems.startswith("1 problem")
    assert site.startswith("Site: reports/site/index.html") and Path("reports/site/index.html").exists()

    again = queuescope("ingest")
    assert again.code == 0 and "nothing new" in again.err and "1 problem" in again.err
    assert queuescope("ingest", "--strict").code == 3
    assert r"broken\x1b[2J.gz" in queuescope("status").out
    [status] = json.loads(queuescope("status", "--format", "json").out)
    assert status["skipped"] == 1 and status["problems"][0]["path"].endswith("broken\x1b[2J.gz")


def test_a_second_build_says_who_holds_the_lock(queuescope):
    with locked(Path("warehouse")):
        result = queuescope("ingest", PAGE)
    assert result.code == 5 and "process" in result.err


def test_samples_stand_in_only_for_a_first_look(queuescope, monkeypatch):
    monkeypatch.delenv("CATALOG_HOST")
    shutil.copytree(ROOT / "raw/samples", "raw/samples")
    assert "only the samples" in queuescope("nightly").error
    assert "sample data" in queuescope("ingest").err
    assert queuescope("status", "--max-age", "9999w").code == 4

    own = Path(shutil.copy(ROOT / "tests/data/recording/perf/elm.wqlog", "raw"))
    said = queuescope("ingest").err
    assert said.startswith("1 run,") and "sample" not in said
    own.unlink()
    kept = queuescope("build")
    assert kept.code == 6 and kept.err.startswith("1 run,") and "raw is gone or empty" in kept.err
    assert "1 file missing" in kept.err and "missing" in queuescope("status").out
    assert "real data" in queuescope("build", "--prune").error


def test_status_shows_coverage_gaps_and_age(queuescope, make_archive):
    archive = make_archive("history", 3, 11, managers=2) / "raw"
    shutil.copytree(archive, "raw", ignore=shutil.ignore_patterns("355.*"))
    queuescope("ingest")

    stale = queuescope("status", "--max-age", "36h", "--format", "json")
    assert stale.code == 4 and "limit is 36 h" in stale.err
    [status] = json.loads(stale.out)
    assert (status["first_seen_at"][:10], status["last_seen_at"][:10]) == ("2024-12-20", "2024-12-22")
    assert sum(source["files"] for source in status["sources"]) == 4
    [gap] = status["gaps"]
    assert gap["gap_hours"] == pytest.approx(24, abs=1)

    fresh = queuescope("status", "--max-age", "9999w")
    assert fresh.code == 0 and "gap: 2024-12-2" in fresh.out


def test_explain_a_file_leaves_nothing_behind(queuescope):
    result = queuescope("explain", PAGE)
    assert result.code == 0 and "forcebalance" in result.out
    assert list(Path().iterdir()) == []


def test_one_page_to_mail(queuescope, warehouse):
    run_id = queuescope("sql", "select min(run_id) from runs", "--warehouse", warehouse).out.split()[-1]
    assert queuescope("report", "--run", run_id, "--output", "run.html", "--warehouse", warehouse).code == 0
    assert list(Path().iterdir()) == [Path("run.html")]
