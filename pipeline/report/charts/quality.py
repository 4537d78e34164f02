"""Charts of how complete the archive is."""

import altair as alt

from pipeline.report.charts.shapes import stacked_periods

CHARTS: dict[str, alt.TopLevelMixin] = {
    "coverage": stacked_periods("days", "day", {"hours_covered": "Observed"}, "Hours covered"),
    "snapshots": stacked_periods("days", "day", {"snapshots": "Observed"}, "Snapshots"),
}
