"""Sites built from real files, and a real Chromium that is offline."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.conftest import RECORDING, ROOT
from tests.report.sites import build_site, wait_for_charts


@pytest.fixture(scope="package", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="package")
def sample(tmp_path_factory, own_cache):
    """The settings of a site of the recording, the sample pages and the sample trace. Do not change it."""
    return build_site(tmp_path_factory.mktemp("sample"), *RECORDING, ROOT / "raw/samples/pages")


@pytest.fixture(scope="package")
def detailed(tmp_path_factory, own_cache):
    """The same for runs with transactions logs, and two with only a performance log."""
    runs = (
        ROOT / "tests/data/tasks" / name
        for name in ("alder", "cherry", "filbert", "ginkgo", "holly", "ironwood", "jacaranda", "katsura")
    )
    logs = (log for name in ("cedar", "juniper") for log in ROOT.glob(f"tests/data/recording/perf/{name}*"))
    return build_site(tmp_path_factory.mktemp("detailed"), *runs, *logs)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        if not program:
            pytest.skip("install Chromium")
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """visit(file) gives the page once its charts are drawn. Any console error, dialog or request fails the test."""
    contexts, complaints = [], []

    def visit(file, fragment="", **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("console", lambda message: message.type in ("error", "warning") and complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(("file:", "blob:")) or complaints.append(request.url))
        page.goto(file.as_uri() + fragment)
        if options.get("java_script_enabled", True):
            wait_for_charts(page)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert complaints == []
