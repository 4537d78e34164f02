"""Charts of how complete the archive is."""

import altair as alt

from queuescope.report.charts.shapes import levels

CHARTS: dict[str, alt.TopLevelMixin] = {
    "coverage": levels("days", {"hours_covered": "Observed"}, "Hours a day"),
    "snapshots": levels("days", {"snapshots": "Observed"}, "Snapshots a day"),
}
