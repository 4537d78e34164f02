"""Charts of how complete the archive is."""

import altair as alt

from queuescope.report.charts.common import BLUE, axis, chart, tip
from queuescope.report.charts.shapes import periods

_DAYS = (
    chart("days")
    .mark_bar(color=BLUE)
    .encode(
        x=periods("day"),
        tooltip=[
            tip("day", "Day", "day"),
            tip("hours_covered", "Hours covered", "count"),
            tip("snapshots", "Snapshots", "count"),
            tip("runs", "Runs", "count"),
        ],
    )
    .properties(height=160)
)

CHARTS: dict[str, alt.TopLevelMixin] = {
    "coverage": _DAYS.encode(
        y=alt.Y("hours_covered:Q", scale=alt.Scale(domain=[0, 24]), axis=axis("Hours", values=[0, 6, 12, 18, 24]))
    ),
    "snapshots": _DAYS.encode(y=alt.Y("snapshots:Q", axis=axis("Snapshots"))),
}
