"""A rebuild writes only what changed, survives a crash, and touches nothing of anyone else's."""

import dataclasses
import re
import shutil
import signal
import subprocess
import sys

import pytest

from queuescope.building import ingest
from queuescope.cli import main
from queuescope.errors import UserError
from queuescope.report import write_site
from queuescope.report.folder import SiteFolder
from queuescope.report.queries import REPORT_SQL
from queuescope.sources.scan import SAMPLES_MARKER
from tests.conftest import ROOT
from tests.report.sites import build_site, contents, failing_manager, run_page, write_poll


@pytest.fixture(scope="module")
def change(tmp_path_factory):
    """A site, and a warehouse in which since then one run stayed, one went on, one vanished and one appeared."""
    folder = tmp_path_factory.mktemp("change")
    stays, goes_on, vanishes, appears = (failing_manager(project=name, port=n) for n, name in enumerate("abcd", 1))
    write_poll(folder / "raw/kept.json", stays, goes_on)
    write_poll(folder / "raw/old.json", vanishes)
    settings = build_site(folder, folder / "raw")
    (folder / "raw/old.json").unlink()
    later = {name: goes_on[name] + more for name, more in {"lastheardfrom": 60, "time_polling": 60_000_000}.items()}
    write_poll(folder / "raw/new.json", goes_on | later, appears)
    ingest(dataclasses.replace(settings, prune=True))
    write_site(dataclasses.replace(settings, site=folder / "clean"))
    return settings


@pytest.fixture
def stale(change, tmp_path):
    return dataclasses.replace(change, site=shutil.copytree(change.site, tmp_path / "site"))


def pages(site):
    return {name: text for name, text in contents(site).items() if not name.startswith(".")}


def clean(settings):
    return pages(settings.warehouse.parent / "clean")


def report(settings, before="", after=""):
    """Write the site in a process of its own."""
    code = (
        f"import os, pathlib, resource, sys\n{before}\nfrom queuescope.cli import main\n"
        f"code = main(['report', '--warehouse', {str(settings.warehouse)!r}, '--site', {str(settings.site)!r}])\n"
        f"{after}\nsys.exit(code)"
    )
    return subprocess.run([sys.executable, "-B", "-c", code], cwd=ROOT, capture_output=True, text=True)


def test_only_changed_runs_are_written_and_the_result_is_a_clean_builds(stale):
    before = {name: run_page(stale, name).stat().st_ino for name in "ab"}
    assert write_site(stale).removed == 2  # The run's page, and its project's.
    assert [run_page(stale, name).stat().st_ino == inode for name, inode in before.items()] == [True, False]
    assert pages(stale.site) == clean(stale)


def test_a_run_that_did_not_change_is_not_even_made(stale, monkeypatch):
    write_site(stale)
    (stale.warehouse / "warehouse.duckdb").touch()
    made, put = [], SiteFolder.put
    monkeypatch.setattr(SiteFolder, "put", lambda folder, name, *rest: made.append(name) or put(folder, name, *rest))
    write_site(stale)
    assert "index.html" in made and not [name for name in made if name.startswith(("runs/", "compare/"))]


def test_queries_about_runs_follow_only_tables_that_the_build_keeps_by_run():
    queries = "".join(file.read_text() for kind in ("run", "compare") for file in (REPORT_SQL / kind).rglob("*.sql"))
    followed = set(", ".join(re.findall("^-- follows from: (.*)", queries, re.M)).split(", "))
    by_run = {file.stem for file in REPORT_SQL.parent.rglob("*.sql") if "-- incremental: run_id" in file.read_text()}
    assert "int_spans" in followed and followed <= by_run


def test_pages_do_not_depend_on_how_many_are_made_at_once(change, tmp_path, monkeypatch):
    monkeypatch.setattr("queuescope.report.queries._SLICE_PAGES", 2)
    write_site(dataclasses.replace(change, site=tmp_path))
    assert pages(tmp_path) == clean(change)


def test_libraries_load_only_when_needed(stale):
    loaded = "print(*sorted({'altair', 'vl_convert', 'duckdb', 'jinja2', 'polars', 'pandas'} & set(sys.modules)))"
    assert report(stale, after=loaded).stdout.split() == ["duckdb", "jinja2"]
    assert report(stale, after=loaded).stdout.split() == []


def test_a_deleted_page_comes_back(stale):
    write_site(stale)
    run_page(stale, "a").unlink()
    assert write_site(stale).written == 1


def test_other_peoples_files_stay(stale):
    theirs = {"notes.html": "mine", "runs/0123456789ab.html": "mine too", "assets/logo.css": "and this"}
    for name, text in theirs.items():
        (stale.site / name).write_text(text)
    write_site(dataclasses.replace(stale, full=True))
    assert pages(stale.site) == clean(stale) | theirs


def test_someone_elses_index_is_not_overwritten(change, tmp_path):
    (tmp_path / "index.html").write_text("my home page")
    with pytest.raises(UserError, match=r"did not write .*index\.html"):
        write_site(dataclasses.replace(change, site=tmp_path))
    assert pages(tmp_path) == {"index.html": "my home page"}


@pytest.mark.parametrize("renames", [0, 1, 3, 6])
def test_a_killed_build_leaves_a_whole_site_and_the_next_recovers(stale, renames):
    old, new = pages(stale.site), clean(stale)
    kill = (
        f"left = iter(range({renames}))\n"
        "sys.addaudithook(lambda e, _: e == 'os.rename' and next(left, None) is None and os.kill(os.getpid(), 9))"
    )
    assert report(stale, before=kill).returncode == -signal.SIGKILL
    for name, text in pages(stale.site).items():
        assert text in (old.get(name), new.get(name))
        links = re.findall(r"(?:runs|projects|assets)/[\w-]+\.\w+", text)
        assert name not in old or all((stale.site / link).exists() for link in links)  # Nothing leads to a new one yet.
    write_site(stale)
    assert pages(stale.site) == new
    assert not (stale.site / ".queuescope-draft").exists()


def test_a_write_that_fails_leaves_the_site_as_it_was(stale):
    old = contents(stale.site)
    result = report(stale, before="resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))")
    assert result.returncode == 1 and "Cannot write the site" in result.stderr
    assert contents(stale.site) == old


def test_the_samples_never_replace_a_real_site(stale, tmp_path, monkeypatch, capsys):
    old = contents(stale.site)
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "raw/samples/pages", "raw/samples")
    shutil.copy(ROOT / "raw/samples" / SAMPLES_MARKER, "raw/samples")
    assert main(["build", "--site", str(stale.site)]) == 1
    assert "shows real data" in capsys.readouterr().err
    assert contents(stale.site) == old
