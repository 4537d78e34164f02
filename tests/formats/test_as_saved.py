"""Tables and text as people save them give the same result as the clean file."""

import re

import pytest

from tests.formats.writers import LEGACY, PAGES, read, skipped, values

PAGE = (PAGES / "forcebalance.txt").read_text()
OTHER = (PAGES / "dihedral.txt").read_text()
TEXT = (LEGACY / "query.text").read_text()


def restyled(template, key=str):
    rows = re.findall(r"(?m)^\| (\w+) \| (.*) \|$", PAGE)
    return "\n".join(template.format(key(name), value) for name, value in rows)


def backwards(text):
    return "\n".join(reversed(text.splitlines()))


SAVED_TABLES = {
    "crlf": PAGE.replace("\n", "\r\n"),
    "bom": "\ufeff" + PAGE,
    "utf-16": PAGE.encode("utf-16"),
    "blank rows": PAGE.replace("\n", "\n\n"),
    "empty rows": PAGE.replace("\n", "\n|  |  |\n", 5),
    "page text": f"Catalog\nHome | About\nreturn to catalog view\n{PAGE}\n\n| Terms | Privacy |\nSaved in 2019.\n",
    "header": f"| Field | Value |\n|:---|---:|\n{PAGE}",
    "lower-case header": f"# A run\n\nSaved by me.\n\n| item | setting |\n| --- | --- |\n{PAGE}",
    "header with no ruler": f"| name | value |\n{PAGE}",
    "empty header": f"|  |  |\n| --- | --- |\n{PAGE}",
    "first field as header": PAGE.replace("\n", "\n|---|---|\n", 1),
    "fence": f"```text\n{PAGE}\n```\n",
    "padded": restyled("|  {:<32}|  {:>20}  |  "),
    "tight": restyled("|{}|{}|"),
    "indented": restyled("    | {} | {} |"),
    "quoted in mail": restyled("> | {} | {} |"),
    "no outer pipes": "key | value\n--- | ---\n" + restyled("{} | {}"),
    "no closing pipes": restyled("| {} | {}"),
    "tabs": "Catalog server\n\nKey\tValue\n" + restyled("{} \t{}"),
    "through a spreadsheet": re.sub(r"\[.*", r'"\g<0>"', restyled("{}\t{}").replace('"', '""')),
    "commas": "Key,Value\n" + re.sub(r"\[.*", r'"\g<0>"', restyled("{},{}").replace('"', '""')),
    "semicolons": "My run;;\n;;\n" + restyled("{};{};"),
    "every cell quoted": re.sub(r"(?m)^(.*)\t(.*)", r'"\1"\t"\2"', restyled("{}\t{}").replace('"', '""')),
    "a column of notes": restyled("| {} | {} | |").replace("wq_master | |", "wq_master | checked |"),
    "empty columns": restyled("| {} | | {} | |"),
    "keys as words": restyled("| {} | {} |", lambda key: key.replace("tasks_", "Tasks ")),
    "no-break spaces": restyled("|\u00a0{}\u00a0|\u00a0{}\u00a0|"),
    "bold keys": restyled("| **{}** | {} |"),
    "escaped underscores": PAGE.replace("_", "\\_"),
    "upper case": restyled("| {} | {} |", str.upper),
    "capitalised": restyled("| {} | {} |", str.capitalize),
    "backwards": backwards(PAGE),
}
SAVED_TEXTS = {
    "blank rows": TEXT.replace("\n", "\n\n"),
    "no blank rows": TEXT.replace("\n\n", "\n"),
    "page text": f"Project status today\n$ curl the/catalog\n{TEXT}Saved on Monday\n",
    "fence": f"```\n{TEXT}```\n",
    "padded": re.sub(r"(?m)^(\w+) (.*)", r"  \1      \2  ", TEXT),
    "no-break spaces": TEXT.replace("\n", "\u00a0\n"),
    "upper case": re.sub(r"(?m)^(?!url)\w+", lambda key: key[0].upper(), TEXT),
}


@pytest.mark.parametrize("form", SAVED_TABLES)
def test_saved_table(form):
    tables = read(SAVED_TABLES[form])
    [row] = values(tables)
    assert skipped(tables) == []
    assert (row["project"], row["tasks_done"], row["tasks_failed"]) == ("forcebalance", 475, 463)
    assert [row] == values(read(PAGE))


def test_neighbours_in_a_batch_change_nothing():
    assert values(read(*SAVED_TABLES.values())) == values(read(PAGE)) * len(SAVED_TABLES)


@pytest.mark.parametrize("form", SAVED_TEXTS)
def test_saved_text(form):
    tables, clean = read(SAVED_TEXTS[form]), read(TEXT)
    assert skipped(tables) == []
    assert (values(tables), values(tables, "services")) == (values(clean), values(clean, "services"))


@pytest.mark.parametrize("between", ["", "\n", "\n\n", "\n\nNext run:\n| Key | Value |\n|---|---|\n"])
@pytest.mark.parametrize("order", [str, backwards])
def test_several_records_in_one_file(between, order):
    pages = [order(page) for page in (PAGE, OTHER, PAGE)]
    assert values(read(between.join(pages))) == values(read(*pages))


def test_a_full_record_straight_after_a_lean_one_keeps_its_fields():
    lean = "| port | 1 |\n| lastheardfrom | 1549496700 |\n| project | p |\n| type | wq_master |\n"
    assert values(read(lean + PAGE)) == values(read(lean, PAGE))


def test_a_page_that_is_cut_short_lends_nothing_to_the_next():
    tables = read("\n".join(PAGE.splitlines()[:40]) + "\n\n" + PAGE.replace("| 475 |", "| 476 |"))
    assert [row["tasks_done"] for row in values(tables)] == [476]
    assert [line for line, _ in skipped(tables)] == [1]


@pytest.mark.parametrize(
    ("cell", "project"), [("a|b", "a|b"), ("a | b", "a | b"), ("a\\|b", "a|b"), ("a || b", "a || b")]
)
def test_pipe_inside_a_value(cell, project):
    assert values(read(PAGE.replace("| forcebalance |", f"| {cell} |")))[0]["project"] == project


def test_a_foremans_repeated_fields_start_no_record():
    foreman = f"| type | wq_master |\n| disk_total | 7 |\n{PAGE.removesuffix('| type | wq_master |')}"
    assert [row["disk_total"] for row in values(read(foreman + "\n" + foreman))] == [7, 7]


def test_a_row_cut_short_is_not_taken_for_a_smaller_number():
    text = backwards(PAGE)
    text = text[: text.index("| tasks_done | 475 |") + len("| tasks_done | 47")]
    tables = read(text)
    assert values(tables)[0].get("tasks_done") != 47
    assert skipped(tables) == [(text.count("\n") + 1, "table row has no closing |, so it is cut short or wrapped")]


def test_thousands_of_categories_may_come_first():
    many = PAGE.replace("| categories | [", "| categories | [" + '{"category":"c","tasks_done":1},' * 5000)
    assert len(values(read(many))[0]["categories"]) > 5000
