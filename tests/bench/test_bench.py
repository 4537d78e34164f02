import csv
import subprocess
import sys

import polars as pl
import pytest

from bench.archives import Archives
from bench.measure import Measurement, Unmeasured, measure
from bench.results import MISSED, faster, within
from tests.conftest import ROOT


def test_verdicts_follow_the_targets():
    def verdicts(judge, must, aim):
        return [judge("", Measurement(s, 0), "", Measurement(12, 0), must, aim).verdict for s in (2, 4, 6)]

    assert verdicts(faster, 3, 5) == verdicts(within, 0.4, 0.2) == ["Aim met", "Must met", MISSED]


def test_memory_counts_child_processes_and_a_failure_is_no_measurement():
    hog = [sys.executable, "-c", "import time; data = b'x' * 300_000_000; time.sleep(1)"]
    assert measure([sys.executable, "-c", f"import subprocess; subprocess.run({hog})"]).peak_bytes > 300e6
    with pytest.raises(Unmeasured, match="exit 1. no room"):
        measure([sys.executable, "-c", "raise SystemExit('no room')"])


@pytest.mark.parametrize("format", ["json", "text", "perf"])
def test_the_pandas_peers_read_every_run(make_archive, tmp_path, format):
    archive = make_archive(format, 0.02)
    output = tmp_path / "out.parquet"
    subprocess.run([sys.executable, ROOT / "bench/pandas_peers.py", format, archive / "raw", output], check=True)
    runs = pl.read_parquet(output).group_by("run" if format == "perf" else ["name", "starttime"])
    truth = csv.DictReader((archive / "truth.csv").read_text().splitlines())
    assert sorted(runs.agg(pl.max("bytes_sent"))["bytes_sent"]) == sorted(int(run["bytes_sent"]) for run in truth)


def test_inputs_are_generated_once_for_each_seed(tmp_path):
    first, again, other = (
        Archives(tmp_path, seed).generated("make_shape", shape="long_run", size=50) for seed in (1, 1, 2)
    )
    assert first == again
    assert (first / "long.wqlog").read_text() != (other / "long.wqlog").read_text()
    assert len(list(tmp_path.iterdir())) == 2


def test_help_lists_the_cases():
    text = subprocess.check_output([sys.executable, "-m", "bench", "--help"], cwd=ROOT, text=True)
    assert "runs only when named" in text
