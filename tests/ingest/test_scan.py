import os

import pytest

from queuescope.sources.scan import SAMPLES_MARKER, UNREACHABLE, scan


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("text")


def found(folder, *roots, exclude=(), **options):
    return sorted(
        os.path.relpath(path, folder)
        for path in scan(dict.fromkeys(map(str, roots or [folder]), exclude), **options)[0]
    )


def test_links_are_followed_once_and_the_plain_path_wins(tmp_path):
    make(tmp_path, "raw/run/log", "elsewhere/a", "single")
    raw = tmp_path / "raw"
    links = {"a-recent": "run", "loop": ".", "copy": "run/log", "far": "../elsewhere", "far2": "../elsewhere"}
    for name, target in {**links, "one": "../single", "two": "../single"}.items():
        (raw / name).symlink_to(target)
    assert found(raw) == ["far/a", "one", "run/log"]


def test_overlapping_roots_list_a_file_once(tmp_path):
    make(tmp_path, "run/log")
    assert found(tmp_path, tmp_path / "run/log", tmp_path / "run", tmp_path, tmp_path) == ["run/log"]


def test_hidden_names_outputs_and_pipes_are_passed_over(tmp_path):
    make(tmp_path, "log", ".partial", ".git/config", "warehouse/warehouse.duckdb")
    os.mkfifo(tmp_path / "pipe")
    assert found(tmp_path, outputs=[tmp_path / "warehouse"]) == ["log"]


def test_a_hidden_file_is_read_when_it_is_named(tmp_path):
    make(tmp_path, "log", ".log")
    assert found(tmp_path, tmp_path, tmp_path / ".log") == [".log", "log"]


def test_a_dangling_link_is_listed_as_unreachable(tmp_path):
    (tmp_path / "disk").symlink_to("unmounted")
    assert scan({str(tmp_path): []})[0] == {str(tmp_path / "disk"): UNREACHABLE}


def test_samples_are_passed_over_unless_they_are_named(tmp_path):
    make(tmp_path, f"samples/{SAMPLES_MARKER}", "samples/pages/page", "mine/samples/log")
    assert found(tmp_path) == ["mine/samples/log"]
    assert found(tmp_path, tmp_path / "samples") == ["samples/pages/page"]


@pytest.mark.parametrize(
    ("glob", "left_out"),
    [
        ("*.png", {"a.png", "old/b.png"}),
        ("old", {"old/b.png", "old/1/log"}),
        ("./old/", {"old/b.png", "old/1/log"}),
        ("old/*.png", {"old/b.png"}),
        ("old/**/log", {"old/1/log"}),
        ("[0-9]", {"old/1/log"}),
        ("bold (2)", {"bold (2)"}),
        ("*pytest*", set()),
    ],
)
def test_patterns_match_names_from_the_end(tmp_path, glob, left_out):
    names = {"a.png", "old/b.png", "old/1/log", "bold (2)"}
    make(tmp_path, *names)
    assert set(found(tmp_path, exclude=[glob])) == names - left_out
