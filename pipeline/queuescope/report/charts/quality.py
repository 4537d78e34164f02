"""Charts of how complete the archive is."""

import altair as alt

from queuescope.report.charts.shapes import levels


def _coverage() -> alt.LayerChart:
    """On the scale of a whole day, so that days with one hour each do not look full."""
    hours = levels("days", {"hours_covered": "Observed"}, "Hours a day")
    hours.layer[0].encoding.y["scale"].domainMax = 24
    return hours


CHARTS: dict[str, alt.TopLevelMixin] = {
    "coverage": _coverage(),
    "snapshots": levels("days", {"snapshots": "Observed"}, "Snapshots a day"),
}
