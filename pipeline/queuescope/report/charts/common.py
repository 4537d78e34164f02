"""What all charts share: one colour for one thing, readable units, and legends that toggle."""

from typing import Any

import altair as alt

# Okabe and Ito's colour-blind-safe set, with grey for black and a darker yellow, to show on light and dark alike.
BLUE, ORANGE, GREEN, RED, SKY, PINK, YELLOW, GREY = PALETTE = [
    "#1f7fc4",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#56b4e9",
    "#cc79a7",
    "#c9bd1f",
    "#8c939d",
]

PURPLE, BROWN, PALE = "#8264d6", "#9c6b3c", f"{GREY}38"

# By legend label. Work in hand is blue, waiting orange, success green, trouble red, and the whole or the spare grey.
COLOURS = {
    label: colour
    for colour, labels in {
        BLUE: ("Running", "Busy", "Allocated", "Dispatched", "Joined", "Sending", "Sent", "Predicted", "Observed"),
        PURPLE: ("Library",),
        BROWN: ("Transfer",),
        PALE: ("Unused",),
        ORANGE: ("Waiting", "Idle", "Idled out", "Warning", "Application", "Over a limit", "Staging"),
        GREEN: ("Done", "Succeeded", "Receiving", "Received", "Capacity", "Released"),
        RED: ("Failed", "Lost", "Critical"),
        SKY: ("On workers", "Note", "Status", "Estimated", "Weighted capacity", "Awaiting retrieval"),
        PINK: ("With results", "Internal", "Executing", "Removed", "This run", "Cache", "Lost or returned"),
        YELLOW: ("Cancelled", "Too slow"),
        GREY: ("Connected", "Submitted", "Polling", "No finding"),
    }.items()
    for label in labels
}
COLOURS["Unfinished"] = COLOURS["Running"]

# A number and a space before a row's name keep apart rows of the same name. This labels an axis without them.
WITHOUT_NUMBER = "slice(datum.value, indexof(datum.value, ' ') + 1)"


def chart(dataset: str) -> alt.Chart:
    """A chart of the rows of sql/report/PAGE/charts/DATASET.sql."""
    return alt.Chart(alt.NamedData(dataset))


def axis(title: str | None, unit: str = "number", tickCount: Any = 5, **options: Any) -> alt.Axis:
    """`unit` names a function in scripts/1-readable.js."""
    return alt.Axis(title=title, format=unit, formatType="readable", tickCount=tickCount, **options)


def log_time_axis(title: str) -> alt.Axis:
    """Labels that would overlap are dropped, so a narrow range has enough and a wide one not too many."""
    seconds = [0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600]
    hours = [2, 6, 12, 24, *(24 * days for days in (3, 10, 30, 100, 300, 1000, 10000))]
    return axis(
        f"{title} (log scale)",
        "duration",
        30,
        labelFlush=True,
        labelOverlap="greedy",
        values=seconds + [3600 * hour for hour in hours],
    )


def tip(column: str, title: str, unit: str = "text") -> alt.Tooltip:
    return alt.Tooltip(field=column, type="nominal", title=title, format=unit, formatType="readable")


def colour(column: str, labels: list[str]) -> alt.Color:
    scale = alt.Scale(domain=labels, range=[COLOURS[label] for label in labels])
    return alt.Color(field=column, type="nominal", scale=scale, title=None)


def toggled(marks: alt.Chart, column: str) -> alt.Chart:
    """A click on the legend shows one series alone, on its own scale; shift-click adds others."""
    chosen = alt.selection_point(name="chosen", fields=[column], bind="legend")
    return marks.add_params(chosen).transform_filter(chosen)


def folded(dataset: str, series: dict[str, str], order: str = "place") -> alt.Chart:
    """The columns in `series` as rows of `series` (its label), `order` (its place) and `value`."""
    return (
        chart(dataset)
        .transform_fold(list(series), as_=["column", "value"])
        .transform_calculate(**{order: f"indexof({list(series)}, datum.column)"})
        .transform_calculate(series=f"{list(series.values())}[datum.{order}]")
    )
