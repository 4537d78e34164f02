"""The site and a single file draw in Firefox too. geckodriver is spoken to in plain WebDriver."""

import json
import os
import re
import shutil
import socket
import subprocess
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.conftest import ROOT
from tests.report.sites import EMPTY_CHARTS, UNDRAWN, run_id, run_page, write_run_page

WHEN_DRAWN = f"""
    const done = arguments[0];
    const timer = setInterval(() => {{
        if (document.querySelector("{UNDRAWN}")) return;
        clearInterval(timer);
        done({{ drawn: document.querySelectorAll(".plot :is(svg, canvas)").length, empty: ({EMPTY_CHARTS})() }});
    }}, 50);
"""


@pytest.fixture(scope="module")
def firefox():
    """firefox(file) gives the number of charts drawn and the names of the empty ones."""
    driver = shutil.which("geckodriver", path=os.pathsep.join([str(ROOT / ".cctools/bin"), os.environ["PATH"]]))
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (driver and program):
        pytest.skip("install Firefox and geckodriver")
    command = [driver, "--host", "127.0.0.1", "--port", "0", "--websocket-port", "0"]
    with socket.socket() as dead_end, subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        dead_end.bind(("127.0.0.1", 0))  # Firefox's proxy, so that its own calls home go nowhere.
        address = re.search(r"127\.0\.0\.1:\d+", server.stdout.readline())[0]

        def call(path, body=None, method="POST"):
            request = Request(f"http://{address}/session{path}", json.dumps(body or {}).encode(), method=method)
            request.add_header("Content-Type", "application/json")
            with build_opener(ProxyHandler({})).open(request, timeout=120) as reply:
                return json.load(reply)["value"]

        def draw(file):
            call(f"/{session}/url", {"url": file.as_uri()})
            return call(f"/{session}/execute/async", {"script": WHEN_DRAWN, "args": []})

        proxy = f"127.0.0.1:{dead_end.getsockname()[1]}"
        preferences = {"network.dns.disabled": True, "network.proxy.failover_direct": False}
        wanted = {
            "moz:firefoxOptions": {"binary": program, "args": ["-headless"], "prefs": preferences},
            "proxy": {"proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy},
            "timeouts": {"script": 90_000},
        }
        try:
            session = call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
            yield draw
            call(f"/{session}", method="DELETE")
        finally:
            server.terminate()
            server.wait()


def test_the_site_and_a_single_file_draw(detailed, firefox, visit, tmp_path):
    write_run_page(detailed, run_id(detailed, "cherry"), tmp_path / "cherry.html")
    for file in (detailed.site / "usage.html", run_page(detailed, "holly"), tmp_path / "cherry.html"):
        in_chromium = visit(file).locator("figure[data-drawn]").count()
        assert in_chromium and firefox(file) == {"drawn": in_chromium, "empty": []}
