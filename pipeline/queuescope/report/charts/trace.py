"""Charts of a Hadoop trace. Its times are milliseconds from its own start, not dates."""

import altair as alt

from queuescope.report.charts.common import (
    BLUE,
    GREY,
    PALETTE,
    RED,
    WITHOUT_NUMBER,
    axis,
    chart,
    colour,
    folded,
    tip,
    toggled,
)
from queuescope.report.charts.shapes import LABEL_WIDTH, TIME_WINDOW

_HEIGHT = 170
_PERIOD = [tip("step_at", "From", "elapsed"), tip("step_end_at", "To", "elapsed")]


def _elapsed(column: str, *, is_zoomed: bool = False) -> alt.X:
    """A time scale puts its ticks on whole minutes and hours."""
    scale = alt.Scale(type="utc", clamp=True, domainRaw=alt.ExprRef("time_window") if is_zoomed else alt.Undefined)
    ticks = axis("Time into the trace (h:mm:ss)", "elapsed", tickCount=alt.ExprRef("width / 90"))
    return alt.X(field=column, type="temporal", scale=scale, axis=ticks)


def _stacked_memory(rows: alt.Chart, colours: alt.Color) -> alt.LayerChart:
    """Rows of `series`, `place` and `value` for each step."""
    marks = (
        toggled(rows, "series")
        .transform_calculate(gigabytes="datum.value / 1024")  # So that the ticks fall on round numbers.
        .transform_stack(stack="gigabytes", groupby=["step_at"], sort=[alt.SortField("place")], as_=["low", "high"])
        .mark_rect(clip=True, aria=False, strokeWidth=0)
        .encode(
            x=_elapsed("step_at", is_zoomed=True),
            x2="step_end_at",
            y=alt.Y("low:Q", axis=axis("Memory (GB)", minExtent=LABEL_WIDTH)),
            y2="high",
            color=colours,
            tooltip=[tip("series", "Of"), tip("value", "Memory", "memory"), *_PERIOD],
        )
    )
    return alt.LayerChart(layer=[marks], params=[TIME_WINDOW], height=_HEIGHT)


def _replay_memory() -> alt.LayerChart:
    series = {"memory_used_mb": "Used", "memory_stranded_mb": "Stranded", "memory_spare_mb": "Spare"}
    scale = alt.Scale(domain=list(series.values()), range=[BLUE, RED, f"{GREY}55"])
    return _stacked_memory(folded("replay", series), alt.Color("series:N", scale=scale, title=None))


def _replay_containers() -> alt.LayerChart:
    means = {"containers_running": "Running", "containers_waiting": "Waiting"}
    series = means | {f"peak_{column}": label for column, label in means.items()}
    marks = (
        folded("replay", series)
        .transform_calculate(edge="[datum.step_at, datum.step_end_at]")
        .transform_flatten(["edge"])
        .mark_line(clip=True, strokeWidth=1.5)
        .encode(
            x=_elapsed("edge", is_zoomed=True),
            y=alt.Y("value:Q", axis=axis("Containers", minExtent=LABEL_WIDTH, tickMinStep=1)),
            color=colour("series", list(means.values())),
            detail="column:N",
            strokeDash=alt.when(f"datum.place >= {len(means)}").then(alt.value([2, 3])).otherwise(alt.value([1, 0])),
            tooltip=[tip("series", "Containers"), tip("value", "Number", "number"), *_PERIOD],
        )
    )
    return alt.LayerChart(layer=[toggled(marks, "series")], params=[TIME_WINDOW], height=_HEIGHT)


def _replayed_jobs() -> alt.Chart:
    is_waiting = "datum.state == 'Waiting'"
    times = {"wait_s": "Wait", "completion_s": "Completion", "ideal_s": "On an unlimited cluster"}
    rows = alt.Axis(labelLimit=160, labelExpr=WITHOUT_NUMBER)
    marks = (
        chart("replayed_jobs")
        .transform_calculate(row="datum.job_number + '.' + datum.copy + ' ' + (datum.job_id || 'Unnamed')")
        .transform_calculate(state="['Waiting', 'Running']")
        .transform_flatten(["state"])
        .transform_calculate(
            begin=f"{is_waiting} ? datum.submit_ms : datum.start_ms",
            end=f"{is_waiting} ? datum.start_ms : datum.end_ms",
        )
        .mark_bar()
        .encode(
            x=_elapsed("begin"),
            x2="end",
            y=alt.Y("row:N", sort=None, title=None, axis=rows),
            color=colour("state", ["Waiting", "Running"]),
            tooltip=[tip("job_id", "Job"), *(tip(column, label, "duration") for column, label in times.items())],
        )
    )
    return toggled(marks, "state").properties(height=alt.Step(20))


def _demand(split: str, column: str) -> alt.LayerChart:
    rows = (
        chart("demand")
        .transform_filter(f"datum.split == '{split}'")
        .transform_calculate(
            series=f"datum.place == {len(PALETTE)} ? 'All others' : datum.{column} || 'Unnamed'",
            value="datum.memory_mb",
        )
    )
    colours = alt.Color(
        "series:N",
        scale=alt.Scale(range=PALETTE),
        sort=alt.EncodingSortField("place", op="min"),
        legend=alt.Legend(title=None, labelLimit=150, columns=alt.ExprRef("width < 420 ? 2 : 3")),
    )
    return _stacked_memory(rows, colours)


def _distribution(measure: str, title: str, unit: str, of: str) -> alt.LayerChart:
    """A labelled bar for each class, named by the smallest and largest value in it."""
    room_for_figures = alt.Scale(range=[0, alt.ExprRef("width - 50")])
    rows = (
        chart("distributions")
        .transform_filter(f"datum.measure == '{measure}'")
        .transform_calculate(low=f"readable(datum.smallest, '{unit}')", high=f"readable(datum.largest, '{unit}')")
        .transform_calculate(span="datum.low == datum.high ? datum.low : datum.low + ' to ' + datum.high")
        # Two classes can round to the same name.
        .transform_aggregate(frequency="sum(frequency)", share_up_to="max(share_up_to)", groupby=["span"])
        .encode(
            x=alt.X("frequency:Q", axis=axis(of, "count", tickCount=4, tickMinStep=1), scale=room_for_figures),
            y=alt.Y("span:N", sort=alt.EncodingSortField("share_up_to", op="max"), title=None),
        )
    )
    tips = [tip("span", title), tip("frequency", of, "count"), tip("share_up_to", "Share up to here", "percent")]
    figures = rows.mark_text(align="left", dx=4).encode(
        text=alt.Text("frequency:Q", format="count", formatType="readable")
    )
    return alt.LayerChart(layer=[rows.mark_bar(color=BLUE).encode(tooltip=tips), figures], height=alt.Step(22))


def _arrivals() -> alt.Chart:
    marks: alt.Chart = (
        chart("arrivals")
        .mark_line(interpolate="step-after", color=BLUE, strokeWidth=1.5, point=alt.OverlayMarkDef(size=12, color=BLUE))
        .encode(
            x=_elapsed("at_ms"),
            y=alt.Y("jobs_so_far:Q", axis=axis("Jobs submitted", "count", tickMinStep=1)),
            tooltip=[tip("at_ms", "At", "elapsed"), tip("jobs_so_far", "Jobs so far", "count")],
        )
    )
    return marks.properties(height=140)


CHARTS: dict[str, alt.TopLevelMixin] = {
    "replay_memory": _replay_memory(),
    "replay_containers": _replay_containers(),
    "replayed_jobs": _replayed_jobs(),
    "demand_by_job": _demand("job", "job_id"),
    "demand_by_queue": _demand("queue", "queue"),
    "container_sizes": _distribution("memory_mb", "Memory of a container", "memory", "Containers"),
    "container_durations": _distribution("duration_s", "Run time of a container", "duration", "Containers"),
    "job_sizes": _distribution("job_containers", "Containers in a job", "count", "Jobs"),
    "ideal_job_times": _distribution("ideal_s", "Longest map plus longest reduce", "duration", "Jobs"),
    "recorded_waits": _distribution("recorded_wait_s", "From submission to first container", "duration", "Jobs"),
    "arrivals": _arrivals(),
}
