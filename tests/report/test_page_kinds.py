"""A new kind of page is a new template, and its queries cannot leak a name by accident."""

import dataclasses
import re
import shutil

import pytest

from queuescope.errors import UserError
from queuescope.report import write_page, write_site
from queuescope.report.pages import pages
from queuescope.resources import TEMPLATES_DIR
from queuescope.store.connect import open_warehouse
from tests.report.sites import build_site, failing_manager, run_id, write_poll

TEMPLATE = """{# page
HEADER
#}
{% extends "_page.html" %}
{% block content %}<h1>{{ crew }}</h1>{% endblock %}
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    owners = ["okapi", "../Tapir <b>", None]
    managers = (failing_manager(port=n, project=f"p{n}", owner=owner) for n, owner in enumerate(owners, 1))
    write_poll(folder / "raw/poll.json", *managers)
    return build_site(folder, folder / "raw")


@pytest.fixture
def with_page(built, tmp_path, monkeypatch):
    """with_page(header, query) gives the settings of a site whose only kind of page is `crew`."""
    templates = shutil.copytree(TEMPLATES_DIR, tmp_path / "templates", ignore=shutil.ignore_patterns("[!_]*.html"))
    for module in ("pages", "site"):
        monkeypatch.setattr(f"queuescope.report.{module}.TEMPLATES_DIR", templates)
    monkeypatch.setattr("queuescope.report.queries.REPORT_SQL", tmp_path)
    (tmp_path / "crew").mkdir()

    def add(header, query, **choices):
        (templates / "crew.html").write_text(TEMPLATE.replace("HEADER", header))
        (tmp_path / "crew/crew.sql").write_text(query)
        pages.cache_clear()
        return dataclasses.replace(built, site=tmp_path / "site", full=True, **choices)

    yield add
    pages.cache_clear()


def heading(file):
    return re.search("<h1>(.*)</h1>", file.read_text())[1]


def test_a_template_and_a_query_make_a_page_for_each_name(with_page):
    settings = with_page('key = "owner"', "select owner, tasks_done from runs")
    assert write_site(settings).pages == 2
    assert all(re.fullmatch(r"[0-9a-f]{16}\.html", file.name) for file in (settings.site / "crews").iterdir())
    assert "okapi" in heading(settings.site / pages()["crew"].address("okapi"))


def test_a_single_file_holds_only_the_chosen_keys(with_page, tmp_path):
    settings = with_page('chosen_by = "run_id"', "select run_id, project from runs")
    with open_warehouse(settings) as con:
        write_page(con, settings, tmp_path / "two.html", "crew", [run_id(settings, "p1"), run_id(settings, "p3")])
    assert sorted(re.findall(r"p\d", heading(tmp_path / "two.html"))) == ["p1", "p3"]


@pytest.mark.parametrize(
    "column", ["owner", "[owner]", "{'who': owner}", "[{'n': 1, 'who': [owner]}]", "map {1: owner}", "to_json(owner)"]
)
def test_undeclared_text_fails_the_build(with_page, column):
    settings = with_page("", f"select {column} as other_owner from runs")
    with pytest.raises(UserError, match=r"column (other_owner|who) of .*crew\.sql"):
        write_site(settings)
    assert not list(settings.site.glob("*.html"))


def test_declared_text_is_masked_at_any_depth(with_page):
    query = """-- masked: other_owner as owner, who as owner
        select owner, owner as other_owner, [{'n': 1, 'who': [owner]}] as nested from runs where owner = 'okapi'"""
    settings = with_page("", query, anonymize=True)
    write_site(settings)
    shown = heading(settings.site / "crew.html")
    assert "okapi" not in shown and shown.count(re.search(r"owner-\w{10}", shown)[0]) == 3
