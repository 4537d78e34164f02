"""The commands, queries and settings in the manual work. `<!-- not run -->` before a block exempts it."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from queuescope.cli import COMMANDS, main, parse
from queuescope.cli.config import load_settings
from queuescope.errors import ExitCode
from queuescope.models.thresholds import load_thresholds
from tests.conftest import ROOT

PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(
    r"^(?P<exempt><!-- not run -->\n+)?```(?P<language>\w*)\n(?P<text>.*?)^```", re.MULTILINE | re.DOTALL
)


def blocks(*languages):
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            if block["language"] in languages and not block["exempt"]:
                line = text.count("\n", 0, block.start()) + 1
                yield pytest.param(block["text"], id=f"{page.name}:{line}")


def commands(script):
    for line in script.replace("\\\n", " ").splitlines():
        if command := re.match(r"(?:\$ )?(?:\.venv/bin/)?queuescope (.*)", line):
            words = shlex.split(command[1], comments=True)
            yield words[: next((n for n, word in enumerate(words) if word in ("|", ">", "&&", "||")), None)]


def can_run(arguments):
    """A command is only parsed if it needs a server, a keyboard, or something that only the reader has."""
    args = vars(parse(arguments))
    inputs = [
        *(args.get("raw") or []),
        *args.get("targets", ()),
        *(args.get(name) for name in ("target", "trace", "file", "models", "config")),
    ]
    needs_more = any(args.get(name) for name in ("scheduler", "run_id", "max_age"))
    needs_more |= any(re.match(r"(--[a-z-]+=)?([/~$]|\.\.)", word) for word in arguments)  # Outside the clone.
    is_missing = any(name and not Path(name).exists() for name in inputs)
    return arguments[0] not in ("fetch", "nightly") and arguments != ["sql"] and not needs_more and not is_missing


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    for name in ("raw/samples", "tests/data", "sql"):
        shutil.copytree(ROOT / name, folder / name)
    return folder


@pytest.fixture
def in_clone(clone, monkeypatch):
    monkeypatch.chdir(clone)
    # An example may have built other files, and the samples never replace those.
    if main(["ingest"]) != 0:
        shutil.rmtree("warehouse")
        assert main(["ingest"]) == 0


@pytest.mark.parametrize("query", list(blocks("sql")))
def test_queries(query, in_clone):
    Path("query.sql").write_text(query, encoding="utf-8")
    assert main(["sql", "--file", "query.sql"]) == 0


@pytest.mark.parametrize("script", list(blocks("sh", "bash", "console")))
def test_commands(script, in_clone):
    for arguments in commands(script):
        if not {"--help", "--version"} & set(arguments) and can_run(arguments):
            assert main(arguments) == 0, arguments
    for target in re.findall(r"^(?:\$ )?make (\w+)", script, re.MULTILINE):
        assert f"\n{target}:" in (ROOT / "Makefile").read_text()


@pytest.mark.parametrize("text", list(blocks("toml")))
def test_settings(text, tmp_path):
    (tmp_path / "queuescope.toml").write_text(text, encoding="utf-8")
    load_thresholds(load_settings(parse(["build", "--config", str(tmp_path / "queuescope.toml")])).thresholds)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_option_and_exit_code_is_documented(capsys):
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for command in COMMANDS:
        with pytest.raises(SystemExit):
            parse([command, "--help"])
    assert {option for option in re.findall(r"--[a-z-]+", capsys.readouterr().out) if option not in manual} == set()
    assert all(f"| {code.value} |" in (ROOT / "docs/commands.md").read_text() for code in ExitCode)
