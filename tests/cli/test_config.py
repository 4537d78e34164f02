from datetime import date
from pathlib import Path

import pytest

from queuescope.cli import parse
from queuescope.cli.config import load_settings
from queuescope.config import Settings


def settings(*arguments):
    return load_settings(parse(list(arguments)))


def test_the_file_is_optional(queuescope):
    assert settings("build") == Settings()


def test_the_command_line_wins_over_the_file(queuescope):
    text = 'raw = ["a", "/b"]\njobs = 3\nmemory = "2GB"\nanonymize = true\nsince = 2026-01-31\n[thresholds.x]\ny = 1\n'
    Path("queuescope.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    common = {"file_names_raw": True, "memory": 2 * 10**9, "since": date(2026, 1, 31), "thresholds": {"x": {"y": 1}}}
    assert settings("build") == Settings(raw=(Path("a"), Path("/b")), jobs=3, anonymize=True, **common)
    assert settings("build", "c", "--jobs", "1", "--no-anonymize") == Settings(
        raw=(Path("c"),), jobs=1, anonymize=False, **common
    )


def test_folders_are_found_from_the_file(queuescope):
    Path("lab").mkdir()
    Path("lab/q.toml").write_text('models = "sql"\nsite = "~/www"')
    assert settings("build", "--config", "lab/q.toml") == Settings(
        default_raw=Path("lab/raw"), warehouse=Path("lab/warehouse"), site=Path.home() / "www", models=Path("lab/sql")
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("raw = /data", "line 1"),
        ('wharehouse = "w"', "no setting named wharehouse"),
        ('anonymize = "false"', "true or false"),
        ("jobs = true", "a number"),
        ("jobs = -1", "above 0"),
        ("raw = []", "one or more paths"),
        ('memory = "lots"', "800MB"),
        ('since = "yesterday"', "a date"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(queuescope, text, cause):
    Path("queuescope.toml").write_text(text)
    error = queuescope("status").error
    assert "queuescope.toml" in error and cause in error
