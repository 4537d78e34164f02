import gzip
import os
import re
import shutil
import subprocess
from pathlib import Path

import duckdb
import pytest

from queuescope.cli import main
from tests.conftest import ROOT
from tests.waiting import eventually

SNAPSHOTS = """
    select * exclude (path, member, line, format, lastheardfrom) from snapshots
    where observed_at < '{}' order by run_id, observed_at
"""


def history_files():
    return sorted(file.name for file in Path("raw").glob("*/history/*/*"))


def fetched_log(day):
    return gzip.decompress(next(Path("raw").rglob(f"{day}.log.gz")).read_bytes())


def events(log):
    """Each line's kind and key or time. The server prints the values anew."""
    return [line.split()[:2] for line in log.splitlines()]


@pytest.fixture
def three_days(make_archive):
    return make_archive("history", 3, 11, managers=2) / "raw"


def test_a_real_manager_is_found_with_its_own_task_count(fetch, catalog_server, cctools, tmp_path):
    address = catalog_server(tmp_path / "history")
    options = {"env": os.environ | {"CATALOG_HOST": address}, "stdout": subprocess.PIPE, "text": True}
    manager = subprocess.Popen([cctools / "python", ROOT / "tests/fetch/manager.py", "7"], **options)
    port = next(line.split()[1] for line in manager.stdout if line.startswith("port "))
    worker = subprocess.Popen([cctools / "work_queue_worker", "-s", tmp_path, "127.0.0.1", port], **options)
    try:
        tasks_done = int(re.search(r"^done (\d+)", manager.communicate(timeout=120)[0], re.MULTILINE)[1])
    finally:
        manager.kill()
        worker.terminate()
        worker.communicate()

    def last_update_is_fetched():
        assert fetch(f"http://{address}") == 0
        return b'"tasks_done":7' in gzip.decompress(max(Path("raw").rglob("*.json.gz")).read_bytes())

    eventually(last_update_is_fetched)
    assert main(["nightly", "--catalog", address, "--strict"]) == 0
    with duckdb.connect("warehouse/warehouse.duckdb", read_only=True) as con:
        assert con.sql("select project, port, tasks_done from runs").fetchall() == [
            ("fetch-test", int(port), tasks_done)
        ]
    assert main(["status", "--max-age", "36h"]) == 0


def test_backfill_equals_reading_the_days_directly(fetch, catalog_server, three_days, build, capfd):
    address = catalog_server(shutil.copytree(three_days, "server"))
    assert fetch(address, "--since", "2024-12-18", "--until", "2024-12-23") == 0

    said = capfd.readouterr().err
    assert "no history for 2024-12-18 to 2024-12-19" in said
    assert "Saved the history of 2024-12-20 to 2024-12-21" in said
    assert "2024-12-22 is not yet whole" in said
    assert "no history for 2024-12-23" in said
    fetched, direct = build("raw"), build(three_days)
    expected = direct.sql(SNAPSHOTS.format("2024-12-22")).fetchall()
    assert len(expected) > 5_000
    assert fetched.sql(SNAPSHOTS.format("2024-12-22")).fetchall() == expected
    assert fetched.sql("from problems").fetchall() == []


def test_a_day_that_is_not_whole_is_fetched_again(fetch, catalog_server, three_days):
    server = Path(shutil.copytree(three_days, "server", ignore=shutil.ignore_patterns("356.*")))
    command = catalog_server(server), "--since", "2024-12-20", "--until", "2024-12-21"
    assert fetch(*command) == 0
    first_day = next(Path("raw").rglob("2024-12-20.log.gz"))
    partial = next(Path("raw").rglob("2024-12-21.partial.log.gz"))
    saved_at, held = first_day.stat().st_mtime_ns, partial.read_bytes()

    os.truncate(server / "2024/355.log", 100_000)
    assert fetch(*command) == 0
    assert partial.read_bytes() == held

    shutil.copytree(three_days, server, dirs_exist_ok=True)
    assert fetch(*command) == 0
    assert history_files() == ["2024-12-20.ckpt.gz", "2024-12-20.log.gz", "2024-12-21.ckpt.gz", "2024-12-21.log.gz"]
    assert first_day.stat().st_mtime_ns == saved_at
    assert events(fetched_log("2024-12-21")) == events((three_days / "2024/355.log").read_bytes())


# West of Greenwich, a server starts its reply with the day before and no clock.
@pytest.mark.parametrize(("zone", "missing"), [("EST5", "nothing"), ("JST-9", "nothing"), ("UTC", "355.ckpt")])
def test_a_day_is_whole_in_any_zone_and_without_its_checkpoint(fetch, catalog_server, three_days, zone, missing):
    address = catalog_server(shutil.copytree(three_days, "server", ignore=shutil.ignore_patterns(missing)), zone)
    assert fetch(address, "--since", "2024-12-21", "--until", "2024-12-21") == 0
    assert events(fetched_log("2024-12-21")) == events((three_days / "2024/355.log").read_bytes())


def test_a_servers_first_day_is_not_called_empty(fetch, catalog_server, three_days, capfd):
    address = catalog_server(shutil.copytree(three_days, "server", ignore=shutil.ignore_patterns("354.ckpt")))
    assert fetch(address, "--since", "2024-12-20", "--until", "2024-12-20") == 0
    assert "has records of 2024-12-20" in capfd.readouterr().err


def test_a_missing_day_between_two_others(fetch, catalog_server, three_days, capfd):
    address = catalog_server(shutil.copytree(three_days, "server", ignore=shutil.ignore_patterns("355.*")))
    assert fetch(address, "--since", "2024-12-20", "--until", "2024-12-21") == 0
    assert "no history for 2024-12-21." in capfd.readouterr().err
    assert history_files() == ["2024-12-20.ckpt.gz", "2024-12-20.log.gz"]
