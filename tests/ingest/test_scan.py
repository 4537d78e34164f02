import os

import pytest

from queuescope.errors import UserError
from queuescope.sources.scan import SAMPLES_MARKER, UNREACHABLE, scan


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("text")


def found(folder, *roots, **options):
    return sorted(os.path.relpath(path, folder) for path in scan(roots or [folder], **options).files)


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
    assert scan([tmp_path]).files == {str(tmp_path / "disk"): UNREACHABLE}


def test_samples_count_only_while_there_is_nothing_else(tmp_path):
    make(tmp_path, f"samples/{SAMPLES_MARKER}", "samples/pages/page", ".gitkeep")
    assert found(tmp_path) == ["samples/pages/page"]
    assert scan([tmp_path]).is_samples
    make(tmp_path, "mine/samples/log")
    assert found(tmp_path) == ["mine/samples/log"]
    assert not scan([tmp_path]).is_samples
    assert scan([tmp_path / "samples/pages/page"]).is_samples


def test_a_missing_or_empty_folder_is_an_error(tmp_path):
    with pytest.raises(UserError, match="No such file or folder"):
        scan([tmp_path / "missing"])
    with pytest.raises(UserError, match="No files in"):
        scan([tmp_path])


def test_one_empty_folder_among_several_is_an_error(tmp_path):
    make(tmp_path, "mounted/log")
    (tmp_path / "unmounted").mkdir()
    with pytest.raises(UserError, match=r"No files in .*unmounted"):
        scan([tmp_path / "mounted", tmp_path / "unmounted"])
