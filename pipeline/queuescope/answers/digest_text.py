"""The words of the digest. Its rows come from sql/report/digest/."""

from collections.abc import Callable, Iterator
from typing import Any

from queuescope.answers.layout import Row
from queuescope.answers.letter import Block, Heading, Item, Paragraph
from queuescope.report.readable import FILTERS, counted, duration, hours, prose, time

_MOST_IN_FULL = 5
_MOST_PEOPLE = 50
_MOST_LISTED = 10
_MOST_RUNS = 3  # Named for each cause, in a message to their owner.
_FIGURES = (
    ("Runs", "runs", "count"),
    ("With a warning or worse", "troubled_runs", "count"),
    ("Owners", "owners", "count"),
    ("Tasks done", "tasks_done", "count"),
    ("Core-hours allocated", "core_hours_allocated", "number"),
    ("Hours lost", "hours_lost", "number"),
)


def to_facilitator(
    archive: Row,
    news: list[Row],
    contacts: list[Row],
    totals: list[Row],
    changes: list[Row],
    worker_losses: list[Row],
    gaps: list[Row],
) -> Iterator[Block]:
    if archive["first_seen_at"] is None:
        yield Paragraph("The archive holds no run.")
        return
    yield Paragraph(f"Digest of {_period(archive)}, where the archive ends.")
    if news:
        yield Heading("New since the last digest")
        yield from _listed(news, lambda row: _gap(row) if row["kind"] == "gap" else _trouble_in_brief(row))
    yield from _contacts(archive, contacts)
    yield from _changes(archive, totals, changes, worker_losses)
    yield from _gaps(archive, gaps)


def to_owner(archive: Row, about: Row, troubles: list[Row]) -> Iterator[Block]:
    yield Paragraph(f"Hello {about['owner']},")
    period = _period(archive)
    if not about["runs"]:
        yield Paragraph(
            f"We heard of no run of yours in {period}. The last was heard on {time(about['last_seen_at'])}."
        )
        return
    looked = f"We looked at your {counted(about['runs'], 'run').removeprefix('1 ')} in {period}"
    if not troubles:
        yield Paragraph(f"{looked}, and found nothing that needs a change. Thank you.")
        return
    troubled = len({row["run_id"] for row in troubles})
    which = "It" if about["runs"] == 1 else f"{troubled:,} of them"
    yield Paragraph(f"{looked}. {which} ran into trouble that you may be able to avoid:")
    causes: dict[str, list[Row]] = {}
    for row in troubles:
        causes.setdefault(row["rule"], []).append(row)
    yield from _listed(list(causes.values()), _cause, _MOST_IN_FULL)
    yield Paragraph("If this is expected, please ignore it. Otherwise, reply and we will gladly help. Thank you.")


def _contacts(archive: Row, contacts: list[Row]) -> Iterator[Block]:
    today, earlier = _of("contact", contacts), _of("earlier_contact", contacts)
    window = _length(min(86_400, _seconds(archive)))
    yield Heading("Whom to contact")
    if today:
        yield Paragraph(f"These had a warning or worse in the last {window}, the most urgent first.")
        yield from _listed(today, _contact, _MOST_PEOPLE)
    else:
        yield Paragraph(f"Nobody: no run heard in the last {window} has a warning or worse.")
    if earlier:
        yield Paragraph("These had trouble only before that:")
        yield from _listed(earlier, _trouble_in_brief, _MOST_PEOPLE)


def _changes(archive: Row, totals: list[Row], changes: list[Row], worker_losses: list[Row]) -> Iterator[Block]:
    yield Heading("What changed")
    for label, column, unit in _FIGURES:
        if totals[0][column] is not None:
            now, *before = (FILTERS[unit](row[column]) for row in totals if row[column] is not None)
            yield Item(label, f"{now}, after {before[0]} in the {_length(_seconds(archive))} before" if before else now)
    if archive["first_seen_at"] > archive["from_at"]:
        yield Paragraph("The archive begins within this period, so there is nothing to compare with.")
    elif not changes:
        yield Paragraph("No owner, project or kind of trouble is new, and none has cleared up.")
    groups: tuple[tuple[str, list[Row], Callable[[Row], Item]], ...] = (
        ("New trouble:", _of("new_trouble", changes), _change),
        ("Cleared up:", _of("cleared", changes), _change),
        ("New owners:", _of("new_owner", changes), _arrival),
        ("New projects:", _of("new_project", changes), _arrival),
        ("Many runs lost workers at once, which points to the cluster or the network:", worker_losses, _worker_loss),
    )
    for introduction, rows, say in groups:
        if rows:
            yield Paragraph(introduction)
            yield from _listed(rows, say)


def _gaps(archive: Row, gaps: list[Row]) -> Iterator[Block]:
    yield Heading("Gaps in the data")
    yield from _listed(gaps, _gap)
    first, last = archive["catalog_first_day"], archive["catalog_last_day"]
    if not first:
        yield Paragraph("This period has no catalog records, so nothing can tell whether runs are missing.")
    elif not gaps:
        yield Paragraph(f"The catalog's records have no gap from {first} to {last}.")
    if archive["problems"]:
        yield Item("Skipped", f"{counted(archive['problems'], 'part')} of the archive's files could not be read.")
    if archive["files_missing"]:
        yield Item("Missing", f"{counted(archive['files_missing'], 'file')}, whose rows the warehouse keeps.")


def _contact(row: Row) -> Item:
    brief = _trouble_in_brief(row)
    if row["rank"] > _MOST_IN_FULL:
        return brief
    lost = f", and lost {hours(row['troubled_hours_lost'])} in all" if row["troubled_hours_lost"] else ""
    others = f" {row['troubled_runs']:,} of their runs had trouble{lost}." if row["troubled_runs"] > 1 else ""
    return Item(brief.subject, brief.text, (f"Run {row['run_id']}: {_evidence(row)}{others}",), _advice(row))


def _trouble_in_brief(row: Row) -> Item:
    return Item(_owner(row), f"{row['title']} in {row['label']} ({row['severity']}{_lost(row)}).")


def _cause(findings: list[Row]) -> Item:
    """One rule's findings in an owner's runs, with the evidence of the most urgent."""
    first, *others = findings
    details = [f"In {first['label']} (last heard {time(first['last_seen_at'])}{_lost(first)}): {_evidence(first)}"]
    if others:
        named = [row["label"] for row in others[:_MOST_RUNS]]
        rest = f" and {len(others) - len(named):,} more" if others[_MOST_RUNS:] else ""
        details.append(f"Also in {', '.join(named)}{rest}.")
    return Item(first["title"], f"{counted(len(findings), 'run')}.", tuple(details), _advice(first))


def _change(row: Row) -> Item:
    return Item(_owner(row), f"{row['title']} ({counted(row['runs'], 'run')}{_lost(row)}).")


def _arrival(row: Row) -> Item:
    return Item(row["owner"] or row["project"] or "", f"{counted(row['runs'], 'run')} since {time(row['changed_at'])}.")


def _worker_loss(row: Row) -> Item:
    hit = f"{row['runs_hit']:,} of {counted(row['runs_with_workers'], 'run')}"
    return Item(time(row["hour"]), f"{hit} lost {counted(row['workers_lost'], 'worker')}.")


def _gap(row: Row) -> Item:
    return Item(
        "No records",
        f"{time(row['gap_start_at'])} to {time(row['gap_end_at'])} ({duration(3_600 * row['gap_hours'])}).",
    )


def _listed(rows: list[Any], say: Callable[[Any], Item], most: int = _MOST_LISTED) -> Iterator[Block]:
    yield from map(say, rows[:most])
    if rows[most:]:
        yield Paragraph(f"And {len(rows) - most:,} more.")


def _of(kind: str, rows: list[Row]) -> list[Row]:
    return [row for row in rows if row["kind"] == kind]


def _seconds(archive: Row) -> float:
    return float((archive["to_at"] - archive["from_at"]).total_seconds())


def _length(seconds: float) -> str:
    if seconds > 86_400 and seconds % 86_400 == 0:
        return counted(seconds / 86_400, "day")
    return counted(seconds / 3_600, "hour") if seconds % 3_600 == 0 else duration(seconds)


def _period(archive: Row) -> str:
    return f"the {_length(_seconds(archive))} to {time(archive['to_at'])} UTC"


def _owner(row: Row) -> str:
    return row["owner"] or "Runs with no owner"


def _lost(row: Row) -> str:
    return f", {hours(row['hours_lost'])} lost" if row["hours_lost"] else ""


def _evidence(row: Row) -> str:
    return prose(" ".join(filter(None, [row["evidence"], row["saving"]])))


def _advice(row: Row) -> str | None:
    return prose(row["advice"]) if row["advice"] else None
