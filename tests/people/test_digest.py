"""`queuescope digest`, and the nightly build that prints it."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import queuescope
from queuescope.answers.letter import Item, render
from queuescope.building import ingest
from queuescope.cli import main
from queuescope.config import NamedPath, Settings
from queuescope.resources import SQL_DIR
from queuescope.text import plain
from tests.conftest import ROOT
from tests.findings.scripted import save
from tests.people import lab

FORMATS = ["text", "markdown", "json"]
MARKDOWN = MarkdownIt("commonmark").enable(["strikethrough", "table"])


def of_kind(kind, text):
    return [row for row in json.loads(text) if row["kind"] == kind]


def test_the_digest_and_the_example_query_name_the_same_people(digest, rows):
    query = (SQL_DIR / "examples/five_users_to_contact.sql").read_text()
    assert [row[0] for row in rows(query)] == lab.TODAY
    assert [row["owner"] for row in of_kind("contact", digest("--format", "json"))] == lab.TODAY
    today, earlier = digest().split("What changed")[0].split("only before that")
    assert re.findall(r"^- (\S+?):? ", today, re.M) == ["zelda", "*eve*", "yuri"]
    assert re.findall(r"^- (\w+):", earlier, re.M) == ["xavier"]
    assert "12 h lost" in today and "What to change:" in today


@pytest.mark.parametrize(
    ("since", "people"),
    [("1h", ["zelda"]), ("1d", lab.TODAY), ("2w", [*lab.TODAY, "xavier", "wanda"]), ("999999999w", None)],
)
def test_since_counts_back_from_the_archives_end(digest, since, people):
    found = json.loads(digest("--since", since, "--format", "json"))
    named = {row["owner"] for row in found if row["kind"].endswith("contact")}
    assert named == set(people or [*lab.TODAY, "xavier", "wanda"])


def test_it_tells_what_changed_and_what_is_missing(digest):
    text = digest()
    assert "- Runs: 10, after 7 in the 7 days before" in text
    assert "- wanda: Tasks are failing" in text.split("Cleared up:")[1]
    assert "- ursula: 1 run" in text.split("New owners:")[1]
    # From the hour after Ursula's run to the hour in which Zelda's began.
    assert "- No records: 2025-01-09 01:00 to 2025-01-09 23:00 (22 h)." in text.split("Gaps in the data")[1]


@pytest.mark.parametrize("format", FORMATS)
def test_an_owners_message_has_their_runs_the_cause_and_the_change_and_nobody_else(digest, rows, format):
    text = digest("--owner", "Zelda", "--format", format)
    assert "quasar 2025-01-10" in text and "quasar 2025-01-09" in text and "Tasks are failing" in text
    [(advice,)] = rows("select advice from owners_to_contact where owner = 'zelda'")
    assert " ".join(advice.split()[:3]) in text
    assert [name for name in lab.OWNERS + lab.PROJECTS if name in text] == ["zelda", "quasar"]


def test_owners_with_nothing_to_change(digest, settings, capfd):
    assert "nothing that needs a change" in " ".join(digest("--owner", "wanda").split())
    assert "no run of yours" in digest("--owner", "victor")
    assert main(["digest", "--warehouse", str(settings.warehouse), "--owner", "nobody"]) == 1
    assert "no owner named 'nobody'" in capfd.readouterr().err


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("owner", [[], ["--owner", "zelda"]])
def test_anonymize_leaves_no_name(digest, rows, format, owner):
    text = digest("--anonymize", "--since", "20w", "--format", format, *owner)
    ids = [run_id for (run_id,) in rows("select run_id from runs")]
    assert [name for name in [*lab.OWNERS, *lab.PROJECTS, "eve*", *ids] if name in text] == []
    assert "owner-" in text and "Tasks are failing" in text


def test_advice_about_a_host_gives_its_address_unless_anonymized(tmp_path):
    elder = ROOT / "tests/data/tasks/elder"
    settings = Settings(raw=(elder,), warehouse=tmp_path, named_paths=(NamedPath(elder, owner="ursula"),))
    ingest(settings)
    with queuescope.open(tmp_path) as warehouse:
        assert "127.0.1.5" in str(warehouse.digest(owner="ursula"))
        assert "127.0.1" not in warehouse.digest(owner="ursula", anonymize=True).to_json()


def test_a_pseudonym_finds_its_owner(digest):
    pseudonym = of_kind("contact", digest("--anonymize", "--format", "json"))[0]["owner"]
    assert digest("--anonymize", "--owner", pseudonym) == digest("--anonymize", "--owner", "zelda")


@pytest.mark.parametrize("owner", [[], ["--owner", lab.HOSTILE]])
def test_a_name_stays_text(digest, owner):
    assert "\x1b" not in (text := digest(*owner)) and "\n# " not in text
    html = MARKDOWN.render(digest("--format", "markdown", *owner))
    assert set(re.findall(r"<(\w+)", html)) <= {"h3", "p", "ul", "li", "strong", "br", "code"}
    assert "*eve* &lt;b&gt;[x](http://e.example) `id` @all" in html


@given(st.text("ab_*`[]()<>!\\&#;~|:/ \n1.-", min_size=1))
def test_any_text_reads_the_same_once_markdown_is_rendered(name):
    tokens = MARKDOWN.parse(render([Item("subject", f"in {name} today")], markdown=True))
    [line] = [token for token in tokens if token.type == "inline"]
    assert {piece.type for piece in line.children} == {"text", "strong_open", "strong_close"}
    assert "".join(piece.content for piece in line.children) == f"subject: in {plain(name)} today"


def test_nightly_speaks_only_when_something_new_needs_attention(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("queuescope.toml").write_text('raw = "raw"\ndigest = true')

    def night(name=None, *run, **choices):
        if name:
            Path("raw", name).mkdir(parents=True)
            save(Path("raw", name), [lab.run(name, *run, **choices)])
        assert main(["nightly"]) == 0
        printed = capfd.readouterr()
        assert printed.err == ""
        return printed.out.split("Whom to contact")[0]

    assert night("ursula", "eclipse", 0.03) == ""
    assert "- zelda: Tasks are failing" in night("zelda", "quasar", 0.02, lab.FAILING)
    assert night() == ""
    mail = night("wanda", "galaxy", -0.25)
    assert "No records" in mail and "zelda" not in mail
