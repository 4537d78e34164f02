"""A run's figures and findings, short enough to paste into a ticket."""

import re
from collections.abc import Iterator

from queuescope.answers.finding import Chosen
from queuescope.answers.layout import Answer, Block, Labelled, Paragraph, Row, Table, from_json
from queuescope.resources import SQL_DIR
from queuescope.text import counted

# All that the query reads, so that a file is built no further.
TABLES = ("runs", "findings", "what_if", "run_scaling", "run_comparisons", "run_core_time", "hosts", "readable_bytes")

_MOST_IN_FULL = 3
_MOST_LISTED = 20  # A dump of a whole catalog holds hundreds.
_HOST = re.compile("‹([^›]*)›")  # How findings name a host: by its label, since the site shows no address.


class Explanation(Answer):
    """The figures and findings of some runs, worst first."""


def explain(chosen: Chosen, *, in_full: bool = False) -> Explanation:
    """Many runs get a line each, and only the latest and the worst are told in full, unless all are asked for."""
    query = (SQL_DIR / "report" / "explain.sql").read_text(encoding="utf-8")
    runs = [from_json(run) for (run,) in chosen.con.execute(query, {"ids": chosen.run_ids}).fetchall()]
    for run in runs:
        name_hosts(run, run["findings"])
    if in_full or len(runs) <= _MOST_IN_FULL:
        blocks = [block for run in runs for block in _describe(run)]
    else:
        blocks = list(_survey(runs))
    columns = [{key: value for key, value in run.items() if key not in ("figures", "in_brief")} for run in runs]
    return Explanation(columns, blocks, chosen.skipped)


def name_hosts(run: Row, findings: list[Row]) -> None:
    """Put each host's address beside its label, in a run's verdict and findings."""
    addresses = run.pop("addresses") or {}
    for holder in (run, *findings):
        for key in ("verdict", "evidence", "advice", "saving"):
            if holder.get(key):
                holder[key] = _HOST.sub(lambda host: _with_address(host[1], addresses), holder[key])


def _with_address(label: str, addresses: dict[str, str]) -> str:
    return f"{addresses[label]} ({label})" if addresses.get(label) else label


def _describe(run: Row) -> Iterator[Block]:
    yield Labelled([(label, text) for label, text in run["figures"].items() if text])
    entries = []
    for finding in run["findings"]:
        told = filter(None, [f"{finding['title']}.", finding["evidence"], finding["saving"]])
        entries.append((finding["severity"].upper(), " ".join(told)))
        if finding["advice"]:
            entries.append(("", f"-> {finding['advice']}"))
    yield Labelled(entries) if entries else Paragraph(run["verdict"])


def _survey(runs: list[Row]) -> Iterator[Block]:
    troubled = [run for run in runs if run["worst_severity"] in ("warning", "critical")]
    yield Paragraph(f"{counted(len(runs), 'run')}, {len(troubled) or 'none'} with a warning or worse.")
    listed = [run["in_brief"] for run in runs[:_MOST_LISTED]]
    has_owners = len({run["Owner"] for run in listed}) > 1
    columns = [column for column in listed[0] if column != "Owner" or has_owners]
    yield Table([columns, *([run[column] or "-" for column in columns] for run in listed)], trailing_text=1)
    if rest := runs[_MOST_LISTED:]:
        yield Paragraph(f"And {counted(len(rest), 'more run')} with no worse findings.")
    latest = max(runs, key=lambda run: run["started_at"] or "")
    yield Paragraph("The latest run:")
    yield from _describe(latest)
    if troubled and troubled[0] is not latest:
        yield Paragraph("The worst run:")
        yield from _describe(troubled[0])
    yield Paragraph("--run LABEL explains another of them, --all every one, and --format json lists them all.")
