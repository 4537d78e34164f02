"""Charts of who used what."""

import altair as alt

from queuescope.report.charts.common import axis, colour, folded, tip, toggled
from queuescope.report.charts.shapes import stacked_months, stacked_rows

_TASK_HOURS = {"task_hours_observed": "Observed", "task_hours_estimated": "Estimated"}
_CORE_HOURS = {"core_hours_allocated": "Allocated", "core_hours_idle": "Idle"}
_RESULTS = {"tasks_succeeded": "Succeeded", "tasks_unsuccessful": "Failed"}
_LEADERS = 10


def _leaders(dataset: str, name: str) -> alt.Chart:
    """The rows that held most cores. Hours that are unknown add nothing, and do not make the sum unknown."""
    bars = stacked_rows(dataset, name, _CORE_HOURS, "Core-hours")
    leading = (
        alt.Chart()
        .transform_calculate(held=" + ".join(f"(datum.{column} || 0)" for column in _CORE_HOURS))
        .transform_window(standing="row_number()", sort=[alt.SortField("held", "descending")])
        .transform_filter(f"datum.standing <= {_LEADERS}")
    )
    return bars.properties(transform=leading.transform + bars.transform)


def _every_month(series: dict[str, str], title: str) -> alt.Chart:
    """A month with no figures keeps its place on the axis."""
    columns: alt.Chart = stacked_months("months", series, title).mark_bar(invalid="show")
    return columns


def _stacked_steps(series: dict[str, str], title: str) -> alt.Chart:
    """One stacked column from step_at to step_end_at, so that a time with no use shows as such."""
    days = alt.Axis(title="Day (UTC)", format="day", formatType="readable", tickCount=4, tickMinStep=86_400_000)
    marks = (
        folded("steps", series)
        .transform_filter({"param": "chosen"})
        .transform_stack(stack="value", groupby=["step_at"], sort=[alt.SortField("place")], as_=["low", "high"])
        .mark_rect(x2Offset=-1, aria=False)
        .encode(
            x=alt.X("step_at:T", scale=alt.Scale(type="utc"), axis=days),
            x2="step_end_at",
            y=alt.Y("low:Q", axis=axis(title)),
            y2="high",
            color=colour("series", list(series.values())),
            tooltip=[tip("step_at", "From", "day"), *(tip(name, label, "number") for name, label in series.items())],
        )
    )
    return toggled(marks, "series").properties(height=190)


CHARTS: dict[str, alt.TopLevelMixin] = {
    "monthly_task_hours": _every_month(_TASK_HOURS, "Task-hours"),
    "monthly_core_hours": _every_month(_CORE_HOURS, "Core-hours"),
    "owners": _leaders("owners", "owner"),
    "projects": _leaders("projects", "project"),
    "core_hours_by_step": _stacked_steps(_CORE_HOURS, "Core-hours"),
    "results_by_step": _stacked_steps(_RESULTS, "Tasks"),
}
