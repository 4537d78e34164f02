"""Figures held against their targets, as rows of a Markdown table."""

from collections.abc import Iterable
from typing import NamedTuple

from bench.measure import Measurement


class Row(NamedTuple):
    work: str
    ours: str = ""
    against: str = ""
    theirs: str = ""
    result: str = ""
    must: str = ""
    aim: str = ""
    verdict: str = ""


HEADER = Row("Work", "queuescope", "Against", "Theirs", "Result", "Must", "Aim", "Verdict")
MISSED = "MISSED"


def faster(work: str, ours: Measurement, against: str, theirs: Measurement, must: float, aim: float = 0) -> Row:
    ratio = theirs.seconds / ours.seconds
    result = f"{ratio:.1f}x faster" if ratio >= 1 else f"{1 / ratio:.1f}x slower"
    row = Row(work, describe(ours), against, describe(theirs), result)
    return _judge(row, "{:g}x", must, aim, ratio >= must, ratio >= aim)


def within(work: str, ours: Measurement, against: str, theirs: Measurement, must: float, aim: float = 0) -> Row:
    ratio = ours.seconds / theirs.seconds
    row = Row(work, describe(ours), against, describe(theirs), f"{ratio:.2f}x the time")
    return _judge(row, "≤ {:g}x", must, aim, ratio <= must, ratio <= aim)


def smaller(work: str, ours: int, against: str, theirs: int, must: float, aim: float = 0) -> Row:
    ratio = ours / theirs
    row = Row(work, _megabytes(ours), against, _megabytes(theirs), f"{ratio:.2f}x the size")
    return _judge(row, "< {:g}x", must, aim, ratio < must, ratio <= aim)


def under(work: str, size: int, must_mb: float, aim_mb: float = 0) -> Row:
    row = Row(work, result=_megabytes(size))
    return _judge(row, "< {:,g} MB", must_mb, aim_mb, size < must_mb * 1e6, size < aim_mb * 1e6)


def describe(measurement: Measurement) -> str:
    seconds, peak = measurement
    return f"{seconds:.{3 if seconds < 1 else 2}f} s" + (f", {peak / 1e6:,.0f} MB" if peak else "")


def markdown(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.{2 if size < 1e7 else 0}f} MB"


def _judge(row: Row, pattern: str, must: float, aim: float, meets_must: bool, meets_aim: bool) -> Row:
    verdict = "Aim met" if aim and meets_aim else "Must met" if meets_must else MISSED
    return row._replace(must=pattern.format(must), aim=pattern.format(aim) if aim else "", verdict=verdict)
