"""Names from a catalog stay text, and an anonymized site holds none of them."""

import dataclasses
import hashlib
import json
import re
import shutil

import pytest

from queuescope.config import Settings
from queuescope.report import privacy, write_site
from queuescope.report.secrets import secret
from queuescope.store.connect import open_warehouse
from tests.conftest import ROOT
from tests.report.sites import (
    build_site,
    contents,
    download_csv,
    failing_manager,
    report,
    run_id,
    run_page,
    write_poll,
    write_run_page,
)

MARKUP = "</script><img src=x onerror=alert(1)>"
CATEGORY = 'zebra" <!--<script>” quagga'
NAMES = [
    "onerror=alert",
    "=1+1",
    "okapi",
    "tapir",
    "zebra",
    "quagga",
    "wombat",
    "numbat",
    "dingo",
    "gecko",
    "ibex",
    "lemur",
]
NAMES += ["marmot", "vicuna"]


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    folder = tmp_path_factory.mktemp("named")
    raw = folder / "raw"
    categories = failing_manager()["categories"]
    categories[1]["category"] = CATEGORY
    common = {"address": "192.0.2.7", "working_dir": "/home/secret/work", "categories": categories}
    write_poll(
        raw / "wombat" / "<b>numbat_192.0.2.7_.json",
        failing_manager(**common, port=1, project=MARKUP, owner="@okapi", name="tapir.example.org"),
        failing_manager(**common, port=2, project="=1+1", version="vicuna", owner=MARKUP, name="192.0.2.7"),
        failing_manager(
            **common,
            port=3,
            project="../../dingo",
            version="7.16.4 by marmot",
            tasks_waiting="/home/secret/dingo at 192.0.2.7",
        ),
    )
    tasks = '[{"container.start.ms": 0, "container.end.ms": 900, "container.type": "map"}]'
    job = f'"job.start.ms": 0, "job.id": "gecko", "job.user": "ibex", "job.queue.name": "lemur", "job.tasks": {tasks}'
    (raw / "wombat" / "trace.json").write_text(f'{{"am.type": "mapreduce", {job}}}')
    return build_site(folder, raw)


def test_markup_and_formulas_stay_text(named, visit):
    for name in ("index", "usage", "runs"):
        page = visit(named.site / f"{name}.html")
        assert MARKUP in page.locator("main").inner_text()
        assert page.locator("img").count() == 0
    exported = download_csv(page, ".controls")
    assert {row["project"] for row in exported} == {MARKUP, "'=1+1", "../../dingo"}
    assert "'@okapi" in {row["owner"] for row in exported}

    page = visit(run_page(named, MARKUP))
    assert page.locator("h1").inner_text() == MARKUP
    assert "<!--<script>" in page.locator(".finding").first.inner_text()
    assert CATEGORY in page.locator("td").all_text_contents()
    assert page.locator("code", has_text="wombat/<b>numbat_[address]_.json").count() == 1


def test_markup_stays_text_in_a_tooltip(named, visit):
    page = visit(named.site / "usage.html")
    shown = set()
    for bar in page.locator("[data-chart=projects] .role-mark path").all():
        bar.hover(force=True)
        shown.add(page.locator("#vg-tooltip-element td.value").first.inner_text())
    assert MARKUP in shown
    assert page.locator("img").count() == 0


def test_no_address_or_absolute_path_is_published(named):
    for name, text in contents(named.site).items():
        assert re.fullmatch(r"(\w+/)?[\w.-]+", name)
        for private in ("192.0.2.7", "/home/secret", str(named.warehouse.parent)):
            assert private not in text, name


def test_logs_named_after_addresses_show_none_and_keep_their_pages_apart(tmp_path):
    (tmp_path / "raw").mkdir()
    for number, name in enumerate(("aspen", "elm")):
        shutil.copy(ROOT / f"tests/data/recording/perf/{name}.wqlog", tmp_path / f"raw/at_192.0.2.{number}.wqlog")
    site = build_site(tmp_path, tmp_path / "raw").site
    assert [name for name, text in contents(site).items() if "192.0.2" in text] == []
    assert len(list(site.glob("projects/*"))) == 2


def test_anonymizing_leaves_no_name_and_no_earlier_page(named, tmp_path):
    settings = dataclasses.replace(named, site=shutil.copytree(named.site, tmp_path / "site"), anonymize=True)
    real_id = run_id(named, "=1+1")
    write_site(settings)
    write_run_page(settings, real_id, tmp_path / "mail.html")
    key = (named.warehouse / "anonymize.key").read_text()
    [vega] = (file.read_text() for file in settings.site.glob("assets/vega-*"))
    for name, text in contents(tmp_path).items():
        assert [word for word in [*NAMES, real_id, key] if word in name + text.replace(vega, "")] == [], name
    assert len(list(settings.site.glob("runs/*"))) == 3
    assert write_site(dataclasses.replace(settings, full=True)).removed == 0  # The pseudonyms last.


def test_pseudonyms_cannot_be_recomputed_elsewhere(tmp_path):
    page = ROOT / "raw/samples/pages/dihedral.txt"
    sites = [build_site(tmp_path / name, page, anonymize=True).site for name in ("ours", "theirs")]
    ours, theirs = (
        set(re.findall(r"(?:owner|project|host)-\w{10}", next(site.glob("runs/*")).read_text())) for site in sites
    )
    assert len(ours) == 3 and ours.isdisjoint(theirs)


def test_pseudonyms_and_addresses_are_those_of_earlier_releases(named, tmp_path):
    settings = dataclasses.replace(named, site=tmp_path, anonymize=True)
    write_site(settings)

    def keyed(kind, name):
        inner = hashlib.sha256(f"{kind}:{name}".encode()).hexdigest()
        return hashlib.sha256((secret(settings) + inner).encode()).hexdigest()

    page = (tmp_path / "runs" / f"{keyed('id', run_id(named, MARKUP))[:12]}.html").read_text()
    for kind, name in {"owner": "@okapi", "project": MARKUP, "host": "tapir.example.org", "category": CATEGORY}.items():
        assert f"{kind}-{keyed(kind, name)[:10]}" in page


@pytest.mark.parametrize("release", ["this", "0.1"])
def test_a_site_stays_anonymous_until_told_otherwise(named, tmp_path, capsys, release):
    settings = dataclasses.replace(named, site=tmp_path)
    report(settings, "--anonymize")
    if release == "0.1":
        manifest = tmp_path / ".queuescope-site.json"
        manifest.write_text(json.dumps({"fingerprint": "", "files": json.loads(manifest.read_text())["files"]}))
    capsys.readouterr()
    report(settings)
    report(settings, "--run", "=1+1", "--output", tmp_path / "one.html")
    assert capsys.readouterr().err.count("(anonymized") == 2
    assert not any("okapi" in text or "=1+1" in text for text in contents(tmp_path).values())
    report(settings, "--no-anonymize")
    assert "with real names" in capsys.readouterr().err
    assert "okapi" in (tmp_path / "runs.html").read_text()


def test_a_users_models_and_rules_and_unknown_owners_give_nothing_away(tmp_path):
    write_poll(tmp_path / "raw/poll.json", failing_manager(owner=None, project="okapi", tasks_failed=0))
    (tmp_path / "models/rules").mkdir(parents=True)
    (tmp_path / "models/tapir.sql").write_text("-- For wombat.\nselect run_id, 1 as numbat  -- Dingo's.\nfrom runs")
    (tmp_path / "models/rules/gecko.sql").write_text(
        "-- Ask ibex.\nselect run_id, 'critical' as severity, 1e9 as hours_lost,"
        " 'See ' || project || '. Soon.' as evidence, 'Tell lemur.' as advice from run_totals"
    )
    settings = build_site(tmp_path, tmp_path / "raw", models=tmp_path / "models")
    assert "See okapi" in run_page(settings, "okapi").read_text()
    assert "numbat" in (settings.site / "dictionary.html").read_text()
    write_site(dataclasses.replace(settings, anonymize=True))
    for name, text in contents(settings.site).items():
        assert "vega" in name or not re.search("|".join([*NAMES[2:], r"owner-\w{10}"]), text, re.I), name


def test_hosts_categories_files_and_labels_are_masked_in_prose_as_in_tables(detailed, tmp_path):
    settings = dataclasses.replace(detailed, site=tmp_path, anonymize=True)
    write_site(settings)
    with open_warehouse(settings) as con:
        names = "select file from transfers union select source from transfers union select label from runs"
        private = [name for (name,) in con.execute(names).fetchall() if name and len(name) > 4]
        mask = privacy.Mask(con, secret(settings))
        query = "select evidence, hosts[1] as host_label, category from findings"
        rows = mask.query(f"{query} where rule in ('slow_host', 'tasks_failing')").fetchall()
    assert {host is None for _, host, _ in rows} == {True, False}
    assert all((host or category or "") in evidence for evidence, host, category in rows)
    for name, text in contents(tmp_path).items():
        if not name.startswith(("assets", "dictionary")):
            assert not re.search(r"host-\d{1,2}\b|\bfit\b[”\"<]", text), name
            assert [word for word in private if word in text] == [], name


def test_a_warehouse_that_cannot_hold_a_key_gets_the_users(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    settings = Settings(warehouse=tmp_path / "gone", anonymize=True)
    assert secret(settings) == secret(settings) == (tmp_path / "queuescope/anonymize.key").read_text()
