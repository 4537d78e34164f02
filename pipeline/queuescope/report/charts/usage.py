"""Charts of who used what."""

import altair as alt

from queuescope.report.charts.shapes import stacked_months, stacked_rows

_TASK_HOURS = {"task_hours_observed": "Observed", "task_hours_estimated": "Estimated"}
_CORE_HOURS = {"core_hours_allocated": "Allocated", "core_hours_idle": "Idle"}

CHARTS: dict[str, alt.TopLevelMixin] = {
    "monthly_task_hours": stacked_months("months", _TASK_HOURS, "Task-hours"),
    "monthly_core_hours": stacked_months("months", _CORE_HOURS, "Core-hours"),
    "owners": stacked_rows("owners", "owner", _CORE_HOURS, "Core-hours"),
    "projects": stacked_rows("projects", "project", _CORE_HOURS, "Core-hours"),
}
