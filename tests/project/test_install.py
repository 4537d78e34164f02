"""An installed copy carries its SQL and templates, and works far from the clone."""

import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def wheel_built_from_the_sdist(folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git clone")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel_built_from_the_sdist, git_url])
def test_an_installed_copy_builds_with_a_model_of_the_users(source, tmp_path):
    installed, work = tmp_path / "installed", tmp_path / "work"
    offline = "--no-deps", "--no-index", "--no-build-isolation"
    run(sys.executable, "-m", "pip", "install", *offline, "--target", installed, source(tmp_path))
    (work / "models").mkdir(parents=True)
    (work / "models/run_count.sql").write_text("select count(*) as runs from runs")
    there = {"cwd": work, "env": os.environ | {"PYTHONPATH": str(installed)}}

    assert str(installed) in run(sys.executable, "-c", "import queuescope.resources as r; print(r.SQL_DIR)", **there)
    run(installed / "bin/queuescope", "build", ROOT / "raw/samples/pages", "--models", "models", **there)
    assert (work / "reports/site/index.html").exists()
    assert run(installed / "bin/queuescope", "sql", "from run_count", "--format", "csv", **there) == "runs\n2\n"
