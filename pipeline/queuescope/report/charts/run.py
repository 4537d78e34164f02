"""Charts of one run."""

import altair as alt

from queuescope.report.charts.common import COLOURS, axis, chart, colour, log_time_axis, tip, toggled
from queuescope.report.charts.shapes import Series, bars, levels, shares, totals

_BUCKETS = {
    "send": "Sending",
    "receive": "Receiving",
    "status": "Status",
    "internal": "Internal",
    "application": "Application",
    "polling": "Polling",
}
_SHARES = {f"{bucket}_share": label for bucket, label in _BUCKETS.items()}
_TASKS_NOW = {
    "tasks_waiting": "Waiting",
    "tasks_on_workers": "On workers",
    "tasks_running": "Running",
    "tasks_with_results": "With results",
}
_TASKS = {
    "tasks_submitted": "Submitted",
    "tasks_dispatched": "Dispatched",
    "tasks_done": "Done",
    "tasks_unsuccessful": "Failed",
    "tasks_cancelled": "Cancelled",
    "tasks_exhausted_attempts": "Over a limit",
}
_TASKS_AT_LAST = {"tasks_waiting": "Waiting", "tasks_running": "Running"}
_WORKERS_NOW = {"workers_connected": "Connected", "workers_idle": "Idle", "workers_busy": "Busy"}
_WORKERS = {
    "workers_joined": "Joined",
    "workers_removed": "Removed",
    "workers_departed": "Lost",
    "workers_released": "Released",
    "workers_idled_out": "Idled out",
    "workers_fast_aborted": "Too slow",
}
_TIME = {"polling_s": "Polling", "execute_s": "Executing", "execute_good_s": "Succeeded"}
_BYTES = {"bytes_sent": "Sent", "bytes_received": "Received"}
_BYTES_PER_TASK = {f"{column}_per_task": label for column, label in _BYTES.items()}
_POOLS = [1, 3, 10, 30, 100, 300, 1000, 10000]
_CAPACITY = {"capacity_tasks": "Capacity", "capacity_weighted": "Weighted capacity", "tasks_running": "Running"}


def _so_far(series: Series, title: str, unit: str = "number") -> alt.LayerChart:
    return totals("timeline", {f"{column}_so_far": label for column, label in series.items()}, title, unit)


def _resource(name: str) -> Series:
    return {f"{name}_total": "Connected", f"{name}_inuse": "Allocated"}


def _what_if() -> alt.LayerChart:
    log = alt.Scale(type="log", nice=False, padding=24)
    points = chart("what_if").encode(
        x=alt.X("concurrency:Q", scale=log, axis=axis("Room for tasks at once (log scale)", values=_POOLS)),
        y=alt.Y("predicted_s:Q", scale=log, axis=log_time_axis("Predicted time")),
        tooltip=[tip("concurrency", "Room for tasks", "number"), tip("predicted_s", "Predicted time", "duration")],
    )
    line = points.mark_line().encode(color=alt.value(COLOURS["Predicted"]))
    dots = (
        points.transform_calculate(series="datum.is_own ? 'This run' : 'Predicted'")
        .transform_calculate(predicted_s="datum.measured_s || datum.predicted_s")
        .mark_circle(opacity=1)
        .encode(color=colour("series", ["Predicted", "This run"]))
        .encode(size=alt.when("datum.is_own").then(alt.value(150)).otherwise(alt.value(36)))
    )
    landmarks = (
        points.transform_filter("datum.is_own || datum.concurrency == 1 || datum.concurrency == 1000")
        .transform_calculate(predicted_s="datum.measured_s || datum.predicted_s")
        .mark_text(dy=-13, dx=6)
        .encode(text=alt.Text("predicted_s:Q", format="duration", formatType="readable"))
    )
    return alt.LayerChart(layer=[line, toggled(dots, "series"), landmarks], height=130)


CHARTS: dict[str, alt.TopLevelMixin] = {
    "tasks": levels(
        "timeline", _TASKS_NOW, "Tasks", peaks={"peak_tasks_waiting": "Waiting", "peak_tasks_running": "Running"}
    ),
    "tasks_so_far": _so_far(_TASKS, "Tasks"),
    "workers": levels("timeline", _WORKERS_NOW, "Workers", peaks={"peak_workers_connected": "Connected"}),
    "workers_so_far": _so_far(_WORKERS, "Workers"),
    "throughput": levels("timeline", {"tasks_per_hour": "Done"}, "Tasks per hour"),
    "failures": levels("timeline", {"failure_rate": "Failed"}, "Share of results", "percent"),
    "manager_shares": shares("timeline", _SHARES, "Share of manager time"),
    "manager_time": _so_far({f"{bucket}_s": label for bucket, label in _BUCKETS.items()}, "Time", "duration"),
    "worker_time": _so_far(_TIME, "Time", "duration"),
    "capacity": levels("timeline", _CAPACITY, "Tasks at once"),
    "transfer": _so_far(_BYTES, "Bytes", "bytes"),
    "bytes_per_task": levels("timeline", _BYTES_PER_TASK, "Bytes per task", "bytes"),
    "cores": levels("timeline", _resource("cores"), "Cores", peaks={"peak_cores_inuse": "Allocated"}),
    "gpus": levels("timeline", _resource("gpus"), "GPUs"),
    "memory": levels("timeline", _resource("memory"), "Memory", "memory"),
    "disk": levels("timeline", _resource("disk") | {"inuse_cache": "Cache"}, "Disk", "memory"),
    "tasks_in_all": bars("totals", _TASKS | _TASKS_AT_LAST, "Tasks"),
    "workers_in_all": bars("totals", _WORKERS_NOW | _WORKERS, "Workers"),
    "manager_shares_in_all": bars("totals", _SHARES, "Share of manager time", "percent"),
    "worker_time_in_all": bars("totals", _TIME, "Time", "duration"),
    "bytes_per_task_in_all": bars("totals", _BYTES_PER_TASK, "Bytes per task", "bytes"),
    "cores_in_all": bars("totals", _resource("cores"), "Cores"),
    "what_if": _what_if(),
}
