"""The cron lines and systemd units that we ship."""

import os
import shutil
import subprocess

import pytest

from tests.conftest import ROOT

CRONTAB = ROOT / "deploy/queuescope.cron"


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def test_systemd_accepts_the_units():
    units = [ROOT / "deploy/queuescope.service", ROOT / "deploy/queuescope.timer"]
    result = subprocess.run([program("systemd-analyze"), "verify", *units], capture_output=True, text=True)
    assert result.returncode == 0 and "queuescope" not in result.stderr


def test_cron_accepts_the_lines():
    # Only Debian's crontab is known to take -n for "check the syntax and install nothing".
    crontab = program("crontab")
    if not os.path.exists("/etc/debian_version"):
        pytest.skip("needs Debian's crontab")
    subprocess.run([crontab, "-n", CRONTAB], check=True, capture_output=True)


def test_the_cron_lines_are_silent_unless_something_is_wrong(tmp_path):
    clone = tmp_path / "queuescope"
    shutil.copytree(ROOT / "raw/samples", clone / "raw/samples")
    shutil.copy(ROOT / "Makefile", clone)
    (clone / ".venv/bin").mkdir(parents=True)
    for name in ("python", "queuescope"):
        (clone / ".venv/bin" / name).symlink_to(ROOT / ".venv/bin" / name)
    for name in ("pyproject.toml", "constraints.txt", ".venv/installed"):  # In this order, make installs nothing.
        (clone / name).touch()
    nightly, watchdog = (line.split(maxsplit=5)[5] for line in CRONTAB.read_text().splitlines() if line[0] != "#")

    def mail(command):
        bare = {"HOME": str(tmp_path), "PATH": "/usr/bin:/bin"}
        result = subprocess.run(["/bin/sh", "-c", command], env=bare, capture_output=True, text=True)
        return result.stdout + result.stderr

    assert "only the samples" in mail(nightly)
    shutil.copy(clone / "raw/samples/pages/dihedral.txt", clone / "raw")
    assert mail(nightly) == ""
    assert (clone / "reports/site/index.html").exists()
    assert "the limit is 36 h" in mail(watchdog)
