"""The library as a notebook or a script uses it."""

import gc
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import altair as alt
import polars as pl
import pytest

import queuescope
from tests.conftest import ROOT
from tests.findings.scripted import save, script

SAMPLES = ROOT / "raw/samples"
LOGS = ROOT / "tests/data/recording/perf"


@pytest.fixture(scope="module")
def w():
    with queuescope.read(str(SAMPLES / "tasks/ginkgo"), SAMPLES / "tasks/ginkgo-fixed") as warehouse:
        yield warehouse


def python(code, **options):
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result


def test_the_import_and_the_help_load_nothing_heavy():
    code = """
import sys, queuescope, queuescope.cli
queuescope.cli.parse(["compare", "a", "b"])
print(sorted({"polars", "duckdb", "altair", "pyarrow", "jinja2", "numpy"} & set(sys.modules)))
"""
    assert python(code).stdout == "[]\n"


def test_a_script_hears_nothing_and_is_left_nothing(tmp_path):
    (tmp_path / "temporary").mkdir()
    (tmp_path / "work").mkdir()
    code = f"""
import os, queuescope
before = dict(os.environ)
w = queuescope.read({str(LOGS / "hazel.wqlog")!r}, jobs=1)
w.sql("from runs"), w.explain(), w.compare()
assert dict(os.environ) == before, set(os.environ.items()) ^ set(before.items())
"""
    result = python(code, cwd=tmp_path / "work", env=os.environ | {"TMPDIR": str(tmp_path / "temporary")})
    assert (result.stdout, result.stderr) == ("", "")
    assert list(tmp_path.glob("*/*")) == []


def test_what_was_read_goes_when_it_is_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    warehouse = queuescope.read(LOGS / "elm.wqlog")
    assert warehouse.sql("select count(*) from snapshots").item() > 0
    assert warehouse.charts() and repr(warehouse) == "<queuescope.Warehouse of 1 run from 1 file>"
    del warehouse
    gc.collect()
    assert list(tmp_path.iterdir()) == []


def test_opening_again_sees_a_new_build_while_the_old_one_is_open(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert queuescope.build(LOGS / "elm.wqlog").runs == 1
    with queuescope.open() as before:
        assert queuescope.build([str(LOGS / "hazel.wqlog")], warehouse="warehouse").runs == 3
        with queuescope.open(Path("warehouse")) as after:
            assert [len(each.sql("from runs")) for each in (before, after)] == [1, 3]
    assert os.listdir() == ["warehouse"]
    with pytest.raises(queuescope.Error, match="closed"):
        before.sql("from runs")


def test_the_settings_file_counts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(LOGS / "elm.wqlog", "elm.wqlog")
    Path("queuescope.toml").write_text('[[paths]]\npath = "."\nowner = "ada"\nproject = "folding"\n')
    assert queuescope.read("elm.wqlog").sql("select label, owner from runs").rows() == [("folding", "ada")]


def test_sql_gives_a_data_frame(w):
    frame = w.sql("select label, tasks_succeeded from runs where label = $label;  -- one", {"label": "ginkgo"})
    assert isinstance(frame, pl.DataFrame) and frame.rows() == [("ginkgo", 200)]
    assert w.sql("set variable mine = 7").is_empty()
    assert w.sql("select getvariable('mine')").item() == 7


def test_one_time_less_another_is_a_duration(w):
    frame = w.sql("select wall_s, last_seen_at - started_at as took from runs")
    assert frame["took"].dt.total_microseconds().to_list() == pytest.approx((frame["wall_s"] * 1e6).to_list())


def test_internal_tables_are_hidden_but_within_reach(w):
    assert not [name for name in w.sql("show tables")["name"] if name.startswith(("int_", "stg_", "stored_"))]
    assert len(w.sql("from changed_runs")) == 2


def test_every_chart_is_valid_altair_with_its_data(w):
    comparison = w.compare("ginkgo", "ginkgo-fixed")
    charts = [w.chart("tasks", "ginkgo"), *map(comparison.chart, comparison.charts())]
    assert {"time", "progress", "run_times"} <= set(comparison.charts()) and "tasks" in w.charts("ginkgo")
    for chart in charts:
        assert isinstance(chart, alt.TopLevelMixin)
        spec = chart.to_dict()
        assert any(spec["datasets"].values()) and "readable" not in json.dumps(spec)


def test_a_file_that_the_warehouse_lacks_is_read_for_the_call(w):
    assert w.explain(LOGS / "elm.wqlog").runs[0]["label"] == "elm"
    assert {run["label"] for run in w.compare("ginkgo", SAMPLES / "tasks/holly").runs} == {"ginkgo", "holly"}
    assert len(w.sql("from runs")) == 2


def test_names_stay_text_in_a_notebook(tmp_path):
    runs = [script(name, only_last=True) for name in ("<img src=x onerror=alert(1)>", "b")]
    with queuescope.read(save(tmp_path, runs)) as warehouse:
        for shown in (warehouse.explain()._repr_html_(), warehouse.compare()._repr_html_()):
            assert "&lt;img" in shown and "<img" not in shown and "<table>" in shown


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda w: queuescope.open("nowhere"), "no warehouse"),
        (lambda w: queuescope.open(""), "empty string"),
        (lambda w: queuescope.open(config="missing.toml"), "missing.toml"),
        (lambda w: queuescope.read("missing.log"), "missing.log"),
        (lambda w: queuescope.read([]), "at least one"),
        (lambda w: w.explain("a\0b"), "text or a path"),
        (lambda w: queuescope.read(7), "text or a path"),
        (lambda w: queuescope.read(LOGS, jobs=0), "above 0"),
        (lambda w: queuescope.read(LOGS, memory="lots"), "800MB"),
        (lambda w: queuescope.build([]), "no paths"),
        (lambda w: w.sql("select task_done from runs"), "tasks_done"),
        (lambda w: w.sql("select union_value(a := 1)"), "cast it"),
        (lambda w: w.sql("select ?"), "parameter"),
        (lambda w: w.sql("drop view runs"), "read-only"),
        (lambda w: w.explain("nobody"), "no file or run"),
        (lambda w: w.compare("ginkgo", "ginkgo"), "just one run"),
        (lambda w: w.compare(output="missing/page.html"), "Cannot write"),
        (lambda w: w.compare().chart("pie"), "progress"),
        (lambda w: w.chart("pie", "ginkgo"), "tasks"),
        (lambda w: w.digest("a while"), "7d"),
        (lambda w: w.charts(), "Name one"),
    ],
)
def test_mistakes_raise_the_one_error(w, call, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(queuescope.Error, match=cause) as raised:
        call(w)
    assert "\n" not in str(raised.value) and os.listdir() == []


def test_the_examples_of_the_manual_run_from_a_wheel_beside_a_users_own_pipeline_py(tmp_path):
    installed, work = tmp_path / "installed", tmp_path / "work"
    offline = "--no-deps", "--no-index", "--no-build-isolation"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", *offline, "--target", installed, ROOT], check=True)
    shutil.copytree(SAMPLES, work / "raw/samples")
    (work / "pipeline.py").write_text("MINE = 1")
    examples = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/library.md").read_text(), re.M | re.S)
    checks = f"import pipeline; assert pipeline.MINE and queuescope.__file__.startswith({str(installed)!r})"

    printed = python("\n".join([*examples, checks]), cwd=work, env=os.environ | {"PYTHONPATH": str(installed)}).stdout

    assert "ginkgo-fixed finished" in printed and "There is no file or run named 'no such run'" in printed
    assert all(
        (work / name).stat().st_size for name in ("ginkgo.html", "progress.svg", "workers.png", "my-site/index.html")
    )
    assert (installed / "queuescope/py.typed").exists()
