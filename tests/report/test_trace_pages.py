import pytest

from tests.report.sites import build_site, contents, download_csv
from tests.traces.helpers import SAMPLE, job, task, write

HOSTILE = "</script><img src=x onerror=alert(1)>"


def only_page(settings):
    [file] = (settings.site / "traces").iterdir()
    return file


def test_the_sample_leads_the_overview_and_its_page_shows_the_replay(tmp_path, visit):
    settings = build_site(tmp_path, SAMPLE)
    assert "it takes 40 s" in visit(settings.site / "index.html").locator(".lead").inner_text()
    page = visit(only_page(settings))
    text = page.locator("main").inner_text()
    assert "At its peak it asks for 142 GB, 30 vcores and 30 containers at once" in text
    assert "The size of a node is assumed" in text
    assert "skipped" not in text
    assert [row["frequency"] for row in download_csv(page, "[data-chart=container_sizes]")] == ["20", "10"]
    steps = download_csv(page, "[data-chart=replay_memory]")
    assert {(step["memory_used_mb"], step["memory_stranded_mb"]) for step in steps} == {
        ("8000", "2240"),
        ("6500", "3740"),
        ("8000", "0"),
    }
    demand = download_csv(page, "[data-chart=demand_by_job]")
    assert [(row["job_id"], row["memory_mb"]) for row in demand] == [
        ("job_2", "65000"),
        ("job_1", "40000"),
        ("job_3", "40000"),
    ]


def test_thinning_keeps_a_short_peak(tmp_path, visit):
    steady = (job(f"j{number}", task(3), start=2000 * number) for number in range(2000))
    spike = job("spike", {"c.dur": 1, "c.nr": 500}, start=1_001_500)
    page = visit(only_page(build_site(tmp_path, write(tmp_path / "trace", *steady, spike))))
    demand = download_csv(page, "[data-chart=demand_by_queue]")
    assert len(demand) <= 200
    assert max(float(row["memory_mb"]) for row in demand) == 501 * 1024
    replay = download_csv(page, "[data-chart=replay_containers]")
    assert max(int(row["peak_containers_waiting"]) for row in replay) == 491


@pytest.mark.parametrize("memory", [1024, 99999], ids=["replayed", "fits no node"])
def test_names_stay_text_and_can_be_hidden(tmp_path, visit, memory):
    def timed(seconds):
        return {"container.start.ms": 0, "container.end.ms": 1000 * seconds, "c.mem": memory, "c.host": "/r/wombat"}

    jobs = (
        job(HOSTILE, timed(1), timed(1), timed(9), queue="=1+1", user="wombat"),
        job("wombat", task(), queue="wombat"),
        job("wombat the broken"),
    )
    trace = write(tmp_path / "wombat.json", *jobs)
    page = visit(only_page(build_site(tmp_path, trace)))
    assert HOSTILE in page.locator("main").inner_text()
    assert "1 broken job was skipped" in page.locator(".lead").inner_text()
    assert "Line 3: job wombat the broken skipped" in page.locator("main").inner_text()
    assert page.locator("img").count() == 0
    assert "'=1+1" in {row["queue"] for row in download_csv(page, "[data-chart=demand_by_queue]")}

    site = build_site(tmp_path, trace, anonymize=True).site
    pages = "".join(text for name, text in contents(site).items() if name.endswith(".html"))
    assert not any(name in pages for name in ("wombat", "onerror", "=1+1", str(tmp_path)))


def test_a_trace_with_nothing_to_replay(tmp_path, visit):
    trace = write(tmp_path / "trace", {"jobID": "j", "submitTime": -1, "mapTasks": []})
    assert "nothing to replay" in visit(only_page(build_site(tmp_path, trace))).locator(".lead").inner_text()
