"""Names from a catalog stay text, and an anonymized site holds none of them."""

import dataclasses
import re
import shutil

import pytest

from queuescope.report import write_site
from tests.conftest import ROOT
from tests.report.sites import (
    build_site,
    contents,
    download_csv,
    failing_manager,
    run_id,
    run_page,
    write_poll,
    write_run_page,
)

MARKUP = "</script><img src=x onerror=alert(1)>"
CATEGORY = 'zebra" <!--<script>” quagga'
NAMES = ["onerror", "=1+1", "okapi", "tapir", "zebra", "quagga", "wombat", "numbat", "dingo", "gecko", "ibex", "lemur"]


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    folder = tmp_path_factory.mktemp("named")
    raw = folder / "raw"
    categories = failing_manager()["categories"]
    categories[1]["category"] = CATEGORY
    common = {"address": "192.0.2.7", "working_dir": "/home/secret/work", "categories": categories}
    write_poll(
        raw / "wombat" / "<b>numbat.json",
        failing_manager(**common, port=1, project=MARKUP, owner="@okapi", name="tapir.example.org"),
        failing_manager(**common, port=2, project="=1+1", owner=MARKUP, name="192.0.2.7"),
        failing_manager(**common, port=3, project="../../dingo", tasks_waiting="/home/secret/dingo at 192.0.2.7"),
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
    assert CATEGORY in page.locator(".finding").first.inner_text()
    assert page.locator("code", has_text="wombat/<b>numbat.json").count() == 1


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
        set(re.findall(r"(?:owner|project|host)-\w{10}", (site / "index.html").read_text())) for site in sites
    )
    assert len(ours) == 3 and ours.isdisjoint(theirs)
