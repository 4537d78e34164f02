"""Whatever happens to an archive from night to night, the warehouse ends as one clean build would."""

import gzip
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest import mock

import hypothesis
import pytest
from hypothesis import strategies as st

from queuescope.building import ingest
from queuescope.config import Settings
from queuescope.sources.units import unit_of
from queuescope.store import batches, parts

ROOT = Path(__file__).parents[2]
ACTIONS = ["arrive", "arrive in part", "rewrite", "grow", "rename", "copy", "compress", "remove"]
NIGHT = st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 999)), min_size=2, max_size=6)
NIGHTS = st.lists(NIGHT, min_size=3, max_size=3)
SNAPSHOTS = "select * exclude (path, member, line) from snapshots order by all"
RUNS = "select run_id, started_at, last_seen_at, snapshots, tasks_done, tasks_succeeded from runs order by all"


@pytest.fixture(scope="module")
def originals(logs):
    polls = sorted((ROOT / "tests/data/recording/polls").rglob("*.json"))
    transactions = sorted((ROOT / "tests/data/tasks/cherry").rglob("transactions*"))
    samples = [*(ROOT / "raw/samples/history").rglob("*.*"), *(ROOT / "raw/samples/pages").iterdir()]
    files = [*samples, *logs[1:4], *polls[3:9:2], *transactions]
    return {"/".join(file.parts[-3:]): file for file in files}


def change(raw, originals, action, choice, may_touch):
    """Apply one of the things that happen to archives."""
    files = sorted(file for file in raw.rglob("*") if file.is_file() and file.name != "anchor" and may_touch(file))
    name = sorted(originals)[choice % len(originals)]
    if action in ("arrive", "arrive in part") or not files:
        if may_touch(raw / name):
            (raw / name).parent.mkdir(parents=True, exist_ok=True)
            content = originals[name].read_bytes()
            (raw / name).write_bytes(content[: len(content) // 2] if action == "arrive in part" else content)
        return
    file = files[choice % len(files)]
    match action:
        case "rewrite":
            file.write_bytes(originals[name].read_bytes())
        case "grow":
            whole = originals.get(str(file.relative_to(raw)))
            file.write_bytes(whole.read_bytes() if whole else file.read_bytes() + b"\n")
        case "rename":
            file.rename(raw / f"renamed {choice}")
        case "copy":
            (raw / f"copy {choice}").write_bytes(file.read_bytes())
        case "compress":
            file.with_name(f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes()))
            file.unlink()
        case "remove":
            file.unlink()


def nightly_builds(settings, originals, anchor, nights, may_touch=lambda file: True):
    """Yields after each build."""
    [raw] = settings.raw
    raw.mkdir()
    shutil.copy(anchor, raw / "anchor")
    first = [("arrive in part" if choice % 3 else "arrive", choice) for choice in range(len(originals))]
    with mock.patch.object(parts, "MAX_SMALL_PARTS", 4), mock.patch.object(batches, "BATCH_FILES", 4):
        for night in [first, *nights]:
            for action, choice in night:
                change(raw, originals, action, choice, may_touch)
            yield ingest(settings)


@hypothesis.settings(max_examples=8, phases=["generate"])
@hypothesis.given(nights=NIGHTS)
def test_with_prune_it_equals_a_clean_build(nights, originals, logs, tables):
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(raw=(Path(folder, "raw"),), warehouse=Path(folder, "nightly"), prune=True)
        list(nightly_builds(settings, originals, logs[0], nights))
        ingest(replace(settings, warehouse=Path(folder, "clean")))
        assert tables(settings.warehouse) == tables(Path(folder, "clean"))


@hypothesis.settings(max_examples=8, phases=["generate"])
@hypothesis.given(nights=NIGHTS)
def test_without_it_equals_a_clean_build_of_the_last_version_of_every_file(nights, originals, logs, query):
    with tempfile.TemporaryDirectory() as folder:
        raw, seen = Path(folder, "raw"), Path(folder, "seen")
        settings = Settings(raw=(raw,), warehouse=Path(folder, "nightly"))
        last_versions = {}

        def may_touch(file):
            """A history log cannot be read again once its checkpoint is gone; another test has that case."""
            gone = [name for name in last_versions if not (raw / name).exists()]
            return not any(unit_of(str(raw / name)) == unit_of(str(file)) for name in gone if "ckpt" in name)

        for _ in nightly_builds(settings, originals, logs[0], nights, may_touch):
            now = {str(file.relative_to(raw)): file.read_bytes() for file in raw.rglob("*") if file.is_file()}
            # A file that has a new name is the same file.
            listed = {path for (path,) in query(settings, "select path from sources")}
            renamed = [
                name for name in last_versions if str(raw / name) not in listed and moved(last_versions[name], now)
            ]
            last_versions = {name: content for name, content in last_versions.items() if name not in renamed} | now
        for name, content in last_versions.items():
            (seen / name).parent.mkdir(parents=True, exist_ok=True)
            (seen / name).write_bytes(content)
        clean = Settings(raw=(seen,), warehouse=Path(folder, "clean"))
        ingest(clean)
        assert query(settings, RUNS) == query(clean, RUNS)
        assert query(settings, SNAPSHOTS) == query(clean, SNAPSHOTS)


def moved(content, files):
    packed = [gzip.decompress(each) for each in files.values() if each.startswith(b"\x1f\x8b") and each[-1:] == b"\0"]
    return content in [*files.values(), *packed]
